"""Which rules run, and with what thresholds: the table `[tool.sheetlattice.lint]` of a `pyproject.toml`."""

from __future__ import annotations

import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

from .finding import Category, Severity
from .registry import SettingsError as SettingsError
from .registry import all_rules
from .rule import Rule

ALL = "all"

_KEYS: dict[str, Any] = {"select": ("",), "ignore": ("",), "baseline": "", "severity": {}, "thresholds": {}}
"""What the table may hold, each with an example of its type."""


@dataclass(frozen=True)
class Settings:
    """Raises SettingsError on a name that means nothing, so that a slip of the keyboard never turns a rule off."""

    select: Sequence[str] = (ALL,)
    """Rules and categories. The narrower word wins over `ignore`, and `ignore` wins a tie."""
    ignore: Sequence[str] = ()
    severity: Mapping[str, str] = field(default_factory=dict)
    """By rule, in place of its own."""
    thresholds: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By rule, and then by the threshold's name."""
    baseline: Path | None = None
    """The file of accepted findings, for the command line."""
    reveal: Collection[str] = ()
    """Hidden sheets whose contents messages may give."""
    extra: Sequence[type[Rule]] = ()
    """Rules that no entry point names."""

    def __post_init__(self) -> None:
        known = self.known
        for word in (*self.select, *self.ignore):
            _require(word, [ALL, *Category, *known], "rule or category")
        for name, severity in self.severity.items():
            _require(name, known, "rule")
            _require(severity, list(Severity), "severity")
        for name, given in self.thresholds.items():
            _require(name, known, "rule")
            _check_table(given, known[name].thresholds(), f"threshold of {name}")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Settings:
        """The settings in a TOML file. Paths in it count from its folder."""
        found = cls._read(Path(path))
        if found is None:
            raise SettingsError(f"{path} has no table [tool.sheetlattice.lint]")
        return found

    @classmethod
    def find(cls, folder: str | PathLike[str] = ".") -> Settings:
        """From the nearest `pyproject.toml` that has any, in this folder or above it; else the defaults."""
        start = Path(folder).resolve()
        paths = (parent / "pyproject.toml" for parent in (start, *start.parents))
        return next((found for path in paths if path.is_file() and (found := cls._read(path))), None) or cls()

    @classmethod
    def _read(cls, path: Path) -> Settings | None:
        try:
            table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            for key in ("tool", "sheetlattice"):
                table = table.get(key, {}) if isinstance(table, dict) else table
            _check_table(table, {"lint": {}}, "key of [tool.sheetlattice]")
            if "lint" not in table:
                return None
            _check_table(table := table["lint"], _KEYS, "key of [tool.sheetlattice.lint]")
            return cls(**table | ({"baseline": path.parent / table["baseline"]} if "baseline" in table else {}))
        except OSError as error:
            raise SettingsError(f"{path}: {error.strerror}") from error
        except ValueError as error:
            raise SettingsError(f"{path}: {error}") from error

    @property
    def known(self) -> dict[str, type[Rule]]:
        return all_rules() | {rule.name: rule for rule in self.extra}

    def rules(self) -> list[Rule]:
        """The selected rules, with their thresholds."""
        return [
            rule(**{key: _frozen(value) for key, value in self.thresholds.get(name, {}).items()})
            for name, rule in self.known.items()
            if _narrowness(rule, self.select) > _narrowness(rule, self.ignore)
        ]


def _narrowness(rule: type[Rule], words: Sequence[str]) -> int:
    return max((rank for rank, word in enumerate((ALL, rule.category, rule.name)) if word in words), default=-1)


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _require(word: object, known: Collection[str], what: str) -> None:
    if word not in list(known):
        close = get_close_matches(str(word), known, n=1)
        hint = f"did you mean {close[0]}?" if close else "there are " + (", ".join(known) or "none")
        raise SettingsError(f"{word!r} is not a {what}; {hint}")


def _check_table(table: object, examples: Mapping[str, Any], what: str) -> None:
    if not isinstance(table, Mapping):
        raise SettingsError(f"expected a table, each name a {what}, not {table!r}")
    for key, value in table.items():
        _require(key, examples, what)
        if not _is_like(value, examples[key]):
            raise SettingsError(f"{key}, a {what}, must be {_described(examples[key])}, not {value!r}")


def _is_like(value: object, example: object) -> bool:
    if isinstance(example, tuple | list):
        return isinstance(value, tuple | list) and all(_is_like(item, first) for item in value for first in example[:1])
    return type(value) is type(example) or (type(value), type(example)) == (int, float)


def _described(example: object) -> str:
    if isinstance(example, tuple | list):
        return "a list" + "".join(f", each item {_described(first)}" for first in example[:1])
    words = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
    return words.get(type(example), "a table")
