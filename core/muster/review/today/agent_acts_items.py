"""What an agent did in the person's place: a verdict, an undo, an edit, a removal."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from muster.base import clock
from muster.base.change import Change
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import one_line
from muster.decisions import agent_acts
from muster.decisions.agent_acts import (
    FORGOTTEN,
    GIVEN_UP,
    HOOKS_REMOVED,
    NIGHT_REMOVED,
    RESTORED,
    ROUTED,
    STOP_LIFTED,
    AgentAct,
)
from muster.decisions.record import Answer
from muster.history.store import get_turn, history_db, read_logs_afresh
from muster.ledger.settings import ledger_settings
from muster.review.item import (
    Choice,
    Confirm,
    Done,
    Item,
    Kind,
    Line,
    Section,
    Step,
    Tone,
    Urgency,
    Wait,
    diff_section,
    section,
)
from muster.review.marks import Mark
from muster.setup.losses import Losses
from muster.triage.morning import import_logs

if TYPE_CHECKING:
    from muster.vault.folder import Vault
    from muster.vault.routing.journal import RoutingRun

_MOST_NAMED = 10


def _items(home: Home) -> list[Item]:
    acts = agent_acts.unseen_acts(home, unconfirmed=ledger_settings(home).confirm_stop)
    return [_item(home, act) for act in acts if not act.of_kind(ROUTED) or _routing(home, act)]


def _routing(home: Home, act: AgentAct) -> "tuple[Vault, RoutingRun] | None":
    """While there is something of it to take back."""
    for answer in act.of_kind(ROUTED):
        from muster.triage.inbox_answers import standing_run
        from muster.vault.folder import open_vault

        with suppress(MusterError):  # the vault's own alarm says that it is away
            vault = open_vault(home, Path(answer.answer))
            if run := standing_run(vault, int(answer.item)):
                return vault, run
    return None


def _edits(home: Home, act: AgentAct) -> list[Change]:
    routed = _routing(home, act)
    return list(routed[1].changes.values()) if routed else agent_acts.edits(home, act)


def _item(home: Home, act: AgentAct) -> Item:
    return Item(
        act.id,
        f"{_who(act)}: {act.summary}",
        "You did not do this. Keep it?",
        partial(_detail, home, act),
        (
            Choice("y", "Keep", partial(_keep, home, act), "You asked for it, or it is fine."),
            Choice("n", "Take back", partial(_take_back, home, act), "Put things as they were."),
        ),
        Urgency.ALARM,
    )


def _who(act: AgentAct) -> str:
    return act.agent[:1].upper() + act.agent[1:] or "A script"


def _detail(home: Home, act: AgentAct) -> list[Section]:
    session = f", session {act.session}" if act.session else ""
    lines = [Line(act.summary), Line(f"{_who(act)}, {clock.when(act.at)}{session}", Tone.QUIET)]
    if not act.counts:
        lines.append(Line("It counts for nothing, kept or not: only you judge an agent's work."))
    if act.of_kind(STOP_LIFTED):
        lines.append(Line("! Confirming was turned off, so nobody confirmed it.", Tone.WARN))
    if act.of_kind(RESTORED):
        lines.append(Line("The backup's decisions were added to yours, and they stay."))
    if _forgets(act):
        lines.append(Line("! Only what is still in the agents' logs can come back.", Tone.WARN))
    touched = list(dict.fromkeys(filter(None, (_touched(home, one) for one in act.answers))))
    touched += [name for x in act.of_kind(GIVEN_UP) for name in Losses(**x.detail).named(home)]
    if len(touched) > _MOST_NAMED:
        touched[_MOST_NAMED:] = [f"and {len(touched) - _MOST_NAMED} more"]
    return [
        section("WHAT HAPPENED", *lines),
        *([section("WHAT IT TOUCHED", *touched)] if touched else []),
        *(diff_section(home, change) for change in _edits(home, act)),
    ]


def _touched(home: Home, answer: Answer) -> str:
    if answer.kind in ("claim", "label"):
        turn_id = answer.detail.get("turn", answer.item)
        with history_db(home) as db:
            turn = get_turn(db, turn_id)
        return f"“{one_line(turn.prose, 200)}” ({turn_id})" if turn else f"turn {turn_id}"
    if answer.kind == HOOKS_REMOVED:
        return answer.answer
    if answer.kind == NIGHT_REMOVED:
        return f"the night's job in {answer.item}, and the alarm for its silence"
    if answer.kind in FORGOTTEN:
        return f"{'session' if answer.kind == FORGOTTEN[0] else 'project'} {answer.item}"
    if answer.kind == "ledger-entry":
        project = answer.detail["ledger"]["project"]
        return f"{answer.detail['id']} of {project_name(project) if project else 'all projects'}"
    named = ("firing", "bypass", "guard-rule")
    return f"{answer.kind.replace('-', ' ')} {answer.item}" if answer.kind in named else ""


def _forgets(act: AgentAct) -> bool:
    return any(answer.kind in FORGOTTEN and answer.answer == "yes" for answer in act.answers)


def _keep(home: Home, act: AgentAct) -> Done:
    agent_acts.keep(home, act)
    return Done(f"Kept: {act.summary}.", Mark.NOTED)


def _take_back(home: Home, act: AgentAct) -> Step:
    if act.of_kind(HOOKS_REMOVED):
        return _reinstall(home, act)
    if act.of_kind(NIGHT_REMOVED):
        return _schedule_again(home, act)
    for answer in act.of_kind(GIVEN_UP):
        Losses(**answer.detail).miss_again(home)
        agent_acts.reverse(home, act, undoable=False)
        return Done("What was lost is an alarm again.", "")
    if _forgets(act):
        return Wait("Reading the logs again", partial(_import_again, home, act))

    def reverse() -> Done:
        if routed := _routing(home, act):
            from muster.triage.inbox_answers import undo_routing

            return Done(undo_routing(*routed), Mark.DROPPED)
        agent_acts.reverse(home, act)
        return Done(f"Taken back: {act.summary}.", Mark.DROPPED)

    if not (changes := _edits(home, act)):
        return reverse()
    diffs = tuple(diff_section(home, change.reverse()) for change in changes)
    return Confirm("Take it back?", diffs, reverse, "Take back")


def _reinstall(home: Home, act: AgentAct) -> Confirm:
    from muster.setup.hooks import installing

    changes = {one.item: installing.plan(home, one.item) for one in act.of_kind(HOOKS_REMOVED)}

    def install() -> Done:
        done = [installing.install(home, agent, change) for agent, change in changes.items()]
        agent_acts.reverse(home, act, undoable=False)
        return Done(" ".join(["The hooks are back.", *(one.needs for one in done)]).strip(), "")

    diffs = tuple(diff_section(home, change) for change in changes.values() if change)
    return Confirm("Install the hooks again?", diffs, install, "Install")


def _schedule_again(home: Home, act: AgentAct) -> Confirm:
    from muster.setup import schedule

    planned = schedule.plan(home, scheduler=act.of_kind(NIGHT_REMOVED)[0].item)

    def install() -> Done:
        schedule.install(home, planned)
        agent_acts.reverse(home, act, undoable=False)
        return Done(f"The night runs at {planned.job.at:%H:%M} again.", "")

    diffs = tuple(diff_section(home, change) for change in planned.preview)
    return Confirm("Schedule the night again?", diffs, install, "Install")


def _import_again(home: Home, act: AgentAct) -> Done:
    agent_acts.reverse(home, act, undoable=False)
    with history_db(home) as db:
        read_logs_afresh(db)
    return Done(import_logs(home) or "It is not forgotten any more, but its logs are gone.", "")


KIND = Kind(
    "agent_acts",
    ("thing was done in your place", "things were done in your place"),
    "Check",
    _items,
)
