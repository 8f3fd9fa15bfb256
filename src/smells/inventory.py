"""What a formula is made of, from one walk of its tree, so that no rule need walk it again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from ..analysis.program import Block
from ..analysis.program.precedents import variable_name
from ..domains.pattern import Pattern
from ..formula import Region, ast, to_a1
from .scope import Scope
from .wording import counted, formula_text


class Inventory:
    """The nodes of a tree by kind, each list in the order written. Text that did not parse has none."""

    __slots__ = ("calls", "depth", "errors", "innermost", "names", "numbers", "operations", "references", "unaries")

    def __init__(self, tree: ast.Node | None) -> None:
        self.calls: list[ast.Call] = []
        self.operations: list[ast.Operation] = []
        """Without those that join references."""
        self.unaries: list[ast.Unary] = []
        """Negations and percent signs, other than those of a written number."""
        self.references: list[ast.Reference] = []
        self.names: list[ast.Name | ast.Structured] = []
        self.numbers: list[tuple[float, ast.Node | None]] = []
        """Each with the call or operation that takes it."""
        self.errors: list[ast.Error] = []
        self.innermost: list[ast.Call | ast.Operation] = []
        """The calls and operations that hold no other, unless that is the whole formula."""
        self.depth = 0 if tree is None else self._visit(tree, None)
        """How deep calls and operations nest."""

    @property
    def functions(self) -> set[str]:
        return {call.name for call in self.calls}

    @property
    def variables(self) -> set[str]:
        """What its LETs and LAMBDAs declare, as `variable_name` spells them."""
        declared: list[ast.Node] = []
        for call in self.calls:
            if call.name in ("LET", "LAMBDA"):
                declared += call.arguments[: -1 : 2 if call.name == "LET" else 1]
        return set(filter(None, map(variable_name, declared))) if declared else set()

    def _visit(self, node: ast.Node, parent: ast.Node | None) -> int:
        # Tests of type, commonest first: this is the linter's inner loop, and `match` takes twice as long.
        if type(node) is ast.Reference:
            self.references.append(node)
        elif type(node) is ast.Number:
            self.numbers.append((node.value, parent))
        elif type(node) is ast.Operation and node.operators[0] not in ast.REFERENCE_OPERATORS:
            self.operations.append(node)
            return self._nest(node, node.operands, parent)
        elif type(node) is ast.Call:
            self.calls.append(node)
            return self._nest(node, node.arguments, parent)
        elif type(node) is ast.Group:
            return self._visit(node.inner, parent)
        elif type(node) is ast.Name or type(node) is ast.Structured:
            self.names.append(node)
        elif type(node) is ast.Error:
            self.errors.append(node)
        elif type(node) is ast.Unary:
            if (number := written_number(node)) is not None:
                self.numbers.append((number, parent))
                return 0
            if node.operator in "-%":
                self.unaries.append(node)
                parent = node
            return self._visit(node.operand, parent)
        elif type(node) is not ast.Text:
            return max([self._visit(child, node) for child in ast.children(node)], default=0)
        return 0

    def _nest(self, node: ast.Call | ast.Operation, parts: tuple[ast.Node, ...], parent: ast.Node | None) -> int:
        deepest = 0
        for part in parts:
            if type(part) is ast.Reference:
                self.references.append(part)
            elif (depth := self._visit(part, node)) > deepest:
                deepest = depth
        if not deepest and parent is not None:
            self.innermost.append(node)
        return deepest + 1


def written_number(node: ast.Node) -> float | None:
    """The value of `5`, `-5`, `5%` or `(5)`; None for anything else."""
    if type(node) is ast.Number:
        return node.value
    match node:
        case ast.Group(inner):
            return written_number(inner)
        case ast.Unary("-" | "+" | "%" as operator, operand) if (number := written_number(operand)) is not None:
            return -number if operator == "-" else number / 100 if operator == "%" else number
    return None


class Inventories(dict[Pattern, Inventory]):
    """The inventory of any pattern, and the scope's blocks by what they hold. Ask `scope.shared(Inventories)`."""

    def __init__(self, scope: Scope) -> None:
        self.blocks: defaultdict[Pattern, list[Block]] = defaultdict(list)
        """The scope's blocks by pattern."""
        for block in scope.blocks:
            if block.pattern:
                self.blocks[block.pattern].append(block)
        self.copies: list[tuple[Pattern, list[Block], Inventory]] = []
        """The same, sheet by sheet. What is wrong with a formula itself is said once for each of these."""
        self.calls: defaultdict[str, list[tuple[Pattern, ast.Call]]] = defaultdict(list)
        """Their calls by function."""
        for pattern, blocks in self.blocks.items():
            parts = self[pattern] = Inventory(pattern.tree)
            for alike in _by_sheet(blocks) if len(blocks) > 1 else (blocks,):
                self.copies.append((pattern, alike, parts))
            for call in parts.calls:
                self.calls[call.name].append((pattern, call))

    def __missing__(self, pattern: Pattern) -> Inventory:
        found = self[pattern] = Inventory(pattern.tree)
        return found

    def calling(self, *functions: str) -> list[tuple[Block, ast.Call]]:
        """Each call of these functions, with each block of the scope that makes it."""
        calls = (found for name in functions for found in self.calls.get(name, ()))
        return [(block, call) for pattern, call in calls for block in self.blocks[pattern]]


def _by_sheet(blocks: list[Block]) -> Iterable[list[Block]]:
    found: dict[str, list[Block]] = {}
    for block in blocks:
        found.setdefault(block.region.sheet, []).append(block)
    return found.values()


def whole(scope: Scope) -> Scope:
    """The scope that is the entire workbook. Ask `scope.shared(whole)`."""
    return scope if scope.regions is None else Scope(scope.model)


def elsewhere(blocks: list[Block]) -> str:
    """The end of a message that is given for one of a formula's blocks, and holds for the others."""
    return f", here and in {counted(len(blocks) - 1, 'more place')} on the sheet" if len(blocks) > 1 else ""


def part_text(block: Block, node: ast.Node, cells: Region | None = None) -> str:
    """A part of a block's formula, as it reads in the first of some cells."""
    _, row, column, _, _ = block.origin(cells or block.region)
    return formula_text(to_a1(node, row, column)[1:])
