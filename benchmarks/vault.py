"""Lint, index and search on 6,000 generated notes, a third of them managed."""

import itertools
import random
import shutil
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from measure import MUSTER, PYTHON, Cost, Result, cost, ratio, report, side_by_side

NOTES = 6_000
TYPES = ["hub", "area", *["person"] * 8, *["project"] * 30, *["task"] * 60, *[""] * 200]

BLOCK_PARSE = """
import pathlib, sys
from markdown_it import MarkdownIt
parser = MarkdownIt().disable("inline")
for path in pathlib.Path(sys.argv[1]).rglob("*.md"):
    parser.parse(path.read_text(encoding="utf-8"))
"""


class Writer:
    """Invented words, as unevenly common as those of a real language."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        syllables = [c + v for c in "bdfgklmnprstv" for v in "aeiou"]
        self.words = ["".join(self.random.choices(syllables, k=3)) for _ in range(30_000)]
        self.weights = list(itertools.accumulate(1 / (n + 3) for n in range(len(self.words))))

    def sentence(self, length: int = 12) -> str:
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=length))

    def day(self) -> date:
        return date.today() - timedelta(days=self.random.randrange(45))

    def link(self) -> str:
        return f"[[Note {self.random.randrange(NOTES + 60)}]]"  # one in a hundred is broken

    def note(self, number: int) -> str:
        kind = TYPES[number % len(TYPES)]
        lines = ["---", f"aliases: [{self.sentence(2)}]", f"tags: [{self.sentence(1)}]"]
        if kind:
            parent = number - number % len(TYPES) + number % 2
            lines += [f"type: {kind}", "status: active", f'parent: "[[Note {parent}]]"']
        lines += ["---", f"# {self.sentence(3)}", ""]
        if kind:
            lines += ["## Now", *(f"- {self.sentence()} (as of {self.day()})" for _ in range(4))]
            lines += ["", "## Never drift", *(f"- {self.sentence(8)}" for _ in range(3))]
            for heading in ("Decisions", "Log"):
                lines += ["", f"## {heading}"]
                lines += [f"- {self.day()}: {self.sentence()}" for _ in range(4)]
        for _ in range(1 if kind else 3):
            lines += ["", f"## {self.sentence(2)}", "", f"{self.sentence(40)} {self.link()}.", ""]
            lines += [f"- {self.sentence()}" for _ in range(5)] + [f"- See {self.link()}"]
        return "\n".join([*lines, "", "```sh", self.sentence(6), "```", ""])


def make_vault(folder: Path, writer: Writer) -> None:
    for number in range(NOTES):
        path = folder / f"folder {number % 40}" / f"Note {number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(writer.note(number), encoding="utf-8")


def run(scratch: Path) -> Iterator[Result]:
    writer, vault, home = Writer(), scratch / "vault", scratch / "home"
    make_vault(vault, writer)
    question = writer.sentence(6)

    def muster(*arguments: str) -> Cost:
        return cost([MUSTER, *arguments, "--vault", vault], home)

    def first_lint_and_index() -> Cost:
        shutil.rmtree(home, ignore_errors=True)
        shutil.rmtree(vault / "_index", ignore_errors=True)
        lint, index = muster("lint", "--json"), muster("index")
        return Cost(lint.cpu + index.cpu, lint.wall + index.wall, lint.megabytes)

    runs = {
        "parse": lambda: cost([PYTHON, "-c", BLOCK_PARSE, vault], home),
        "lint": first_lint_and_index,
        "search": lambda: muster("search", question),
    }
    first = side_by_side(runs, rounds=3)
    parse, lint, search = (first[name].cpu for name in runs)
    yield ratio("First lint and index of 6,000 notes / block parse", lint, parse, 2)
    yield ratio("The same, with the first search and its index", lint + search, parse, 2)

    again = side_by_side(
        {
            "ours": lambda: muster("search", question, "--json"),
            "imports": lambda: cost([PYTHON, "-c", "import click, sqlite_utils"], home),
        },
        rounds=9,
    )
    measure = "Search of 6,000 unchanged notes / import click, sqlite_utils"
    yield ratio(measure, again["ours"].cpu, again["imports"].cpu, 2)


if __name__ == "__main__":
    report(run)
