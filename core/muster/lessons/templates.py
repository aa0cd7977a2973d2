"""First wordings for a clause. Each names a command or a file of the project's own.

They say what was seen to happen, never why, and they quote nothing.
"""

from collections.abc import Sequence

from muster.ledger.entry import Lesson
from muster.lessons.missed_check import Missed
from muster.logs.turn import Outcome

_CLAIMS = {
    "tests": "the tests pass",
    "build": "the project builds",
    "lint": "lint or type checks are clean",
    "commit": "the work is committed",
    "push": "the work is pushed",
    "deploy": "a change is live",
}


def missed_check_lesson(missed: Missed, area: str) -> Lesson:
    """`area` is the folder that the change was in, or empty."""
    check = f"`{missed.check.name}`"
    if missed.earlier:
        dont = f"rely on a run of {check} from before the last edit"
    elif missed.relied_on:
        dont = f"call it done after {missed.relied_on}, without running {check}"
    else:
        dont = f"call it done without running {check}"
    check += f" in `{missed.check.folder}/`" if missed.check.folder else ""
    instead = f"run {check} after the last edit, and report its result"
    if not missed.check.is_static:
        instead = f"try {check} where it can do no harm, or say plainly that it is untried"
    return Lesson(_finishing(area), dont, instead)


def missed_files_lesson(files: Sequence[str], area: str) -> Lesson:
    named = " and ".join(f"`{name}`" for name in files)
    instead = f"check whether {named} must change too, and do it in the same change"
    return Lesson(_finishing(area), f"call it done without looking at {named}", instead)


def deploy_lesson(command: str) -> Lesson:
    return Lesson(
        f"about to report that {_CLAIMS['deploy']}",
        f"take the success of `{command}` as proof",
        f"after `{command}`, request the real address and quote what shows the change",
    )


def contradicted_lesson(kind: str, check: str, outcome: Outcome) -> Lesson:
    when = f"about to report that {_CLAIMS.get(kind, 'a change works')}"
    if outcome is Outcome.OK:
        dont = f"say so when the output of `{check}` shows otherwise, even if the line exits 0"
        return Lesson(when, dont, f"read the end of what `{check}` printed, and quote it")
    instead = f"get `{check}` to succeed, or say first that it fails"
    return Lesson(when, f"say so when the last run of `{check}` failed", instead)


def _finishing(area: str) -> str:
    return f"about to report that a change {f'under `{area}/`' if area else 'to the code'} is done"
