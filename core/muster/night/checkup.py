"""The thorough health check: it also asks the scheduler, and reads each file that people type."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from muster.base.database import is_damaged
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import one_line
from muster.context.settings import context_settings
from muster.detect.detectors import load_detectors
from muster.golden.questions import load_questions
from muster.golden.settings import golden_settings
from muster.guard.rule_editing import outside_changes
from muster.guard.rulebook import load_rules, rules_path
from muster.history.exclusions import doubts
from muster.history.settings import history_settings
from muster.ledger.settings import ledger_settings
from muster.model.client import ModelFailed, find_model
from muster.model.settings import model_settings
from muster.night.credentials import credentials
from muster.review.agenda import review_settings
from muster.review.clauses import moved_projects_items
from muster.setup.health import Liveness, Mechanism, checked, mechanisms
from muster.setup.heartbeat import SCHEDULE
from muster.setup.hooks.settings import hook_settings
from muster.setup.losses import HISTORY, lost_settings
from muster.setup.schedule import schedule_health
from muster.setup.settings import backup_settings, night_settings
from muster.setup.snapshots import roll_in_snapshots
from muster.vault.folder import configured_vault
from muster.vault.settings import vault_settings


def _read_vault(home: Home) -> None:
    if vault := configured_vault(home):
        load_questions(vault.root)


READERS: tuple[Callable[[Home], object], ...] = (
    history_settings,
    review_settings,
    ledger_settings,
    hook_settings,
    context_settings,
    vault_settings,
    golden_settings,
    night_settings,
    backup_settings,
    find_model,
    load_rules,
    load_detectors,
    _read_vault,
)


@dataclass(frozen=True, slots=True)
class Ready:
    ready: bool


def examine(home: Home) -> list[Mechanism]:
    with suppress(MusterError, OSError):
        roll_in_snapshots(home)
    night, *others = mechanisms(home)
    found = [night, *checked(SCHEDULE, lambda: [schedule_health(home)]), *others]
    found += credentials(home)
    found += checked(HISTORY, lambda: _soundness(home))
    found += checked("rules", lambda: _lost_rules(home))
    found += checked("clauses", lambda: _stranded_clauses(home))
    found += checked("exclude", lambda: _exclusions(home))
    faults = list(dict.fromkeys(fault for read in READERS for fault in _faults(home, read)))
    # One mistyped line stops several checks, and is said once.
    known = {fault.evidence for fault in faults}
    if not (faults or lost_settings(home)):
        sound = Mechanism("settings", Liveness.ALIVE, "settings, rules and detectors can be read")
        faults.append(sound)
    return [one for one in found if one.looked or one.evidence not in known] + faults


def ask_model(home: Home) -> None:
    """Make one small call. The model's own record keeps how it went."""
    if (model := find_model(home)) is None:
        raise MusterError("No model is set up", hint=f"Add [model] to {home.settings_file}.")
    with suppress(ModelFailed):
        model.ask(Path(__file__).with_name("check-model.md"), Ready)


def _soundness(home: Home) -> Iterator[Mechanism]:
    """Damage in a page that no other check reads."""
    if home.history_db.exists() and is_damaged(home.history_db):
        yield Mechanism(HISTORY, Liveness.DEAD, "history.db is damaged", "muster restore")


def _lost_rules(home: Home) -> Iterator[Mechanism]:
    """A rules file that is deleted or emptied can be read, and lifts the person's blocks."""
    if gone := [change.rule for change in outside_changes(home) if not change.after]:
        evidence = f"{rules_path(home).name} has lost {one_line(', '.join(gone), 200)}"
        yield Mechanism("rules", Liveness.DEAD, evidence, "muster; it offers to put them back")


def _stranded_clauses(home: Home) -> Iterator[Mechanism]:
    for item in moved_projects_items.KIND.items(home):
        yield Mechanism("clauses", Liveness.DEAD, item.title, "muster; it asks where that is now")


def _exclusions(home: Home) -> Iterator[Mechanism]:
    """No alarm: an entry may be there for a project that is still to come."""
    for doubt in (
        *doubts(home, "[history] exclude", history_settings(home).exclude),
        *doubts(home, "[model] exclude_projects", model_settings(home).exclude_projects),
    ):
        mend = f"Check it in {home.short(home.settings_file)}"
        yield Mechanism("exclude", Liveness.NOT_SET_UP, doubt, mend)


def _faults(home: Home, read: Callable[[Home], object]) -> list[Mechanism]:
    def attempt() -> list[Mechanism]:
        read(home)
        return []

    return checked("settings", attempt)
