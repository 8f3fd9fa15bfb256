"""Lookups, which read only one part of their table for the result."""

from __future__ import annotations

from functools import partial

from ....domains import interval
from ....domains import kinds as k
from ....domains import value as v
from ....domains.cells import ANY_SHAPE, ONE, SINGLE, Cells, Shape, Size
from ....domains.coercion import stored, to_boolean, to_number
from ....domains.functions import transfer
from ....domains.functions.rules.lookup import LONG_KEY, NOT_FOUND
from ....domains.functions.rules.results import LONGEST_KEY, copied, longest, may_be_single
from ....domains.interval import Interval
from ....domains.value import Value
from ....formula import ast
from ...program.sizes import in_step, no_larger
from ..evaluator import Evaluator, form
from ..operands import Evaluated, Operand, Span, one_of, options
from ..reading import as_value
from .calls import row_of
from .sizes import resized

_PAST_TABLE = v.failure(k.REF, "the lookup's index may be past its table, or not a number")
_BEFORE_TABLE = v.failure(k.VALUE, "the lookup's index may be below 1")
_ODD_TABLE = v.failure(k.VALUE, "the lookup's table may not be a range")
_SHORT_RESULTS = v.failure(k.REF | k.VALUE, "the lookup's results may be fewer than its keys")
_MISFIT = v.failure(k.VALUE, "the lookup's results may not match its list in size")


def long_key(evaluator: Evaluator, node: ast.Node, key: Value) -> Value:
    """The error that too long a key or criterion gives. That `">"&A1` is short shows in its pieces."""
    if longest(key) <= LONGEST_KEY:
        return v.NOTHING
    joined = isinstance(node, ast.Operation) and node.operators[0] == "&"
    pieces = [evaluator.seen.get(id(piece), key) for piece in ast.children(node)] if joined else [key]
    return LONG_KEY if sum(map(longest, pieces)) > LONGEST_KEY else v.NOTHING


def _for_each_key(result: Evaluated, nested: bool) -> Evaluated:
    """In an array of results, a blank may become 0."""
    if not (nested or isinstance(result, Cells)):
        return result
    value = as_value(result)
    return Cells.filled(
        v.join(value, stored(value)), result.shape if isinstance(result, Cells) and not nested else ANY_SHAPE
    )


def _lookup(vertical: bool, evaluator: Evaluator, node: ast.Call) -> Operand:
    table = evaluator.ranged(node.arguments[1])

    def column(option: Span | Cells, index: Interval) -> Value:
        size = option.shape.columns if vertical else option.shape.rows
        errors = v.join(
            _BEFORE_TABLE if index.low < 1 else v.NOTHING, _PAST_TABLE if index.high > size.fewest else v.NOTHING
        )
        if isinstance(option, Cells) and may_be_single(option):
            errors = v.carry(errors, option.value)
        inside = interval.clip(index, 1, size.most)
        if inside is None:
            return errors
        if isinstance(option, Cells):
            return v.join(copied(option), errors)
        hull = option.hull if vertical else option.hull.transposed()
        keys = hull._replace(right=hull.right - size.fewest + 1)
        found = hull._replace(
            left=hull.left + int(inside.low) - 1, right=min(hull.right, keys.right + int(inside.high) - 1)
        )
        evaluator.read(keys if vertical else keys.transposed())
        return v.join(evaluator.read(found if vertical else found.transposed()), errors)

    def look(key: Value, index: Value, approximate: Value = v.TRUE) -> Value:
        odd_index = _PAST_TABLE if index.kinds & (k.TEXT | k.ERRORS & ~k.OVERFLOW) else v.NOTHING
        index = to_number(index)
        results = [v.carry(v.NOTHING, key, index, to_boolean(approximate)), odd_index]
        for option in options(table):
            if isinstance(option, Value):
                results.append(v.carry(v.NOTHING, option))
            if (
                key.kinds & k.PROPER
                and index.number
                and not (isinstance(option, Value) and not option.kinds & k.PROPER)
            ):
                source = option if isinstance(option, Span) else evaluator.gather(option)
                results += [NOT_FOUND, column(source, interval.truncated(index.number))]
                results.append(long_key(evaluator, node.arguments[0], key))
                if isinstance(source, Cells) and may_be_single(source):
                    results.append(_ODD_TABLE)
        return v.join_all(results)

    singles = [evaluator.scalar(given) for given in (node.arguments[0], *node.arguments[2:])]
    nested = any(isinstance(option, Cells) and option.nested for option in options(table))
    return _for_each_key(evaluator.mapped(look, singles, False), nested)


form("VLOOKUP")(partial(_lookup, True))
form("HLOOKUP")(partial(_lookup, False))


@form("LOOKUP")
def _vector_lookup(evaluator: Evaluator, node: ast.Call) -> Operand:
    """A range of results that is shorter than the list is read on past its end."""
    key, source, *rest = node.arguments
    searched = results = evaluator.gather(evaluator.ranged(source, array=True))
    length = max(searched.shape.rows.most, searched.shape.columns.most)
    errors = v.carry(_ODD_TABLE, searched.value) if may_be_single(searched) else v.NOTHING

    def extended(option: Operand) -> Operand:
        if not isinstance(option, Span) or option.shape.size.fewest >= length or no_larger(source, rest[0]):
            return option
        rows, columns = option.shape.sides
        down, across = rows.most > 1 or columns.fewest == 1, columns.most > 1 or rows.fewest == 1
        longer = [Shape(Size(1, length), columns)] * down + [Shape(rows, Size(1, length))] * across
        return one_of(resized(evaluator, option, shape) for shape in longer)

    if rest:
        results = evaluator.gather(one_of(map(extended, options(evaluator.ranged(rest[0], array=True)))))
        if results.shape != searched.shape:
            errors = v.join(errors, _SHORT_RESULTS)
    found = v.join(searched.value.only(k.MARKS), v.join(copied(results), errors))
    if rest and isinstance(rest[0], ast.Missing):
        found = v.join(found, copied(searched))

    def look(value: Value) -> Value:
        return v.carry(v.join_all([found, NOT_FOUND, long_key(evaluator, key, value)]), value)

    return _for_each_key(evaluator.mapped(look, [evaluator.scalar(key)], False), searched.nested or results.nested)


@form("XLOOKUP")
def _xlookup(evaluator: Evaluator, node: ast.Call) -> Operand:
    """It finds a position as XMATCH does, and gives that row or column of the results, as a reference if it can."""
    key, source, results, spare = (*node.arguments, ast.Missing())[:4]
    modes = node.arguments[4:]
    keys, searched = evaluator.scalar(key), evaluator.gather(evaluator.ranged(source, array=True))
    settings = [evaluator.scalar(mode) for mode in modes]
    empty = [place for place, mode in enumerate(modes, 2) if isinstance(mode, ast.Missing)]
    position = transfer(_XMATCH, [as_value(keys), searched, *map(as_value, settings)], empty)
    errors = as_value(position).only(k.CARRIED)
    outcomes: list[Operand] = []
    if not isinstance(spare, ast.Missing):
        outcomes.append(evaluator.evaluate(spare))
        passed = v.join_all(
            [as_value(keys), *map(as_value, settings), searched.value if may_be_single(searched) else v.NOTHING]
        )
        errors = v.carry(errors.only(~k.NA), passed)
    for option in options(evaluator.ranged(results, array=True)):
        outcomes += _lines(
            option if isinstance(option, Span) else evaluator.gather(option), searched.shape, in_step(source, results)
        )
    outcome = one_of([errors, *outcomes])
    arrays = [given.shape for given in (keys, *settings) if isinstance(given, Cells)]
    if not arrays and not searched.nested:
        return outcome
    one_list = len(arrays) == 1 and not searched.nested and not evaluator.plain
    value = v.join(copied(evaluator.gather(outcome)), v.NOTHING if one_list else v.join(_MISFIT, NOT_FOUND))
    shape = arrays[0].join(SINGLE) if one_list else ANY_SHAPE
    return Cells.filled(value, shape, searched.nested) if not one_list or shape != SINGLE else one_of([outcome, value])


_XMATCH = row_of(ast.Call("XMATCH", ()))


def _lines(results: Span | Cells, searched: Shape, fits: bool) -> list[Operand]:
    """Any one row of the results where a column is searched, and any one column where a row is."""
    rows, columns = results.shape.sides
    down, across = (
        searched.columns.fewest == 1,
        searched.rows.fewest == 1 and (searched.columns.most > 1 or rows.most > 1),
    )
    fits = fits or (
        searched.rows.exact == rows.exact is not None
        if searched.columns == ONE
        else searched.columns.exact == columns.exact is not None
    )
    shapes = [Shape(ONE, columns)] * down + [Shape(rows, ONE)] * across
    if isinstance(results, Span):
        lines: list[Operand] = [Span.within(results.hull, *shape.sides) for shape in shapes]
    else:
        value = copied(results)
        lines = [
            value if shape == SINGLE and not results.nested else Cells.filled(value, shape, results.nested)
            for shape in shapes
        ]
        lines.append(value.only(k.CARRIED))
    return lines if fits else [*lines, _MISFIT]
