import itertools

import pytest
from fill_colour import FillColour
from hypothesis import Phase, settings
from sheetlattice.domains.builtin import Interval, Origin, Quantity, Unit
from sheetlattice.domains.interval import IntervalLattice
from sheetlattice.domains.kit import NumberDomain
from sheetlattice.lattice import TOP, Powerset
from sheetlattice.testing import Counterexample, check_domain
from sign import Sign

test_sign = check_domain(Sign(), examples=30)
test_interval = check_domain(Interval(), examples=30)
test_origin = check_domain(Origin(), examples=30)
test_unit = check_domain(Unit(), examples=30)
test_fill_colour = check_domain(FillColour(), examples=30)


class NoUnderflow(Sign):
    def multiply(self, a, b):
        return frozenset("0" if "0" in (x, y) else "+" if x == y else "-" for x in a for y in b)


class OddQuotient(NumberDomain):
    lattice = Powerset("even", "odd", "fraction")

    def of(self, number):
        return frozenset(["fraction" if number % 1 else "odd" if number % 2 else "even"])

    def divide(self, a, b):
        return a if a == b == {"odd"} else self.lattice.top


class NotMonotone(Sign):
    def negate(self, a):
        return self.lattice.top if len(a) == 1 else super().negate(a)


class Meet(Powerset):
    def join(self, a, b):
        return a & b


class MeetForJoin(Sign):
    lattice = Meet("-", "0", "+")


class Unwidened(IntervalLattice):
    def widen(self, old, new):
        return self.join(old, new)


class NeverEnds(Interval):
    lattice = Unwidened()


class EndsOnly(Sign):
    def within(self, numbers):
        return self.of(numbers.low) | self.of(numbers.high)


class RoundingKeepsSign(Sign):
    def ROUND(self, a, digits):
        return a


class SumKeepsSign(Sign):
    """Right for one number, and wrong for a range that holds none, or both signs."""

    def SUM(self, a):
        return a


class IgnoresConditions(Origin):
    def result(self, computed, read, cells):
        return computed


class ProductKeepsUnit(Unit):
    def multiply(self, a, b):
        return TOP if TOP in (a, b) else frozenset(x for x in a for _ in b if isinstance(x, Quantity))


class Unsteady(FillColour):
    calls = itertools.count()

    def of(self, cell):
        return next(self.calls)


@pytest.fixture
def unshrunk():
    """Shrinking a whole workbook takes many seconds."""
    before = settings.get_current_profile_name()
    settings.register_profile("unshrunk", phases=[Phase.generate])
    settings.load_profile("unshrunk")
    yield
    settings.load_profile(before)


@pytest.mark.parametrize(
    ("domain", "message"),
    [
        (
            NoUnderflow,
            r"B1 is 0, which is \{0\}, but the domain gives \{\+\}\n  B1 =A1\*A2\n  A1 = 1E-200\n  A2 = 1E-200",
        ),
        (OddQuotient, r"which is \{fraction\}.*\n  B1 =A1/A2\n  A1 = 1\n  A2 = 3"),
        (NotMonotone, "negate is not monotone"),
        (MeetForJoin, "it is not so that"),
        (NeverEnds, "widening does not end"),
        (EndsOnly, "which leaves out 0"),
        (RoundingKeepsSign, r"=ROUND\(A1,A2\)"),
        (IgnoresConditions, "goes from .* which leaves out"),
        (ProductKeepsUnit, "when the inputs are rescaled"),
        (Unsteady, "two elements"),
    ],
)
@pytest.mark.usefixtures("unshrunk")
def test_a_broken_domain_is_caught(domain, message):
    with pytest.raises(Counterexample, match=message):
        check_domain(domain(), examples=60)()


def test_a_workbook_is_shrunk_to_what_matters():
    with pytest.raises(Counterexample) as caught:
        check_domain(SumKeepsSign(), examples=40)()
    claim, formula, *inputs = str(caught.value).splitlines()
    assert "but the domain gives" in claim
    assert "=SUM(" in formula
    assert len(inputs) <= 2


def test_a_class_is_not_a_domain():
    with pytest.raises(TypeError, match="not an instance"):
        check_domain(Sign)
