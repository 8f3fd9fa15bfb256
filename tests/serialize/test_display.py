import pytest
from sheetlattice import ErrorValue
from sheetlattice.serialize.display import quoted, show_value
from sheetlattice.serialize.tokens import estimate_tokens


@pytest.mark.parametrize(
    ("value", "number_format", "date1904", "shown"),
    [
        (45292.0, "d-mmm-yy", False, "2024-01-01"),
        (43830.0, "d-mmm-yy", True, "2024-01-01"),
        (0.0, "yyyy-mm-dd", True, "1904-01-01"),
        (59.0, "yyyy-mm-dd", False, "1900-02-28"),
        (60.0, "yyyy-mm-dd", False, "1900-02-29"),
        (61.0, "yyyy-mm-dd", False, "1900-03-01"),
        (45292.75, "yyyy-mm-dd hh:mm", False, "2024-01-01T18:00"),
        (0.5, "h:mm", False, "12:00"),
        (1.5, "[h]:mm", False, "36:00"),
        (-1.0, "yyyy-mm-dd", False, "-1"),
        (1e9, "yyyy-mm-dd", False, "1000000000"),
        (0.07, "0%", False, "7%"),
        (0.1 + 0.2, "General", False, "0.3"),
        (True, "General", False, "TRUE"),
        (ErrorValue.NA, "General", False, "#N/A"),
        ("#N/A", "General", False, '"#N/A"'),
        (None, "General", False, "uncalculated"),
    ],
)
def test_values(value, number_format, date1904, shown):
    assert show_value(value, number_format, date1904) == shown


def test_text_stays_inside_its_quotes_and_on_its_line():
    assert quoted('a"\n\\\u2028\u202e') == r'"a\"\n\\\u2028\u202e"'
    assert quoted("abcdef", 3) == '"abc"…'


# The counts are those of the o200k_base vocabulary.
@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Profit before tax, in millions of dollars", 8),
        ("=VLOOKUP(RC[-2],Prices!R2C1:R25C3,3,FALSE)", 24),
        ("1234567.891 .. -4.16208e-10", 14),
        ("XQZ-7KJ9 zxkqvw", 12),
        ("都市単年度収支の状況", 8),
        ("الإيرادات التشغيلية", 5),
        ("Выручка за квартал", 6),
        ("🧾📉🦩", 8),
        ("ᏣᎳᎩ ꦧꦱ", 15),
    ],
)
def test_the_estimate_is_cautious_but_not_wild(text, tokens):
    assert tokens <= estimate_tokens(text) <= 5 * tokens
