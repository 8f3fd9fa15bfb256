"""No edit can be missed, few are invented, and none slips past the allowed ranges."""

from random import Random

from diff.edit_scripts import EDITS, applied, edited, ledger, model, typed, within, workbooks
from hypothesis import given, settings
from hypothesis import strategies as st
from sheetlattice import Region
from sheetlattice.verify.diff import Diff

QUICK = settings(max_examples=80, deadline=None, derandomize=True, database=None)
ALL_EDITS = (*EDITS, "sort", "add sheet", "last sheet first")
seeds = st.integers(0, 2**32)


def after(workbook, script, seed):
    random = Random(seed)
    for step, edit in enumerate(script):
        workbook = edited(workbook, random, edit, step)
    return workbook


def changes(old, new):
    return Diff(model(old), model(new)).changes


@QUICK
@given(workbooks | st.builds(ledger, st.integers(2, 20)), st.lists(st.sampled_from(ALL_EDITS), max_size=6), seeds)
def test_applying_the_diff_of_an_edit_script_gives_the_new_workbook(old, script, seed):
    new = after(old, script, seed)
    assert typed(applied(old, changes(old, new), new)) == typed(new)


@QUICK
@given(workbooks, workbooks)
def test_applying_the_diff_of_unrelated_workbooks_gives_the_new_one(old, new):
    assert typed(applied(old, changes(old, new), new)) == typed(new)


@QUICK
@given(st.integers(12, 30), st.lists(st.sampled_from(EDITS), max_size=5), seeds)
def test_k_edits_give_about_k_changes(rows, script, seed):
    """Formulas left with `#REF!` are reported besides the deletion that broke them."""
    old = ledger(rows)
    found = [change for change in changes(old, after(old, script, seed)) if "#REF!" not in change.message]
    assert len(found) <= 2 * len(script) + (len(script) > 1), "\n".join(map(str, found))


def test_k_edits_give_k_changes_on_average():
    random, old = Random(1), ledger(25)
    scripts = [random.choices(EDITS, k=4) for _ in range(25)]
    found = [change for seed, script in enumerate(scripts) for change in changes(old, after(old, script, seed))]
    assert 0.8 <= sum("#REF!" not in change.message for change in found) / (4 * len(scripts)) <= 1.2


@QUICK
@given(st.lists(st.sampled_from([*EDITS[:5], "sort"]), min_size=1, max_size=2), seeds, st.integers(1, 9), st.booleans())
def test_what_passes_leaves_every_value_outside_the_allowed_range_in_order(script, seed, top, whole_rows):
    old = ledger(12)
    new = after(old, script, seed)
    allowed = Region("Orders", top, 1, top + 7, 16_384 if whole_rows else 3)
    if Diff(model(old), model(new), allow=[allowed]).outside:
        return

    def values(cells):
        return [(key, cell) for key, cell in sorted(cells.items()) if not isinstance(cell, tuple)]

    before, now = values(old["Orders"]), values(new["Orders"])
    assert values(old["Report"]) == values(new["Report"])
    if whole_rows:
        above, below = ([cell for (r, _), cell in before if r in rows] for rows in (range(top), range(top + 8, 99)))
        assert [cell for (row, _), cell in now if row < top] == above
        assert [cell for _, cell in now][len(now) - len(below) :] == below
    else:
        assert [pair for pair in now if not within(pair[0], allowed)] == [
            p for p in before if not within(p[0], allowed)
        ]
