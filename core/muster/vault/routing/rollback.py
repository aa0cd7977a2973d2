"""The linter decides: a note that routing made worse goes back to what it was."""

from collections import Counter
from dataclasses import replace

from muster.base.change import FileMovedOn, read_bytes
from muster.vault.folder import Vault
from muster.vault.lint.linter import lint
from muster.vault.note_checks.finding import ERROR, LintFinding
from muster.vault.routing import journal
from muster.vault.routing.journal import Filed, RoutingRun, Waiting
from muster.vault.routing.proof import Proof
from muster.vault.routing.routed import RolledBack, Routing


def errors_before(vault: Vault, files: list[str]) -> list[str]:
    """Those that routing is not to be blamed for."""
    return [_identity(error) for error in _errors(vault, files)]


def without_rejects(vault: Vault, run: RoutingRun, routing: Routing) -> RoutingRun:
    """Restore each note that has a new lint error, or was only half written."""
    known, new = Counter(run.errors), []
    for error in _errors(vault, list(run.changes)):
        known[_identity(error)] -= 1
        if known[_identity(error)] < 0:
            new.append(error)
    proof, kept = Proof(vault, run), dict(run.changes)
    for owner, files in run.by_owner.items():
        facts = [fact for fact in run.facts if fact.file == owner]
        errors = [error for error in new if error.file in files]
        unchanged = read_bytes(run.changes[owner].path) == run.changes[owner].before
        if errors and not unchanged:
            journal.keep_waiting(vault, _flagged(facts, errors, proof))
            routing.restored.append(RolledBack(owner, errors[0].message))
        elif not unchanged:
            continue
        try:
            for file in reversed(files):
                run.changes[file].reverse().apply()
                del kept[file]
        except FileMovedOn as refusal:
            routing.failures.append(refusal.message)
    return replace(run, changes=kept)


def _flagged(facts: list[Filed], errors: list[LintFinding], proof: Proof) -> list[Waiting]:
    """Only the lines that caused an error are held, so that they cannot block the others."""
    at_fault = {(error.file, error.line): error for error in errors}
    causes = {
        fact.source: at_fault.get((found.file, found.line.number))
        for fact in facts
        if (found := proof.verbatim(fact))
    }
    flagged = []
    for fact in facts:
        if error := causes.get(fact.source) or (None if any(causes.values()) else errors[0]):
            reason = (
                f"Filing it gave {error.file} a lint error, so that was undone: {error.message}"
            )
            flagged.append(Waiting(fact.source, reason, held=True))
        else:
            reason = f"{fact.file} was restored because of another line. The next run files it."
            flagged.append(Waiting(fact.source, reason))
    return flagged


def _errors(vault: Vault, files: list[str]) -> list[LintFinding]:
    existing = [file for file in files if (vault.root / file).exists()]
    findings = lint(vault, existing) if existing else []
    return [finding for finding in findings if finding.severity == ERROR]


def _identity(error: LintFinding) -> str:
    return f"{error.file} {error.rule} {error.message}"
