"""INDEX, OFFSET and INDIRECT: references that values decide, as tightly as the bounds and the constants allow."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from ....domains import interval
from ....domains import kinds as k
from ....domains import value as v
from ....domains.cells import ANY_SHAPE, ONE, SINGLE, Cells, Shape, Size
from ....domains.coercion import stored, to_boolean, to_number, to_text
from ....domains.interval import Interval
from ....domains.value import Value
from ....formula import MAX_COLUMN, MAX_ROW, FormulaError, Region, ast, parse
from ....formula.lexer import Notation
from ....formula.region import quote_sheet
from ...program import Unresolved
from ..evaluator import Evaluator, form
from ..operands import Areas, Evaluated, Operand, Span, one_of, options
from ..reading import PADDING, as_value
from .references import NOT_A_REFERENCE, over_spans

_OUT_OF_RANGE = v.failure(k.REF, "the index may be outside the range")
_NEGATIVE = v.failure(k.VALUE, "the index may be negative")
_OFF_SHEET = v.failure(k.REF, "OFFSET may leave the sheet, or have no height or width")
_NO_ADDRESS = v.failure(k.REF, "the text given to INDIRECT may not be a reference")
_TIDY = re.compile(r"(?:'(?:[^']|'')+'!|[^ '!]+!)?[^ \[]+(?:\[.*\])?", re.DOTALL)

Place = tuple[int, int, Size]
"""Along one axis: the first and last line that a reference can touch, and its size."""


def _whole_numbers(
    evaluator: Evaluator, nodes: Sequence[ast.Node], make: Callable[[list[Interval | None]], Operand]
) -> Operand:
    """A reference made from whole numbers, None standing for one that is left out."""
    given = {place: evaluator.scalar(node) for place, node in enumerate(nodes) if not isinstance(node, ast.Missing)}
    numbers = {place: to_number(as_value(found)) for place, found in given.items()}
    results: list[Operand] = [v.carry(v.NOTHING, *numbers.values())]
    if all(number.number for number in numbers.values()):
        wholes = {place: number.number and _cut(number.number) for place, number in numbers.items()}
        results.append(make([wholes.get(place) for place in range(len(nodes))]))
    return _perhaps_many(evaluator, one_of(results), list(given.values()))


def _cut(number: Interval) -> Interval:
    """Without the fractions. A negative one may be cut toward zero, or away from it."""
    whole = interval.truncated(number)
    if number.whole or number.low >= 0:
        return whole
    return interval.between(min(float(math.floor(number.low)), whole.low), whole.high, whole=True)


def _perhaps_many(evaluator: Evaluator, operand: Operand, arguments: list[Evaluated]) -> Operand:
    """Given an array for an argument, these functions give an array of references."""
    shapes = [argument.shape for argument in arguments if isinstance(argument, Cells) and argument.shape != SINGLE]
    if not shapes:
        return operand
    held = evaluator.gather(operand).value
    padding = PADDING if len(shapes) > 1 else v.NOTHING
    return Cells.filled(v.join_all([held, stored(held), NOT_A_REFERENCE, padding]), ANY_SHAPE, nested=True)


def _span(sheet: str, rows: Place, columns: Place) -> Span:
    return Span.within(Region(sheet, rows[0], columns[0], rows[1], columns[1]), rows[2], columns[2])


def _indexed(first: int, last: int, size: Size, index: Interval) -> tuple[Place | None, Value]:
    """One axis of INDEX, where 0 takes the whole of it."""
    errors = v.join(_NEGATIVE if index.low < 0 else v.NOTHING, _OUT_OF_RANGE if index.high > size.fewest else v.NOTHING)
    inside = interval.clip(index, 1, size.most)
    if index.zero:
        return (first, last, size.join(ONE) if inside else size), errors
    if inside is None:
        return None, errors
    return (first + int(inside.low) - 1, min(last, last - size.fewest + int(inside.high)), ONE), errors


@form("INDEX")
def _index(evaluator: Evaluator, node: ast.Call) -> Operand:
    source = evaluator.ranged(node.arguments[0], array=True)

    def pick(option: Span | Cells, row: Interval, column: Interval) -> Operand:
        shape = option.shape
        hull = option.hull if isinstance(option, Span) else Region("", 1, 1, shape.rows.most, shape.columns.most)
        rows, row_errors = _indexed(hull.top, hull.bottom, shape.rows, row)
        columns, column_errors = _indexed(hull.left, hull.right, shape.columns, column)
        errors = v.join(row_errors, column_errors)
        if rows is None or columns is None:
            return errors
        if isinstance(option, Span):
            return one_of([_span(hull.sheet, rows, columns), errors])
        value = v.join(option.value, stored(option.value))
        picked = Shape(rows[2], columns[2])
        return one_of(
            [value if picked == SINGLE and not option.nested else Cells.filled(value, picked, option.nested), errors]
        )

    def make(numbers: list[Interval | None]) -> Operand:
        row, column, area = (*numbers, None, None)[:3]
        row, alone = row or interval.ZERO, column is None
        results: list[Operand] = []
        for option in options(source):
            choices = (
                option.spans
                if isinstance(option, Areas)
                else (option if isinstance(option, Span) else evaluator.gather(option),)
            )
            if isinstance(option, Value) and not option.kinds & k.PROPER:
                results.append(option)
                continue
            if (
                isinstance(option, Value)
                or len({choice.hull.sheet for choice in choices if isinstance(choice, Span)}) > 1
            ):
                results.append(v.carry(NOT_A_REFERENCE, option) if isinstance(option, Value) else NOT_A_REFERENCE)
            if area and (area.low < 1 or area.high > len(choices)):
                results += [_OUT_OF_RANGE, _NEGATIVE]
            for choice in choices:
                rows, columns = choice.shape.sides
                if alone and rows.fewest == 1 and columns.most > 1:  # one index runs along a single row
                    results.append(pick(choice, interval.ZERO, row))
                if not alone or len(numbers) > 1 or rows.most > 1 or columns.most == 1:
                    results.append(pick(choice, row, column or interval.ZERO))
                if len(numbers) == 1 and rows.most > 1 and columns.most > 1:
                    results += [_OUT_OF_RANGE, pick(choice, row, interval.exactly(1.0))]
        return one_of(results)

    result = _whole_numbers(evaluator, node.arguments[1:], make)
    return one_of([result, *(option.only(k.CARRIED) for option in options(source) if isinstance(option, Value))])


def _moved(
    first: int, last: int, size: Size, by: Interval, length: Interval | None, limit: int
) -> tuple[Place | None, bool]:
    """One axis of OFFSET, and whether it can fail. A negative length runs backward."""
    length = length or interval.between(float(size.fewest), float(size.most), whole=True)
    low = first + by.low + min(0.0, length.low + 1)
    high = last - size.fewest + 1 + by.high + max(0.0, length.high - 1)
    fails = low < 1 or high > limit or length.zero
    if high < 1 or low > limit:
        return None, True
    sizes = Size(1 if length.zero else int(min(length.least, limit)), max(1, int(min(length.magnitude, limit))))
    return (int(max(low, 1)), int(min(high, limit)), sizes), fails


@form("OFFSET")
def _offset(evaluator: Evaluator, node: ast.Call) -> Operand:
    base = evaluator.ranged(node.arguments[0])

    def make(numbers: list[Interval | None]) -> Operand:
        down, right, height, width = (*numbers, None, None)[:4]

        def move(span: Span) -> Operand:
            hull, shape = span.hull, span.shape
            rows, fails = _moved(hull.top, hull.bottom, shape.rows, down or interval.ZERO, height, MAX_ROW)
            columns, fails_too = _moved(hull.left, hull.right, shape.columns, right or interval.ZERO, width, MAX_COLUMN)
            if rows is None or columns is None:
                return _OFF_SHEET
            moved = _span(hull.sheet, rows, columns)
            if (moved.hull.height == MAX_ROW or moved.hull.width == MAX_COLUMN) and moved.hull.overlaps(
                evaluator.cells
            ):
                return evaluator.lost("the arguments of OFFSET have no bounds")
            evaluator.computed.append(moved.hull)
            return one_of([moved, _OFF_SHEET]) if fails or fails_too else moved

        return over_spans(evaluator, base, move)

    result = _whole_numbers(evaluator, node.arguments[1:], make)
    return one_of([result, *(option.only(k.CARRIED) for option in options(base) if isinstance(option, Value))])


@form("INDIRECT")
def _indirect(evaluator: Evaluator, node: ast.Call) -> Operand:
    given = [evaluator.scalar(argument) for argument in node.arguments]
    address = to_text(as_value(given[0]))
    style = to_boolean(as_value(given[1])) if len(given) > 1 else v.TRUE
    if address.texts is None:
        return evaluator.lost("the text given to INDIRECT is not one of a few known ones")
    notations: list[Notation] = ["a1"] if style.kinds & k.TRUE or node.arguments[1:] == (ast.Missing(),) else []
    if style.kinds & k.FALSE:
        notations.append("r1c1")
    found = [_follow(evaluator, text, notation) for text in sorted(address.texts) for notation in notations]
    empty = _NO_ADDRESS if address.kinds & k.EMPTY_TEXT else v.NOTHING
    operand = one_of([v.carry(empty, address, style), *found])
    evaluator.computed += [option.hull for option in options(operand) if isinstance(option, Span)]
    return _perhaps_many(evaluator, operand, given)


def _follow(evaluator: Evaluator, text: str, notation: Notation) -> Operand:
    """A model asks for the same few addresses thousands of times, so those that mean one thing are remembered."""
    key = text, notation, evaluator.sheet
    operand = evaluator.store.addresses.get(key)
    if operand is None:
        operand = _resolve(evaluator, text, notation)
        if operand is _NO_ADDRESS or (type(operand) is Span and _is_fixed(evaluator, _address(text, notation)[0])):
            evaluator.store.addresses[key] = operand
    return operand


def _is_fixed(evaluator: Evaluator, tree: object) -> bool:
    """Whether a reference means the same cells in every formula of the sheet."""
    if isinstance(tree, ast.Name):
        tree = evaluator.resolver.name(tree, evaluator.sheet)
    if isinstance(tree, ast.Reference):
        return all(end.fixed for end in (*tree.rows, *tree.columns))
    return isinstance(tree, ast.Structured) and tree.table is not None and "#This Row" not in tree.parts


def _resolve(evaluator: Evaluator, text: str, notation: Notation) -> Operand:
    tree, sure = _address(text, notation)
    resolver, sheet = evaluator.resolver, evaluator.sheet
    target: object = tree
    if isinstance(tree, ast.Name):
        target = resolver.name(tree, sheet)
        sure = sure and isinstance(target, ast.Reference | ast.Structured)
    elif isinstance(tree, ast.Reference):
        target = resolver.reference(tree, sheet)
    elif isinstance(tree, ast.Structured) and tree.table:
        target = evaluator.table(tree)
    if tree is None or target in (Unresolved.NO_NAME, Unresolved.NO_SHEET, Unresolved.NO_PART):
        return _NO_ADDRESS
    guards, evaluator.guards = evaluator.guards, ()
    operand = evaluator.scoped(tree, {})
    evaluator.guards = guards
    return operand if sure and not isinstance(operand, Areas) else one_of([operand, _NO_ADDRESS])


@lru_cache(maxsize=1 << 14)
def _address(text: str, notation: Notation) -> tuple[ast.Node | None, bool]:
    """The reference that a text may be, and whether Excel surely reads it so."""

    def absolute(node: ast.Node) -> ast.Node:
        if not isinstance(node, ast.Reference) or notation == "r1c1":
            return node
        rows, columns = (tuple(ast.Coordinate(end.number, True) for end in ends) for ends in (node.rows, node.columns))
        return ast.Reference(rows, columns, node.prefix)

    sheet, mark, rest = text.rpartition("!")
    requoted = [quote_sheet(sheet) + mark + rest] if sheet and not sheet.startswith("'") else []
    for attempt in (text, *requoted):
        try:
            tree = ast.rewrite(parse(attempt, 0, 0, notation), absolute)
        except FormulaError:
            continue
        if isinstance(tree, ast.Reference | ast.Name | ast.Structured):
            return tree, attempt is text and notation == "a1" and bool(_TIDY.fullmatch(text)) and text[0] != "="
        if (isinstance(tree, ast.Operation) and tree.operators[0] == ":") or (
            isinstance(tree, ast.Unary) and tree.operator == "#"
        ):
            return tree, False
    return None, False
