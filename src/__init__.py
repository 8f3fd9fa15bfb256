"""Abstract interpretation of spreadsheets: summaries for language models, smells, and proofs.

The names in `public` are loaded at the first use of one, so that the command can catch Ctrl-C from its first moment.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .public import *  # noqa: F403
else:

    def __dir__() -> list[str]:
        public = import_module(".public", __name__)
        globals().update({name: getattr(public, name) for name in ("__all__", *public.__all__)})
        return list(globals())

    def __getattr__(name: str) -> object:
        if name not in __dir__():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]
