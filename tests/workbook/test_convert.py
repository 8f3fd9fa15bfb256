"""Formats that go through LibreOffice."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from books import book, zipped
from packages import formulas, relationships, values
from sheetlattice.workbook import WorkbookError, limits, read_workbook

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")

ODS = "application/vnd.oasis.opendocument.spreadsheet"


def ods(table):
    spaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:{version}"'
        for prefix, version in (("office", "1.0"), ("table", "1.0"), ("manifest", "1.0"), ("of", "1.2"))
    )
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{kind}"/>'
        for path, kind in (("/", ODS), ("content.xml", "text/xml"))
    )
    return zipped(
        {
            "mimetype": ODS,
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}>{entries}</manifest:manifest>",
            "content.xml": f'<office:document-content {spaces} xmlns:xlink="http://www.w3.org/1999/xlink"><office:body>'
            f'<office:spreadsheet><table:table table:name="S">{table}</table:table></office:spreadsheet>'
            "</office:body></office:document-content>",
        }
    )


@needs_libreoffice
def test_xls(tmp_path):
    (tmp_path / "book.xlsx").write_bytes(book({"S": {"A1": [2, "b"], "B1": "=A1*3"}}, results={"B1": 6}))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "xls", "book.xlsx"], cwd=tmp_path, check=True)
    sheet = read_workbook(tmp_path / "book.xls")["S"]
    assert (values(sheet), formulas(sheet)) == ({"A1": 2, "A2": "b", "B1": 6}, {"B1": "A1*3"})
    with pytest.raises(WorkbookError, match="is truncated"):
        read_workbook((tmp_path / "book.xls").read_bytes()[:-600])


@needs_libreoffice
def test_ods_with_a_linked_sheet_gives_its_saved_value(tmp_path):
    (linked := tmp_path / "linked.csv").write_text("777\n")
    link = (
        f'<table:table-source xlink:type="simple" xlink:href="{linked.as_uri()}" table:mode="copy-results-only" '
        'table:filter-name="Text - txt - csv (StarCalc)" table:filter-options="44,34,76,1"/>'
    )
    row = '<table:table-row><table:table-cell office:value-type="float" office:value="5"/></table:table-row>'
    (sheet,) = read_workbook(ods(link + row)).sheets
    assert sheet.name
    assert values(sheet) == {"A1": 5}


@pytest.mark.parametrize(
    ("extension", "data"),
    [
        ("ods", ods("")),
        ("xlsb", zipped({"_rels/.rels": relationships(("officeDocument", "xl/workbook.bin"))})),
        ("xls", bytes.fromhex("d0cf11e0a1b11ae1") + b"\xff" * 504 + "Workbook\0".encode("utf-16-le")),
    ],
    ids=["ods", "xlsb", "xls"],
)
def test_without_libreoffice_the_message_says_what_to_install(monkeypatch, tmp_path, extension, data):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(WorkbookError, match=f"{extension} files needs LibreOffice.*libreoffice-calc"):
        read_workbook(data)


@pytest.fixture
def stand_in(monkeypatch, tmp_path):
    """Puts a shell script on PATH as soffice."""
    if sys.platform == "win32":
        pytest.skip("the stand-in is a shell script")

    def install(script):
        (program := tmp_path / "soffice").write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=":")

    return install


def test_the_profile_is_private_forbids_macros_and_links_and_is_removed(stand_in, tmp_path):
    stand_in(f'cd "${{1#*file://}}" && pwd > "{tmp_path}/place" && cp user/*.xcu "{tmp_path}/settings"')
    with pytest.raises(WorkbookError, match="cannot open this ods file"):
        read_workbook(ods(""))
    settings = (tmp_path / "settings").read_text()
    assert '"DisableMacrosExecution"><value>true<' in settings
    assert '"Link"><value>1<' in settings
    assert not Path((tmp_path / "place").read_text().strip()).exists()


def test_a_conversion_that_hangs_is_ended(monkeypatch, stand_in):
    stand_in("sleep 600")
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 0.1)
    with pytest.raises(WorkbookError, match="within the limit"):
        read_workbook(ods(""))
