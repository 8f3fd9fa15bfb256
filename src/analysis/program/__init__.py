"""The workbook as a program: blocks, and the references between them."""

from .blocks import Block
from .precedents import Precedents
from .program import BlockIndex, Program
from .reads import Anchoring, Read
from .resolver import Unresolved

__all__ = ["Anchoring", "Block", "BlockIndex", "Precedents", "Program", "Read", "Unresolved"]
