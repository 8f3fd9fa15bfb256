"""Each piece of evidence has a sheet that is read rightly with it and wrongly without it.

In a picture `/` ends a row and `|` a cell. `*` makes a cell bold, `_` frames it, `<` merges it leftwards
and `^` upwards. The answer gives each table, and after `h` the height of its header.
"""

from dataclasses import replace

import pytest
from books import book
from sheetlattice.analysis.model import Model
from sheetlattice.analysis.structure import Axis
from sheetlattice.analysis.structure.evidence.asides import is_aside
from sheetlattice.analysis.structure.evidence.axes import runs_across
from sheetlattice.analysis.structure.evidence.gutters import parts_tables
from sheetlattice.analysis.structure.evidence.headers import is_header
from sheetlattice.analysis.structure.evidence.margins import is_note, is_title
from sheetlattice.analysis.structure.evidence.seams import starts_table
from sheetlattice.analysis.structure.evidence.tables import is_table
from sheetlattice.formula import Region
from sheetlattice.workbook import read_workbook

HEAD = "Item|In|Out"
BODY = "ash|5|7/elm|3|9/oak|8|4"
TABLE = f"{HEAD}/{BODY}"
YEARS = "Item|2021|2022|2023|2024/ash|5|7|1|4/elm|3|9|2|8"
WIDE = "A|B|C|D|E|F|G/ash|5|7|1|4|2|6/elm|3|9|2|8|1|5"
SENTENCE = "Trees felled and planted in the northern district over the last ten seasons"

EXAMPLES = {
    starts_table: {
        "words_over_figures": (f"{TABLE}//Kind|Old|New/{BODY}", "A1:C4h1 A6:C9h1"),
        "header_repeats": (f"{TABLE}/{TABLE}", "A1:C4h1 A5:C8h1"),
        "bold_heading": ("*Who|*Where/Ann|Rome/Bob|Oslo//*What|*How/tea|hot/ale|cold", "A1:B3h1 A5:B7h1"),
        "wider_heading": ("Year|7/Item|In|Out|Net/ash|5|7|2/elm|3|9|6", "A2:D4h1"),
        "wide_gap": (f"{TABLE}////4|up/6|down", "A1:C4h1"),
        "far_away": (f"{TABLE}{'/' * 30}fir|1|2", "A1:C4h1"),
        "other_columns": (f"{TABLE}//fir|||2|6", "A1:C4h1"),
        "other_width": (f"{WIDE}//Rates/fir|2|1/yew|6|4/box|3|5", "A1:G3h1 A6:C8h0"),
        "stray_figures": ("Item|A|B|C/ash|5|7|1/elm|3|9|2//||4", "A1:D3h1"),
        "closing_pairs": (f"{YEARS}//Best|9/Worst|1", "A1:E3h1 across"),
        "after_the_total": (f"{TABLE}/all|=SUM(B2:B4)|=SUM(C2:C4)//|16|20", "A1:C5h1"),
        "under_group_names": (f"|10||20||30/{WIDE}", "A1:G4h2"),
        "header_awaits_body": (f"{HEAD}////{BODY}", "A1:C7h1"),
        "header_goes_on": (f"{HEAD}/code|4|9/|*kg|*kg/{BODY}", "A1:C6h1"),
        "no_header_of_its_own": ("*Who|*Where|*How/Ann|Rome|bus////Bob|Oslo|car/Eve|Bern|cab", "A1:C7h1"),
        "too_few_names": ("A|B|C|D|E/ash|red|low|old|5/fir|red|low|old|2//||||Late|Due/elm|tan|top|new|3|4", "A1:F6h1"),
        "works_on_the_table": (f"{TABLE}////net|=B2-B4", "A1:C8h1"),
        "same_columns": (f"{TABLE}////{BODY}", "A1:C10h1"),
        "list_goes_on": (f"{TABLE}////|2|||=SUM(B2:B8)", "A1:C8h1"),
        "totals_the_table": (f"{TABLE}////|=SUM(B2:B4)", "A1:C8h1"),
    },
    parts_tables: {
        "own_labels": ("Item|In||Kind|Out/ash|5||red|7/elm|3||tan|9", "A1:B3h1 D1:E3h1"),
        "same_first_header": ("No|In||No|Out/7|5||4|7/9|3||2|9", "A1:B3h1 D1:E3h1"),
        "other_rows": ("Item|In/ash|5||P|Q/elm|3||4|7/|||2|9/|||6|1", "A1:B3h1 D2:E5h1"),
        "much_shorter": ("Item|In||Goal/ash|5||9/elm|3/oak|8/fir|2/yew|6", "A1:B6h1"),
        "wide_before_text": ("Who|Where|||What|How/Ann|Rome|||tea|hot/Bob|Oslo|||ale|cold", "A1:B3h1 E1:F3h1"),
        "far_aside": (
            "/".join(f"{a}{'|' * 14}{b}" for a, b in [("Item|In", "P|Q"), ("ash|5", "4|7")]),
            "A1:B2h1 P1:Q2h1",
        ),
        "list_goes_on": ("Item|In||Goal/ash|5||9/elm|3/oak|8/fir|2/yew|6" + "/" * 30 + "=SUM(B2:D2)", "A1:D6h1 across"),
        "wide_between_tables": ("Item|A|B|||||P|Q|R/ash|5|7|||||1|4|2/elm|3|9|||||2|8|1", "A1:C3h1 H1:J3h1"),
        "hidden": ("Item|In||Item|Out/ash|5||ash|7/elm|3||elm|9", "A1:E3h1"),
        "header_goes_on": ("*Item|*In||*Goal/ash|5||9/elm|3/oak|8/fir|2/yew|6", "A1:D6h1"),
        "labels_only": ("||Stock|Stock/||In|Out/ash||5|7/elm||3|9", "A1:D4h2"),
        "reads_own_row": ("Item|In||Kind|Out/ash|5||red|=B2*2/elm|3||tan|=B3*2", "A1:E3h1"),
    },
    is_title: {
        "lone_text": (f"||Tonnes/{TABLE}", "A2:C5h1"),
        "lone_cell_at_left": (f"2024/{TABLE}", "A2:C5h1"),
        "set_apart": ("|Draft|Ann//Item|A|B|C/ash|5|7|1/elm|3|9|2", "A3:D5h1"),
        "unit_in_brackets": (f"Trees||(tonnes)/{TABLE}", "A2:C5h1"),
        "prose": (f"{SENTENCE}|draft/{TABLE}", "A2:C5h1"),
        "key_and_value": (f"District:|North/{TABLE}", "A2:C5h1"),
        "split_banner": ("Trees|||Arbres/Item|A|B|C/ash|5|7|1/elm|3|9|2", "A2:D4h1"),
        "outside_the_frame": ("Trees|North/_Item|_A|_B|_C/ash|5|7|1/elm|3|9|2", "A2:D4h1"),
        "banner_over_header": (f"Trees felled in the north|||||draft/{WIDE}", "A2:G4h1"),
        "before_the_header": (f"Table 2|Draft/Trees by kind/{WIDE}", "A3:G5h1"),
        "hidden_figures": (f"1|2|3/{TABLE}", "A2:C5h1"),
        "inside_the_frame": (f"||_Taken/{TABLE}", "A1:C5h2"),
        "amid_the_names": (f"|||Stock/{WIDE}", "A1:G4h2"),
        "pivot_corner": (f"Sum of Stock/{TABLE}", "A1:C5h2"),
        "heads_one_column": (f"|Stock/{TABLE}", "A1:C5h2"),
        "first_line_of_a_name": (f"||*Taken/*Item|*In|*Out/{BODY}", "A1:C5h2"),
        "spans_columns": ("||Stock held in the northern yards|</Item|A|B|C/ash|5|7|1/elm|3|9|2", "A1:D4h2"),
        "merged_into_header": (f"Item/^|In|Out/{BODY}", "A1:C5h2"),
    },
    is_note: {
        "lone_text": ("Who|Where/Ann|Rome/Bob|Oslo//As of May", "A1:B3h1"),
        "words_under_figures": ("Item|A|B|C/ash|5|7|1/elm|3|9|2/oak|8|4|6/Signed|||Dated", "A1:D4h1"),
        "footnote_mark": (f"{TABLE}/(1)|Estimated", "A1:C4h1"),
        "row_of_a_form": (f"{TABLE}/_yew|6|3/_10 cm", "A1:C6h1"),
        "last_entry": ("Who|Where/Ann|Rome/Bob|Oslo/Eve", "A1:B4h1"),
        "one_more_label": (f"{TABLE}/fir", "A1:C5h1"),
    },
    is_aside: {
        "sparse": (f"{TABLE}/fir|1|2|check this/yew|6|3", "A1:C6h1"),
        "starts_late": (f"{TABLE}/{BODY}/{BODY}/fir|1|2|Due/yew|6|3|4/box|2|2|5/bay|1|7|8", "A1:C14h1"),
        "beside_the_frame": ("_Item|_In/_ash|_5/_elm|_3|guess/_oak|_8|old", "A1:B4h1"),
        "named": (f"{HEAD}/|t|t|Remark/{BODY}/{BODY}", "A1:D8h2"),
    },
    is_header: {
        "names_figures": (f"{HEAD}/|kg|kg/{BODY}", "A1:C5h2"),
        "first_row_of_words": ("Who|Where/Ann|Rome/Bob|Oslo", "A1:B3h1"),
        "stands_out": ("*Size|*10|*20/1|5|7/2|3|9/4|8|4", "A1:C4h1"),
        "empty_corner": (f"|10|20/{BODY}", "A1:C4h1"),
        "groups_the_names": (f"|10||20||30/{WIDE}", "A1:G4h2"),
        "counts_columns": ("Item|A|B|C/|'(1)|'(2)|'(3)/ash|5|7|1/elm|3|9|2", "A1:D4h2"),
        "under_merged_header": ("Role|Name|</^|First|Last/cook|Ann|Lee/mate|Bob|Ray", "A1:C4h2"),
        "attribute_of_series": ("Series|A|B/Count|40|52/Code|p1|p2/2001|5|7/2002|3|9", "A1:C5h3"),
        "ends_frozen_pane": ("Who|Where/name|city/Ann|Rome/Bob|Oslo", "A1:B4h2"),
        "like_the_body": (f"*all|*16|*20/{BODY}", "A1:C4h0"),
        "is_read_as_data": (f"|10|20/{BODY}/all|=SUM(B1:B4)|=SUM(C1:C4)", "A1:C5h0"),
    },
    is_table: {
        "has_header": (f"{HEAD}/ash|5|7", "A1:C2h1"),
        "labelled_rows": (f"rate|5/term|3/fee|8//{TABLE}", "A1:B3h0 A5:C8h1"),
        "scrap": (f"rate|5/term|3/fee|8//{TABLE}/{BODY}", "A5:C11h1"),
        "outline": (
            "1|Scope/|Trees/|No shrubs/2|Method/|By hand/|In May/|Twice/3|Cost/|None/|At all/|So far/|Yet/4|End",
            "",
        ),
        "scratch_work": (TABLE + f"/{BODY}" * 7 + "//Check|Sum/ash|5/elm|3", "A1:C25h1"),
        "fills_the_sheet": ("5|7/3|9/8|4", "A1:B3h0"),
        "fields_of_a_form": (f"Site:|5/Term:|3/Fee:|8//{TABLE}", "A5:C8h1"),
        "scattered": (f"Budget||Annex/Firm|0////{TABLE}/{BODY}", "A6:C12h1"),
        "preamble": (f"Source|Survey/Status|Final/Scope|North//{TABLE}", "A5:C8h1"),
    },
    runs_across: {
        "filled_across": ("Item|A|B|C/ash|5|7|1/root|=$H$1|=$H$1|=$H$1", "A1:D3h1 across"),
        "filled_down": ("Item|2021|2022|2023/ash|5|=$H$1|7/elm|3|=$H$1|1", "A1:D3h1"),
        "rows_of_one_type": ("Item|A|B|C/ash|5|7|1/grade|low|top|mid/elm|3|9|2", "A1:D4h1 across"),
        "columns_of_one_type": ("Item|2021|2022|2023/ash|5|low|1/elm|3|top|2", "A1:D3h1"),
        "read_across": (f"{TABLE}{'/' * 30}=SUM(B2:C2)", "A1:C4h1 across"),
        "read_down": (f"Item|2021|2022|2023/ash|5|7|1/elm|3|9|2{'/' * 30}=SUM(B2:B3)", "A1:D3h1"),
        "many_records": (f"{TABLE}/root|=$H$1|=$H$1" + f"/{BODY}" * 4, "A1:C17h1"),
        "time_across": ("Item|2021|2022|2023/ash|5|7|1/elm|3|9|2", "A1:D3h1 across"),
    },
}


def drawn(picture):
    cells, styles, merges = {}, {}, {}
    for row, line in enumerate(picture.split("/"), 1):
        for column, text in enumerate(line.split("|"), 1):
            cell = Region.cell("S", row, column)
            if text in ("<", "^"):
                first = cell.shifted(0, -1) if text == "<" else cell.shifted(-1, 0)
                merges[first] = first.hull(cell).a1
            elif text:
                styles[cell.a1] = {"bold": text[0] == "*", "border": int(text[0] == "_")}
                text = text.lstrip("*_")
                cells[cell.a1] = int(text) if text.isdigit() else text
    return read_workbook(book({"S": cells}, styles=styles, merges=merges.values()))


def reading(workbook):
    return " ".join(
        f"{t.region.a1}h{t.header.height if t.header else 0}{' across' * (t.axis is Axis.ACROSS)}"
        for t in Model(workbook).tables
    )


@pytest.mark.parametrize(
    ("question", "test"),
    [pytest.param(question, test, id=test.__name__) for question in EXAMPLES for test in question.pros | question.cons],
)
def test_evidence_decides_its_example(question, test, monkeypatch):
    picture, expected = EXAMPLES[question][test.__name__]
    workbook = drawn(picture)
    if "frozen" in test.__name__:
        workbook = replace(workbook, sheets=[replace(workbook.sheets[0], frozen=(2, 0))])
    if test.__name__ == "hidden":
        workbook = replace(workbook, sheets=[replace(workbook.sheets[0], hidden_columns=frozenset((3, 4)))])
    if test.__name__ == "hidden_figures":
        workbook = replace(workbook, sheets=[replace(workbook.sheets[0], hidden_rows=frozenset((1,)))])
    assert reading(workbook) == expected
    monkeypatch.delitem(question.pros if test in question.pros else question.cons, test)
    assert reading(workbook) != expected


@pytest.mark.parametrize(
    ("picture", "expected"),
    [
        pytest.param(f"*****************|~~~~~|~~~~~/{TABLE}/-----|-----|-----", "A2:C5h1", id="typed rules"),
        pytest.param(f"Item|(0,3]|(3,8]/{BODY}", "A1:C4h1", id="intervals as names"),
        pytest.param(f"{TABLE}/Margin/of error|±2|±3/{BODY}", "A1:C9h1", id="signed figures"),
        pytest.param("*Item|*4|*In|*Out/ash|1|low|low/elm|2|3|9/oak|6|8|4", "A1:D4h1", id="words in the first record"),
        pytest.param("Day|Price/" + "/".join(["_5|_7|_1|_4"] * 7), "A1:D8h1", id="names above the frame"),
        pytest.param(f"{TABLE}/*Debt/|*Old|*New/{BODY}", "A1:C4h1 A6:C9h1", id="touching tables"),
        pytest.param("Item|A|B|||Key/ash|5|7|||red/elm|3|9|||tan/oak|8|4", "A1:C4h1", id="a legend at the side"),
    ],
)
def test_layout(picture, expected):
    assert reading(drawn(picture)) == expected
