"""SUMIFS and its kin, which take only references, and need them to be of one shape or else resize them."""

from __future__ import annotations

from ....domains import kinds as k
from ....domains import value as v
from ....domains.cells import SINGLE, Cells
from ....domains.functions.rules.results import aligned
from ....domains.value import Value
from ....formula import ast
from ...program.precedents import RESIZING
from ...program.sizes import in_step
from ..evaluator import Evaluator, form
from ..operands import Areas, Evaluated, Operand, Span, one_of, options
from ..reading import as_value
from .calls import or_errors, row_of, with_arguments
from .lookups import long_key
from .references import NOT_A_REFERENCE, over_spans
from .sizes import resized

_TAKING_UNIONS = ("SUBTOTAL", "RANK", "RANK.EQ", "RANK.AVG")
_UNEQUAL = v.failure(k.VALUE, "the ranges may differ in shape")


def _references(operand: Operand, unions: bool) -> tuple[Operand, Value]:
    """What an operand can be that is a reference, and the errors that the rest gives."""
    kept: list[Operand] = []
    refused = v.NOTHING
    for option in options(operand):
        if isinstance(option, Span):
            kept.append(option)
        elif isinstance(option, Value):
            refused = v.join(
                v.carry(refused, option), NOT_A_REFERENCE if option.kinds & (k.PROPER | k.ERRORS) else v.NOTHING
            )
        else:
            refused = v.join(refused, NOT_A_REFERENCE)
            if isinstance(option, Cells):
                refused = v.carry(refused, option.value)
            if isinstance(option, Cells) or (unions and isinstance(option, Areas)):
                kept.append(option)
    return one_of(kept), refused


@form(*RESIZING, "SUMIFS", "AVERAGEIFS", "MAXIFS", "MINIFS", "COUNTIF", "COUNTIFS", "COUNTBLANK", *_TAKING_UNIONS)
def _over_references(evaluator: Evaluator, node: ast.Call) -> Operand:
    row, errors, unions = row_of(node), v.NOTHING, node.name in _TAKING_UNIONS
    arguments: list[Evaluated] = []
    ranges: list[tuple[ast.Node, Cells]] = []
    for place, given in enumerate(node.arguments):
        if row.role(place).single:
            arguments.append(criterion := evaluator.scalar(given))
            errors = v.join(errors, long_key(evaluator, given, as_value(criterion)))
        elif place < row.required or not isinstance(given, ast.Missing):
            operand, refused = _references(evaluator.ranged(given), unions)
            if place == 2 and node.name in RESIZING and not in_step(ranges[0][0], given):
                operand = _resized(evaluator, operand, ranges[0][1])
            errors = v.join(errors, refused)
            arguments.append(cells := evaluator.gather(operand))
            ranges.append((given, cells))
    if not unions and node.name not in RESIZING:
        model, first = ranges[0]
        if not all(aligned(first, cells) or in_step(model, given) for given, cells in ranges[1:]):
            errors = v.join(errors, _UNEQUAL)
    return or_errors(with_arguments(evaluator, node, arguments), errors)


def _resized(evaluator: Evaluator, summed: Operand, tested: Cells) -> Operand:
    if isinstance(summed, Cells) and not summed.nested:
        return Cells.filled(summed.value, SINGLE)
    return over_spans(evaluator, summed, lambda span: resized(evaluator, span, tested.shape))
