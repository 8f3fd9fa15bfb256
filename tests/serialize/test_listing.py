import pytest
from books import book
from sheetlattice import AddressError, ErrorValue, Region, analyze
from sheetlattice.serialize.listing import list_cells

CELLS = {"A1": [["Qty", "Twice"]], "A2:A7": range(1, 7), "B2:B7": "=A2*2", "D2": ErrorValue.NA}


def test_values_have_addresses_and_a_formula_is_said_once():
    analysis = analyze(book({"S": CELLS}, results={"B2:B7": range(2, 14, 2)}))
    assert str(analysis.read("A2:D3")).splitlines() == ["S!A2:D3", "A2 1,2 D2 #N/A", "A3 2,4", "B2:B3 =A2*2 filled"]


def test_pages_hold_each_cell_once():
    analysis = analyze(book({"S": CELLS}, results={"B2:B7": range(2, 14, 2)}))
    pages = [analysis.read("A:A", "B:D", page=page, page_cells=4) for page in (1, 2, 3, 4)]
    cells = [cell["cell"] for page in pages for part in page.to_json()["ranges"] for cell in part["cells"]]
    assert sorted(cells) == sorted([*(f"{column}{row}" for column in "AB" for row in range(1, 8)), "D2"])
    assert "page 1 of 4" in str(pages[0])
    with pytest.raises(AddressError, match="no page 5"):
        analysis.read("S", page=5, page_cells=4)


def test_an_uncalculated_cell_says_so_and_a_computed_one_is_marked():
    model, region = analyze(book({"S": CELLS})).model, Region.from_a1("S", "B2:B3")
    assert "B2 uncalculated" in str(list_cells(model, [region]))
    listing = list_cells(model, [region], computed=lambda _: {region.first: 2.0})
    assert "B2 ~2\nB3 uncalculated" in str(listing)
    assert [cell["computed"] for cell in listing.to_json()["ranges"][0]["cells"]] == [True, False]
