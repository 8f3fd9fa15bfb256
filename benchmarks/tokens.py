"""How much smaller a sheet's summary is than a listing of its cells, and how cautious the token estimate is.

    python benchmarks/tokens.py FOLDER... [--ranks o200k_base.tiktoken]

The listing is `A1,value|B1,value|...` over the non-empty cells. Tokens are those of o200k_base, which tiktoken
downloads unless `--ranks` names a copy. Where a folder has a `labels.json`, only the sheets that it names count.
"""

import base64
import json
import statistics
from pathlib import Path
from unittest import mock

import click
import tiktoken
from sheetlattice import Region, analyze
from sheetlattice.serialize.tokens import estimate_tokens
from tiktoken_ext import openai_public


def o200k(ranks):
    if ranks is None:
        return tiktoken.get_encoding("o200k_base")
    table = {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, ranks.read_bytes().splitlines())}
    with mock.patch.object(openai_public, "load_tiktoken_bpe", return_value=table):
        return tiktoken.Encoding(**openai_public.o200k_base())


def sheets_in(folder):
    """Each sheet's listing and summary."""
    file = folder / "labels.json"
    labels = json.loads(file.read_text(encoding="utf-8")) if file.exists() else None
    for path in sorted(folder.glob("*.xls[xm]")):
        analysis = analyze(path)
        for sheet in analysis.model.workbook.sheets:
            if len(sheet) and (labels is None or sheet.name in labels.get(path.name, ())):
                cells = analysis.cells(Region.whole(sheet.name))
                yield "|".join(map(listed, cells)), analysis.summary([sheet.name])


def listed(cell):
    value = f"{cell.value:.10g}" if isinstance(cell.value, float) else cell.value
    return f"{Region.cell('', cell.row, cell.column).a1},{value}"


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--ranks", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(folders, ranks):
    encode = o200k(ranks).encode_ordinary
    sizes = [
        (len(encode(listing)), len(encode(summary)), estimate_tokens(summary))
        for folder in folders
        for listing, summary in sheets_in(folder)
    ]
    listings, summaries, _ = map(sum, zip(*sizes, strict=True))
    caution = [estimate / true for _, true, estimate in sizes]
    click.echo(f"{len(sizes)} sheets: {listings} tokens listed, {summaries} summarised")
    click.echo(f"pooled {listings / summaries:.1f}x, median {statistics.median(a / b for a, b, _ in sizes):.1f}x")
    click.echo(f"estimate over true count: least {min(caution):.2f}, median {statistics.median(caution):.2f}")


if __name__ == "__main__":
    main()
