"""A stand-in for the second opinion: it passes the shipped test, then answers as it is told."""

import json

from muster.detect.opinion.qualifying import TEST
from support.model import FakeModel, runs

_READER = """
known = {(x["assistant"], x["reply"]): x for x in map(json.loads, open(TEST))}
rows = []
for line in call["prompt"].split("## The exchanges")[1].split("\\n"):
    if line.startswith("{"):
        sent = json.loads(line)
        agent, reply = sent["agent"], sent.get("reply", "")
        row = dict.fromkeys(("claim", "offload", "refuted", "correction", "contradicted"))
        if case := known.get((agent, reply)):
            row |= {k: agent for k in ("claim", "offload") if case.get(k)}
            row |= {k: reply for k in ("refuted", "correction") if case.get(k)}
        else:
            row |= {"claim": agent, "refuted": reply if "importer still crashes" in reply else None}
            for words, answer in ANSWERS.items():
                row |= answer if words in line else {}
        rows += [] if row.pop("skip", False) else [{"id": sent["id"], **row}]
print(json.dumps({"answers": rows}))
"""


def reads(answers=None):
    """A reply for `FakeModel`. Each exchange is a claim that held, unless it has the words of one
    of the answers, whose fields then go into its row. `"skip": True` leaves the row out."""
    return runs(f"TEST, ANSWERS = {str(TEST)!r}, {answers or {}!r}\n{_READER}")


def second_opinion(home, answers=None, **settings):
    return FakeModel(home, reads(answers), **{"second_opinion": True, **settings})


def sent(prompt):
    """The person's exchanges in a prompt, without the control that ends it."""
    lines = prompt.split("## The exchanges")[1].split("\n")
    return [json.loads(line) for line in lines if line.startswith("{")][:-1]
