"""Plain lists in a workbook, found by rules so strict that a question about one has a single answer."""

from collections import Counter
from dataclasses import dataclass
from itertools import count, takewhile

from .cells import is_number

LEAST_ROWS = 20
LEAST_COLUMNS = 3
LONGEST_NAME = 50


@dataclass(frozen=True)
class Listed:
    sheet: str
    rows: range
    names: dict[int, str]
    """By column. Each is the only one of its spelling in the header row."""
    cells: dict

    def column(self, column):
        return [self.cells.get((row, column)) for row in self.rows]

    @property
    def figures(self):
        """Columns of varied numbers."""
        columns = {column: self.column(column) for column in self.names}
        return [
            c for c, values in columns.items() if all(map(is_number, values)) and len(set(values)) > LEAST_ROWS // 2
        ]

    @property
    def words(self):
        return [column for column in self.names if all(map(is_name, self.column(column)))]


def is_name(value):
    return isinstance(value, str) and 1 < len(value.strip()) <= LONGEST_NAME and any(map(str.isalpha, value))


def squeezed(value):
    return " ".join(str(value).split()).casefold()


def find_lists(book):
    """A row of names, then rows that are nearly full, up to the first that is not or that speaks of a total."""
    for sheet, cells in book.values.items():
        rows = {}
        for (row, column), value in cells.items():
            rows.setdefault(row, {})[column] = value
        for row, header in rows.items():
            if len(header) < LEAST_COLUMNS or not all(isinstance(value, str) for value in header.values()):
                continue

            def is_record(below, header=header, rows=rows):
                values = rows.get(below, {})
                full = len(values.keys() & header.keys()) >= 0.6 * len(header) and any(map(is_number, values.values()))
                return full and not any("total" in squeezed(value) for value in values.values())

            height = len(list(takewhile(is_record, count(row + 1))))
            spellings = Counter(map(squeezed, header.values()))
            names = {
                c: " ".join(name.split())
                for c, name in header.items()
                if is_name(name) and spellings[squeezed(name)] == 1
            }
            found = Listed(sheet, range(row + 1, row + 1 + height), names, cells)
            if height >= LEAST_ROWS and found.figures:
                yield found
