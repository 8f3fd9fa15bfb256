import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from sheetlattice import Assume, ErrorValue, Region, analyze
from sheetlattice.app.cli import main
from sheetlattice.serialize.verdicts import verification_text
from sheetlattice.verify.calc import compute
from sheetlattice.verify.spec import HasKind, IndependentOf, NeverError, Spec, SpecError, Within, search, verify
from verify.models import INPUTS, model_of, outputs, sheets

EXAMPLES = Path(__file__).parents[2] / "examples"
A1 = Region.cell("S", 1, 1)
UNIT = {"A1": (0, 1)}


def verdict(formula, assertion, assume=UNIT, cells=None, **options):
    model = model_of({"A1": [0.5, 3, 4], "B1": formula} | (cells or {}), **options)
    return verify(model, Spec([assertion], assume)).verdicts[0]


@pytest.mark.parametrize(
    ("formula", "assertion", "assume"),
    [
        ("=1/(A1+1)", NeverError("B1"), UNIT),
        ("=IF(A1=0,0,1/A1)", NeverError("B1"), {"A1": Assume(bounds=(0, 9), whole=True)}),
        ("=1/A2", NeverError("B1"), UNIT),
        ('=IF(A1>0.5,"a","b")', HasKind("B1", "text"), UNIT),
        ("=MIN(A1,5)", Within("B1", high=5), {"A1": Assume()}),
        ("=A1*(1-A1)", Within("B1", -0.01, 0.3), UNIT),  # by cases
        ("=A1+A2", IndependentOf("B1", "A3"), UNIT),
    ],
)
def test_proved(formula, assertion, assume):
    found = verdict(formula, assertion, assume)
    assert found.outcome == "proved"
    assert found.provisos == ("inputs that are not assumed stay at their saved values",)


@pytest.mark.parametrize(
    ("formula", "assertion", "assume", "inputs", "result"),
    [
        ("=1/A1", NeverError("B1"), {"A1": (-1, 1)}, {"A1": 0}, ErrorValue.DIV0),
        ("=1/(A1-7)", NeverError("B1"), {"A1": (0, 100)}, {"A1": 7}, ErrorValue.DIV0),
        ("=1/A1", NeverError("B1"), {"A1": Assume(("number", "blank"), (0.1, 1))}, {"A1": None}, ErrorValue.DIV0),
        ("=IF(A1=0,0,1/(1-1/(1+A1)))", NeverError("B1"), UNIT, {"A1": 1e-20}, ErrorValue.DIV0),
        ("=A1+1", HasKind("B1", "number"), {"A1": Assume("text")}, {"A1": ""}, ErrorValue.VALUE),
        ("=A2-A3", Within("B1", low=-3), {"A2:A3": (1, 5)}, {"A2": 1, "A3": 5}, -4),
        ("=A1", Within("B1", low=1), {}, {}, 0.5),
        ("=A1*1E300*1E300", NeverError("B1"), UNIT, {}, ErrorValue.NUM),
    ],
)
def test_refuted(formula, assertion, assume, inputs, result):
    (run,) = verdict(formula, assertion, assume).runs
    assert ({region.a1: value for region, value in run.inputs.items()}, run.result) == (inputs, result)


def test_a_dependence_is_shown_by_two_runs():
    first, second = verdict("=IF(A1>0.9,A2,0)", IndependentOf("B1", "A2:A3")).runs
    assert first.inputs == {A1: 1}
    assert second.inputs.keys() - first.inputs.keys() == {A1.shifted(1, 0)}
    assert first.result != second.result


def test_the_cells_of_an_assumed_range_are_not_taken_to_be_alike():
    assert verdict("=A2-A3", Within("B1", -0.6, 0.6), {"A2:A3": (0, 1)}).outcome == "refuted"


def test_overflow_is_a_stated_proviso():
    found = verdict("=A1*A1", NeverError("B1"), {"A1": Assume()})
    assert found.outcome == "proved"
    assert "overflows" in found.provisos[1]


@pytest.mark.parametrize(
    ("formula", "cells", "assertion", "reason"),
    [
        ("=C1+1", {"C1": "=B1*0"}, NeverError("B1"), "circular reference"),
        ("=IFERROR(C1,0)", {"C1": "=C1"}, NeverError("B1"), "circular reference"),
        ("=IFERROR(INDIRECT(MYSTERY()),0)", {}, NeverError("B1"), "may read any cell"),
        ("=INDIRECT(MYSTERY())", {}, IndependentOf("B1", "A3"), "may read any cell"),
        ("=[1]Other!A1", {}, NeverError("B1"), "another workbook"),
        ("=IF(A1>5,A2,0)", {}, IndependentOf("B1", "A2"), "references lead"),
        ("=A1-A1", {}, Within("B1", -1e-6, 1e-6), "S!B1 depends on S!A1 in more than one way"),
        ("=A1*0.1", {}, Within("B1", high=0.1), "rounding"),
    ],
)
def test_unknown_says_where_precision_was_lost(formula, cells, assertion, reason):
    found = verdict(formula, assertion, cells=cells)
    assert found.outcome == "unknown"
    assert reason in " ".join(found.reasons)


def test_a_blank_that_an_array_may_spill_into_is_not_taken_for_zero():
    options = {"cells": {"C1": 2}, "spills": {"E1:E2": "=_xlfn.SEQUENCE(C1)"}}
    assert verdict("=E5+0", Within("B1", high=1), {}, **options).outcome == "proved"
    assert "spill" in verdict("=E5+0", Within("B1", high=1), {"C1": (1, 9)}, **options).reasons[0]
    assert "spill" in verdict("=E5+0", IndependentOf("B1", "C1"), {}, **options).reasons[0]


def test_a_cycle_elsewhere_stands_in_no_proofs_way():
    assert verdict("=A1+1", NeverError("B1"), cells={"D1": "=D1+B1"}).outcome == "proved"


def test_a_computed_reference_is_followed_under_the_assumptions():
    formula, assertion = '=INDIRECT("A"&C1)', IndependentOf("B1", "A3")
    assert verdict(formula, assertion, {}, {"C1": 2}).outcome == "proved"
    assert verdict(formula, assertion, {"C1": Assume(bounds=(2, 3), whole=True)}, {"C1": 2}).outcome == "refuted"


def test_a_replay_that_the_analysis_rules_out_does_not_count(monkeypatch):
    monkeypatch.setattr(search, "compute", lambda model, cells, inputs: dict.fromkeys(cells, -99.0))
    found = verdict("=A1", Within("B1", low=0.25))
    assert (found.outcome, found.candidates[0]) == ("unknown", {A1: 0})


def test_without_the_calculator_there_are_candidates_and_no_refutation(monkeypatch):
    monkeypatch.setattr(search, "calc_available", lambda: False)
    found = verdict("=1/A1", NeverError("B1"))
    assert (found.outcome, found.candidates[0]) == ("unknown", {A1: 0})
    assert "calc" in " ".join(found.reasons)


def test_a_long_recurrence_is_followed_step_by_step():
    cells = {"B2:B3000": "=B1+$A$1"}
    assert verdict("=0", Within("B1:B3000", 0, 3000), cells=cells).outcome == "proved"


GOOD = {"cells": "B1", "never_error": True}


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({}, "asserts nothing"),
        ({"asserts": [GOOD]}, "no key 'asserts'"),
        ({"version": 2, "assert": [GOOD]}, "version 1, not 2"),
        ({"assert": GOOD}, r"\[\[assert\]\]"),
        ({"assert": [{"cells": "B1"}]}, "assertion 1: it asserts nothing"),
        ({"assert": [GOOD | {"maximum": 1}]}, "no key 'maximum'"),
        ({"assert": [GOOD | {"never_error": False}]}, "asserts nothing"),
        ({"assert": [GOOD | {"min": "1"}]}, "min must be a number"),
        ({"assert": [GOOD | {"min": True}]}, "min must be a number"),
        ({"assert": [GOOD | {"min": float("nan")}]}, "no number lies"),
        ({"assert": [GOOD | {"min": 2, "max": 1}]}, "no number lies"),
        ({"assert": [GOOD | {"kind": "numeric"}]}, "not a kind"),
        ({"assert": [GOOD | {"cells": "Z9"}]}, "is empty"),
        ({"assert": [GOOD | {"cells": "Nowhere"}]}, "not a range"),
        ({"assert": [GOOD | {"independent_of": "Z9"}]}, "no formula reads it"),
        ({"assert": [GOOD], "assume": {"A1": {}}}, "assumption on A1: it is empty"),
        ({"assert": [GOOD], "assume": {"A1": {"min": 2, "max": 1}}}, "admits no value"),
        ({"assert": [GOOD], "assume": {"A1": {"min": 0.2, "max": 0.8, "whole": True}}}, "admits no value"),
        ({"assert": [GOOD], "assume": {"A1": {"kind": []}}}, "admits no value"),
        ({"assert": [GOOD], "assume": {"A1": {"value": 1, "min": 0}}}, "no other key"),
        ({"assert": [GOOD], "assume": {"A1:B1": {"min": 0}}}, "covers the formula"),
        ({"assert": [GOOD], "assume": {"Z9": {"min": 0}}}, "no formula reads it"),
        ({"assert": [GOOD], "assume": {"A1": {"min": 0}, "A1:A2": {"min": 0}}}, "overlap"),
    ],
)
def test_a_faulty_spec_is_an_error_and_never_a_pass(spec, cause):
    with pytest.raises(SpecError, match=cause):
        verify(model_of({"A1": 1, "B1": "=A1"}), spec)


def test_a_verification_can_be_asserted():
    draft, mended = (
        verify(analyze(EXAMPLES / name).model, EXAMPLES / "quote.toml") for name in ("quote.xlsx", "quote_mended.xlsx")
    )
    assert mended and not draft
    assert "Quote!B4=0.0" in repr(draft)
    assert '"Rate" = 0, the rest as saved' in verification_text(draft)


def test_the_command(tmp_path):
    def run(name, spec=EXAMPLES / "quote.toml"):
        return CliRunner().invoke(main, ["verify", str(EXAMPLES / name), str(spec), "--format", "json"])

    assert run("quote_mended.xlsx").exit_code == 0
    draft = run("quote.xlsx")
    assert draft.exit_code == 1
    assert json.loads(draft.stdout)["verdicts"][0]["runs"][0]["result"] == {"error": "#DIV/0!"}
    for text in (b"[[assert]]\ncells='Payment'\nmin=0", b"version =", b"\xff\xfe"):
        (tmp_path / "spec.toml").write_bytes(text)
        bad = run("quote.xlsx", tmp_path / "spec.toml")
        assert (bad.exit_code, len(bad.stderr.splitlines())) == (2, 1)


def satisfied(assertion, value):
    if isinstance(assertion, Within):
        return isinstance(value, float) and assertion.low <= value <= assertion.high
    return not isinstance(value, ErrorValue)


@settings(max_examples=40)
@given(sheets(), outputs, st.integers(-2, 2), st.integers(0, 30), st.sampled_from(INPUTS), st.data())
def test_no_sample_contradicts_a_proof_and_every_refutation_replays(cells, output, low, limit, source, data):
    model, high = model_of(cells), low + 2
    assumed = data.draw(st.lists(st.sampled_from(INPUTS), min_size=1, max_size=3, unique=True))
    assertions = [NeverError(output), Within(output, -limit, limit), IndependentOf(output, source)]
    verdicts = verify(model, Spec(assertions, dict.fromkeys(assumed, (low, high)))).verdicts
    numbers = st.integers(low * 8, high * 8).map(lambda eighths: eighths / 8)
    samples = data.draw(st.lists(st.fixed_dictionaries(dict.fromkeys(assumed, numbers)), min_size=4, max_size=4))
    for found in verdicts:
        independence = isinstance(found.assertion, IndependentOf)
        for inputs in samples if found.outcome == "proved" else ():
            result = compute(model, [output], inputs)[output]
            if independence:
                assert compute(model, [output], inputs | {source: 13.0})[output] == result
            else:
                assert satisfied(found.assertion, result)
        for inputs, cell, result in found.runs:
            assert compute(model, [cell], inputs)[cell] == result
            assert all(low <= inputs.get(c, model.workbook["S"].value_at(c.top, c.left)) <= high for c in assumed)
            assert inputs.keys() <= {*assumed, *[source] * independence}
            assert independence or not satisfied(found.assertion, result)
        if independence and found.runs:
            first, second = found.runs
            assert first.result != second.result
            assert {**first.inputs, source: 0} == {**second.inputs, source: 0}
