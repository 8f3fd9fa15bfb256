"""The outputs that a change can reach. An output is a formula cell that no formula reads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby

from ...analysis.model import Model
from ...domains.region import union
from ...formula import Region, ast
from ...formula.index import RegionIndex
from .change import Change, Kind
from .comparison import Comparison

MOST_PARTS = 64
"""A change that is scattered over more rectangles than this is followed from the one that holds them all."""

_SHIFTS = {kind for kind in Kind if kind.endswith(("inserted", "deleted", "moved", "renamed"))}
"""What changes the meaning of an address that Excel cannot adjust, such as the text given to INDIRECT."""

_ACROSS_SHEETS = ":"
"""Stands for any 3-D reference. No name is spelt so."""


class Outputs:
    def __init__(self, comparison: Comparison) -> None:
        self._old, self._new, self._frames = comparison.old, comparison.new, comparison.frames

    def of(self, change: Change) -> list[Region]:
        """In the new version, by sheet and then in reading order."""
        found = self._formulas_affected(change)
        written = [change.new] if change.new and len(change.written) > MOST_PARTS else list(change.written)
        spills = [b.region for part in written for b in self._new.program.blocks_in(part) if b.spans]
        found += _reach(self._new, [*written, *spills, *found])
        if change.old and not change.new:
            lost = _reach(self._old, [change.old])
            found += [new for old in lost if old.sheet in self._frames and (new := self._frames[old.sheet].region(old))]
        tabs = {sheet.name: at for at, sheet in enumerate(self._new.workbook.sheets)}
        unread = union(part for region in union(found) for part in self._unread(region))
        return sorted(unread, key=lambda region: (tabs[region.sheet], region))

    def _formulas_affected(self, change: Change) -> list[Region]:
        """Those that the change alters without altering any cell that they read."""
        if change.kind is Kind.SETTING_CHANGED:
            return [block.region for block in self._new.program.blocks]
        if change.name:
            return list(self._users.get(change.name.casefold(), ()))
        if change.kind is Kind.SHEET_MOVED:
            return list(self._users.get(_ACROSS_SHEETS, ()))
        return list(self._computed) if change.kind in _SHIFTS else []

    @cached_property
    def _computed(self) -> list[Region]:
        program = self._new.program
        return [block.region for block in program.blocks if program.precedents(block).computed]

    @cached_property
    def _users(self) -> dict[str | None, list[Region]]:
        """By what `_name_of` gives, the blocks with such a node in their formula or in a name that it uses."""
        program, users = self._new.program, defaultdict(list)
        for block in program.blocks:
            pending, seen, names = [block.pattern.tree] if block.pattern and block.pattern.tree else [], set(), set()
            while pending:
                for node in ast.walk(pending.pop()):
                    names.add(_name_of(node))
                    if isinstance(node, ast.Name | ast.Call) and (node.name, node.prefix) not in seen:
                        seen.add((node.name, node.prefix))
                        if isinstance(meaning := program.resolver.name(node, block.region.sheet), ast.Node):
                            pending.append(meaning)
            for name in names:
                users[name].append(block.region)
        return users

    @cached_property
    def _read(self) -> dict[str, RegionIndex]:
        images = union(link.image for block in self._new.program.blocks for link in self._new.links.of(block))
        return {sheet: RegionIndex(list(regions)) for sheet, regions in groupby(images, lambda region: region.sheet)}

    def _unread(self, region: Region) -> list[Region]:
        found = []
        for block in self._new.program.blocks_in(region):
            parts = [part] if (part := block.region.intersection(region)) else []
            if (read := self._read.get(region.sheet)) and part:
                for at in read.overlapping(part):
                    parts = [rest for part in parts for rest in part.without(read.regions[at])]
            found += parts
        return found


def _reach(model: Model, regions: Iterable[Region]) -> list[Region]:
    return [region for reached in model.dependents.reach(regions).values() for region in reached]


def _name_of(node: ast.Node) -> str | None:
    if isinstance(node, ast.Name | ast.Call):
        return node.name.casefold()
    if isinstance(node, ast.Reference) and node.prefix and node.prefix.last_sheet:
        return _ACROSS_SHEETS
    return node.table.casefold() if isinstance(node, ast.Structured) and node.table else None
