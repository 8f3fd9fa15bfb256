"""INDEX, OFFSET and INDIRECT: references that values decide, as tightly as the bounds and the constants allow."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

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
    given: list[Evaluated] = []
    wholes: list[Interval | None] = []
    errors, possible = v.NOTHING, True
    for node in nodes:
        if type(node) is ast.Missing:
            wholes.append(None)
            continue
        given.append(found := evaluator.scalar(node))
        number = to_number(as_value(found))
        errors, possible = v.carry(errors, number), possible and number.number is not None
        wholes.append(number.number and _cut(number.number))
    return _perhaps_many(evaluator, one_of([errors, make(wholes)]) if possible else errors, given)


def _cut(number: Interval) -> Interval:
    """Without the fractions. A negative one may be cut toward zero, or away from it."""
    whole = interval.truncated(number)
    if number.whole or number.low >= 0:
        return whole
    return interval.between(min(float(math.floor(number.low)), whole.low), whole.high, whole=True)


def _perhaps_many(evaluator: Evaluator, operand: Operand, arguments: list[Evaluated]) -> Operand:
    """Given an array for an argument, these functions give an array of references."""
    arrays = 0
    for argument in arguments:
        arrays += type(argument) is Cells and argument.shape != SINGLE
    if not arrays:
        return operand
    held = evaluator.gather(operand).value
    padding = PADDING if arrays > 1 else v.NOTHING
    return Cells.filled(v.join_all([held, stored(held), NOT_A_REFERENCE, padding]), ANY_SHAPE, nested=True)


def _span(sheet: str, rows: Place, columns: Place) -> Span:
    return Span.within(Region(sheet, rows[0], columns[0], rows[1], columns[1]), rows[2], columns[2])


@lru_cache(maxsize=1024)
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
    sources = options(evaluator.ranged(node.arguments[0], array=True))
    result = _whole_numbers(evaluator, node.arguments[1:], partial(_from_any, evaluator, sources))
    return one_of([result, sources[-1].only(k.CARRIED)]) if type(sources[-1]) is Value else result


def _from_any(evaluator: Evaluator, sources: Sequence[Operand], numbers: list[Interval | None]) -> Operand:
    """INDEX of each thing that its first argument can be."""
    row, column, area = (*numbers, None, None)[:3]
    row, results = row or interval.ZERO, list[Operand]()
    for source in sources:
        choices: Sequence[Span | Cells]
        if type(source) is Span:
            choices = (source,)
        elif type(source) is Value:
            if not source.kinds & k.PROPER:
                results.append(source)
                continue
            choices = (evaluator.gather(source),)
            results.append(v.carry(NOT_A_REFERENCE, source))
        elif type(source) is Areas:
            choices = source.spans
            results += [NOT_A_REFERENCE] * (len({span.hull.sheet for span in source.spans}) > 1)
        else:
            choices = (evaluator.gather(source),)
        if area and (area.low < 1 or area.high > len(choices)):
            results += [_OUT_OF_RANGE, _NEGATIVE]
        for choice in choices:
            rows, columns = choice.shape.rows, choice.shape.columns
            if column is None and rows.fewest == 1 and columns.most > 1:  # one index runs along a single row
                results += _picked(choice, interval.ZERO, row)
            if len(numbers) > 1 or rows.most > 1 or columns.most == 1:
                results += _picked(choice, row, column or interval.ZERO)
            if len(numbers) == 1 and rows.most > 1 and columns.most > 1:
                results += [_OUT_OF_RANGE, *_picked(choice, row, interval.exactly(1.0))]
    return one_of(results)


def _picked(source: Span | Cells, row: Interval, column: Interval) -> list[Operand]:
    shape = source.shape
    sheet, top, left, bottom, right = (
        source.hull if isinstance(source, Span) else Region("", 1, 1, shape.rows.most, shape.columns.most)
    )
    rows, row_errors = _indexed(top, bottom, shape.rows, row)
    columns, column_errors = _indexed(left, right, shape.columns, column)
    errors = v.join(row_errors, column_errors)
    if rows is None or columns is None:
        return [errors]
    if isinstance(source, Span):
        return [_span(sheet, rows, columns), errors]
    value, picked = v.join(source.value, stored(source.value)), Shape(rows[2], columns[2])
    return [value if picked == SINGLE and not source.nested else Cells.filled(value, picked, source.nested), errors]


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
    found: list[Operand] = [v.carry(_NO_ADDRESS if address.kinds & k.EMPTY_TEXT else v.NOTHING, address, style)]
    for text in sorted(address.texts):
        if style.kinds & k.TRUE or node.arguments[1:] == (ast.Missing(),):
            found.append(_follow(evaluator, text, "a1"))
        if style.kinds & k.FALSE:
            found.append(_follow(evaluator, text, "r1c1"))
    operand = one_of(found)
    for option in options(operand):
        if type(option) is Span:
            evaluator.computed.append(option.hull)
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
