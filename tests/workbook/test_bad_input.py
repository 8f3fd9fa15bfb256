"""What cannot be read is refused in one line that names the cause.

SHEETLATTICE_FUZZ_EXAMPLES sets how many damaged files the fuzz test tries, and SHEETLATTICE_FUZZ_SEED which.
"""

import io
import os
import random
import re
import zipfile

import numpy as np
import openpyxl
import pytest
from books import book, zipped
from packages import MAIN, SHEET, STRINGS, parts
from sheetlattice.formula.errors import ErrorValue
from sheetlattice.workbook import WorkbookError, limits, read_workbook

GOOD = zipped(parts("<row><c><v>1</v></c></row>"))
COMPOUND = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(68) + b"\xff" * 436


def refusal(source):
    with pytest.raises(WorkbookError) as caught:
        read_workbook(source)
    (line,) = str(caught.value).splitlines()
    return line


def with_directory_field(data, part, offset, value):
    """The archive with one field of a part's entry in its zip directory changed."""
    start = data.rindex(part.encode()) - 46 + offset
    return data[:start] + value + data[start + len(value) :]


BAD = {
    "empty": b"",
    "truncated": GOOD[:-30],
    "cannot be inflated": with_directory_field(GOOD, SHEET, 16, b"\0\0\0\0"),
    "encrypted": COMPOUND + "EncryptedPackage\0".encode("utf-16-le"),
    "without the password": with_directory_field(GOOD, SHEET, 8, b"\1"),
    "not a workbook": b"a,b\n1,2\n",
    "zip archive of something else": zipped({"notes.txt": "hello"}),
    "another kind of Office file": zipped(parts() | {"xl/workbook.xml": "<document/>"}),
    "ends before its last sector": COMPOUND[:100],
    "it is another kind": COMPOUND + "WordDocument\0".encode("utf-16-le"),
    "is missing": zipped({name: xml for name, xml in parts().items() if name != SHEET}),
    "has no part": zipped(parts(tabs='<sheet name="a&#10;b" r:id="rId9"/>')),
    "two sheets are named": zipped(parts(tabs='<sheet name="S" r:id="rId1"/>')),
    "not well-formed": zipped(parts() | {SHEET: parts("<row/>")[SHEET][:-20]}),
    "mismatch": zipped(parts("<row><c><v>1</v></row>")),
    "shared string": zipped(parts('<row><c t="s"><v>0</v></c></row>')),
    "outside the grid": zipped(parts('<row><c r="XFE1"><v>0</v></c></row>')),
    "address": zipped(parts('<row><c r="1A"><v>0</v></c></row>')),
    "open as text": io.StringIO("text"),
    "not int": 7,
    "read-only or write-only": openpyxl.Workbook(write_only=True),
}


@pytest.mark.parametrize("cause", BAD)
def test_the_cause_is_named(cause):
    assert cause in refusal(BAD[cause])


def test_paths_that_are_not_files(tmp_path):
    assert re.match("no such file: .*absent.xlsx", refusal(tmp_path / "absent.xlsx"))
    assert "cannot read the file" in refusal(tmp_path)


@pytest.mark.parametrize("part", [SHEET, STRINGS, "xl/workbook.xml"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("external", [False, True])
def test_entities_are_never_expanded(tmp_path, part, encoding, external):
    (other := tmp_path / "other.txt").write_text("expanded")
    definition = f'SYSTEM "{other.as_uri()}"' if external else '"expanded"'
    package = parts(
        '<row><c t="str"><v>x</v></c></row>',
        strings="<si><t>x</t></si>",
        settings='<definedNames><definedName name="n">x</definedName></definedNames>',
    )
    package[part] = f"<!DOCTYPE a [<!ENTITY e {definition}>]>{package[part].replace('>x<', '>&e;<')}".encode(encoding)
    assert "DOCTYPE" in refusal(zipped(package))


def test_a_declared_size_past_the_limit_is_refused_before_anything_is_inflated():
    twice = zipped(parts(tabs='<sheet name="Again" r:id="rId1"/>'))
    assert "limit of 4,096 MiB" in refusal(with_directory_field(twice, SHEET, 24, (3 << 30).to_bytes(4, "little")))


def test_an_array_over_the_whole_grid_is_refused_before_it_is_spread():
    rows = '<row><c><f t="array" ref="A1:XFD1048576">1</f></c></row>'
    assert "limit of 50,000,000 cells" in refusal(zipped(parts(rows)))


@pytest.mark.parametrize(
    ("limit", "value", "options", "words"),
    [
        ("CELLS", 5, {"rows": "<row><c><v>1</v></c></row>" * 6}, "5 cells"),
        ("BLOCKS", 1, {"rows": "<row><c><f>1</f></c><c><f>2</f></c></row>"}, "1 blocks"),
        ("ROW_BYTES", 1 << 20, {"rows": f"<row>{'<c/>' * 600_000}</row>"}, "one row or text"),
        ("ROW_BYTES", 1 << 20, {"before": "<!---->", "rows": f"<row>{'<c/>' * 600_000}</row>"}, "one row or text"),
        ("PART_BYTES", 1 << 20, {"after": " " * (2 << 20)}, "limit of 1 MiB"),
        ("PART_TAGS", 100, {"settings": "<a/>" * 100}, "100 tags"),
    ],
    ids=["cells", "blocks", "row", "respelt row", "part", "tags"],
)
def test_limits(monkeypatch, limit, value, options, words):
    monkeypatch.setattr(limits, limit, value)
    assert words in refusal(zipped(parts(**options)))


SPLINTERS = [
    *(
        b"<",
        b">",
        b"/",
        b'"',
        b"'",
        b"=",
        b"&",
        b" ",
        b"\0",
        b"\xff",
        b"-1",
        b"0",
        b"99999999999",
        b"1e400",
        b"$",
        b":",
    ),
    *(
        b"<c>",
        b"</c>",
        b"<c/>",
        b"<row>",
        b"</row>",
        b"<v/>",
        b"<v>1</v>",
        b"<f/>",
        b"<f>A1</f>",
        b"<is/>",
        b"<t>x</t>",
    ),
    *(b' t="s"', b' t="d"', b' t="e"', b' t="shared"', b' t="array"', b' t="dataTable"', b' vm="1"', b' r="B2"'),
    *(b"<!--", b"<![CDATA[", b"&#0;", b"&#x110000;", b"_x0000_", b"_xD800_", b"[", f' xmlns="{MAIN}"'.encode()),
]


def damaged(data, chance):
    """One to three edits, at any byte or, so that the XML often stays well-formed, between its tokens."""
    for _ in range(chance.randint(1, 3)):
        tokens = re.split(
            chance.choice([rb"()", rb"(<[^<>]*>)", rb'( \w+="[^"]*")', rb"(\w+)", rb"(<(?:c|v|f)\b.*?</.>)"]), data
        )
        tokens[chance.randrange(len(tokens))] = chance.choice([b"", chance.choice(SPLINTERS), chance.choice(tokens)])
        data = b"".join(tokens)
    return data


def assert_consistent(workbook):
    for sheet in workbook.sheets:
        assert (np.diff(sheet.keys) > 0).all()
        assert np.isfinite(sheet.numbers).all()
        assert ((sheet.formulas >= -1) & (sheet.formulas < len(sheet.sources))).all()
        assert (sheet.styles < len(workbook.styles)).all()
        assert all(isinstance(sheet.value(i), float | str | bool | ErrorValue | None) for i in range(len(sheet)))


def test_a_damaged_file_is_read_or_refused():
    original = book(
        {"S": {"A1": [["a", "b"], [1.5, True], [ErrorValue.NA, "é&"]], "C1:C3": '=A1&"x"'}, "T": {"A1": "=S!A:A"}},
        names={"S!n": "S!$A$1"},
        arrays={"D1:D2": "=A1:A2"},
        tables={"Data": "A1:B3"},
        formats={"A2": "0.0%"},
        results={"C1": ["x", 2]},
        merges=["E1:F1"],
        hidden_rows=["2:2"],
        hidden_columns=["B:B"],
    )
    with zipfile.ZipFile(io.BytesIO(original)) as archive:
        package = {name: archive.read(name) for name in archive.namelist() if not re.search("theme|Props|Types", name)}
    package[SHEET] = package[SHEET].replace(b'<f>A2&amp;"x"</f>', b'<f t="shared" si="0" ref="C2:C3">A2</f>')
    package[SHEET] = package[SHEET].replace(b'<f>A3&amp;"x"</f>', b'<f t="shared" si="0"/>')
    chance = random.Random(os.environ.get("SHEETLATTICE_FUZZ_SEED", "0"))
    outcomes = set()
    for _ in range(int(os.environ.get("SHEETLATTICE_FUZZ_EXAMPLES", "1000"))):
        part = chance.choice([None, *package, *[SHEET] * 12, STRINGS])
        data = zipped(package | {part: damaged(package[part], chance)}) if part else damaged(original, chance)
        try:
            assert_consistent(read_workbook(data))
            outcomes.add("read")
        except WorkbookError as error:
            assert len(str(error).splitlines()) == 1
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
