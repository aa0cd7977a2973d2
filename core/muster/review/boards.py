"""The standing figures under Today's list: the headline, and whether each mechanism is alive."""

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.detect.findings import findings_db
from muster.history.log_places import places
from muster.history.lookups import count_sessions
from muster.review.agenda import Boards
from muster.review.item import Line, Section, Tone, section
from muster.review.marks import Mark
from muster.review.today.headline import board, headline
from muster.setup.health import Liveness, Mechanism, mechanisms
from muster.setup.settings import night_settings

_STATES = {
    Liveness.ALIVE: (Mark.GOOD, Tone.PLAIN),
    Liveness.LATE: (Mark.CARE, Tone.WARN),
    Liveness.DEAD: (Mark.BAD, Tone.BAD),
    Liveness.NOT_SET_UP: ("·", Tone.QUIET),
}


def boards(home: Home) -> Boards:
    found = mechanisms(home)
    night = found[0]
    running = section("Is it running?", *_running(found))
    try:
        with findings_db(home) as db:
            stored = count_sessions(db) > 0
            numbers = board(headline(home, db))
        no_logs = None if stored else _no_logs(home)
        next_run = f"Next run at {night_settings(home).time}."
    except MusterError as error:
        broken = section("Could not look", Line(f"✗ {error.message}", Tone.BAD, clip=True))
        return Boards(numbers=broken, running=running)
    if night.state is Liveness.NOT_SET_UP:
        return Boards(
            "", "`muster init` has this prepared for you each night.", numbers, running, no_logs
        )
    return Boards(f"· night: {night.evidence}", next_run, numbers, running, no_logs)


def _running(found: list[Mechanism]) -> list[Line]:
    """What fails comes first. What was never set up shares one line."""
    unset = [one for one in found if one.state is Liveness.NOT_SET_UP]
    present = sorted((one for one in found if one not in unset), key=lambda one: not one.failing)
    absent = [one for one in unset if one.name != "model"]  # everything works without one
    width = max((len(one.name) for one in present), default=0)
    lines = []
    for one in present:
        glyph, tone = _STATES[one.state]
        lines.append(Line(f"{glyph} {one.name:<{width}}  {one.evidence}", tone, clip=True))
    if absent:
        names = ", ".join(one.name for one in absent)
        lines.append(Line(f"· not set up: {names}", Tone.QUIET))
    if absent or any(one.failing for one in present):
        command = "muster doctor" if any(one.failing for one in present) else "muster init"
        lines.append(Line(f"  run: {command}", Tone.QUIET))
    return lines


def _no_logs(home: Home) -> Section:
    looked = [
        Line(f"  {place.agent:<12}{home.short(place.path)}", Tone.QUIET, clip=True)
        for place in places(home)
    ]
    return section(
        "No agent logs found",
        "Logs elsewhere? Run: muster mine FOLDER",
        "",
        "Muster looked in:",
        *looked,
    )
