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
        self.weights: dict[Callable[[Case], object], int] = {}

    def evidence(self, weight: int) -> Callable[[Callable[[Case], object]], Callable[[Case], object]]:
        """Register a test that speaks for yes, or with a negative weight for no."""

        def register(test: Callable[[Case], object]) -> Callable[[Case], object]:
            self.weights[test] = weight
            return test

        return register

    def __call__(self, case: Case) -> bool:
        """Most cases have nothing for them, and most others nothing against, so no test is run that cannot matter."""
        weights = self.weights.items()
        votes = against = 0
        for test, weight in weights:
            if weight > 0 and test(case):
                if not votes:
                    against = sum([-weight for test, weight in weights if weight < 0 and test(case)])
                votes += weight
                if votes > against:
                    return True
        return False
