"""The scan of a batch of worksheets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ...formula.region import MAX_COLUMN, MAX_ROW
from .. import limits
from ..sheet import CONSTANT, ERROR, TEXT, UNCALCULATED
from .buffer import Ints, Mask, require
from .formulas import Formulas
from .lots import Lot
from .strings import rich_texts
from .table import Table
from .tags import QUOTE, Tags
from .values import TYPES, Values

_SWITCH = (b"0", b"1", b"false", b"true")


class Scan:
    """Once made, holds the sorted `table`, and for each sheet its `sources` and `hidden_rows`."""

    def __init__(
        self,
        names: Sequence[str],
        lots: Iterable[Lot],
        values: Values,
        *,
        cells_elsewhere: int,
        report: Callable[[int, int], None],
    ) -> None:
        """`report` is told the sheet and the number of bytes scanned so far."""
        self._values = values
        self._formulas = Formulas(names)
        self._last_row = (0, 0)
        self.sources = self._formulas.sources
        self.hidden_rows: list[list[int]] = [[] for _ in names]

        def tables() -> Iterator[Table]:
            count, scanned = cells_elsewhere, 0
            for lot in lots:
                yield (table := self._scan(lot))
                limits.check_cells(count := count + len(table))
                report(lot.sheets[-1], scanned := scanned + sum(lot.sizes))

        table = Table.joined(tables())
        self._formulas.join_groups(table.formulas, table.sheets)
        table.sort()
        self.table = table.with_arrays(self.sources, cells_elsewhere)
        limits.check_cells(cells_elsewhere + len(self.table))

    def _scan(self, lot: Lot) -> Table:
        tags = lot.tags
        rows, cells, saved, formulas, inline, runs, phonetics = tags.named(
            b"row", b"c", b"v", b"f", b"is", b"t", b"rPh"
        )
        row_sheets = lot.sheets_of(rows)
        row_numbers = self._read_rows(tags, rows, row_sheets)

        # Most cells of a formatted sheet hold nothing. Those with a child are numbered afresh, and alone are read.
        (cell_rows,) = tags.owners(rows, cells)
        parents = tags.owners(cells, saved, formulas, inline)
        is_full = np.zeros(len(cells), np.bool_)
        for children in parents:
            is_full[children] = True
        full, renumbered = is_full.nonzero()[0], is_full.cumsum() - 1
        with_value, with_formula, with_inline = (renumbered.take(children) for children in parents)

        addresses, styles, types, dynamic, rich = tags.attributes(cells.take(full), b"r", b"s", b"t", b"cm", b"vm")
        if addresses.all():
            row, column = _addresses(tags, addresses)
        else:
            row, column = (each.take(full) for each in _implied_addresses(tags, cells, cell_rows, row_numbers))
        require((row >= 1) & (row <= MAX_ROW) & (column >= 1) & (column <= MAX_COLUMN), "a cell lies outside the grid")
        sheet = row_sheets.take(cell_rows.take(full))

        table = Table.blank(sheet, row, column)
        table.styles[:] = tags.integers(styles)
        types = tags.choices(types, *TYPES).take(with_value)
        table.kinds[with_value], table.numbers[with_value] = self._values.read(tags, types, *tags.contents(saved))
        if len(inline):
            table.kinds[with_inline] = TEXT
            table.numbers[with_inline] = rich_texts(tags, inline, runs, phonetics, self._values.strings)
        if len(formulas):
            places = (field.take(with_formula) for field in (sheet, row, column, tags.integers(dynamic)))
            table.formulas[with_formula] = self._formulas.read(tags, formulas, *places)
        holds_something = (table.kinds != UNCALCULATED) | (table.formulas != CONSTANT)
        if len(masked := ((rich > 0) & (table.kinds == ERROR)).nonzero()[0]):
            unmasked = map(self._values.rich, tags.integers(rich.take(masked)).tolist())
            table.kinds[masked], table.numbers[masked] = np.array(list(unmasked)).T
        if not holds_something.all():
            table.keep(holds_something)
        return table

    def _read_rows(self, tags: Tags, rows: Ints, sheets: Ints) -> Ints:
        """The number of each row. Hidden ones are noted."""
        if not len(rows):
            return rows
        stated, hidden = tags.attributes(rows, b"r", b"hidden")
        numbers = tags.integers(stated, vital=True)
        if not numbers.all():
            last_sheet, last_number = self._last_row
            numbers[0] = numbers[0] or (last_number + 1 if sheets[0] == last_sheet else 1)
            numbers = _counted_on(numbers, np.diff(sheets, prepend=-1) > 0)
        self._last_row = sheets.item(-1), numbers.item(-1)
        is_hidden = (tags.choices(hidden, *_SWITCH) % 2 == 1) & (numbers <= MAX_ROW)
        for sheet in set(sheets[is_hidden].tolist()):
            self.hidden_rows[sheet] += numbers[is_hidden & (sheets == sheet)].tolist()
            require(len(self.hidden_rows[sheet]) <= MAX_ROW, "a sheet has more rows than the grid")
        return numbers


def _addresses(tags: Tags, values: Ints) -> tuple[Ints, Ints]:
    """The row and column of each `r`, both 0 where it is absent."""
    columns, middles = tags.letters(values)
    rows, ends = tags.digits(middles)
    require(((tags.at(ends) == QUOTE) & (rows > 0) & (columns > 0)) | (values == 0), "a cell's address is not valid")
    return rows, columns


def _implied_addresses(tags: Tags, cells: Ints, cell_rows: Ints, row_numbers: Ints) -> tuple[Ints, Ints]:
    """A cell without an address follows the one before it in its row, even an empty one."""
    rows, columns = _addresses(tags, *tags.attributes(cells, b"r"))
    columns = _counted_on(columns, np.diff(cell_rows, prepend=-1) > 0)
    return np.where(rows > 0, rows, row_numbers.take(cell_rows)), columns


def _counted_on(stated: Ints, restarts: Mask) -> Ints:
    """Each 0 replaced by one more than the number before it, or by 1 at a restart."""
    index = np.arange(len(stated))
    anchors = np.maximum.accumulate(index * (restarts | (stated > 0)))
    return np.maximum(stated, 1).take(anchors) + index - anchors
