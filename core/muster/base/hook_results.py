"""How tool calls ended, as the after-tool hook saw it, for agents whose logs do not say.

Each session has a small hook log of its own in the cache, which its reader joins to the calls.
"""

import os
import time

from muster.base import hook_log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_KEPT_SECONDS = 30 * 86_400


def folder(cache: str, session: str) -> str:
    return os.path.join(cache, "results", "".join(c if c.isalnum() else "-" for c in session[:120]))


def begin(cache: str, session: str) -> None:
    """Even empty, its folder shows that the session has called a hook."""
    try:
        os.makedirs(folder(cache, session), mode=0o700, exist_ok=True)
    except OSError:
        return


def of_session(cache: str, session: str) -> "list[hook_log.Record]":
    return list(hook_log.waiting(folder(cache, session))) if cache and session else []


def kept(cache: str) -> list[str]:
    root = os.path.join(cache, "results")
    return [os.path.join(root, name) for name in os.listdir(root)] if os.path.isdir(root) else []


def sweep(cache: str, wanted: "Callable[[hook_log.Record], bool]") -> None:
    """Drop the sessions that are long over, and those that history must not hold."""
    import shutil

    for own in kept(cache):
        first = next(hook_log.waiting(own), None)
        age = time.time() - os.path.getmtime(os.path.join(own, hook_log.NAME) if first else own)
        if age > _KEPT_SECONDS or (first and not wanted(first)):
            shutil.rmtree(own, ignore_errors=True)
