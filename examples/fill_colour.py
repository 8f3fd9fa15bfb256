"""Ranges that end where the fill colour changes, as it does between actuals and forecasts."""

from sheetlattice.domains.kit import StructureDomain


class FillColour(StructureDomain):
    """The default lattice is flat: cells agree when their elements are equal."""

    def of(self, cell):
        return cell.style.fill
