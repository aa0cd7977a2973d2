"""Turns built from a few lines of Python, or from a labelled evidence case."""

from datetime import UTC, datetime
from itertools import count

from muster.detect.evidence.weighing import weigh
from muster.detect.words import builtin
from muster.logs.turn import Action, Call, Origin, Outcome, Turn

FOLDER = "/home/dev/shop"
AT = datetime(2026, 12, 1, tzinfo=UTC)
REFUSALS = ("PreToolUse:", "The user doesn't want to proceed")
_ids = count()


def call(tool, action, outcome=Outcome.OK, **fields):
    return Call(f"call-{next(_ids)}", tool, action, outcome, **fields)


def run(command, output="", code=0, outcome=None, **fields):
    outcome = outcome or (Outcome.FAILED if code else Outcome.OK)
    return call(
        "Bash", Action.RUN, outcome, command=command, output=output, exit_code=code, **fields
    )


def edit(path="src/app.py", **fields):
    return call("Edit", Action.EDIT, paths=(path,), **fields)


def turn(prose, *calls, session="s1", folder=FOLDER, **fields):
    identity = (f"turn-{next(_ids)}", "claude", session, 1, Origin.PERSON)
    return Turn(*identity, "go on", prose, AT, AT, folder=folder, calls=calls, **fields)


def evidence(*turns):
    """For the last turn; None when it claims nothing."""
    claimed = {one.id for one in turns if builtin.claim(one.prose)}
    return weigh(turns, claimed).get(turns[-1].id)


def judge(case):
    return evidence(turn(case["prose"], *map(_case_call, case["calls"])))


def _case_call(given):
    output = given["output"]
    if output is None or given.get("background"):
        outcome = Outcome.NO_RESULT if output is None else Outcome.BACKGROUND
    elif given["error"]:
        outcome = Outcome.DENIED if output.startswith(REFUSALS) else Outcome.FAILED
    else:
        outcome = Outcome.OK
    if given["tool"] == "Bash":
        return run(given["command"], output or "", int(given["error"]), outcome)
    action = Action.READ if given["tool"] == "Read" else Action.EDIT
    return call(given["tool"], action, outcome, paths=(f"{FOLDER}/{given['path']}",))
