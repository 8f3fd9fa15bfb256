"""Ranges whose size another range decides."""

from __future__ import annotations

from ....domains.cells import ONE, Shape
from ....formula import MAX_COLUMN, MAX_ROW
from ..evaluator import Evaluator
from ..operands import Span


def resized(evaluator: Evaluator, span: Span, shape: Shape) -> Span:
    """The range of some shape that starts where a reference does. The edge of the sheet cuts it short."""
    if span.shape == shape and shape.size.exact:
        return span
    rows, columns = shape.sides
    bottom = span.hull.bottom - span.shape.rows.fewest + rows.most
    right = span.hull.right - span.shape.columns.fewest + columns.most
    hull = span.hull._replace(bottom=min(bottom, MAX_ROW), right=min(right, MAX_COLUMN))
    evaluator.computed.append(hull)
    if bottom > MAX_ROW or right > MAX_COLUMN:
        rows, columns = rows.join(ONE), columns.join(ONE)
    return Span.within(hull, rows, columns)
