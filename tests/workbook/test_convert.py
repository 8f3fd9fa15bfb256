"""Formats that go through LibreOffice."""

import shutil
import subprocess
import sys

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
    with pytest.raises(WorkbookError, match="truncated"):
        read_workbook((tmp_path / "book.xls").read_bytes()[:1000] + "Workbook\0".encode("utf-16-le"))


@needs_libreoffice
def test_ods_is_read_without_updating_its_links(tmp_path):
    (linked := tmp_path / "linked.csv").write_text("777\n")
    link = f'<table:table-source xlink:href="{linked.as_uri()}" table:filter-name="Text - txt - csv (StarCalc)"/>'
    row = '<table:table-row><table:table-cell office:value-type="float" office:value="5"/></table:table-row>'
    assert values(read_workbook(ods(link + row))["S"]) == {"A1": 5}


@pytest.mark.parametrize(
    ("extension", "data"),
    [
        ("ods", ods("")),
        ("xlsb", zipped({"_rels/.rels": relationships(("officeDocument", "xl/workbook.bin"))})),
        ("xls", bytes.fromhex("d0cf11e0a1b11ae1") + "Workbook\0".encode("utf-16-le")),
    ],
    ids=["ods", "xlsb", "xls"],
)
def test_without_libreoffice_the_message_says_what_to_install(monkeypatch, tmp_path, extension, data):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(WorkbookError, match=f"{extension} files needs LibreOffice.*libreoffice-calc"):
        read_workbook(data)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_a_conversion_that_hangs_is_ended(monkeypatch, tmp_path):
    (program := tmp_path / "soffice").write_text(f"#!/bin/sh\n{shutil.which('sleep')} 600\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 0.1)
    with pytest.raises(WorkbookError, match="within the limit"):
        read_workbook(ods(""))
