import pytest
from hypothesis import strategies as st
from sheetlattice import Region, parse
from sheetlattice.domains import interval
from sheetlattice.domains import value as v
from sheetlattice.domains.constant import TEXTS
from sheetlattice.domains.pattern import PATTERNS, Pattern
from sheetlattice.domains.region import REGIONS
from sheetlattice.domains.type import TYPES, Type
from sheetlattice.lattice import Flat, Map, Powerset, Product
from sheetlattice.testing import Counterexample, check_lattice
from sheetlattice.testing.workbooks import numbers, scalars
from sheetlattice.workbook import Source

INTERVALS = interval.INTERVALS
intervals = numbers.map(interval.exactly) | st.builds(
    lambda a, b: interval.between(min(a, b), max(a, b)), numbers, numbers
)
small = st.integers(1, 4)
regions = st.builds(lambda s, r, c, h, w: (Region(s, r, c, r + h - 1, c + w - 1),), st.sampled_from("ST"), *[small] * 4)
patterns = [Pattern(n, Source(text, 1, 1), parse(text)) for n, text in enumerate(["B1", "B1+1"])]


def counting(n):
    return interval.exactly(n / 3)


test_flat = check_lattice(Flat(), [1, 2, "a", None])
test_powerset = check_lattice(Powerset(*"abcd"))
test_product = check_lattice(
    Product(Flat(), INTERVALS), st.tuples(small, intervals), chain=lambda n: (1, counting(n)), examples=50
)
test_map = check_lattice(
    Map(INTERVALS), st.dictionaries(small, intervals), chain=lambda n: {n % 3: counting(n)}, examples=50
)
test_region = check_lattice(REGIONS, regions, examples=50)
test_pattern = check_lattice(PATTERNS, [None, *patterns])
test_type = check_lattice(TYPES, Type)
test_constant = check_lattice(
    TEXTS, st.integers(0, 30).map(lambda n: frozenset(map(str, range(n, n + 14)))), chain=lambda n: frozenset([str(n)])
)
test_interval = check_lattice(INTERVALS, intervals, chain=lambda n: interval.exactly((-1.5) ** n / 1e20))
test_value = check_lattice(
    v.VALUES,
    scalars.map(v.of) | intervals.map(v.number) | st.just(v.unknown("a test")),
    chain=lambda n: v.of(str(n) if n % 2 else 0.7**n),
)


class LeftWins(Flat):
    def join(self, a, b):
        return b if a is self.bottom else a


class ForgetsTheOld(Flat):
    def widen(self, old, new):
        return new


@pytest.mark.parametrize(("lattice", "law"), [(LeftWins(), "below top|is above a and b"), (ForgetsTheOld(), "widen")])
def test_a_broken_lattice_is_caught(lattice, law):
    with pytest.raises(Counterexample, match=law):
        check_lattice(lattice, [1, 2])()


def test_an_endless_chain_is_caught():
    with pytest.raises(Counterexample, match="does not end"):
        check_lattice(Map(Flat()), [{1: 1}], chain=lambda n: {n: n})()
