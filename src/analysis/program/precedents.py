"""What a block may read, from its formula alone.

The function table says which arguments are read, which only perhaps, and where a plain formula takes one cell of
a range by implicit intersection.
"""

from __future__ import annotations

from msgspec import Struct

from ...domains.functions import Family, Function, Role, function
from ...formula import Region, ast
from ...formula.ast import Coordinate
from ...workbook.sheet import Entry
from .blocks import Block
from .reads import OWN, Ends, Read, sweep
from .resolver import Resolver, Unresolved
from .sizes import no_larger

RESIZING = ("SUMIF", "AVERAGEIF")
"""These read their third argument from its first cell, in the shape of their first."""

CELL_CONTENTS = ("contents", "prefix", "type")
"""What CELL can be asked that depends on the cell's value."""

_BINDING = ("LET", "LAMBDA")
_LEAVES = frozenset((ast.Number, ast.Text, ast.Boolean, ast.Error, ast.Missing, ast.Array))
_PLAIN, _OPAQUE = Entry.PLAIN, Family.OPAQUE  # a global is several times quicker to look up than a member
_REFERENCE, _BRANCH, _TABLE = Role.REFERENCE, Role.BRANCH, Role.TABLE


class Precedents(Struct, frozen=True):
    reads: tuple[Read, ...]
    computed: bool
    """Whether it also reads cells that only values can name, as INDIRECT and OFFSET do."""
    unresolved: tuple[tuple[ast.Node, Unresolved], ...]
    """The references, names and table references that lead nowhere in this workbook."""
    placed: bool = False
    """Whether they hold for this block alone, and not for any of its pattern on its sheet."""


def find_precedents(block: Block, resolver: Resolver) -> Precedents:
    if block.pattern is None or block.pattern.tree is None:
        return Precedents((), block.pattern is not None, ())
    search = _Search(block, resolver)
    search.value(block.pattern.tree, block.pattern.source.entry is _PLAIN, certain=True)
    return Precedents(tuple(search.reads), search.computed, tuple(search.unresolved), search.placed)


class _Search:
    computed = False
    placed = False
    variables: frozenset[str] = frozenset()
    takes_functions = False
    """Whether it is within a call that may be handed a function by its name, as in `BYROW(A1:C9,SUM)`."""

    def __init__(self, block: Block, resolver: Resolver) -> None:
        self.block, self.sheet = block, block.region.sheet
        self.resolver = resolver
        self.reads: dict[Read, None] = {}
        self.unresolved: dict[tuple[ast.Node, Unresolved], None] = {}
        self.expanded: dict[tuple[str, ast.Prefix | None, bool], list[Read]] = {}

    @property
    def cells(self) -> Region:
        self.placed = True
        return self.block.origin(self.block.region)

    def value(self, node: ast.Node, single: bool, certain: bool) -> None:
        """Record what is read to get a node's value. `single` is true where no array can be wanted."""
        if type(node) in _LEAVES:
            return
        for read in self.places(node, single, certain):
            if single:
                _, rows, columns, _ = read
                if rows[0] != rows[1] or columns[0] != columns[1]:
                    read = self._intersected(read)
            self.reads[read if certain else read.uncertain] = None

    def places(self, node: ast.Node, single: bool, certain: bool) -> list[Read]:
        """The references that a node can stand for, which are not read until something wants their value."""
        if type(node) is ast.Reference:
            reads = self.resolver.reference(node, self.sheet)
            return reads if type(reads) is list else self._found(node, reads)
        if type(node) is ast.Call:
            outer, row = self.takes_functions, function(node.name)
            self.takes_functions = outer or row is None or row.family is _OPAQUE or node.name in _BINDING
            places = self._call(node, row, single, certain)
            self.takes_functions = outer
            return places
        match node:
            case ast.Operation():
                operator, operands = node.operators[0], node.operands
                if operator in ast.REFERENCE_OPERATORS:
                    self.computed |= operator == ":" and self._through_variables(operands)
                    return self._combined(operator, [self.places(part, False, certain) for part in operands])
                for operand in operands:
                    self.value(operand, single, certain)
            case ast.Name():
                return self._name(node, single, certain)
            case ast.Structured():
                cells = self.block.region if node.table else self.cells  # which matter only to an unnamed table
                return self._found(node, self.resolver.structured(node, cells))
            case ast.Group(inner) | ast.Unary("+", inner):
                return self.places(inner, single, certain)
            case ast.Unary("#", operand):
                self.computed |= self._through_variables((operand,))
                spills = [self._spilled(read) for read in self.places(operand, False, certain)]
                self.reads.update(dict.fromkeys(read if certain else read.uncertain for read in spills))
                return spills  # read even where only its place is wanted, since its formula decides its size
            case ast.Unary("@", operand):
                return [self._intersected(read) for read in self.places(operand, single, certain)]
            case ast.Unary(_, operand):
                self.value(operand, single, certain)
            case ast.Apply():
                outer, self.takes_functions = self.takes_functions, True
                places = self._passed(ast.children(node))
                self.takes_functions = outer
                return places
        return []

    def _call(self, node: ast.Call, row: Function | None, single: bool, certain: bool) -> list[Read]:
        if node.name in _BINDING:
            declared = node.arguments[:-1:2] if node.name == "LET" else node.arguments[:-1]
            outer = self.variables
            self.variables |= {name for name in map(variable_name, declared) if name}
            places = self._passed(node.arguments)
            self.variables = outer
            return places
        if row is None:
            defined = not isinstance(self.resolver.name(node, self.sheet), Unresolved)
            self.computed = self.computed or not (defined or node.name.casefold() in self.variables)  # a macro
            return self._passed((*node.arguments, *[ast.Name(node.name, node.prefix)] * defined))
        if node.name in RESIZING and len(node.arguments) == 3:
            self.computed |= self._through_variables(node.arguments[::2])
            self._resize(node.arguments[2], node.arguments[0])
        if node.name == "OFFSET" and (moved := self._offset(node, certain)):
            return moved
        self.computed = self.computed or _computes(node)
        passed: list[Read] = []
        for role, argument in zip(row.roles(len(node.arguments)), node.arguments, strict=True):
            if role is _REFERENCE:
                self.places(argument, False, certain)
            elif role is _BRANCH or (role is _TABLE and row.passes and row.array):
                found = self.places(argument, single and role is _BRANCH, False)
                passed += [read.uncertain for read in found]
                if role is _TABLE:
                    self.reads.update(dict.fromkeys(passed))
            else:
                self.value(argument, single and role.single, certain and role is not _TABLE)
        return passed

    def _through_variables(self, nodes: tuple[ast.Node, ...]) -> bool:
        """Whether they use a variable, whose cells only the value analysis knows."""
        parts = (part for node in nodes for part in ast.walk(node)) if self.variables else ()
        return any(isinstance(part, ast.Name | ast.Call) and part.name.casefold() in self.variables for part in parts)

    def _passed(self, nodes: tuple[ast.Node, ...]) -> list[Read]:
        """Arguments of a function that may do anything with them."""
        reads = [read.uncertain for node in nodes for read in self.places(node, False, False)]
        self.reads.update(dict.fromkeys(reads))
        return reads

    def _name(self, node: ast.Name, single: bool, certain: bool) -> list[Read]:
        key = node.name.casefold(), node.prefix, certain
        if key[0] in self.variables and node.prefix is None:
            return []
        if key not in self.expanded:
            self.expanded[key] = []  # what a name that refers to itself finds
            tree = self.resolver.name(node, self.sheet)
            if not isinstance(tree, Unresolved):
                outer, self.variables = self.variables, frozenset()
                self.expanded[key] = list(dict.fromkeys(self.places(tree, False, certain)))
                self.variables = outer
            elif not (self.takes_functions and function(node.name)):  # Excel writes a function in capitals
                self.unresolved[node, tree] = None
            self.computed |= tree is Unresolved.UNPARSED
        return self.expanded[key]

    def _found(self, node: ast.Node, reads: list[Read] | Unresolved) -> list[Read]:
        if isinstance(reads, list):
            return reads
        self.unresolved[node, reads] = None
        return []

    def _combined(self, operator: str, operands: list[list[Read]]) -> list[Read]:
        reads = [read for operand in operands for read in operand]
        sheets = {read.sheet for read in reads}
        self.computed |= operator == ":" and len(sheets) > 1
        if operator == "," or len(sheets) != 1:
            return reads
        certain = all(read.certain for read in reads)
        if operator == " ":
            common = reads[0].over(self.cells)
            for read in reads:
                common = common.intersection(read.over(self.cells)) or common
            fixed = self.cells.size == 1 or all(end.fixed for read in reads for end in (*read.rows, *read.columns))
            exact = fixed and certain and len(reads) == len(operands)
            return [Read.fixed(common, certain)] if exact else [read.uncertain for read in reads]
        _, top, left, bottom, right = self.cells
        rows = _covering([end for read in reads for end in read.rows], top, bottom)
        return [
            Read(reads[0].sheet, rows, _covering([e for read in reads for e in read.columns], left, right), certain)
        ]

    def _intersected(self, read: Read) -> Read:
        """A fixed range that holds the formula's own rows, or columns, gives just those."""
        image, cells = read.over(self.cells), self.cells
        if read.rows[0] != read.rows[1] and image.top <= cells.top and cells.bottom <= image.bottom:
            read = read._replace(rows=OWN)
        if read.columns[0] != read.columns[1] and image.left <= cells.left and cells.right <= image.right:
            read = read._replace(columns=OWN)
        exact = read.rows[0] == read.rows[1] and read.columns[0] == read.columns[1]
        return read if exact else read.uncertain

    def _spilled(self, read: Read) -> Read:
        image = read.over(self.cells)
        if image.size > 1:
            self.computed = True
        extent = self.resolver.spill(image) if image.size == 1 else None
        return read if extent is None else Read.fixed(extent, read.certain)

    def _resize(self, summed: ast.Node, tested: ast.Node) -> None:
        for model in self.places(tested, False, False):
            for read in self.places(summed, False, False):
                rows, columns = _resized(read.rows, model.rows), _resized(read.columns, model.columns)
                if rows and columns and read.certain:
                    self.reads[Read(read.sheet, rows, columns, False)] = None
                else:
                    self.computed = True

    def _offset(self, node: ast.Call, certain: bool) -> list[Read]:
        """An OFFSET by written numbers keeps its anchors, so a recurrence through it is seen as one."""
        numbers = [_written(argument) for argument in node.arguments[1:]]
        if len(numbers) != 2 or numbers[0] is None or numbers[1] is None or self._through_variables(node.arguments):
            return []
        bases = self.places(node.arguments[0], False, certain)
        return [
            base._replace(rows=_moved(base.rows, numbers[0]), columns=_moved(base.columns, numbers[1]))
            for base in bases
        ]


def _computes(node: ast.Call) -> bool:
    """Whether a function may read cells other than those that its arguments give it to read."""
    match node.name, node.arguments:
        case "CELL", (ast.Text(word), *_):
            return word.lower() in CELL_CONTENTS
        case "LOOKUP", (_, keys, results):  # results that are too few are read on past their end
            return not (isinstance(results, ast.Array) or no_larger(keys, results))
    return node.name in ("INDIRECT", "OFFSET", "CELL")


def variable_name(node: ast.Node) -> str | None:
    """What a parameter of LET or LAMBDA is called, in the form in which names are compared. `[x]` is optional."""
    match node:
        case ast.Name(name) | ast.Structured(None, (), (name,)):
            return name.casefold().removeprefix("_xlpm.")
    return None


def _covering(ends: list[Coordinate], first: int, last: int) -> Ends:
    """The two ends that hold all the others on every line, or else their fixed hull."""
    low = {min(ends, key=lambda end: (end.at(line), end.at(first + last - line))) for line in (first, last)}
    high = {max(ends, key=lambda end: (end.at(line), end.at(first + last - line))) for line in (first, last)}
    if len(low) == len(high) == 1:
        return low.pop(), high.pop()
    reached = [line for end in ends for line in sweep((end, end), first, last, 1 << 20)]
    return Coordinate(min(reached), True), Coordinate(max(reached), True)


def _resized(ends: Ends, model: Ends) -> Ends | None:
    if model[0].fixed != model[1].fixed:
        return ends if ends == model else None
    if ends[0].fixed != ends[1].fixed:
        return None
    start = min(ends)
    return start, Coordinate(start.number + abs(model[1].number - model[0].number), start.fixed)


def _moved(ends: Ends, by: int) -> Ends:
    return Coordinate(ends[0].number + by, ends[0].fixed), Coordinate(ends[1].number + by, ends[1].fixed)


def _written(node: ast.Node) -> int | None:
    match node:
        case ast.Missing():
            return 0
        case ast.Number(value) if value.is_integer():
            return int(value)
        case ast.Unary("-", ast.Number(value)) if value.is_integer():
            return -int(value)
    return None
