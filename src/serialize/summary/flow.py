"""What a model's figures come from and lead to: the sheets that each sheet reads, its inputs and its outputs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property, partial
from itertools import chain

from ...analysis.model import Model
from ...analysis.program import Block, Program
from ...formula import Region
from ...workbook.sheet import CONSTANT
from ..display import quoted, show_region, show_sheet
from .budget import Chapter, Detail, Piece, Section
from .page import LABEL_LENGTH, Page

MOST_SOURCES, MOST_SOURCES_ALONE = 6, 60
"""How many of the sheets that one reads are named, among other sheets and in a summary of it alone."""

MOST_ENDS = 10
"""How many inputs, and how many outputs, are named."""

FEWEST_BLOCKS = 6
"""With fewer formulas than this, the formulas themselves show the flow."""


class _Reading:
    """What all the formulas read, through spelled and computed references alike."""

    def __init__(self, model: Model) -> None:
        self.readers: dict[Region, int] = defaultdict(int)
        """How many cells read each region."""
        self.sources: dict[str, list[str]] = defaultdict(list)
        """By the sheet that reads, the sheet of each of its references."""
        self.tall: set[Region] = set()
        """The regions that are read as a range of several rows."""
        images, computed, readers = model.program.images, model.links.computed, self.readers
        for block in model.program.blocks:
            cells, sources = block.region.size, self.sources[block.region.sheet]
            for (sheet, (top, bottom), _, _), image in images(block):
                readers[image] += cells
                sources.append(sheet)
                if top != bottom:
                    self.tall.add(image)
            for found in computed(block):
                cells = found.cells.size
                for image in found.regions:
                    readers[image] += cells
                    sources.append(image.sheet)
                    if image.top != image.bottom:
                        self.tall.add(image)


class Flow:
    def __init__(self, model: Model, pages: Mapping[str, Page]) -> None:
        """`pages` are the sheets whose contents may be told."""
        self._model = model
        self._pages = pages

    @cached_property
    def _reading(self) -> _Reading:
        return _Reading(self._model)

    @cached_property
    def _lists(self) -> dict[tuple[str, int], list[Region]]:
        """The parts of one column that some formula reads whole, by sheet and column."""
        lists = defaultdict(list)
        for image in self._reading.tall:
            if image.left == image.right:
                lists[image.sheet, image.left].append(image)
        return lists

    def reads_as_list(self, column: Region) -> bool:
        return any(map(column.overlaps, self._lists.get((column.sheet, column.left), ())))

    def sources(self, sheet: str) -> str:
        """The other sheets that one reads, those with most links first."""
        counts = Counter(self._reading.sources.get(sheet))
        names = [show_sheet(name) for name, _ in counts.most_common() if name != sheet]
        most = MOST_SOURCES if len(self._pages) > 1 else MOST_SOURCES_ALONE
        more = f" and {len(names) - most} more" * (len(names) > most)
        return f"; reads {','.join(names[:most])}{more}" if names else ""

    def ends(self) -> list[Chapter]:
        """The inputs and the outputs, apart, so that neither takes the other's share of a budget."""
        if len(self._pages) < 2 or len(self._model.program.blocks) < FEWEST_BLOCKS:
            return []
        return [[Section(Detail.FLOW, self._inputs)], [Section(Detail.FLOW, self._outputs)]]

    def _inputs(self) -> list[Piece]:
        """Single constants that a filled formula, or several, hold on to. Those that most cells read come first."""
        readers = self._reading.readers
        cells = [cell for cell, count in readers.items() if count > 1 and cell[1:3] == cell[3:]]
        inputs = sorted(filter(self._is_input, cells), key=readers.__getitem__, reverse=True)
        firsts = {cell[1:]: cell for cell in reversed(inputs)}  # like sheets have theirs at one address
        return self._listed("inputs most read", sorted(inputs, key=lambda cell: firsts[cell[1:]] != cell))

    def _outputs(self) -> list[Piece]:
        """Blocks that no formula reads. Those that draw on other formulas, and on other sheets, come first."""
        program = self._model.program
        read = set(chain.from_iterable(map(program.blocks_in, self._reading.readers)))
        unread = [block for block in program.blocks if block not in read and block.region.sheet in self._pages]
        ranked = sorted(unread, key=partial(_weight, program), reverse=True)
        return self._listed("outputs, which no formula names", [block.region for block in ranked])

    def _is_input(self, cell: Region) -> bool:
        """Whether it is a constant in view, other than a header that serves as a key."""
        if cell.sheet not in self._pages:
            return False
        sheet = self._pages[cell.sheet].sheet
        index = sheet.find(cell.top, cell.left)
        if index is None or sheet.formulas.item(index) != CONSTANT:
            return False
        table = self._model.structure[cell.sheet].table_at(cell)
        return not (table and table.header and table.header.contains(cell))

    def _listed(self, heading: str, regions: list[Region]) -> list[Piece]:
        pieces = [
            Piece(Detail.FLOW, partial(self._end, "; " if at else f"\n{heading}: ", region))
            for at, region in enumerate(regions[:MOST_ENDS])
        ]
        rest = len(regions) - MOST_ENDS
        return [*pieces, Piece(Detail.FLOW, lambda: f"; {rest} more" * (rest > 0))]

    def _end(self, opening: str, region: Region) -> str:
        page, label = self._pages[region.sheet], self._model.labels.of(region)
        value = f" {page.value(page.cells(region).item(0))}" if region.size == 1 else ""
        return opening + show_region(region) + (f" {quoted(label, LABEL_LENGTH)}" if label else "") + value


def _weight(program: Program, block: Block) -> tuple[int, int]:
    sheets, cells = set(), 0
    for _, image in program.images(block):
        if program.blocks_in(image):
            sheets.add(image.sheet)
            cells += image.size
    return len(sheets), cells
