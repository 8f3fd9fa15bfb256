"""The MCP server under the SDK's own client, and the folder that it serves."""

import os
import sys

import anyio
import pytest
from books import book
from mcp import Client, StdioServerParameters
from sheetlattice.app.server import FOLDER_TOOLS, Folder, folder
from sheetlattice.app.tools import call


@pytest.fixture
def served(tmp_path):
    root = tmp_path / "served"
    (root / "deep").mkdir(parents=True)
    (tmp_path / "served-not").mkdir()
    (tmp_path / "served-not/secret.xlsx").write_bytes(book({"S": {"A1": "outside"}}))
    (root / "a.xlsx").write_bytes(book({"S": {"A1": 111}}))
    (root / "deep/b.xlsx").write_bytes(book({"S": {"A1": 222}}))
    (root / "broken.xlsx").write_text("not a workbook")
    (root / "link.xlsx").symlink_to(tmp_path / "served-not/secret.xlsx")
    (root / "door").symlink_to(tmp_path / "served-not")
    (root / "loop.xlsx").symlink_to(root / "loop.xlsx")
    return root


def test_a_session_over_stdio(served):
    async def session():
        server = StdioServerParameters(command=sys.executable, args=["-m", "sheetlattice", "mcp", str(served)])
        async with Client(server, read_timeout_seconds=120) as client:

            async def said(name, **arguments):
                result = await client.call_tool(name, arguments)
                return result.is_error, result.content[0].text

            tools = (await client.list_tools()).tools
            assert " ".join(tool.name for tool in tools) == "books summary read find query explain check lint diff"
            assert all(tool.annotations.read_only_hint for tool in tools)
            assert await said("books") == (False, '"a.xlsx"\n"broken.xlsx"\n"deep/b.xlsx"')
            assert await said("read", book="a.xlsx", ranges=["A1"]) == (False, "S!A1\nA1 111")
            assert "222" in (await said("diff", book="a.xlsx", new="deep/b.xlsx"))[1]
            for name in ("broken.xlsx", "link.xlsx", "../served-not/secret.xlsx"):
                failed, text = await said("summary", book=name)
                assert failed
                assert text.startswith("error: ")
            (served / "a.xlsx").write_bytes(book({"S": {"A1": 333}}))
            assert await said("read", book="a.xlsx", ranges=["A1"]) == (False, "S!A1\nA1 333")

    anyio.run(session)


def test_nothing_outside_is_reached_or_told_from_what_is_missing(served):
    outside = [
        "link.xlsx",
        "door/secret.xlsx",
        "../served-not/secret.xlsx",
        str(served.parent / "served-not/secret.xlsx"),
    ]
    for name in [*outside, "../missing.xlsx", "loop.xlsx", "deep", "a\0.xlsx", "x" * 300]:
        for tool, arguments in (("summary", {"book": name}), ("diff", {"book": "a.xlsx", "new": name})):
            text = call(FOLDER_TOOLS, Folder(served), tool, arguments).text
            assert text == f"error: the folder has no workbook {name!r}; the books tool lists them"


def test_a_change_is_noticed_though_the_time_is_kept(served):
    books, path = Folder(served), served / "a.xlsx"
    first, before = books.open("a.xlsx"), path.stat()
    assert books.open("deep/../a.xlsx") is first
    path.write_bytes(book({"S": {"A1": 112}}))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert books.open("a.xlsx").cells("A1")[0].value == 112


@pytest.mark.parametrize("bound", ["MOST_BOOKS", "MOST_CELLS"])
def test_the_cache_drops_the_least_recently_used(served, monkeypatch, bound):
    monkeypatch.setattr(folder, bound, 2)
    (served / "c.xlsx").write_bytes(book({"S": {"A1": 3}}))
    books = Folder(served)
    a, b, _, _ = map(books.open, ["a.xlsx", "deep/b.xlsx", "a.xlsx", "c.xlsx"])
    assert books.open("a.xlsx") is a
    assert books.open("deep/b.xlsx") is not b
