"""What can be wrong with writing a formula, and that no lint of the workbook afterwards would show."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...analysis.program import Anchoring, Unresolved
from ...analysis.structure import Axis
from ...domains import kinds as k
from ...domains.functions import Role, function
from ...formula import Region, ast, to_a1
from ...smells import Category, Finding, Scope, Severity
from ...smells.evidence.spans import AGGREGATES, read_of, with_nodes
from ...smells.risk.spelling import meant
from ...smells.wording import counted, formula_text, seen_from, value_text
from ...workbook.sheet import CONSTANT, Entry
from .edited import Edited

Hazard = Callable[[Edited, Scope], Iterator[Finding]]

MOST_SAMPLES = 25
"""People type a screenful of expected results at most. More constants than this are data."""


def _finding(scope: Scope, rule: str, severity: Severity, region: Region, says: str, fix: str | None = None) -> Finding:
    return Finding(rule, Category.RISK, severity, region, f"{scope.name(region)} {says}", fix)


def overwritten_data(model: Edited, scope: Scope) -> Iterator[Finding]:
    region = model.block.region
    sheet = model.original.workbook[region.sheet]
    cells = sheet.select(region)
    typed = sheet.formulas[cells] == CONSTANT
    if typed.any():
        rows, columns = sheet.rows[cells][typed], sheet.columns[cells][typed]
        lost = Region(region.sheet, int(rows.min()), int(columns[0]), int(rows.max()), int(columns[-1]))
        first = Region.cell(region.sheet, int(rows[0]), int(columns[0]))
        example = "" if scope.withholds(region) else f" ({first.a1} is {value_text(sheet.value_at(*first[1:3]))})"
        says = f"holds {counted(len(rows), 'constant')} that would be lost{example}"
        places = zip(rows[:MOST_SAMPLES].tolist(), columns[:MOST_SAMPLES].tolist(), strict=True)
        if len(rows) <= MOST_SAMPLES and _are_samples(model, [Region.cell(sheet.name, *place) for place in places]):
            yield _finding(scope, "overwritten-data", Severity.INFO, lost, says + "; the formula may give the same")
        else:
            yield _finding(scope, "overwritten-data", Severity.WARNING, lost, says)


def _are_samples(model: Edited, cells: list[Region]) -> bool:
    """Whether constants look like results typed ahead of their formula: it can give each, and nothing reads them."""
    sheet = model.original.workbook[model.block.region.sheet]
    for cell in cells:
        value = model.saved_values.evaluator(model.block, cell).result()
        if value.kinds & k.UNKNOWN or not value.admits(sheet.value_at(cell.top, cell.left)):
            return False
    return all(model.block.region.contains(part) for parts in model.reached.values() for part in parts)


def replaced_formula(model: Edited, scope: Scope) -> Iterator[Finding]:
    region = model.block.region
    others = [b for b in model.original.program.blocks_in(region) if b.pattern is not model.block.pattern]
    if others:
        first = others[0].region.intersection(region) or region
        old = "a formula" if scope.withholds(region) else formula_text(others[0].formula(first.top, first.left))
        more = f", like {counted(len(others) - 1, 'more block')}" * (len(others) > 1)
        yield _finding(scope, "replaced-formula", Severity.INFO, first, f"has {old}, which would be replaced{more}")


def broken_array(model: Edited, scope: Scope) -> Iterator[Finding]:
    """Excel refuses to change part of an array. A new formula in the first cell of a spill replaces all of it."""
    region = model.block.region
    for block in model.arrays:
        spilled = block.pattern is not None and block.pattern.entry is Entry.DYNAMIC
        if not region.contains(block.region.first if spilled else block.region):
            says = "is one array formula, of which only a part would be overwritten"
            yield _finding(scope, "part-of-array", Severity.ERROR, block.region, says)


def unknown_sheet(model: Edited, scope: Scope) -> Iterator[Finding]:
    block = model.block
    missing = {
        node: node.prefix
        for node, why in model.program.precedents(block).unresolved
        if why is Unresolved.NO_SHEET and isinstance(node, ast.Reference) and node.prefix and node.prefix.sheet
    }
    if missing:
        names = [sheet.name for sheet in model.workbook.sheets]
        near = {node: meant(prefix.sheet or "", names) for node, prefix in missing.items()}
        mended: dict[ast.Node, ast.Node] = {
            node: ast.Reference(node.rows, node.columns, ast.Prefix(name)) for node, name in near.items()
        }
        node, prefix = next(iter(missing.items()))
        says = f"refers to {to_a1(node, *block.region[1:3])[1:]}, but there is no such sheet"
        says += f"; the nearest is {value_text(near[node])}" if near[node] else ""
        fix = with_nodes(block, mended) if all(near.values()) and not prefix.last_sheet else None
        yield _finding(scope, "broken-reference", Severity.ERROR, block.region, says, fix)


def argument_count(model: Edited, scope: Scope) -> Iterator[Finding]:
    """Excel refuses such a formula when it is typed, and a file that holds one when it is opened."""
    tree = model.block.pattern and model.block.pattern.tree
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.Call) and (row := function(node.name)) and not row.accepts(len(node.arguments)):
            most = len(row.parameters)
            takes = f"{row.required}" + (" or more" if row.repeated else f" to {most}" * (most > row.required))
            says = f"gives {node.name} {counted(len(node.arguments), 'argument')}, and it takes {takes}"
            yield _finding(scope, "argument-count", Severity.ERROR, model.block.region, says)


def fill_past_end(model: Edited, scope: Scope) -> Iterator[Finding]:
    """The last lines of the fill have nothing in any cell that they follow. It is meant if they can show nothing."""
    block = model.block
    for axis in () if block.spans else Axis:
        own = axis.upright(block.region)
        end = _last_line_with_data(model, axis)
        if end is not None and own.top <= end < own.bottom:
            tail = axis.upright(own._replace(top=end + 1))
            quiet = model.saved_values.of(tail).kinds & (k.EMPTY_TEXT | k.ERRORS) == k.EMPTY_TEXT
            lines = counted(own.bottom - end, "row" if axis is Axis.DOWN else "column")
            kept = seen_from(axis.upright(own._replace(bottom=end)), tail)
            says = f"is filled {lines} past the end of the data that it reads, which {kept} would cover"
            yield _finding(scope, "fill-past-end", Severity.INFO if quiet else Severity.WARNING, tail, says)


def _last_line_with_data(model: Edited, axis: Axis) -> int | None:
    """The last line of the fill in which some reference that moves with it finds something."""
    region, ends = model.block.region, []
    for read, image in model.program.images(model.block):
        if read.anchoring[axis is Axis.ACROSS] is Anchoring.SLIDING and not image.overlaps(region):
            sheet = model.workbook[image.sheet]
            lines = (sheet.rows if axis is Axis.DOWN else sheet.columns)[sheet.select(image)]
            if len(lines):
                ends.append(int(lines.max()) - axis.upright(image).top + axis.upright(region).top)
    return max(ends, default=None)


def implicit_intersection(model: Edited, scope: Scope) -> Iterator[Finding]:
    """A plain formula takes one cell of a range where today's Excel, given the same keys, would take them all."""
    block, pattern = model.block, model.block.pattern
    if pattern and pattern.tree and pattern.entry is Entry.PLAIN:
        for node in _taken_singly(pattern.tree, single=True):
            read = read_of(model.program, node, block.region.sheet)
            if read and (given := read.over(block.region.first)).size > 1:
                says = f"takes one cell of {seen_from(given, block.region)}, as a plain formula does"
                says += "; to use them all, enter it as array or dynamic"
                meant_so = pattern.functions.isdisjoint(AGGREGATES)  # as in =Price*Qty, where names are columns
                severity = Severity.INFO if meant_so else Severity.WARNING
                yield _finding(scope, "implicit-intersection", severity, block.region, says)
                return


def _taken_singly(node: ast.Node, single: bool) -> Iterator[ast.Node]:
    """The references and names that stand where one value is wanted, outside any argument that forces an array."""
    match node:
        case ast.Reference() | ast.Name() if single:
            yield node
        case ast.Group(inner):
            yield from _taken_singly(inner, single)
        case ast.Unary("-" | "%", operand):
            yield from _taken_singly(operand, True)
        case ast.Operation(operators, operands) if operators[0] not in ast.REFERENCE_OPERATORS:
            yield from (found for operand in operands for found in _taken_singly(operand, True))
        case ast.Call(name, arguments) if row := function(name):
            for place, argument in enumerate(arguments):
                if (role := row.role(place)).single or role in (Role.NUMBERS, Role.BRANCH):
                    yield from _taken_singly(argument, role.single or (single and role is Role.BRANCH))


HAZARDS: tuple[Hazard, ...] = (
    unknown_sheet,
    argument_count,
    broken_array,
    overwritten_data,
    fill_past_end,
    implicit_intersection,
    replaced_formula,
)
