"""The parts of one table: header, row labels, totals, sections, titles and notes."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from ....formula import Region
from ..evidence.headers import Heading, is_header
from ..shapes import Table
from .bands import Band, leftmost, most, rightmost, span, stripes
from .patch import Page, Patch
from .trimming import Piece

TALLEST_HEADER = 12
"""Statistical tables stack up to ten rows of names, units and codes."""

SAMPLE = 24
"""How many bands show what a table's columns hold."""

FARTHEST_CAPTION = 3
"""A text with more empty rows than this before the table is about something else."""

_TOTAL = re.compile(
    r"(grand |sub-? ?|sous-)?(tota(l|ls|le|ux|al)|sum|summe|gesamt|insgesamt|ensemble|итого|всего)\b"
    r"|.*\b(sub)?total:?$|[合小総总]\s*[計计]|(ال)?(مجموع|إجمالي)",
    re.IGNORECASE,
)


def dissect(page: Page, piece: Piece, region: Region, header_rows: int | None = None) -> Table:
    """`header_rows` is given where the workbook declares it."""
    patch = piece.patch
    last = _header_bottom(page, patch) if header_rows is None else region.top + header_rows - 1
    body = [
        band.rows(last + 1, band.bottom) if band.top <= last else band for band in patch.bands if band.bottom > last
    ]
    labels = _label_columns(body, region.left)
    sheet, top, left, _, right = region
    return Table(
        region,
        Region(sheet, top, left, last, right) if last >= top else None,
        row_labels=page.region(last + 1, region.bottom, labels) if labels else None,
        totals=tuple(Region(sheet, row, left, row, right) for row in _total_rows(page, body, region)),
        sections=tuple(
            Region(sheet, band.top, left, band.bottom, right)
            for band in body
            if band.is_caption and patch.figures and (band.cover & labels or band.cover != band.cells or band.bold)
        ),
        titles=tuple(sorted(_captions(page, piece.before[::-1], region.top))),
        notes=tuple(sorted(_captions(page, piece.after, region.bottom))),
    )


def _header_bottom(page: Page, patch: Patch) -> int:
    """The last row of the header, or the row above the table where it has none. The last row is never in it."""
    first_rows = _first_rows(patch.bands, TALLEST_HEADER + 1)
    body, above = _sample(patch), None
    for at, row in enumerate(first_rows, 1):
        if row.top == patch.bottom or not is_header(Heading(page, row, above, first_rows[at:], body)):
            return above.top if above else patch.top - 1
        above = row
    return patch.top  # names without end are a table of text


def _first_rows(bands: Sequence[Band], count: int) -> list[Band]:
    """As a band each."""
    rows: list[Band] = []
    for band in bands:
        if band.height == 1:
            rows.append(band)
        else:
            rows += [band.rows(top, top) for top in range(band.top, band.bottom + 1)[: count - len(rows)]]
        if len(rows) == count:
            break
    return rows


def _sample(patch: Patch) -> Patch:
    """Rows from below the first that show what the columns hold."""
    bands = [band for band in patch.bands[1 : TALLEST_HEADER + SAMPLE] if not band.is_caption]
    records = list(dropwhile(lambda band: band.is_heading, bands))
    if sum([band.height if band.figures else -band.height for band in records]) > 0:
        return Patch([band for band in records if not band.is_heading])
    if not bands:
        return Patch(patch.bands[1:SAMPLE] or patch.bands)
    sample = Patch(bands)
    sample.figures = 0  # a table of text, in which a row of words is no sign of a header
    return sample


def _label_columns(body: Sequence[Band], left: int) -> int:
    """The leading columns that name the rows: those before the first figures, where the rest is figures."""
    records = [band for band in body[:SAMPLE] if band.figures | band.periods and band.cells.bit_count() > 1]
    if not records:
        return 0
    values = Patch(records)
    first = leftmost(values.figures or values.periods)
    if first == leftmost(values.cells):  # a column of codes, or of periods that are not all years
        names = sum(band.height for band in records if (band.words | band.periods) >> first & 1)
        if 2 * names > values.rows:
            first += 1
        elif most(values.words & ~values.figures, 2 << first):
            first += 2
        else:
            return 0
    columns = span(left, first - 1)
    named = columns & (values.words | values.periods)
    return span(left, rightmost(named)) if named and first <= rightmost(values.cells) else 0


def _total_rows(page: Page, body: Sequence[Band], region: Region) -> Iterator[int]:
    """Rows that add up those above, and bold or last rows whose label says that they do."""
    folding = page.lists.folding_rows(region)
    for band in body:
        values = band.cells & ~band.words
        if not values:
            continue
        summed = folding and folding[bisect_left(folding, band.top) : bisect_right(folding, band.bottom)]
        if summed:
            summed = [row for row in summed if page.lists.totals(region.sheet, row, values, region.top, row)]
            yield from summed
        marked = band.words and band.bottom not in summed and (band.bold or band is body[-1])
        if marked and _TOTAL.match(page.grid.text(band.bottom, leftmost(band.words))):
            yield band.bottom


def _captions(page: Page, bands: Sequence[Band], edge: int) -> Iterator[Region]:
    """The text cells of the bands, going away from a table's edge until a wide gap."""
    for band in bands:
        if min(abs(band.top - edge), abs(band.bottom - edge)) > FARTHEST_CAPTION + 1 or band.height > SAMPLE:
            return
        edge = band.top if band.top < edge else band.bottom
        for left, right in stripes(band.words):
            yield from Region(page.grid.sheet.name, band.top, left, band.bottom, right).cells()
