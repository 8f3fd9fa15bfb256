import math
import random

import pytest
from books import book
from sheetlattice import Assume, AssumptionError, Region, analyze

MODEL = book({"S": {"A1": 4, "A2": "x", "B1": "=10/A1", "B2": "=A2", "B3": "=A3+1"}}, names={"Count": "S!$A$1"})


def test_saved_admits_the_constants_as_they_stand():
    assert analyze(MODEL).value("B1").bounds == pytest.approx((2.5, 2.5))
    assert analyze(MODEL).value("B2").texts == {"x"}


def test_typed_admits_any_value_of_the_same_kind():
    analysis = analyze(MODEL, inputs="typed")
    assert analysis.value("B1").kinds == {"number", "#DIV/0!", "#NUM!"}
    assert analysis.value("B1").bounds == (-math.inf, math.inf)
    assert (analysis.value("B2").kinds, analysis.value("B2").texts) == ({"text"}, None)
    assert analysis.value("B3").bounds == (1, 1)


def test_assumptions_replace_either_and_cover_blanks():
    analysis = analyze(MODEL, inputs="typed", assume={"Count": (1, 5), "A2": True, "A3": Assume({"blank", "#N/A"})})
    assert analysis.value("B1").kinds == {"number"}
    assert analysis.value("B1").bounds == pytest.approx((2, 10))
    assert analysis.value("B2").kinds == {"boolean"}
    assert analysis.value("B3").kinds == {"number", "#N/A"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"inputs": "any"}, "'saved' or 'typed'"),
        ({"assume": {"A1:B1": 1}}, "covers the formula in S!B1"),
        ({"assume": {"A1:A2": 1, "A2:A3": 1}}, "overlap"),
        ({"assume": {"A1": (2, 1)}}, "admits no value"),
        ({"assume": {"A1": Assume(bounds=(0.2, 0.8), whole=True)}}, "admits no value"),
        ({"assume": {"A1": Assume({"numbr"})}}, "not a kind"),
        ({"assume": {"A1": math.nan}}, "not an assumption"),
    ],
)
def test_bad_assumptions_are_refused(options, cause):
    with pytest.raises(AssumptionError, match=cause):
        analyze(MODEL, **options)


def test_saved_results_are_never_evidence():
    assert analyze(book({"S": {"A1": "=1+1", "A2": "=A1"}}, results={"A1": 99, "A2": 99})).value("A2").bounds == (2, 2)


def test_an_error_and_a_top_say_where_they_began():
    analysis = analyze(book({"S": {"A1": "=1/0", "A2": "=A1*2", "B1": "=MYMACRO()", "B2": '=IFERROR(B1,0)&"x"'}}))
    assert [(r.kinds, r.region.a1) for r in analysis.value("A2").reasons] == [({"#DIV/0!"}, "A1")]
    assert [(r.cause, r.region.a1) for r in analysis.value("B2").reasons] == [
        ("MYMACRO is not a function of Excel", "B1")
    ]


def test_a_rare_kind_keeps_its_own_segment_among_many_changes_of_sign():
    numbers = [(-1) ** row * row for row in range(1, 1000)]
    numbers[700] = "x"
    analysis = analyze(book({"S": {"A1": numbers, "B1:B999": "=A1*2"}}))
    assert [analysis.value(ref).kinds for ref in ("B1:B700", "B701", "B702:B999")] == [
        {"number"},
        {"#VALUE!"},
        {"number"},
    ]
    assert analysis.model.values.evaluations == 3


def test_uncalculated_formulas_take_their_types_from_the_analysis():
    analysis = analyze(book({"S": {"A1:A5": 2, "B1:B5": "=A1*2", "C1:C5": '=A1&"x"', "D1:D5": "=A1>1"}}))
    assert [r.type for r in sorted(analysis.ranges, key=lambda r: r.region) if r.pattern] == [
        "number",
        "text",
        "boolean",
    ]


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("+".join(["A1"] * 2700), 2700),
        ("+".join(["1"] * 4000), 4000),
        ("IF(A1,-(1-" * 63 + "ABS(2)" + "),0)" * 63, -61),
    ],
    ids=["2,700 references", "4,000 terms", "64 nested calls"],
)
def test_the_largest_formulas_that_excel_allows(formula, result):
    analysis = analyze(book({"S": {"A1": 1, "B1": "=" + formula}}))
    assert analysis.value("B1").bounds == (result, result)
    assert analysis.cells("B1")[0].formula == "=" + formula
    assert analysis.summary() and analysis.findings


def test_names_that_refer_to_each_other_or_double_each_time_give_top():
    names = {"Ping": "Pong", "Pong": "Ping", "n_0": "1", **{f"n_{n}": f"n_{n - 1}+n_{n - 1}" for n in range(1, 41)}}
    analysis = analyze(book({"S": {"A1": "=Ping", "A2": "=n_40", "A3": "=n_5"}}, names=names))
    assert "refers to itself" in analysis.value("A1").reasons[0].cause
    assert analysis.value("A2").admits(2.0**40) and "limit" in analysis.value("A2").reasons[0].cause
    assert analysis.value("A3").bounds == (32, 32)


@pytest.mark.parametrize("seed", range(4))
def test_no_result_depends_on_what_was_asked_first(seed):
    cells = {"A1": ["Qty", 1, 2, 3, 4, 5], "B1": "Net", "B2:B6": "=A2*2", "B4": 7, "D1": '=INDIRECT("B"&A3)'}
    questions = [
        lambda a: a.summary(),
        lambda a: [str(finding) for finding in a.findings],
        lambda a: [(r.region, r.type, r.pattern) for r in a.ranges],
        lambda a: list(a.graph.edges),
        lambda a: a.value(Region("S", 1, 2, 6, 4)).core,
    ]
    in_order, shuffled = analyze(book({"S": cells})), analyze(book({"S": cells}))
    answers = {question: question(shuffled) for question in random.Random(seed).sample(questions, len(questions))}
    assert answers == {question: question(in_order) for question in questions}


def test_other_inputs_can_make_an_array_spill_into_empty_cells():
    spills = {"D1:D2": "=_xlfn.SEQUENCE(A1)", "C1:C2": "=A1:A2*2"}
    workbook = book({"S": {"A1": 2, "A2": 1, "B1": "=D5+0", "B2": "=C5+0"}}, spills=spills)
    assert analyze(workbook).value("B1").bounds == (0, 0)
    varied = analyze(workbook, assume={"A1": (1, 9)})
    assert varied.value("B1").admits(5) and varied.value("D2").admits(None)
    assert varied.value("B2").bounds == (0, 0)
