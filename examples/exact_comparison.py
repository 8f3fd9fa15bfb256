"""A formula tests two calculated amounts for exact equality.

Binary arithmetic leaves 0.1 + 0.2 a little off 0.3. Round both sides, or test the size of the difference.
"""

from sheetlattice.formula import ast
from sheetlattice.smells import Category, Rule, Violation


class ExactComparison(Rule):
    category = Category.RISK

    least_sums: int = 2
    """How many sides of the test must be calls of SUM."""

    def check(self, scope):
        for block in scope.blocks:
            for node in ast.walk(block.pattern.tree) if block.pattern.tree else ():
                match node:
                    case ast.Operation(("=" | "<>",), sides):
                        sums = [side for side in sides if isinstance(side, ast.Call) and side.name == "SUM"]
                        if len(sums) >= self.least_sums:
                            yield Violation(block.region, "compares sums exactly; round them first")
