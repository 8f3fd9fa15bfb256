"""What a misspelt name was meant to be."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches

LIKENESS = 0.8
"""One slip in a word of five letters."""


MOST_GUESSES = 20
"""Each guess compares with every known name. More unknown names than this were lost, and not misspelt."""


def meant(word: str, known: Iterable[str]) -> str | None:
    """The known word that is most alike, if any is nearly the same."""
    spelled = {name.casefold(): name for name in known}
    close = get_close_matches(word.casefold(), spelled, n=1, cutoff=LIKENESS)
    return spelled[close[0]] if close else None
