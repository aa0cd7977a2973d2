"""The stages that keep the vault: each returns one line on what it did."""

from collections import Counter
from collections.abc import Sequence

from muster.base import clock
from muster.base.change import Change, read_bytes
from muster.base.errors import MusterError
from muster.base.text import count
from muster.golden.evaluate import evaluate
from muster.golden.propose import propose
from muster.golden.questions import Tier, load_questions
from muster.night import vault_git
from muster.night.stage import Night, Skipped, raise_failures
from muster.triage.inbox_answers import note_routing
from muster.triage.inboxes import other_inboxes, stores_beside
from muster.vault.folder import INBOX, INDEXES, NIGHT_SUBJECT, Vault, is_own
from muster.vault.inbox import inbox_lock, read_inbox
from muster.vault.inbox_routing import Routing
from muster.vault.inbox_routing import route as route_inbox
from muster.vault.inbox_secrets import holds_a_secret
from muster.vault.indexing import plan_indexes
from muster.vault.linting import LintFinding
from muster.vault.linting import lint as lint_vault
from muster.vault.routing import journal
from muster.vault.settings import vault_settings
from muster.vault.stores import code_repository

GOLDEN = "_eval/golden.toml"
CANDIDATES = "_eval/candidates.toml"


def lint(night: Night) -> str:
    """Errors in the person's notes are findings. The stage fails only when it cannot look."""
    night.lint_before = lint_vault(night.vault())
    return _tally(night.lint_before)


def pull(night: Night) -> str:
    vault = _on_a_branch(night)
    if not (upstream := vault_git.upstream(vault)):
        raise Skipped("the vault's branch has no upstream")
    night.unless_dry(f"pull from {upstream}")
    ahead, behind = vault_git.fetch(vault)
    if ahead and behind:
        raise MusterError(
            f"The vault and {upstream} have diverged ({ahead} here, {behind} there)",
            hint=f"Merge or rebase by hand in {vault.root}. The night only fast-forwards.",
        )
    if not behind:
        return f"nothing new on {upstream}"
    with inbox_lock(vault):
        vault_git.fast_forward(vault)
    if night.lint_before is not None:
        night.lint_before = lint_vault(vault)  # errors that came with the pull are not the night's
    return f"{count(behind, 'commit')} from {upstream}"


def route(night: Night) -> str:
    """The vault's inbox, and those that projects without the vault have in their own stores."""
    others = [] if night.dry_run else other_inboxes(night.home)
    runs = [_routed(night, one) for one in others]
    try:
        runs.append(_route_vault(night))
    except Skipped:
        if not runs:
            raise
    raise_failures([failure for run in runs for failure in run.failures])
    lost = sum(len(run.no_echo) for run in runs)
    filed, waiting = sum(len(run.filed) for run in runs), sum(len(run.waiting) for run in runs)
    return f"{filed} filed, {waiting} waiting{f', {lost} NO ECHO' if lost else ''}"


def _routed(night: Night, vault: Vault) -> Routing:
    routing = route_inbox(vault, night.model, others=stores_beside(vault))
    note_routing(vault, routing)
    return routing


def _route_vault(night: Night) -> Routing:
    vault = night.writable_vault()
    if night.dry_run:
        planned = route_inbox(vault, dry_run=True, others=stores_beside(vault))
        night.findings += [f"{filed.file}: {filed.fact}" for filed in planned.filed]
        night.unless_dry(f"file {count(len(planned.filed), 'fact')}")
    vault_git.remember(vault, _last_routed(vault))  # by a night that was then killed
    routing = night.routing = _routed(night, vault)
    routed = _last_routed(vault)
    vault_git.remember(vault, routed)
    touched = {vault.root / file for file in routing.touched}
    night.changes += [change for change in routed if change.path in touched]
    night.findings += [f"{note.file} was restored: {note.error}" for note in routing.restored]
    return routing


def regenerate(night: Night) -> str:
    plan = plan_indexes(night.writable_vault())
    night.findings += [f"{edit.file}:{edit.line}: {edit.message}" for edit in plan.edited]
    return night.write("Regenerated the indexes", plan.changes)


def relint(night: Night) -> str:
    """Fails when the night gave one of the person's notes an error that it did not have."""
    vault = night.vault()
    night.unless_dry("lint again")
    findings = lint_vault(vault)
    errors = [finding for finding in findings if finding.severity == "error"]
    night.findings += [f"{error.file}:{error.line}: {error.message}" for error in errors]
    if night.lint_before is not None:
        touched = {change.path for change in night.changes}
        known = Counter((old.file, old.rule, old.message) for old in night.lint_before)
        for file, _, message in Counter((e.file, e.rule, e.message) for e in errors) - known:
            if vault.root / file in touched and not is_own(file):
                hint = "The night's edits were left uncommitted. See `muster lint`."
                raise MusterError(f"{file} has a new error: {message}", hint=hint)
    return _tally(findings)


def examine(night: Night) -> str:
    """The eval: grade the golden questions, then propose new ones from the routed facts."""
    vault, said, failures = night.vault(), [], []
    questions = load_questions(vault.root)
    night.unless_dry(f"grade {count(len(questions), 'question')}")
    if questions:
        run = evaluate(vault, night.model)
        scores = ((tier, run.score(tier)) for tier in Tier)
        said += [f"{tier} {score.passed}/{score.total}" for tier, score in scores if score.total]
        failures += run.failures
    if not night.why_not_write():
        golden = vault.root / GOLDEN
        before = read_bytes(golden)
        proposal = propose(vault, night.model)
        vault_git.remember(vault, [Change(golden, before, read_bytes(golden))])
        said += [count(len(proposal.added), "new candidate")] if proposal.added else []
        said += [f"{len(proposal.promoted)} promoted"] if proposal.promoted else []
        failures += proposal.failures
    raise_failures(failures)
    if not said and not questions:
        raise Skipped("the vault has no golden questions")
    return ", ".join(said)


def commit(night: Night) -> str:
    vault = _on_a_branch(night)
    night.unless_dry("commit the night's edits")
    by_hand = {edit.file for edit in plan_indexes(vault).edited}
    indexes = (path.relative_to(vault.root) for path in (vault.root / INDEXES).rglob("*.md"))
    generated = {INBOX, CANDIDATES, *(path.as_posix() for path in indexes)} - by_hand
    ours, shared = vault_git.sort_changes(vault, generated)
    if INBOX in ours and holds_a_secret(read_inbox(vault).document):
        ours.remove(INBOX)
        night.findings.append(f"{INBOX} holds a secret: not committed")
    night.findings += [f"{file} also holds changes of yours: not committed" for file in shared]
    made = vault_git.commit(vault, ours, f"{NIGHT_SUBJECT}{clock.today()}") if ours else ""
    vault_git.forget_edits(vault)
    return f"{count(len(ours), 'file')} as {made}" if made else "nothing to commit"


def _on_a_branch(night: Night) -> Vault:
    vault = night.writable_vault()
    if not vault_git.under_git(vault):
        raise Skipped("the vault is not under git")
    if code_repository(vault) and not vault_settings(night.home).commit_in_code:
        raise Skipped("the vault lies in a code repository, and [vault] commit_in_code is off")
    if not vault_git.branch(vault):
        raise Skipped("the vault has no branch checked out")
    return vault


def _last_routed(vault: Vault) -> list[Change]:
    run = journal.last_run(vault, journal.RoutingPhase.WRITING, journal.RoutingPhase.PROVED)
    return list(run.changes.values()) if run else []


def _tally(findings: Sequence[LintFinding]) -> str:
    errors = sum(finding.severity == "error" for finding in findings)
    quiet = sum(finding.quiet for finding in findings)
    tally = f"{count(errors, 'error')}, {count(len(findings) - errors - quiet, 'warning')}"
    return f"{tally}, {count(quiet, 'unresolved link')}" if quiet else tally
