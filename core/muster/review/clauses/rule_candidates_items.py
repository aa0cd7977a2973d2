"""Standing preferences that the person repeats, offered for an instruction file."""

from functools import partial
from pathlib import Path

from muster.base import clock
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count, one_line
from muster.lessons.standing_rules import RuleCandidate, dismiss, promotion, shortlist
from muster.review.conversation import conversation_page
from muster.review.item import (
    Choice,
    Confirm,
    Done,
    Field,
    Form,
    Item,
    Kind,
    Line,
    Section,
    Step,
    Tone,
    Urgency,
    Values,
    diff_section,
    section,
)
from muster.review.marks import Mark

_SAYINGS_SHOWN = 6


def _items(home: Home) -> list[Item]:
    return [_item(home, candidate) for candidate in shortlist(home)]


def _item(home: Home, candidate: RuleCandidate) -> Item:
    ready, last = candidate.state == "ready", candidate.sayings[-1]
    choices = (
        Choice("y", "Add it", partial(_word_it, home, candidate), "Word it, then confirm."),
        Choice("n", "Leave", partial(_dismiss, home, candidate), "Do not offer it again."),
        Choice("o", "Open", partial(conversation_page, home, last.turn), "Read where you said it."),
    )
    return Item(
        candidate.id,
        f"{'You said:' if ready else 'Said once:'} {one_line(candidate.text, 100)}",
        "Add this to the agent's instructions?" if ready else "This waits for a second session.",
        partial(_detail, candidate),
        choices if ready else choices[1:],
        Urgency.NORMAL if ready else Urgency.NONE,
        project=project_name(last.project),
        can_wait=ready,
    )


def _detail(candidate: RuleCandidate) -> list[Section]:
    lines = []
    for saying in candidate.sayings[::-1][:_SAYINGS_SHOWN]:
        where = f"{clock.when(saying.at)} · {project_name(saying.project)} · {saying.agent}"
        lines += [Line(where, Tone.QUIET), Line(one_line(saying.remark.text, 300))]
    heading = f"You said it in {count(candidate.sessions, 'session')}"
    return [section(heading + ", and to make it permanent" * candidate.permanent, *lines)]


def _word_it(home: Home, candidate: RuleCandidate) -> Step:
    # Measuring instruction files brings in a Markdown parser, which listing does not need.
    from muster.triage.rule_files import files_for

    files = {home.short(path): path for path in files_for(home, candidate)}
    fields = (
        Field("rule", "Rule", hint="One sentence, in your words. Every session will read it."),
        Field("file", "File", next(iter(files)), options=tuple(files)),
    )
    submit = partial(_confirm, home, candidate, files)
    return Form("Word the rule", fields, submit, lambda _: _detail(candidate))


def _confirm(home: Home, candidate: RuleCandidate, files: dict[str, Path], values: Values) -> Step:
    from muster.context.budgets import target

    planned = promotion(candidate, values["rule"], files[values["file"]], target(home))

    def accept() -> Done:
        planned.confirm(home)
        return Done(f"Added to {values['file']}. New sessions will read it.")

    size = Line(f"! {planned.size}", Tone.WARN) if planned.over_budget else Line(planned.size)
    return Confirm(
        "Add this rule?", (diff_section(home, planned.change), section("Size", size)), accept
    )


def _dismiss(home: Home, candidate: RuleCandidate) -> Done:
    dismiss(home, candidate)
    return Done("It will not be offered again.", Mark.DROPPED)


KIND = Kind(
    "rule_candidates",
    ("thing you keep saying", "things you keep saying"),
    "Decide",
    _items,
    seconds=30,
)
