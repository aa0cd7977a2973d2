"""Installing and removing an agent's hooks.

These edits stay out of the record of decisions: it would keep a copy of a settings file, and those
hold API keys. `uninstall` is their undo.
"""

import json
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from muster.agents.hook_setup import hook_setups
from muster.agents.profiles import profile
from muster.base import hook_log
from muster.base.change import Change
from muster.base.child_processes import NO_WINDOW
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home, private_folder
from muster.base.locks import locked
from muster.base.own_call import VARIABLE as MODEL_CALL
from muster.base.text import one_line
from muster.decisions.agent_acts import HOOKS_REMOVED, note_act
from muster.decisions.record import Answer
from muster.guard.live import judge
from muster.guard.rulebook import load_rules
from muster.setup.hooks import settings_file
from muster.setup.hooks.installed_command import SCRIPT, note_program
from muster.setup.hooks.settings_file import hook_path
from muster.setup.last_seen import read_mark, write_mark


@dataclass(frozen=True, slots=True)
class Installed:
    agent: str
    path: Path
    changed: bool
    proof: str
    """What the installed command did when it was run."""
    blocking: tuple[str, ...]
    """The ids of the rules that block."""
    needs: str
    """What the person must still do, if anything."""


def plan(home: Home, agent: str) -> Change:
    """Falsy when the hooks are already as they should be."""
    document = Document.read(hook_path(home, agent))
    return document.edited(settings_file.with_hooks(home, document, agent))


def install(home: Home, agent: str, change: Change) -> Installed:
    """The command is run first, so that one that does not work is never left in the settings."""
    blocking = [rule for rule in load_rules(home) if rule.blocks and not rule.needs_evidence]
    before, after = Document.of(change.path, change.before), Document.of(change.path, change.after)
    command = settings_file.installed_commands(after, agent)["tool"]
    proof = _prove(home, agent, command, [one for rule in blocking for one in rule.must_match])
    if not _has_hooks(before, agent):
        write_mark(
            home, f"hooks-{agent}", installed=True, keep=settings_file.containers(before, agent)
        )
    elif change or not read_mark(home, f"hooks-{agent}").get("installed"):
        write_mark(home, f"hooks-{agent}", installed=True, keep=_kept(home, agent))
    change.apply()
    note_program(home, agent)
    needs = hook_setups()[agent].after_install if change else ""
    if switch := settings_file.off_switch(after, agent):
        needs = f"No hook runs while that file sets {switch}. Remove it, then restart."
    return Installed(agent, change.path, bool(change), proof, tuple(r.id for r in blocking), needs)


def plan_removal(home: Home, agent: str) -> Change:
    document = Document.read(hook_path(home, agent))
    if SCRIPT.name not in document.text:  # so a broken file that has none of ours is no obstacle
        return Change(document.path, document.raw, document.raw)
    text = settings_file.without_hooks(document, agent, _kept(home, agent))
    return Change(document.path, document.raw, None) if text is None else document.edited(text)


def uninstall(home: Home, changes: Mapping[str, Change]) -> None:
    """By agent."""
    removed = []
    try:
        for agent, change in changes.items():
            change.apply()
            removed += [Answer(HOOKS_REMOVED, agent, home.short(change.path))] if change else []
            if read_mark(home, f"hooks-{agent}"):
                write_mark(home, f"hooks-{agent}", installed=False)
    finally:
        note_act(home, "Removed Muster's hooks", *removed)


def _has_hooks(document: Document, agent: str) -> bool:
    """A plugin is written whole, so what it held before does not matter, and may be damaged."""
    if hook_setups()[agent].plugin:
        return document.exists
    return bool(settings_file.installed_commands(document, agent))


def _kept(home: Home, agent: str) -> list[str]:
    if isinstance(keep := read_mark(home, f"hooks-{agent}").get("keep"), list):
        return keep
    # With no record of the install, only a file that is Muster's by name may be deleted.
    return [] if hook_setups()[agent].own_file else [""]


def _prove(home: Home, agent: str, command: str, examples: list[str]) -> str:
    """The hook is only asked about a blocking rule's example. Nothing runs the example."""
    setup, folder = hook_setups()[agent], str(private_folder(home.data))
    verdicts = ((e, judge(str(home.config), str(home.cache), e, "bash", folder)) for e in examples)
    example, denied = next(((e, v.denied) for e, v in verdicts if v.denied), ("echo muster", None))
    payload = setup.trial_payload(hook_log.PROOF, folder, example)
    with locked(home, "import"):  # an import would take the record away
        earlier = _trials(home)
        done = _run(home, agent, command, json.dumps(payload))
        logged = _trials(home) > earlier
    if done.returncode or not logged or (denied and not setup.denies(done.stdout)):
        fault = "did not deny a blocking rule's example" if logged else "logged nothing"
        said = one_line(done.stderr.strip().rpartition("\n")[2])
        raise MusterError(
            f"{_not_installed(agent)}: in a trial, the hook {fault}{said and ': '}{said}",
            hint=f"Check that {home.data} can be written, and run `muster guard test`. "
            f"The command was: {command}",
        )
    return "it logged the call" + (f", and denied an example of {denied.id}" if denied else "")


def _trials(home: Home) -> int:
    """Counted, since not every agent's payload has an id for the call."""
    return sum(record["kind"] == hook_log.PROOF for record in hook_log.waiting(str(home.data)))


def _run(home: Home, agent: str, command: str, payload: str) -> subprocess.CompletedProcess[str]:
    if hook_setups()[agent].shell() == "powershell":
        shell = [shutil.which("pwsh") or "powershell", "-NoProfile", "-Command"]
    else:
        shell = [hook_setups()[agent].bash() or "bash", "-c"]
    env = {name: value for name, value in home.env.items() if name != MODEL_CALL}
    try:
        return subprocess.run(
            [*shell, command],
            input=payload,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=env,
            timeout=60,
            creationflags=NO_WINDOW,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise MusterError(
            f"{_not_installed(agent)}: {shell[0]} could not run the hook ({error})",
            hint=f"{profile(agent).title} runs its hooks in that shell. Check that it starts.",
        ) from None


def _not_installed(agent: str) -> str:
    return f"Nothing was installed for {profile(agent).title}"
