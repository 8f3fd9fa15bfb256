"""Property tests for lattices, for added domains and for the analysis itself. They need the extra `testing`."""

from .domains import check_domain
from .laws import check_lattice
from .running import Counterexample
from .search import for_all_workbooks
from .sketch import Fill, Sketch
from .soundness import check_workbook
from .workbooks import sketches

__all__ = [
    "Counterexample",
    "Fill",
    "Sketch",
    "check_domain",
    "check_lattice",
    "check_workbook",
    "for_all_workbooks",
    "sketches",
]
