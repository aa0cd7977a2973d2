"""Lines that left the inbox and are in no note, and what the person does about them."""

from datetime import datetime

from muster.base import clock
from muster.base.errors import MusterError
from muster.decisions.record import Answer, decide, latest
from muster.vault.folder import Vault
from muster.vault.inbox import inbox_lock, read_inbox
from muster.vault.routing.journal import Filed, departures, line_id


def no_echoes(vault: Vault) -> dict[str, tuple[datetime, Filed]]:
    """By id, the lines that left the inbox, landed nowhere, and have had no answer."""
    if not (lost := departures(vault, echoed=False)):
        return {}
    answered = latest(vault.home, "no echo")
    by_id = {line_id(f"{clock.stamp(at)} {fact.source}")[:8]: (at, fact) for at, fact in lost}
    return {name: one for name, one in by_id.items() if name not in answered}


def put_back(vault: Vault, name: str) -> str:
    source = _lost(vault, name).source
    with inbox_lock(vault):
        inbox = read_inbox(vault)
        change = inbox.with_lines({source} - {line.source for line in inbox.lines})
        answer = Answer("no echo", name, "put back")
        decide(vault.home, "Put a line back in the inbox", answer, changes=[change])
    return "Put back in the inbox."


def let_go(vault: Vault, name: str) -> str:
    _lost(vault, name)
    decide(vault.home, "Let a line with no echo go", Answer("no echo", name, "let go"))
    return "Let go."


def _lost(vault: Vault, name: str) -> Filed:
    if name not in (lost := no_echoes(vault)):
        raise MusterError(f"No line {name!r} lacks an echo", hint="`muster inbox list` names them.")
    return lost[name][1]
