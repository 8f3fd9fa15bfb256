"""One question under one arm in one run, kept in a file between turns. Both arms go through the loop of `ask`."""

import json
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

import sheetlattice
from sheetlattice.app.ask import MOST_TURNS, Conversation, Usage, converse, open_conversation

from .questions import Question, book_at

VERSION = 1
ARMS = ("protocol", "listing")
NO_CAP = 10**7

LISTING_PROMPT = "Answer the question about a workbook. Its cells are listed as ADDRESS,VALUE or ADDRESS,FORMULA→VALUE."


class Waiting(Exception):
    """The transport has no further turn for now."""


class Run:
    """A folder with the questions and the transcripts. It holds no expected answer."""

    def __init__(self, folder):
        self.folder = Path(folder)
        stored = json.loads((self.folder / "questions.json").read_text(encoding="utf-8"))
        if stored["version"] != VERSION:
            raise SystemExit(f"{folder} was prepared by another version of the experiment")
        self.corpus, self.seed = Path(stored["corpus"]), stored["seed"]
        self.questions = {fields["id"]: Question(**fields) for fields in stored["questions"]}

    @classmethod
    def create(cls, folder, corpus, seed, questions):
        folder.mkdir(parents=True, exist_ok=True)
        stored = {"version": VERSION, "corpus": str(corpus), "seed": seed, "questions": list(map(asdict, questions))}
        (folder / "questions.json").write_text(json.dumps(stored, indent=1), encoding="utf-8")
        return cls(folder)

    def trials(self):
        return [Trial(self, path.stem) for path in sorted(self.folder.glob("*.*.*.json"))]


class Trial:
    def __init__(self, run, name):
        question, self.arm, number = [*name.split("."), "", ""][:3]
        if question not in run.questions or self.arm not in ARMS or not number.isdecimal() or name.count(".") != 2:
            raise SystemExit(f"{name!r} is not QUESTION.ARM.RUN, such as {next(iter(run.questions))}.protocol.1")
        self.run, self.name, self.question, self.path = run, name, run.questions[question], run.folder / f"{name}.json"
        if self.path.exists():
            stored = json.loads(self.path.read_text(encoding="utf-8"))
            self.done, self.answer, state = stored["done"], stored["answer"], stored["conversation"]
            self.conversation = Conversation(**state | {"usage": Usage(**state["usage"])})
        else:
            self.done, self.answer, self.conversation = False, None, self._opening()

    @cached_property
    def analysis(self):
        return sheetlattice.analyze(self.run.corpus / self.question.book)

    def _opening(self):
        if self.arm == "protocol":
            return open_conversation(self.analysis, self.question.text)
        book = book_at(self.run.corpus, self.question.book)
        asked = f"{book.listing}\n\nQuestion: {self.question.text}"
        messages = [{"role": "system", "content": LISTING_PROMPT}, {"role": "user", "content": asked}]
        return Conversation(messages, [], Usage(cells=book.size))

    def advance(self, transport):
        """Until the answer, or the transport must wait. The listing has one turn, so no check reaches its model."""
        try:
            answer = converse(
                self.analysis, self.conversation, transport, MOST_TURNS if self.arm == "protocol" else 1, NO_CAP
            )
            self.done, self.answer = True, answer.text
        except Waiting:
            pass
        self.save()

    def save(self):
        stored = {"done": self.done, "answer": self.answer, "conversation": asdict(self.conversation)}
        self.path.write_text(json.dumps(stored, indent=1), encoding="utf-8")
