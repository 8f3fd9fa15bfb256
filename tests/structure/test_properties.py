"""What holds of every layout: tables recovered, cells partitioned, exceptions listed, and place irrelevant."""

from hypothesis import given, settings
from hypothesis import strategies as st
from sheetlattice import analyze
from sheetlattice.analysis.model import Model
from sheetlattice.analysis.structure import Axis, Steps
from sheetlattice.analysis.structure.cell_types import TYPE_CODES
from sheetlattice.analysis.structure.homogeneity import STRAY_SHARE
from sheetlattice.domains.type import TYPES
from sheetlattice.testing.layouts import SHEET, layouts, scribbles, workbook
from sheetlattice.workbook import read_workbook

seeded = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def disjoint(regions):
    return not any(a.overlaps(b) for at, a in enumerate(regions) for b in regions[:at])


def check(model):
    for name, found in model.structure.items():
        sheet, patterns = found.grid.sheet, [*model.program.patterns.all, None]
        assert disjoint([one.region for one in found.ranges])
        assert disjoint([table.region for table in found.tables])
        assert all(table.region.contains(one.region) for table in found.tables for one in table.ranges)
        assert not any(found.tables_in(one.region) for one in found.loose)
        seen = 0
        for one in found.ranges:
            excepted = {cell: stray for stray in one.exceptions for cell in stray.region.cells()}
            assert all(one.region.contains(cell) for cell in excepted)
            for cell in one.region.cells():
                index, stray = sheet.find(cell.top, cell.left), excepted.get(cell)
                if index is None:
                    assert stray.type is None
                    continue
                seen += 1
                kind, pattern = TYPE_CODES[found.grid.types[index]], patterns[found.grid.patterns[index]]
                fits = TYPES.leq(kind, one.type) and pattern is one.formula
                assert fits == (stray is None)
                assert fits or (stray.type, stray.formula) == (kind, pattern)
            odd = sum(stray.region.size for stray in one.exceptions if stray.type and not stray.placeholder)
            assert odd <= STRAY_SHARE * one.region.size
        assert seen == len(sheet), name


@seeded
@given(layouts())
def test_generated_tables_are_recovered_exactly(layout):
    analysis = analyze(layout.workbook())
    plans = sorted(layout.plans, key=lambda plan: plan.region)
    assert [(t.region, t.header) for t in analysis.tables] == [(plan.region, plan.header) for plan in plans]
    for table, plan in zip(analysis.tables, plans, strict=True):
        assert len(table.totals) == (plan.totals and not plan.across)
        if not plan.across or {"product", "running"} & set(plan.measures):
            assert table.axis is (Axis.ACROSS if plan.across else Axis.DOWN)
    check(analysis.model)


@settings(seeded, max_examples=120)
@given(scribbles(), st.sampled_from([Steps.ALL, Steps.ALL, *(Steps.ALL & ~step for step in Steps)]))
def test_ranges_partition_the_cells_and_each_fits_or_is_listed(cells, steps):
    check(Model(read_workbook(workbook(cells)), steps=steps))


def shape(table):
    """All that is known of a table, with its corner moved to the origin."""

    def moved(region):
        return region and region.shifted(-table.region.top, -table.region.left)

    ranges = [(moved(r.region), r.type, [(moved(s.region), s.type) for s in r.exceptions]) for r in table.ranges]
    return moved(table.region), moved(table.header), moved(table.row_labels), table.axis, ranges


@settings(seeded, max_examples=30)
@given(layouts(), st.integers(0, 5000), st.integers(0, 200))
def test_moving_a_table_moves_the_result_and_nothing_else(layout, rows, columns):
    before = analyze(layout.workbook()).model.structure[SHEET]
    moved = layout.moved(len(layout.plans) - 1, rows + 40, columns)
    after = analyze(moved.workbook()).model.structure[SHEET]
    assert len(after.tables) == len(before.tables)
    for old, new in zip(layout.plans, moved.plans, strict=True):
        assert after.table_at(new.region).region == new.region
        assert shape(after.table_at(new.region)) == shape(before.table_at(old.region))
