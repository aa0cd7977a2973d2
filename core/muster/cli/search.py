"""`muster search`."""

from contextlib import ExitStack
from pathlib import Path

import click

from muster.base.home import Home
from muster.base.text import count, one_line
from muster.cli.collector import seldom_collecting
from muster.cli.output import json_lines, json_option, note, say, say_json, vault_option
from muster.cli.typed_text import TakesText
from muster.vault.search.across import merged
from muster.vault.search.ask import Confidence, SearchResult, searching
from muster.vault.stores import required_stores

_VERDICTS = {
    Confidence.FOUND: "Found",
    Confidence.WEAK: "Weak: only part of the question matches",
    Confidence.NOTHING: "Nothing: the notes do not seem to say",
}


@click.command(cls=TakesText, context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="QUESTION")
@click.option("--history", is_flag=True, help="Also search history files: what was once true.")
@click.option("--jsonl", is_flag=True, help='Answer each {"question": …} line on stdin.')
@json_option
@vault_option
@seldom_collecting()
def search(
    words: tuple[str, ...], history: bool, jsonl: bool, as_json: bool, vault_folder: Path | None
) -> None:
    """Ask the notes a question, and get file and line, or "nothing".

    It searches the vault and the current project's memory, or only the folder that --vault names.

    \b
    Examples:
      muster search when is the billing cut-over
      muster search "staging port" --vault ~/notes --json
      muster search --jsonl < questions.jsonl
    """
    if jsonl == bool(words):
        raise click.UsageError("Give either a question, or --jsonl and questions on stdin.")
    stores = required_stores(Home.find(), Path.cwd(), vault_folder)
    with ExitStack() as stack:
        searchers = [(store, stack.enter_context(searching(store.vault))) for store in stores]

        def ask(text: str) -> SearchResult:
            close = not (jsonl or as_json)
            return merged(
                text, [(at, one.ask(text, history=history, close=close)) for at, one in searchers]
            )

        if jsonl:
            for row in json_lines("question"):
                say_json(ask(row["question"]))
        else:
            (say_json if as_json else _show)(ask(" ".join(words)))


def _show(answer: SearchResult) -> None:
    missing = f" No note has: {', '.join(answer.missing)}." if answer.missing else ""
    say(f"{_VERDICTS[answer.outcome]}.{missing}")
    for cited in answer.lines if answer.outcome is not Confidence.NOTHING else ():
        say(f"{cited.file}:{cited.line}: {one_line(cited.text, 300)}")
    if answer.unseen:
        first = answer.unseen[0]
        note(
            f"Could not look at {count(len(answer.unseen), 'file')}, such as {first.file}: "
            f"{first.cause}. `muster lint` names them all."
        )
