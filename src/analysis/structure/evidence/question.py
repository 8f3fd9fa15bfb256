"""A yes-or-no question that small, independent pieces of evidence vote on."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, Generic, TypeVar

Case = TypeVar("Case")

# What a piece of evidence counts for. Two of one grade weigh as much as one of the next.
HINT: Final = 1
SIGN: Final = 2
PROOF: Final = 4


class Question(Generic[Case]):
    """The answer is yes where the weights of the evidence that holds add up to more than zero."""

    def __init__(self) -> None:
        self.pros: dict[Callable[[Case], object], int] = {}
        self.cons: dict[Callable[[Case], object], int] = {}

    def evidence(self, weight: int) -> Callable[[Callable[[Case], object]], Callable[[Case], object]]:
        """Register a test that speaks for yes, or with a negative weight for no."""

        def register(test: Callable[[Case], object]) -> Callable[[Case], object]:
            (self.pros if weight > 0 else self.cons)[test] = abs(weight)
            return test

        return register

    def __call__(self, case: Case) -> bool:
        """Most cases have nothing for them, and most others nothing against, so no test is run that cannot matter."""
        votes = against = 0
        for test in self.pros:
            if test(case):
                if not votes:
                    against = sum([self.cons[con] for con in self.cons if con(case)])
                votes += self.pros[test]
                if votes > against:
                    return True
        return False
