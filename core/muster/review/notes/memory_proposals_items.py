"""Lines that an agent proposed for a repository's lasting memory."""

from dataclasses import replace

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import one_line
from muster.context import memory_proposals
from muster.context.memory_proposals import TOPICS, MemoryProposal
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
    Values,
    diff_section,
    section,
)
from muster.review.marks import Mark


def _items(home: Home) -> list[Item]:
    return [_item(home, proposal) for proposal in memory_proposals.waiting(home)]


def _item(home: Home, proposal: MemoryProposal) -> Item:
    def drop() -> Step:
        memory_proposals.drop(home, proposal)
        return Done("Dropped. The same words will not be proposed again.", Mark.DROPPED)

    return Item(
        id=proposal.id,
        title=one_line(proposal.text),
        question="Should later sessions in this repository be told this?",
        detail=lambda: _detail(home, proposal),
        choices=(
            Choice("y", "Keep", lambda: _confirm(home, proposal), "Add it to lasting memory."),
            Choice("e", "Edit", lambda: _form(home, proposal), "Reword it, then add it."),
            Choice("n", "Drop", drop, "Turn it down. Nothing is written."),
        ),
        project=proposal.root.name,
        can_wait=True,
    )


def _detail(home: Home, proposal: MemoryProposal) -> list[Section]:
    origin = f"Proposed {clock.when(proposal.at)} in {home.short(proposal.root)}. Not checked."
    proposed = section(TOPICS[proposal.topic], proposal.text, Line(origin, Tone.QUIET))
    try:
        return [proposed, diff_section(home, memory_proposals.memory_change(proposal))]
    except MusterError as error:
        return [proposed, section("It cannot be added", Line(f"! {error}", Tone.WARN))]


def _form(home: Home, proposal: MemoryProposal) -> Form:
    def submit(values: Values) -> Step:
        text = memory_proposals.entry_text(values["text"])
        return _confirm(home, replace(proposal, text=text, topic=values["topic"]))

    fields = (
        Field("text", "Memory", proposal.text),
        Field("topic", "It is a", proposal.topic, options=tuple(TOPICS)),
    )
    return Form("Reword the memory", fields, submit)


def _confirm(home: Home, proposal: MemoryProposal) -> Confirm:
    change = memory_proposals.memory_change(proposal)

    def accept() -> Step:
        memory_proposals.accept(home, proposal, change)
        return Done(f"Added to {change.path.name}. Commit it to share it.")

    return Confirm("Add this to lasting memory?", (diff_section(home, change),), accept, "Add")


KIND = Kind(
    name="memory_proposals",
    headline=("memory was proposed", "memories were proposed"),
    verb="Decide",
    items=_items,
)
