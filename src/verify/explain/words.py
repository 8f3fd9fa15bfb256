"""A formula in the words of its headers: `Qty * Price` for `=D7*E7`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection

from ...analysis.model import Model
from ...analysis.program import Block
from ...formula import Region, ast
from ...formula.printing import a1_reference, render
from ...formula.region import quote_sheet

_BARE = re.compile(r"(?![A-Z]{1,3}\d+$)[^\W\d]\w*(?: \w+)*")
"""A label that cannot be taken for a number, an address or an operation. Any other goes in brackets."""


def in_words(model: Model, block: Block, cells: Region, withheld: Collection[str]) -> str:
    """A reference keeps its address where nothing names it, or where another has the same label."""
    assert block.pattern
    tree, origin = block.pattern.tree, block.origin(cells)
    if tree is None:
        return block.pattern.source.text
    references = dict.fromkeys(node for node in ast.walk(tree) if isinstance(node, ast.Reference))
    labels = {node: _label(model, node, origin, withheld) for node in references}
    uses = Counter(labels.values())

    def spell(node: ast.Reference) -> str:
        label = labels[node]
        return label if label and uses[label] == 1 else a1_reference(node, origin.top, origin.left)

    return render(ast.rewrite(tree, _spaced), spell)


def _spaced(node: ast.Node) -> ast.Node:
    if isinstance(node, ast.Operation) and node.operators[0] not in ast.REFERENCE_OPERATORS:
        return ast.Operation(tuple(f" {operator} " for operator in node.operators), node.operands)
    return node


def _label(model: Model, node: ast.Reference, cells: Region, withheld: Collection[str]) -> str | None:
    reads = model.program.resolver.reference(node, cells.sheet)
    if not isinstance(reads, list) or len(reads) != 1 or reads[0].sheet in withheld:
        return None
    own, image = cells.first, reads[0].over(cells.first)
    label = None
    if image.size == 1 and image.sheet == own.sheet:
        label = _neighbour(model, image, own, slides=reads[0].over(cells.first.shifted(1, 1)) != image)
    elif image.sheet == own.sheet and (ends := _ends(model, image, own)):
        return ":".join(map(_delimited, ends))
    label = label or model.labels.of(reads[0].over(cells))
    if label and image.sheet != own.sheet and label == model.labels.of(cells):
        return f"{quote_sheet(image.sheet)}!{_delimited(label)}"
    return label and _delimited(label)


def _delimited(label: str) -> str:
    return label if _BARE.fullmatch(label) else "[" + label.replace("[", "(").replace("]", ")") + "]"


def _ends(model: Model, image: Region, own: Region) -> list[str]:
    """A total of a few items in its own row or column names the first and the last, as in `Materials:Marketing`."""
    in_row, in_column = image.top == image.bottom == own.top, image.left == image.right == own.left
    table = model.structure[own.sheet].table_at(own)
    if not table or not table.body.contains(image) or not (in_row or (in_column and table.axis == "across")):
        return []
    name = model.labels.column if in_row else model.labels.row
    first, last = name(image.first), name(Region.cell(image.sheet, image.bottom, image.right))
    return [first, last] if first and last and first != last else []


def _neighbour(model: Model, image: Region, own: Region, slides: bool) -> str | None:
    """In the formula's own table, a cell needs only the header that tells it from the formula."""
    structure = model.structure[own.sheet]
    table = structure.table_at(own)
    if table is None or not table.body.contains(image):
        return None
    column, row = model.labels.column(image), model.labels.row(image)
    above, before = own.top - image.top, own.left - image.left
    if row and slides and before == 1 and (table.series or table.axis == "across"):
        return f"previous {row}"
    is_total = any(total.overlaps(image) for total in table.totals)
    if column and slides and above == 1 and table.axis == "down" and not is_total:
        return f"previous {column}"
    return column if not above else row if not before else None
