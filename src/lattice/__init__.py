"""Lattices, their combinators and the fixpoint solver. Nothing here has heard of a spreadsheet."""

from .combinators import BOTTOM, TOP, Extreme, Flat, Map, Powerset, Product, join_all
from .protocol import Lattice
from .solver import solve

__all__ = ["BOTTOM", "TOP", "Extreme", "Flat", "Lattice", "Map", "Powerset", "Product", "join_all", "solve"]
