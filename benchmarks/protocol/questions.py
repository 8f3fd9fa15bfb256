"""Drawing the questions by seed. Only their wording is stored: what is expected is worked out again for grading."""

import json
import random
import re
import zipfile
from dataclasses import dataclass
from functools import cache

from openpyxl.utils import quote_sheetname
from openpyxl.utils.cell import range_boundaries

from .calculating import calculated, gives
from .cells import Book, load
from .expected import Calculates, Scenario
from .generated import MAKERS, formula_wanted

FOLDERS = ("deco", "euses", "statsheets")
SMALL, MIDDLING, LARGE = 10_000, 60_000, 200_000
"""The upper ends of three sizes of listing, in tokens."""

OF_EACH_KIND = 6
LARGER_KINDS = ("write", "lookup", "aggregate")
"""These get one more question each, on a large workbook."""

FROM_FORUM = 20
VALUES = range(1300, 36_000)
"""A workbook with fewer or more values is outside those sizes, and is not worth opening."""


@dataclass(frozen=True)
class Question:
    id: str
    kind: str
    book: str
    text: str
    listing_tokens: int
    listing_cells: int
    forum: str | None = None
    """Its key in the forum's tasks."""


book_at = cache(Book)


def draw(corpus, seed):
    names = [
        path.relative_to(corpus).as_posix() for folder in FOLDERS for path in sorted((corpus / folder).glob("*.xlsx"))
    ]
    names = [name for name in names if _count_values(corpus / name) in VALUES]
    questions = []
    for kind in MAKERS:
        wanted = {(SMALL, MIDDLING): OF_EACH_KIND, (MIDDLING, LARGE): int(kind in LARGER_KINDS)}
        pool = [name for name in names if name.startswith("euses") or kind != "fault"]
        if kind in ("improve", "structure"):
            pool = [name for name in pool if _count_values(corpus / name, b"<f")]
        for name in random.Random(f"{seed} {kind}").sample(pool, len(pool)):
            book = book_at(corpus, name)
            if made := _made(book, kind, seed):
                size = next((size for size, left in wanted.items() if left and size[0] <= book.tokens < size[1]), None)
                if size:
                    wanted[size] -= 1
                    number = sum(question.kind == kind for question in questions) + 1
                    questions.append(Question(f"{kind}-{number}", kind, name, made[0], book.tokens, book.size))
            if not any(wanted.values()):
                break
    return questions + _draw_forum(corpus, seed)


def expected(corpus, seed, question):
    if question.forum:
        return _forum_task(corpus, question.forum)[1]
    text, wanted = _made(book_at(corpus, question.book), question.kind, seed)
    if text != question.text:
        raise SystemExit(f"{question.id}: the corpus or the generator has changed since the run was prepared")
    return wanted


def _made(book, kind, seed):
    rng = random.Random(f"{seed} {kind} {book.name}")
    made = list(MAKERS[kind](book, rng))
    return rng.choice(made) if made else None


@cache
def _count_values(path, tag=b"<v>"):
    with zipfile.ZipFile(path) as archive:
        return sum(archive.read(name).count(tag) for name in archive.namelist() if name.startswith("xl/worksheets/s"))


@cache
def _tasks(corpus):
    return json.loads((corpus / "forum/tasks.json").read_text(encoding="utf-8"))


def _draw_forum(corpus, seed):
    """Among the tasks whose accepted answer is formulas in one range, which LibreOffice calculates as Excel did."""
    keys = [key for key in sorted(_tasks(corpus)) if (corpus / f"forum/{key}_after.xlsx").exists()]
    drawn = []
    for key in random.Random(f"{seed} forum").sample(keys, len(keys)):
        if len(drawn) < 2 * FROM_FORUM and (task := _forum_task(corpus, key)):
            drawn.append((key, *task))
    again = calculated(load(corpus / f"forum/{key}_after.xlsx") for key, _, _ in drawn)
    questions = []
    for (key, text, wanted), values in zip(drawn, again, strict=True):
        results, book = wanted.scenarios[0].results, book_at(corpus, f"forum/{key}_before.xlsx")
        if gives(values, wanted.sheet, results):
            kind = "improve" if results.keys() & book.formulas[wanted.sheet].keys() else "write"
            questions.append(Question(f"forum-{key}", kind, book.name, text, book.tokens, book.size, key))
    return questions[:FROM_FORUM]


def _forum_task(corpus, key):
    task, after = _tasks(corpus)[key], book_at(corpus, f"forum/{key}_after.xlsx")
    found = re.fullmatch(r"(?:'?([^!]+?)'?!)?([A-Z]+\d+(?::[A-Z]+\d+)?)", task["answer_position"])
    if not found or not _count_values(after.path, b"<f"):
        return None
    sheet = found[1] or task.get("answer_sheet") or next(iter(after.values))
    left, top, right, bottom = range_boundaries(found[2])
    places = [(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)]
    if sheet not in book_at(corpus, f"forum/{key}_before.xlsx").values or not after.formulas.get(
        sheet, {}
    ).keys() >= set(places):
        return None
    place = f"{quote_sheetname(sheet)}!{found[2]}"
    filled = " The formula is for its first cell and is filled over the rest; use a line for each part that differs."
    text = f"{task['instruction']}\n{formula_wanted(place)}{filled * (len(places) > 1)}"
    return text, Calculates(sheet, [Scenario({}, {at: after.values[sheet].get(at) for at in places})])
