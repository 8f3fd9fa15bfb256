"""The same sheet reads the same in any legal spelling of its XML, wherever it is cut into chunks."""

from unittest import mock

from books import zipped
from hypothesis import given, settings
from hypothesis import strategies as st
from packages import MAIN, SHEET, STRINGS, contents, parts
from sheetlattice.workbook import package, read_workbook
from sheetlattice.workbook.scan import pieces

TEXTS = st.lists(st.sampled_from([*"a1 \n<>&\"'=é😀", "<row", "</sheetData>", ' r="A9"']), max_size=4).map("".join)


def element(name, *children, **attributes):
    return name, attributes, children


CELLS = st.one_of(
    st.just(({"s": "0"}, ())),
    st.floats(-1e9, 1e9).map(lambda number: ({}, [element("v", repr(number))])),
    st.integers(0, 1).map(lambda index: ({"t": "s"}, [element("v", str(index))])),
    TEXTS.map(lambda text: ({"t": "inlineStr"}, [element("is", element("r", element("t", text)))])),
    TEXTS.map(lambda text: ({"t": "str"}, [element("f", "IF(A1<>\"x\",'a b'!B2&C3)"), element("v", text)])),
    st.just(({"t": "e"}, [element("f", "$A$1/0", t="shared", si="3", ref="A1:D9"), element("v", "#DIV/0!")])),
    st.just(({"t": "b"}, [element("f", t="shared", si="3"), element("v", "1")])),
)
QUIRKS = [
    *("prefix", "mixed prefixes", "single quotes", "spaced equals", "spaced ends", "line breaks", "shuffled"),
    *("long empties", "indented", "comments", "instructions", "cdata", "references", "odd attributes", "no addresses"),
]


class Speller:
    """Writes a tree with some quirks, each of them here and there."""

    def __init__(self, quirks, chance):
        self.quirks, self.chance = quirks, chance

    def some(self, quirk, unusual, usual=""):
        return unusual if quirk in self.quirks and self.chance.random() < 0.4 else usual

    def document(self, tree, encoding):
        name, _, children = tree
        xml = self.element((name, {"xmlns": MAIN, "xmlns:x": MAIN, "xmlns:o": "urn:other"}, children))
        declared = encoding.removesuffix("-sig")
        return f'<?xml version="1.0" encoding="{declared}"?>\n{xml}'.encode(encoding)

    def element(self, tree):
        name, attributes, children = tree
        name = ("x:" if "prefix" in self.quirks else self.some("mixed prefixes", "x:")) + name
        pairs = [pair for pair in attributes.items() if pair[0] != "r" or not self.some("no addresses", True)]
        pairs += self.some(
            "odd attributes", [("o:r", self.chance.choice(["a>b", ">", "/>", " r=", " t=", "a= b"]))], []
        )
        pairs = self.some("shuffled", self.chance.sample(pairs, len(pairs)), pairs)
        start = name + "".join(self.attribute(*pair) for pair in pairs) + self.some("spaced ends", " ")
        if not children and not self.some("long empties", True):
            return f"<{start}/>"
        content = "".join(self.text(child) if isinstance(child, str) else self.child(child) for child in children)
        return f"<{start}>{content}</{name}{self.some('spaced ends', ' ')}>"

    def child(self, tree):
        return self.some("indented", "\r\n  ") + self.aside() + self.element(tree)

    def aside(self):
        comment = self.chance.choice(['<!-- <row r="9"><c><v>9</v></c></row> -->', "<!--</sheetData>-->", "<!--x-->"])
        return self.some("comments", comment) + self.some("instructions", "<?c <v>9</v>?>")

    def attribute(self, name, value):
        quote = self.some("single quotes", "'", '"')
        value = self.some("references", f"&#{ord(value[0])};", value[0]) + value[1:]
        equals = self.some("spaced equals", self.chance.choice([" =", "= ", " = "]), "=")
        return f"{self.some('line breaks', chr(10), ' ')}{name}{equals}{quote}{value}{quote}"

    def text(self, text):
        escapes = {"<": "&lt;", "&": "&amp;"}
        spelt = "".join(self.some("references", f"&#x{ord(c):X};", escapes.get(c, c)) + self.aside() for c in text)
        return self.some("cdata", f"<![CDATA[{text}]]>", spelt)


@settings(max_examples=250, deadline=None, derandomize=True)
@given(
    grid=st.lists(st.lists(CELLS, max_size=4), max_size=4),
    strings=st.tuples(TEXTS, TEXTS),
    quirks=st.sets(st.sampled_from(QUIRKS), max_size=3),
    encoding=st.sampled_from(["utf-8", "utf-8", "utf-8-sig", "utf-16"]),
    chunk=st.sampled_from([256, 301, 1 << 20]),
    chance=st.randoms(use_true_random=True),
)
def test_any_spelling_reads_the_same(grid, strings, quirks, encoding, chunk, chance):
    rows = []
    for number, cells in enumerate(grid, 1):
        line = [element("c", *inner, r=f"{'ABCD'[n]}{number}", **marks) for n, (marks, inner) in enumerate(cells)]
        rows.append(element("row", *line, r=str(number)))
    trees = {
        SHEET: element("worksheet", element("sheetData", *rows)),
        STRINGS: element("sst", *(element("si", element("t", text)) for text in strings)),
    }

    def read(speller, encoding):
        spelt = {name: speller.document(tree, encoding) for name, tree in trees.items()}
        return contents(read_workbook(zipped(parts() | spelt)))

    expected = read(Speller(set(), chance), "utf-8")
    assert len(expected["S"][0]) == sum(bool(inner) for cells in grid for _, inner in cells)
    with mock.patch.object(package, "CHUNK_BYTES", chunk):
        assert read(Speller(quirks, chance), encoding) == expected


def test_a_declared_encoding_is_honoured():
    sheet = parts('<row><c t="str"><v>Ã©</v></c></row>')[SHEET]
    xml = f'<?xml version="1.0" encoding="ISO-8859-1"?>{sheet}'.encode("latin-1")
    assert read_workbook(zipped(parts() | {SHEET: xml}))["S"].value(0) == "Ã©"


def test_the_spelling_of_the_open_xml_sdk_needs_no_respelling():
    rows = '<x:row r="1"><x:c r="A1" s="0" /><x:c r="B1"><x:v>2</x:v></x:c></x:row>'
    xml = f'\ufeff<x:worksheet xmlns:x="{MAIN}"><x:sheetData>{rows}</x:sheetData></x:worksheet>'
    with mock.patch.object(pieces, "ending_elements", side_effect=AssertionError):
        assert read_workbook(zipped(parts() | {SHEET: xml}))["S"].value_at(1, 2) == 2
