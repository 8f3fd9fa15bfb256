"""The signs that a cell's number can have."""

from sheetlattice.domains.kit import NumberDomain
from sheetlattice.lattice import Powerset

OPPOSITE = {"-": "+", "0": "0", "+": "-"}


class Sign(NumberDomain):
    lattice = Powerset("-", "0", "+")

    def of(self, number):
        return frozenset("-" if number < 0 else "+" if number > 0 else "0")

    def within(self, numbers):
        return self.of(numbers.low) | self.of(numbers.high) | frozenset("0" * numbers.zero)

    def negate(self, a):
        return frozenset(OPPOSITE[x] for x in a)

    def add(self, a, b):
        sums = (y if x == "0" else x if y in (x, "0") else "-0+" for x in a for y in b)
        return frozenset("".join(sums))

    def multiply(self, a, b):
        # Any product can be zero: 1E-200 * 1E-200 underflows.
        return frozenset("0").union("+" if x == y else "-" for x in a - {"0"} for y in b - {"0"})

    divide = multiply

    def maximum(self, a, b):
        return frozenset(max(x, y, key="-0+".index) for x in a for y in b)

    def SQRT(self, a):
        return a - {"-"}
