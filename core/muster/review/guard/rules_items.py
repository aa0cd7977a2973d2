"""Each guard rule: how it stands, and the offer to let it block or to have it only watch."""

from collections import Counter
from functools import partial

from muster.base.home import Home
from muster.base.text import count, one_line
from muster.check_rules.replaying import standings
from muster.guard.firings import unreadable_commands
from muster.guard.rule_editing import remove_rule, set_mode
from muster.guard.rulebook import Mode, failures, load_rules, shipped_entries
from muster.guard.track_record import (
    FiringGroup,
    FiringLabel,
    RuleStanding,
    RuleState,
    decline,
    declined,
    enforce,
)
from muster.review.guard.check_dialogs import compliance_sections
from muster.review.guard.offer import ask, offered
from muster.review.guard.rule_dialogs import (
    confirm_edit,
    draft_exception,
    draft_rule,
    edit_rule,
    rule_section,
)
from muster.review.item import (
    Choice,
    Done,
    Item,
    Kind,
    Line,
    Section,
    Step,
    Tone,
    Urgency,
    section,
)
from muster.review.marks import Mark


def _items(home: Home) -> list[Item]:
    every = standings(home)
    settled = declined(home, every)
    every.sort(key=lambda one: (not one.rule.blocks, -one.firings))
    offer, lacking = offered(home, [x for x in every if x.rule.id not in settled]) or (None, [])
    items = [
        _close_item(home, one, lacking)
        if one is offer and lacking
        else _item(home, one, asks=one.rule.id not in settled and (one.rule.blocks or one is offer))
        for one in every
    ]
    return sorted(items, key=lambda item: item.urgency)


def _item(home: Home, standing: RuleStanding, *, asks: bool) -> Item:
    rule, (question, urgency) = standing.rule, _question(standing)
    state = (
        f"{'sends back' if rule.claim else 'blocks'}, {standing.state}"
        if rule.blocks
        else standing.state
    )
    choices = _choices(home, standing)
    if asks and urgency < Urgency.NONE:
        keep = "Keep blocking" if rule.blocks else "Not now"
        choices.insert(1, Choice("n", keep, partial(_decline, home, standing), "Leave it so."))
    return Item(
        rule.id,
        f"{rule.id}: {'blocks' if standing.state is RuleState.SHIPPED else state}",
        question,
        partial(_detail, standing),
        tuple(choices),
        urgency if asks else Urgency.NONE,
    )


def _close_item(home: Home, standing: RuleStanding, lacking: list[FiringGroup]) -> Item:
    rule, most = standing.rule, max(lacking, key=lambda one: one.firings)
    what = one_line(most.shown, 50) if rule.needs_evidence else f"`{one_line(most.shown, 40)}`"
    judge = partial(ask, home, rule.id, partial(_enforce, home))
    commands = [Line(f"{one.firings:>4,}× {one_line(one.shown)}", clip=True) for one in lacking]
    leave = partial(_decline, home, standing)
    return Item(
        rule.id,
        f"Stop {what}? It happened {count(most.firings, 'time')} · {rule.id}",
        f"Should this rule {'send your agents back' if rule.claim else 'stop your agents'}?",
        lambda: [rule_section(rule), section(f"It {standing.record}", *commands)],
        (
            Choice("y", "Go through them", judge, "Judge each command, then let the rule block."),
            Choice("n", "Leave", leave, "Leave it so, and do not offer it again."),
            *_choices(home, standing)[1:],
        ),
        Urgency.LOW,
    )


def _question(standing: RuleStanding) -> tuple[str, Urgency]:
    if standing.state is RuleState.CONTESTED and standing.rule.blocks:
        if any(group.blocked for group in standing.wrong):
            return "It blocked a command wrongly. Should it only watch?", Urgency.HIGH
        return "It would block a command wrongly. Should it only watch?", Urgency.NORMAL
    if standing.state is RuleState.READY:
        may = "send the agent back" if standing.rule.claim else "block"
        return f"Every match was right. Let it {may}?", Urgency.NORMAL
    if standing.rare_and_destructive:
        return "Rare, but cannot be undone. Block it anyway?", Urgency.NONE
    return "How is this rule doing?", Urgency.NONE


def _choices(home: Home, standing: RuleStanding) -> list[Choice]:
    rule, choices = standing.rule, []
    shadow = partial(_set_mode, home, standing, Mode.SHADOW)
    if rule.mode is Mode.OFF:
        choices.append(Choice("y", "Turn on", shadow, "Let it watch again."))
    elif rule.blocks:
        key, label = ("y", "Yes") if standing.wrong else ("w", "Only watch")
        choices.append(Choice(key, label, shadow, "It notes each match, and never blocks."))
    else:
        block = ("Send back" if rule.claim else "Block") + " anyway" * bool(standing.missing)
        choices.append(
            Choice("y", block, partial(_enforce, home, standing), "Deny what it matches.")
        )
    if standing.wrong and not rule.claim:
        exception = partial(draft_exception, home, rule, standing.wrong[0])
        choices.append(Choice("p", "Let pass", exception, "Let the wrong match pass."))
    elif rule.id not in shipped_entries():
        choices.append(Choice("e", "Edit", partial(edit_rule, home, rule.id), "Open its file."))
    if rule.mode is not Mode.OFF:
        off = partial(_set_mode, home, standing, Mode.OFF)
        choices.append(Choice("x", "Turn off", off, "Stop using it."))
    elif rule.id not in shipped_entries():
        choices.append(Choice("x", "Remove", partial(_remove, home, standing), "Delete the rule."))
    return choices


def _detail(standing: RuleStanding) -> list[Section]:
    rule = standing.rule
    sections = [
        rule_section(rule),
        *compliance_sections(standing.home, [rule]),
        _evidence(standing),
    ]
    if standing.missing and not rule.blocks:
        sections.append(section("To earn the right to block, it needs", *standing.missing))
    if standing.wrong:
        wrong = (Line(one_line(g.shown), clip=True) for g in standing.wrong[:5])
        sections.append(section("Labelled wrong", *wrong))
    if rule.needs_evidence and not failures(rule):
        return sections
    examples = [f"stops   {one}" for one in rule.must_match[:3]]
    examples += [f"passes  {one}" for one in rule.must_not_match[:3]]
    broken = (Line(f"! {failure}", Tone.WARN) for failure in failures(rule))
    return [*sections, section("Examples", *(Line(e, clip=True) for e in examples), *broken)]


def _evidence(standing: RuleStanding) -> Section:
    lines: list[str | Line] = [f"It {standing.record}."]
    if standing.firings:
        tallies = [(standing.labelled(label), str(label)) for label in FiringLabel]
        tallies.append((standing.unlabelled, "unlabelled"))
        lines.append(", ".join(f"{number:,} {name}" for number, name in tallies if number) + ".")
    if standing.rule.clause:
        lines.append(f"From ledger clause {standing.rule.clause.rpartition('#')[2]}.")
    if standing.rule.projects:
        lines.append(f"Only in: {', '.join(standing.rule.projects)}.")
    return section(f"On your history: {standing.state}", *lines)


def _enforce(home: Home, standing: RuleStanding) -> Step:
    id, how = standing.rule.id, RuleState.BY_CHOICE if standing.missing else RuleState.EARNED
    edit = enforce(home, standing, anyway=True)
    may, does = ("send back", "sends back") if standing.rule.claim else ("block", "blocks")
    title = f"Let {id} {may}{f', {how}' if standing.missing else ''}?"
    return confirm_edit(home, edit, title, _evidence(standing), done=f"{id} now {does}: {how}.")


def _set_mode(home: Home, standing: RuleStanding, mode: Mode) -> Done:
    set_mode(home, standing.rule, mode).save(home)
    return Done(f"{standing.rule.id} {'is off' if mode is Mode.OFF else 'only watches'} now.")


def _remove(home: Home, standing: RuleStanding) -> Step:
    edit = remove_rule(home, standing.rule)
    return confirm_edit(home, edit, f"Remove {standing.rule.id}?", done=f"{edit.summary}.")


def _decline(home: Home, standing: RuleStanding) -> Done:
    decline(home, standing)
    return Done(f"{standing.rule.id} stays as it is.", Mark.DROPPED)


def _overview(home: Home) -> list[Line]:
    modes = Counter(rule.mode for rule in load_rules(home))
    parts = [f"{modes[Mode.ENFORCE]} blocking", f"{modes[Mode.SHADOW]} only watching"]
    parts += [f"{modes[Mode.OFF]} off"] * bool(modes[Mode.OFF])
    lines = [Line(f"Rules: {', '.join(parts)}")]
    if unread := unreadable_commands(home):
        lines.append(Line(f"{count(unread, 'command')} could not be read, and passed", Tone.QUIET))
    return lines


def _actions(home: Home) -> list[Choice]:
    return [Choice("r", "Rule", partial(draft_rule, home), "Write a rule that stops a command.")]


KIND = Kind(
    "guard_rules",
    ("guard rule needs a decision", "guard rules need a decision"),
    "Decide",
    _items,
    overview=_overview,
    actions=_actions,
)
