"""`muster guard`: what the rules have matched, and the person's word on it."""

from contextlib import suppress

import click

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.locks import Busy, locked
from muster.base.text import count, one_line
from muster.check_rules.replaying import compliance, refresh_checks
from muster.cli.confirm import require_person
from muster.cli.output import (
    json_option,
    note,
    say,
    say_json,
    say_table,
    show_changes,
)
from muster.guard import rule_editing, track_record
from muster.guard.firings import refresh
from muster.guard.track_record import RuleStanding, bypasses, judge_bypass


def up_to_date() -> Home:
    """With what the hook has logged since the last import, unless an import is under way."""
    from muster.mine.mining import take_in_hook_log

    home = Home.find()
    with suppress(Busy), locked(home, "import", wait=0):
        take_in_hook_log(home)
        refresh(home)
        refresh_checks(home)
    return home


@click.command()
@json_option
def replay(as_json: bool) -> None:
    """Run the rules over all stored history, and show what each would have stopped.

    \b
    Examples:
      muster mine && muster guard replay
    """
    every = track_record.standings(home := up_to_date())
    kept = {one.rule.id: found for one in every if (found := compliance(home, one.rule))}
    commands = max(standing.commands for standing in every)
    if as_json:
        rules = [_standing_row(one) | _compliance_row(kept.get(one.rule.id)) for one in every]
        say_json({"commands": commands, "rules": rules})
        return
    rows = map(_standing_row, sorted(every, key=lambda one: (-one.firings, one.rule.id)))
    columns = ("mode", "firings", "right", "wrong", "standing")
    say_table(("rule", *columns), ([row["id"], *map(row.get, columns)] for row in rows))
    for id, found in kept.items():
        say(
            "\n  ".join(
                [f"\n{id} was met, before and since {clock.when(found.since)}:", *found.rows()]
            )
        )
    next_step = "`muster guard firings` lists them" if commands else "`muster mine` imports some"
    note(f"Firings are out of {count(commands, 'command')}; {next_step}.")


def _compliance_row(found: track_record.Compliance | None) -> dict[str, object]:
    if found is None:
        return {}
    shares = {"before": found.before.times, "after": found.after.times}
    counts = {name: {"met": sum(times), "of": len(times)} for name, times in shares.items()}
    return {"compliance": {"since": clock.stamp(found.since), **counts}}


def _standing_row(standing: RuleStanding) -> dict[str, object]:
    return {
        "id": standing.rule.id,
        "mode": standing.rule.mode,
        "firings": standing.firings,
        "right": standing.labelled(track_record.FiringLabel.RIGHT),
        "wrong": standing.labelled(track_record.FiringLabel.WRONG),
        "standing": standing.state,
        "missing": standing.missing,
    }


@click.command()
@click.argument("rule_id", metavar="[RULE]", required=False)
@json_option
def firings(rule_id: str | None, as_json: bool) -> None:
    """List the commands that rules matched, identical ones together.

    \b
    Examples:
      muster guard firings git-stash
    """
    home = up_to_date()
    every = [track_record.standing_of(home, rule_id)] if rule_id else track_record.standings(home)
    rows = [
        (g.id, g.firings, g.blocked, g.label, g.gist) for g in track_record.groups_of(home, every)
    ]
    keys = ("id", "firings", "blocked", "label", "command")
    if as_json:
        say_json({"firings": [dict(zip(keys, row, strict=True)) for row in rows]})
    elif rows:
        say_table(keys, ((*row[:3], row[3] or "-", one_line(row[4], 60)) for row in rows))
    else:
        note(f"No firings in {count(max(one.commands for one in every), 'command')}.")


@click.command()
@click.argument("id")
@click.argument(
    "said", type=click.Choice([*map(str, track_record.FiringLabel)], case_sensitive=False)
)
@click.option("--project", default="", help="Label only its firings in this project.")
def label(id: str, said: str, project: str) -> None:
    """Say whether blocking a command would have been right. ID is from `guard firings`.

    \b
    Examples:
      muster guard label git-stash:4be1c07a93f2 right
      muster guard label git-stash:4be1c07a93f2 wrong --project dotfiles
    """
    home = Home.find()
    require_person(home)  # or an agent could take its own block out of the review
    group = track_record.find_group(track_record.groups_of(home, track_record.standings(home)), id)
    if project:
        group = track_record.in_project(home, group, project)
    track_record.label(home, group, track_record.FiringLabel(said))
    standing = track_record.standing_of(home, group.rule)
    needs = f"; it needs {'; '.join(standing.missing)}" if standing.missing else ""
    say(f"{group.rule}: {standing.state}{needs}.")


@click.command()
@json_option
def audit(as_json: bool) -> None:
    """List bypasses, and changes to the rules, that you have not yet seen.

    \b
    Examples:
      muster guard audit
    """
    home = up_to_date()
    lifted = [bypass for bypass in bypasses(home) if not bypass.answer]
    changed = rule_editing.outside_changes(home)
    if as_json:
        say_json({"bypasses": lifted, "changes": changed})
        return
    rows = [(bypass.id, "bypass", one_line(bypass.command, 70)) for bypass in lifted]
    rows += [(change.rule, "change", change.summary) for change in changed]
    if rows:
        say_table(("id", "kind", "what"), rows)
    note("Answer with `muster guard answer ID yes|no`." if rows else "Nothing is waiting.")


@click.command()
@click.argument("id")
@click.argument("said", type=click.Choice(["yes", "no"], case_sensitive=False))
def answer(id: str, said: str) -> None:
    """Say whether you allow what `guard audit` lists. No puts a changed rule back.

    \b
    Examples:
      muster guard answer git-stash no
    """
    home = Home.find()
    require_person(home)
    if bypass := next((one for one in bypasses(home) if one.id == id), None):
        judge_bypass(home, bypass, allowed=said == "yes")
    elif (
        change := next((c for c in rule_editing.outside_changes(home) if c.rule == id), None)
    ) is None:
        raise MusterError(f"Nothing is waiting as {id!r}", hint="See `muster guard audit`.")
    elif said == "yes":
        rule_editing.accept(home, change)
    else:
        edit = rule_editing.put_back(home, change)
        show_changes([edit.change])
        edit.save(home)
    say("Recorded. `muster undo` takes it back.")
