"""A cautious estimate of how many tokens a language model needs for some text, with no tokenizer at hand.

It counts the pieces that any byte-pair vocabulary of today holds whole: a syllable, three digits, a mark. Real
vocabularies hold longer ones, so English comes out about half too high, and codes and numbers a little too high.
A character of a script that vocabularies may not know is counted at its worst, a token for each byte.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

TokenCounter = Callable[[str], int]

_PIECE = re.compile(
    r"""
    [ ]?(?: [A-Za-z]?[aeiou][a-z]? | [A-Z][a-z]? | [ts]h | [a-z] | \.\. | "[,;:] | [!-/:-@\[-`{-~] )
    | [0-9]{1,3}
    | [\x00-\x7f]
    """,
    re.VERBOSE,
)
_ONE_BYTE_SAVED = re.compile(
    "[\u00c0-\u00ff\u0391-\u03c9\u0410-\u044f\u05d0-\u05ea\u0621-\u064a"  # Latin-1, Greek, Cyrillic, Hebrew, Arabic
    "\u0900-\u0e7f\u2000-\u206f\u3000-\u30ff\u4e00-\u9fff]"  # Indic, Thai, punctuation, kana, Han
)


def estimate_tokens(text: str) -> int:
    """The estimate of joined lines is the sum of the lines' estimates, each with its newline."""
    return sum(map(_line_tokens, text.split("\n"))) + text.count("\n")


@lru_cache(maxsize=2048)  # fitting a budget counts nearly the same text several times
def _line_tokens(text: str) -> int:
    rest, pieces = _PIECE.subn("", text)
    if not rest:
        return pieces
    return pieces + len(rest.encode(errors="surrogatepass")) - len(_ONE_BYTE_SAVED.findall(rest))
