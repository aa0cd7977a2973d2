"""What the hooks logged of the invented sessions. The real guard and carry-in decide it."""

from muster.base import clock, hook_log
from muster.base.home import Home
from muster.base.project import project_key
from muster.demo.logs import StoryLine, StorySession
from muster.guard.live import judge
from muster.ledger.carrying import Task, confirmed_clauses, fitting
from muster.setup.hooks import installing
from muster.setup.hooks.settings import OPT_IN, advisory_change
from muster.setup.hooks.settings_file import found_with_hooks
from muster.setup.last_seen import write_mark


def install_hooks(home: Home) -> None:
    """Without the trial run of a real install, which needs each agent's shell."""
    for agent in found_with_hooks(home):
        installing.plan(home, agent).apply()
        write_mark(home, f"hooks-{agent}", installed=True)
    for name in OPT_IN:
        advisory_change(home, name, on=True).apply()


def watch(home: Home, session: StorySession) -> None:
    waiting = confirmed_clauses(home, project_key(session.folder))
    for event in session.events:
        if event.is_command:
            _guard(home, session, event)
            for fit in fitting(waiting, Task(commands=(event.text,))):
                waiting.remove(fit.clause)
                _log(home, session, event, "carry", clause=fit.clause.ref, event="tool")


def _guard(home: Home, session: StorySession, event: StoryLine) -> None:
    verdict = judge(str(home.config), str(home.cache), event.text, "bash", str(session.folder))
    found = {
        "rules": [{"rule": rule.id, "mode": rule.mode} for rule in verdict.rules],
        "denied": verdict.denied.id if verdict.denied else None,
        "bypassed": verdict.bypassed,
    }
    _log(
        home, session, event, "evaluation", call=event.id, shell="bash", command=event.text, **found
    )


def _log(
    home: Home, session: StorySession, during: StoryLine, kind: str, /, **fields: object
) -> None:
    folder, at = str(session.folder), clock.stamp(during.at)
    hook_log.append(str(home.data), kind, session.agent, session.id, folder, at=at, **fields)
