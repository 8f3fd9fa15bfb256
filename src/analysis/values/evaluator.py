"""The abstract interpreter for one formula in one rectangle of cells.

Its answer holds for every cell of the rectangle, whatever the rectangle is. How a block is cut therefore decides
precision alone, and a cell-by-cell analysis is the same interpreter on rectangles of one cell.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from msgspec.structs import replace

from ...domains import kinds as k
from ...domains import value as v
from ...domains.cells import SINGLE, Cells, Part, Shape
from ...domains.coercion import stored
from ...domains.operators import BINARY, UNARY
from ...domains.value import Value
from ...formula import Region, ast
from ...workbook.sheet import Entry
from ..program import Block, Read, Unresolved
from ..program.precedents import Precedents
from ..program.reads import cell_image
from .operands import Areas, Evaluated, Operand, Span, fixed_span, one_of, options
from .reading import COLUMNS, INTERSECTING, MAPPING, PADDING, ROWS, UNSURE, Context, Reading, anything, as_value
from .sharing import SharedCalls
from .store import Store

MOST_EXPANSIONS = 2000
"""Names and LAMBDA calls that one formula may unfold. Names that each use the next twice would never end."""

DEEPEST_EXPANSION = 64

_PLAIN = Entry.PLAIN
_UNRESOLVED: dict[Unresolved, Operand] = {
    Unresolved.EXTERNAL: anything(Unresolved.EXTERNAL.value),
    Unresolved.NO_SHEET: anything(Unresolved.NO_SHEET.value),  # Excel takes it for another workbook's
    Unresolved.NO_NAME: v.failure(k.NAME, Unresolved.NO_NAME.value),
    Unresolved.NO_PART: v.failure(k.REF, Unresolved.NO_PART.value),
}
_OUTSIDE_TABLE = v.failure(k.VALUE, "the formula is not in a row of the table")
_NO_ROOM = v.failure(k.SPILL, "the result may not have room to spill")


class Evaluator(Reading):
    forms: ClassVar[dict[str, Form]] = {}
    """By function name or operator, the code for whatever needs its arguments unevaluated. `forms/` fills it."""

    keeps: object = None
    """The analysis that lent it out, which must live as long as it reads."""

    scope: Mapping[str, Operand] = {}

    guards: tuple[tuple[ast.Node, Value], ...] = ()
    """What the enclosing conditions prove of some expressions, the innermost first."""

    anywhere = False
    """Whether it may read cells that cannot be named."""

    random = False
    _expanding: tuple[ast.Node, ...] = ()
    _expansions = 0

    def __init__(self, store: Store, block: Block, part: Region, shared: SharedCalls | None = None) -> None:
        assert block.pattern is not None
        self.block, self.pattern, self.spans = block, block.pattern, block.spans
        self.plain = block.pattern.source.entry is _PLAIN
        self.extent = block.region if block.spans else part
        Reading.__init__(self, store, block.origin(part), INTERSECTING if self.plain else MAPPING)
        self.resolver = store.program.resolver
        self.seen: dict[int, Value] = {}
        """By the `id` of a node, the single value that it last gave."""
        self.computed: list[Region] = []
        """The references that INDIRECT and OFFSET made."""
        self._shared = shared

    @property
    def precedents(self) -> Precedents:
        return self.store.program.precedents(self.block)

    def result(self) -> Value:
        """What the formula leaves in its cells."""
        if self.pattern.tree is None:
            evaluated: Evaluated = self.lost(f"the formula does not parse: {self.pattern.error}")
        else:
            evaluated = self.scalar(self.pattern.tree)
        value = as_value(evaluated)
        if value.kinds & k.BLANK:
            value = stored(self.added.filled(value) if self.added else value)
        if not self.plain:
            value = v.join(value, self._misfit(evaluated.shape if isinstance(evaluated, Cells) else SINGLE))
        if self.added:
            read = [self.store.value(region) for region in self.regions_read]
            value = self.added.finished(value, self.extent, read, self.anywhere)
        return v.located(value, self.extent) if value.reasons else value

    def _misfit(self, shape: Shape) -> Value:
        """What the cells of an array formula can hold because its result is not their shape."""
        rows, columns = (self.extent.height, self.extent.width) if self.spans else (1, 1)
        if self.pattern.entry is not Entry.DYNAMIC:
            sides = (shape.rows, rows), (shape.columns, columns)
            return PADDING if any(size.most > 1 and max(size.fewest, 2) < side for size, side in sides) else v.NOTHING
        if shape == Shape.exactly(rows, columns):
            return v.NOTHING
        if self.spans and self.store.as_saved:
            return v.NOTHING
        reach = self.cells._replace(
            bottom=self.cells.bottom + shape.rows.most - 1, right=self.cells.right + shape.columns.most - 1
        )
        self.store.largest[self.block] = reach.hull(self.store.largest.get(self.block, reach))
        return v.join(_NO_ROOM, v.BLANK) if self.spans else _NO_ROOM

    def lost(self, cause: str) -> Cells:
        """Top, for something that could read any cell."""
        self.anywhere = self.random = True
        return anything(cause)

    def noted(self, operand: Operand) -> Operand:
        """A reference made from others, which is a computed one if the formula has any."""
        if self.precedents.computed:
            self.computed += [option.hull for option in options(operand) if type(option) is Span]
        return operand

    def evaluate(self, node: ast.Node) -> Operand:
        operand = _EVALUATE[type(node)](self, node)
        for subject, value in self.guards:
            if type(subject) is type(node) and subject == node:
                if type(operand) is Span:
                    return replace(operand, guarded=value)
                return value if type(operand) is Value else operand
        return operand

    def scalar(self, node: ast.Node) -> Evaluated:
        """A node where one value is wanted."""
        found = self.evaluate(node) if self.guards else _EVALUATE[type(node)](self, node)
        if type(found) is not Value:
            if type(found) is Span and found.shape is SINGLE and found.guarded is None:  # the commonest case by far
                found = self.read(found.hull)
            elif type(found := self.single(found)) is not Value:
                self.seen.pop(id(node), None)
                return found
        self.seen[id(node)] = found
        return found

    def ranged(self, node: ast.Node, array: bool = False) -> Operand:
        """A node where a range or an array is wanted. `array` is for parameters that force array calculation."""
        if type(node) is ast.Reference or (self.context is not INTERSECTING and not array):
            return self.evaluate(node)
        return self.within(MAPPING if array else UNSURE, self.evaluate, node)

    def within(self, context: Context, evaluate: Callable[[Any], Operand], node: ast.Node) -> Operand:
        outer, guards = self.context, self.guards
        if guards and context is MAPPING and outer is not MAPPING:
            self.guards = tuple(guard for guard in guards if not _may_map(guard[0]))
        self.context = context
        operand = evaluate(node)
        self.context, self.guards = outer, guards
        return operand

    def expand(self, body: ast.Node, scope: Mapping[str, Operand]) -> Operand:
        """The definition of a name, or the body of a LAMBDA."""
        self._expansions += 1
        if any(body is outer for outer in self._expanding):
            return self.lost("a name or a LAMBDA refers to itself")
        if self._expansions > MOST_EXPANSIONS or len(self._expanding) >= DEEPEST_EXPANSION:
            return self.lost("the limit on unfolding names and LAMBDAs was reached")
        self._expanding += (body,)
        operand = self.scoped(body, scope)
        self._expanding = self._expanding[:-1]
        return operand

    def scoped(self, node: ast.Node, scope: Mapping[str, Operand]) -> Operand:
        """A node among other variables, for which the guards in force do not speak."""
        outer = self.scope, self.guards
        self.scope, self.guards = scope, () if scope or self.scope else self.guards
        operand = self.ranged(node)
        self.scope, self.guards = outer
        return operand

    def located(self, reads: list[Read] | Unresolved) -> Operand:
        if not isinstance(reads, list):
            return self.lost(reads.value) if reads is Unresolved.UNPARSED else _UNRESOLVED[reads]
        return self._span(reads[0]) if len(reads) == 1 else Areas(tuple(map(self._span, reads)))

    def table(self, node: ast.Structured) -> list[Read] | Unresolved:
        """Only a table that is not named depends on where the formula is."""
        return self.resolver.structured(node, self.place if node.table else self.cells)

    def _span(self, read: Read) -> Span:
        _, (top, bottom), (left, right), _ = read
        sides = (0 if top.fixed and bottom.fixed else ROWS) | (0 if left.fixed and right.fixed else COLUMNS)
        self.looked_at |= sides
        return Span.of(read, self.place) if sides else fixed_span(read)

    def _literal(self, node: ast.Literal) -> Value:
        value = v.of(node.value)
        return self.added.literal(value) if self.added else value

    def _array(self, node: ast.Array) -> Operand:
        parts = [Part(self._literal(item), 1, 1) for row in node.rows for item in row]
        return Cells(parts, Shape.exactly(len(node.rows), len(node.rows[0])))

    def _reference(self, node: ast.Reference) -> Operand:
        if node.prefix is None and len(node.rows) == 1 == len(node.columns):  # which needs no resolving
            (row,), (column,) = node.rows, node.columns
            self.looked_at |= (0 if row.fixed else ROWS) | (0 if column.fixed else COLUMNS)
            return Span(cell_image(self.sheet, row, column, self.place), SINGLE)
        return self.located(self.resolver.reference(node, self.sheet))

    def _structured(self, node: ast.Structured) -> Operand:
        operand = self.located(self.table(node))
        if "#This Row" in node.parts:
            rows = self.resolver.table_rows(node, self.cells)
            if self.cells.top not in rows or self.cells.bottom not in rows:
                return one_of([operand, _OUTSIDE_TABLE])
        return operand

    def _name(self, node: ast.Name) -> Operand:
        if self.scope and node.prefix is None and (key := node.name.casefold()) in self.scope:
            return self.scope[key]
        tree = self.resolver.name(node, self.sheet)
        if isinstance(tree, ast.Reference):
            return self._reference(tree)
        if not isinstance(tree, Unresolved):
            return self.expand(tree, {})
        return self.forms["name of a function"](self, node) if tree is Unresolved.NO_NAME else self.located(tree)

    def _unary(self, node: ast.Unary) -> Operand:
        if node.operator in UNARY:
            return self.mapped(self._operator(node.operator, UNARY), [self.scalar(node.operand)])
        return self.forms[node.operator](self, node)

    def _operation(self, node: ast.Operation) -> Operand:
        if node.operators[0] not in BINARY:
            return self.forms[node.operators[0]](self, node)
        left = self.scalar(node.operands[0])
        for place, operator in enumerate(node.operators, 1):
            right = self.scalar(node.operands[place])
            if type(left) is Value and type(right) is Value and not self.added:
                left = BINARY[operator](left, right)
            else:
                left = self.mapped(self._operator(operator, BINARY), [left, right])
        return left

    def _operator(self, symbol: str, table: Mapping[str, Callable[..., Value]]) -> Callable[..., Value]:
        apply, added = table[symbol], self.added
        return apply if added is None else lambda *operands: added.operator(symbol, operands, apply(*operands))

    def _call(self, node: ast.Call | ast.Apply) -> Operand:
        if self._shared is None or self.guards or self.scope or self._expanding:
            return self.forms["call"](self, node)
        return self._shared.call(self, node, self.forms["call"])


def _may_map(node: ast.Node) -> bool:
    """Whether it can be another single value when arrays are calculated, as `SUM(A1:A9*2)` can."""
    calls = (part for part in ast.walk(node) if isinstance(part, ast.Call))
    return any(not isinstance(given, ast.Reference | ast.Literal) for call in calls for given in call.arguments)


Form = Callable[[Evaluator, Any], Operand]

_EVALUATE: dict[type, Form] = {
    **dict.fromkeys((ast.Number, ast.Text, ast.Boolean, ast.Error), Evaluator._literal),
    ast.Missing: lambda _evaluator, _node: v.BLANK,
    ast.Group: lambda evaluator, node: evaluator.evaluate(node.inner),
    ast.Array: Evaluator._array,
    ast.Reference: Evaluator._reference,
    ast.Structured: Evaluator._structured,
    ast.Name: Evaluator._name,
    ast.Unary: Evaluator._unary,
    ast.Operation: Evaluator._operation,
    ast.Call: Evaluator._call,
    ast.Apply: Evaluator._call,
}


def form(*names: str) -> Callable[[Form], Form]:
    """Register the code for a function or operator that needs its arguments unevaluated."""

    def register(code: Form) -> Form:
        Evaluator.forms.update(dict.fromkeys(names, code))
        return code

    return register
