"""One hook call: read the event, hand it on, answer. Whatever goes wrong, it has no opinion."""

import _thread
import os
import sys
import time

from muster.base.errors import MusterError
from muster.base.lean_json import loads
from muster.base.own_call import VARIABLE as MODEL_CALL
from muster.hooks.dialects import DIALECTS
from muster.hooks.event import Event

DEADLINE_SECONDS = 5
MAX_PAYLOAD_BYTES = 50_000_000
HANDLERS = {
    "tool": "tool",
    "start": "session",
    "prompt": "session",
    "compact": "session",
    "stop": "stop",
}
"""Each event has a function of its name in one of these modules."""


def main(arguments: list[str]) -> None:
    agent, name, *variables = [*arguments, "", ""]
    os.environ.update(variable.split("=", 1) for variable in variables if variable.find("=") > 0)
    event = Event(agent, name, os.environ)
    _thread.start_new_thread(_give_up, (event,))
    try:
        if output := respond(event, sys.stdin.buffer.read(MAX_PAYLOAD_BYTES)):
            sys.stdout.buffer.write(f"{output}\n".encode())
            sys.stdout.flush()
    finally:
        os._exit(0)  # also spares the agent the interpreter's clean-up


def respond(event: Event, payload: bytes) -> str:
    """What to print. A denial that was reached stands, even if something fails after it."""
    if event.env.get(MODEL_CALL) or event.agent not in DIALECTS or event.name not in HANDLERS:
        return ""
    try:
        event.read(_parsed(payload))
        if event.name != "tool":
            event.find_libraries()
        module = __import__(f"muster.hooks.{HANDLERS[event.name]}", fromlist=[event.name])
        getattr(module, event.name)(event)
    except Exception as error:
        event.fail(error)
    return DIALECTS[event.agent](event)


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


def _give_up(event: Event) -> None:
    """A stalled disk or an open stdin must not hold the agent, nor pass unnoticed."""
    time.sleep(DEADLINE_SECONDS)
    try:
        event.fail(f"gave up after {DEADLINE_SECONDS} seconds")
    finally:
        os._exit(0)
