"""Lookups, which read only one part of their table for the result, and sums that resize their range."""

from __future__ import annotations

from functools import partial

from ....domains import interval
from ....domains import kinds as k
from ....domains import value as v
from ....domains.cells import ANY_SHAPE, ONE, Cells
from ....domains.coercion import to_boolean, to_number
from ....domains.functions import function
from ....domains.interval import Interval
from ....domains.value import Value
from ....formula import MAX_COLUMN, MAX_ROW, ast
from ...program.precedents import RESIZING
from ..evaluator import Evaluator, form
from ..operands import Operand, Span, one_of, options
from ..reading import as_value
from .calls import argument, with_arguments
from .references import over_spans

NOT_FOUND = v.failure(k.NA, "the lookup may find nothing")
_PAST_TABLE = v.failure(k.REF, "the lookup's index may be past its table")
_BEFORE_TABLE = v.failure(k.VALUE, "the lookup's index may be below 1")
_ODD_LOOKUP = v.failure(k.VALUE, "the lookup's key may be too long, or its table not a range")


def _lookup(vertical: bool, evaluator: Evaluator, node: ast.Call) -> Operand:
    table = evaluator.ranged(node.arguments[1])

    def column(option: Span | Cells, index: Interval) -> Value:
        size = option.shape.columns if vertical else option.shape.rows
        errors = v.join(
            _BEFORE_TABLE if index.low < 1 else v.NOTHING, _PAST_TABLE if index.high > size.fewest else v.NOTHING
        )
        inside = interval.clip(index, 1, size.most)
        if inside is None or isinstance(option, Cells):
            return v.join(option.value, errors) if inside and isinstance(option, Cells) else errors
        hull = option.hull if vertical else option.hull.transposed()
        keys = hull._replace(right=hull.right - size.fewest + 1)
        found = hull._replace(
            left=hull.left + int(inside.low) - 1, right=min(hull.right, keys.right + int(inside.high) - 1)
        )
        evaluator.read(keys if vertical else keys.transposed())
        return v.join(evaluator.read(found if vertical else found.transposed()), errors)

    def look(key: Value, index: Value, approximate: Value = v.TRUE) -> Value:
        index = to_number(index)
        results = [v.carry(v.NOTHING, key, index, to_boolean(approximate))]
        for option in options(table):
            if isinstance(option, Value):
                results.append(v.carry(v.NOTHING, option))
            if (
                key.kinds & k.PROPER
                and index.number
                and not (isinstance(option, Value) and not option.kinds & k.PROPER)
            ):
                proper = isinstance(option, Span | Cells)
                source = option if isinstance(option, Span) else evaluator.gather(option)
                results += [NOT_FOUND, column(source, interval.truncated(index.number))]
                if not proper or (key.kinds & k.FILLED_TEXT and (key.texts is None or max(map(len, key.texts)) > 255)):
                    results.append(_ODD_LOOKUP)
        return v.join_all(results)

    result = evaluator.mapped(
        look, [evaluator.scalar(given) for given in (node.arguments[0], *node.arguments[2:])], False
    )
    nested = any(isinstance(option, Cells) and option.nested for option in options(table))
    return Cells.filled(as_value(result), ANY_SHAPE) if nested else result


form("VLOOKUP")(partial(_lookup, True))
form("HLOOKUP")(partial(_lookup, False))


@form(*RESIZING)
def _resizing(evaluator: Evaluator, node: ast.Call) -> Operand:
    row = function(node.name)
    assert row is not None
    arguments = [argument(evaluator, row, node, place) for place in range(2)]
    if len(node.arguments) > 2 and not isinstance(node.arguments[2], ast.Missing):
        tested = arguments[0]
        assert isinstance(tested, Cells)
        rows, columns = tested.shape

        def resize(span: Span) -> Operand:
            hull, shape, _, _ = span
            if shape == tested.shape and shape.size.exact:
                return span
            bottom, right = (
                hull.bottom - shape.rows.fewest + rows.most,
                hull.right - shape.columns.fewest + columns.most,
            )
            clipped = bottom > MAX_ROW or right > MAX_COLUMN
            hull = hull._replace(bottom=min(bottom, MAX_ROW), right=min(right, MAX_COLUMN))
            if _same_size(node.arguments[0], node.arguments[2]):
                return span
            evaluator.computed.append(hull)
            return Span.within(hull, rows.join(ONE) if clipped else rows, columns.join(ONE) if clipped else columns)

        arguments.append(evaluator.gather(one_of([over_spans(evaluator, evaluator.ranged(node.arguments[2]), resize)])))
    return with_arguments(evaluator, row, node, arguments)


def _same_size(a: ast.Node, b: ast.Node) -> bool:
    """Whether two ranges grow in step, as `A$2:A9` and `C$2:C9` do."""
    if not (isinstance(a, ast.Reference) and isinstance(b, ast.Reference)):
        return False
    return all(
        one == other or (len(set(one)) == len(set(other)) == 1)
        for one, other in ((a.rows, b.rows), (a.columns, b.columns))
    )
