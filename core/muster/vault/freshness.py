"""Whether a note can still be believed, why, or that there is no telling."""

from datetime import date, timedelta
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from muster.base.git import repository_root
from muster.base.text import count
from muster.vault.files import day_saved
from muster.vault.folder import Vault, is_agents_own
from muster.vault.git_past import GitPast, commit_days, git_past, uncommitted
from muster.vault.note import NEED_STATUS, STATUSES
from muster.vault.note_brief import NoteBrief
from muster.vault.now_block import is_stale
from muster.vault.own_status import Deadline, OwnStatus
from muster.vault.stores import code_repository

BUSY_DAYS, BUSY_COMMITS = 14, 20
"""A status this old is stale already, if its project has had this many commits since."""
REFERENCE_FACTOR = 3
"""A note with a review date and no status is reference, which ages this much more slowly."""


class Freshness(NamedTuple):
    stale: bool = False
    day: date | None = None
    """The last day on which the note is known to have been looked at."""
    why: str = ""
    judged: bool = True
    commits: int | None = None
    """In its project since that day. None when it has no repository."""
    deadline: Deadline | None = None
    """One that has passed."""


class Judge:
    """Asks git only when a note needs it, and only once."""

    def __init__(self, vault: Vault) -> None:
        self._vault, self._commit_days = vault, cache(partial(commit_days, vault))

    def freshness(self, entry: NoteBrief, today: date) -> Freshness:
        if entry.own:
            return self._of_own_status(entry, entry.own, today)
        if entry.type in NEED_STATUS and not (entry.has_now or entry.status in STATUSES):
            return Freshness(why="it has no status that is known", judged=False)
        days, as_of = self._vault.house.caps.stale_days, entry.as_of
        stale = is_stale(active=entry.active, as_of=as_of, today=today, stale_days=days)
        return Freshness(stale, as_of, f"as of {as_of}" if as_of else "no date")

    def _of_own_status(self, entry: NoteBrief, own: OwnStatus, today: date) -> Freshness:
        days = self._vault.house.caps.stale_days
        if own.state in ("parked", "done"):
            return Freshness(day=own.reviewed.day if own.reviewed else None)
        day, how, sure = self._looked_at(entry, own, today)
        age, commits = (today - day).days, self._commits_since(entry, day, today)
        why = f"{how} {day}" + (f", {count(commits, 'commit')} since" if commits else "")
        if passed := _passed(own, day, today):
            due, deadline = passed
            why, known = f"its deadline of {due} has passed", day if sure or age > days else None
            return Freshness(True, known, why, commits=commits, deadline=deadline)
        if not (own.state or own.reviewed):
            return Freshness(why="its deadline has not come")
        busy = bool(own.state) and age > BUSY_DAYS and (commits or 0) >= BUSY_COMMITS
        if busy or age > days * (1 if own.state else REFERENCE_FACTOR):
            return Freshness(True, day, why, commits=commits)
        if sure:
            return Freshness(False, day, why, commits=commits)
        if entry.type and entry.status == "active":  # it asks to be watched, and gives no date
            return Freshness(True, why="no date")
        why = "its date has no year" if own.reviewed else "it has no date"
        return Freshness(why=why, judged=False)

    @cached_property
    def past(self) -> GitPast:
        return git_past(self._vault)

    @cached_property
    def _uncommitted(self) -> set[str]:
        return uncommitted(self._vault)

    @cached_property
    def _repository(self) -> Path | None:
        return code_repository(self._vault)

    def _looked_at(self, entry: NoteBrief, own: OwnStatus, today: date) -> tuple[date, str, bool]:
        """The day, how it is known, and whether it is sure: if not, the note may be older."""
        tomorrow = today + timedelta(days=1)
        if own.reviewed and own.reviewed.day and own.reviewed.day <= tomorrow:
            return own.reviewed.day, "last reviewed", True
        changed, sure = self._changed(entry, today)
        if own.reviewed and not own.reviewed.year:
            return own.reviewed.latest(changed), "dated at the latest", sure
        # People and agents forget to move a "Last updated" line, so a later commit outranks it.
        in_git = sure and entry.file in self.past.changed
        if own.updated and own.updated <= tomorrow and not (in_git and changed > own.updated):
            return own.updated, "last updated", True
        return changed, "last changed", sure

    def _changed(self, entry: NoteBrief, today: date) -> tuple[date, bool]:
        """The day, and whether it is sure."""
        committed = self.past.changed.get(entry.file)
        if committed and entry.file not in self._uncommitted:
            return min(committed, today), entry.file not in self.past.imported
        # Copying or syncing renews a file's time. An agent's own folder is seldom copied.
        sure = bool(committed) or is_agents_own(self._vault.root)
        return min(day_saved(entry.stamp), today), sure

    def _commits_since(self, entry: NoteBrief, day: date, today: date) -> int | None:
        named = self._vault.home.expand(entry.repo) if entry.repo[:1] in ("~", "/") else None
        root = repository_root(named) if named else self._repository or self._vault.project_root
        days = self._commit_days(root) if root else []
        return sum(day < made <= today for made in days) if days else None


def _passed(own: OwnStatus, written: date, today: date) -> tuple[date, Deadline] | None:
    """The latest deadline that went by after the note's last review."""
    reviewed = own.reviewed.latest(today) if own.reviewed else date.min
    # With no year, a deadline is one that lay ahead, or not long behind, when it was written.
    days = [(one.when.latest(written + timedelta(days=270)), one) for one in own.deadlines]
    return max((pair for pair in days if reviewed <= pair[0] < today), default=None)
