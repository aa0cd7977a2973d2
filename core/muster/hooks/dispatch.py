"""One hook call: read the event, hand it on, answer. Whatever goes wrong, it has no opinion."""

import _thread
import gc
import os
import sys
import time

from muster.agents.wire import wire_of
from muster.base.errors import MusterError
from muster.base.lean_json import loads
from muster.base.own_call import VARIABLE as MODEL_CALL
from muster.hooks.event import Event

DEADLINE_SECONDS = 5
MAX_PAYLOAD_BYTES = 50_000_000
HANDLERS = {
    "tool": "tool",
    "result": "tool",
    "start": "session",
    "prompt": "prompt",
    "compact": "session",
    "stop": "stop",
    "subagent": "briefs",
}
"""Each event has a function of its name in one of these modules."""

_PRINTED = _thread.allocate_lock()
_UNKNOWN_CALLER = (
    "an agent that Muster does not know is running the hooks installed for {}, "
    "and may ignore what the guard denies"
)
_UNREAD_SHELL = "the guard found no command in the shell tool {}, so its calls are not checked"


def main(arguments: list[str]) -> None:
    gc.disable()  # the process ends before a collection would pay
    agent, name, *variables = [*arguments, "", ""]
    for key, _, value in (variable.partition("=") for variable in variables):
        if key and value:
            os.environ[key] = value
    event = Event(agent, name, os.environ)
    _thread.start_new_thread(_give_up, (event,))
    try:
        payload = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES)
        if HANDLERS.get(name) != "tool":
            import site

            site.main()  # the libraries that -S left out
        _print_once(respond(event, payload))
    except Exception as error:
        event.fail(error)
    finally:
        os._exit(0)  # also spares the agent the interpreter's clean-up


def respond(event: Event, payload: bytes) -> str:
    """What to print. A denial that was reached stands, even if something fails after it."""
    if not _answers(event) or not (wire := wire_of(event.agent)):
        return ""
    try:
        fields = _parsed(payload)
        if wire.ignores(fields, event.env):
            return ""
        installed_for, caller = event.agent, wire.caller(fields)
        its_own = wire_of(caller) if caller else wire
        event.agent = caller or installed_for
        event.wire = wire = its_own or wire
        wire.read(event, fields)
        if not its_own:
            event.warn(_UNKNOWN_CALLER.format(installed_for))
        if event.unread_shell:
            event.warn(_UNREAD_SHELL.format(event.unread_shell[:60]))
        if wire.runs_others_hooks:
            from muster.hooks.repeated_calls import is_repeat

            event.repeat = is_repeat(event, installed_for)
        # The guard answers both, as the agent may heed only one.
        if not event.repeat or event.name == "tool":
            _handle(event)
    except Exception as error:
        event.fail(error)
    return wire.answer(event)


def _handle(event: Event) -> None:
    if event.name == "prompt" and event.wire.runs_others_hooks and not event.subagent:
        from muster.hooks.briefs import mark_if_brief

        mark_if_brief(event)
    if event.outcome:
        from muster.hooks.results import keep

        keep(event)
    module = __import__(f"muster.hooks.{HANDLERS[event.name]}", fromlist=[event.name])
    getattr(module, event.name)(event)
    if "prompt" not in event.wire.heard:
        from muster.hooks.held_context import pass_on

        pass_on(event)


def _answers(event: Event) -> bool:
    """Not inside Muster's own model calls, nor for a hook that a later Muster installed."""
    return not event.env.get(MODEL_CALL) and event.name in HANDLERS


def _parsed(payload: bytes) -> dict[str, object]:
    if len(payload) >= MAX_PAYLOAD_BYTES:
        raise MusterError(f"the agent sent more than {MAX_PAYLOAD_BYTES:,} bytes")
    try:
        fields = loads(payload.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise MusterError(f"the agent sent {'no JSON object' if payload.strip() else 'nothing'}")
    return fields


def _print_once(output: str) -> None:
    if output and _PRINTED.acquire(blocking=False):
        sys.stdout.buffer.write(f"{output}\n".encode())
        sys.stdout.flush()


def _give_up(event: Event) -> None:
    """A stalled disk or an open stdin must not hold the agent, nor pass unnoticed."""
    time.sleep(DEADLINE_SECONDS)
    try:
        if event.denial:
            _print_once(event.wire.answer(event))
        event.fail(f"gave up after {DEADLINE_SECONDS} seconds")
    finally:
        os._exit(0)
