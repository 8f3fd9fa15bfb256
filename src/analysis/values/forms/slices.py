"""Functions that give a part of what they are given, as a reference where they were given one, and CELL."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ....domains import interval
from ....domains import kinds as k
from ....domains import value as v
from ....domains.cells import ANY_SHAPE, ONE, SINGLE, Cells, Shape, Size
from ....domains.coercion import spelled, stored, to_number, to_text
from ....domains.functions.rules.results import copied, inside
from ....domains.interval import Interval
from ....domains.value import Value
from ....formula import ast
from ...program.precedents import CELL_CONTENTS
from ..evaluator import Evaluator, form
from ..operands import Operand, Span, one_of, options
from ..reading import NO_INTERSECTION, as_value
from .calls import by_row, or_errors
from .references import over_spans
from .sizes import resized

_EMPTY = v.failure(k.CALC, "nothing may be left of the array")
_ODD_COUNT = v.failure(k.VALUE, "the count of rows or columns may be an array, or out of range")
_ALL_BLANK = v.failure(k.REF, "the range that is trimmed may be all blank")

Cut = Callable[[Size, Interval], tuple[Size | None, Value]]
"""From a size along one axis, and the argument for that axis, to the size that is left and the errors."""


def _taken(size: Size, count: Interval) -> tuple[Size | None, Value]:
    left = Size(int(min(count.least, size.fewest)), int(min(count.magnitude, size.most)))
    return left if count.magnitude else None, _EMPTY if count.zero else v.NOTHING


def _dropped(size: Size, count: Interval) -> tuple[Size | None, Value]:
    fewest, most = size.fewest - int(count.magnitude), size.most - (0 if count.zero else int(count.least))
    return Size(max(fewest, 1), most) if most > 0 else None, _EMPTY if fewest < 1 else v.NOTHING


def _slice(cut: Cut, evaluator: Evaluator, node: ast.Call) -> Operand:
    given = [None if isinstance(one, ast.Missing) else evaluator.scalar(one) for one in node.arguments[1:]]
    counts = [None if one is None else to_number(as_value(one)) for one in (*given, None)[:2]]
    results: list[Operand] = [v.carry(v.NOTHING, *filter(None, counts))]
    many = any(isinstance(one, Cells) for one in given)
    if many or not any(counts) or any(one and one.number and one.number.magnitude >= 2**31 for one in counts):
        results.append(_ODD_COUNT)
    for option in options(evaluator.ranged(node.arguments[0], array=True)):
        source = option if isinstance(option, Span) else evaluator.gather(option)
        sizes = []
        for size, count in zip(source.shape.sides, counts, strict=True):
            left, errors = cut(size, interval.truncated(count.number)) if count and count.number else (size, v.NOTHING)
            sizes.append(left)
            results.append(errors)
        results.append(_part(source, *sizes))
    return Cells.filled(copied(evaluator.gather(one_of(results))), ANY_SHAPE, nested=True) if many else one_of(results)


def _part(source: Span | Cells, rows: Size | None, columns: Size | None) -> Operand:
    if isinstance(source, Span):
        return Span.within(source.hull, rows, columns) if rows and columns else v.NOTHING
    if rows is None or columns is None:
        return source.value.only(k.CARRIED)
    return Cells.filled(copied(source), Shape(rows, columns), source.nested)


form("TAKE")(partial(_slice, _taken))
form("DROP")(partial(_slice, _dropped))


@form("TRIMRANGE", "_TRO_ALL", "_TRO_LEADING", "_TRO_TRAILING")
def _trim(evaluator: Evaluator, node: ast.Call) -> Operand:
    modes = [to_number(as_value(evaluator.scalar(mode))) for mode in node.arguments[1:]]
    results: list[Operand] = [v.carry(v.NOTHING, *modes)]
    if not all(inside(mode.number, 0, 3) for mode in modes if mode.number):
        results.append(v.failure(k.VALUE, "the way of trimming may not be one of 0 to 3"))
    for option in options(evaluator.ranged(node.arguments[0], array=True)):
        cells = evaluator.gather(option)
        sizes = (size.join(ONE) for size in cells.shape.sides)
        results.append(_part(option if isinstance(option, Span) else cells, *sizes))
        if not cells.how_many(~k.BLANK).fewest:
            results.append(v.join(_ALL_BLANK, _EMPTY))
    return one_of(results)


@form("TRANSPOSE")
def _transpose(evaluator: Evaluator, node: ast.Call) -> Operand:
    """Outside an array formula, its argument is intersected."""
    return or_errors(by_row(evaluator, node), NO_INTERSECTION if evaluator.plain else v.NOTHING)


_NUMBER = v.number(interval.between(0.0, float(1 << 20)))
_CELL_FACTS = {
    **dict.fromkeys(("address", "filename", "format", "prefix", "type"), v.ANY_TEXT),
    **dict.fromkeys(("col", "color", "parentheses", "protect", "row"), _NUMBER),
    "contents": v.NOTHING,
}


@form("CELL")
def _cell(evaluator: Evaluator, node: ast.Call) -> Operand:
    """Its words differ by language, and without a reference it speaks of whichever cell was changed last."""
    word = evaluator.scalar(node.arguments[0])
    asked = {text.lower() for text in spelled(to_text(as_value(word))) or ("",)}
    reads = not asked.isdisjoint(CELL_CONTENTS)
    if isinstance(word, Cells) or not asked <= _CELL_FACTS.keys() or (reads and len(node.arguments) == 1):
        return evaluator.lost("what CELL is asked, or of which cell, is not known")

    def contents(span: Span) -> Operand:
        if not reads:
            return v.NOTHING
        first = resized(evaluator, span, SINGLE).hull
        evaluator.computed.append(first)
        held = evaluator.read(first)
        return v.join(held, stored(held)) if "contents" in asked else v.NOTHING

    places = [over_spans(evaluator, evaluator.ranged(place), contents) for place in node.arguments[1:]]
    unknown_word = v.carry(v.failure(k.VALUE, "this version or language of Excel may not know CELL's word"), word)
    evaluator.random = evaluator.random or not places
    return one_of([*(_CELL_FACTS[text] for text in sorted(asked)), unknown_word, *places])
