"""What each agent always loads, against its target. This reports, and never trims."""

from pathlib import Path

from muster.base.home import Home
from muster.base.text import count
from muster.context.budgets import Loaded, always_loaded, kilobytes, litter
from muster.night.explore import recent_sessions
from muster.night.stage import Night, Skipped

LARGEST = 5


def budgets(night: Night) -> str:
    home = night.home
    folders = dict.fromkeys(Path(s.folder) for s in recent_sessions(night) if s.folder)
    found = always_loaded(home, [folder for folder in folders if folder.is_dir()])
    loads = sorted((load for load in found if load.size), key=lambda load: -load.size)
    leftovers = litter(home)
    night.findings += dict.fromkeys(f"Not measured: {why}" for load in found for why in load.unread)
    if not (loads or leftovers or night.findings):
        raise Skipped("no instruction files were found")
    heaviest = {load.agent: load for load in reversed(loads)}
    shown = [load for load in loads if load.over or load is heaviest[load.agent]]
    night.findings += [_described(home, load) for load in shown]
    night.findings += [f"Litter: {home.short(path)}" for path in leftovers]
    over = sum(load.over for load in loads)
    return f"{over} of {len(loads)} over target, {count(len(leftovers), '.bak file')}"


def _described(home: Home, load: Loaded) -> str:
    sections = [
        (size, file.path, heading) for file in load.files for heading, size, _ in file.sections
    ]
    largest = ", ".join(
        f"{path.name} “{heading}” {kilobytes(size)}"
        for size, path, heading in sorted(sections, reverse=True)[:LARGEST]
    )
    where = f" in {home.short(load.folder)}" if load.folder else ""
    verdict = "OVER" if load.over else "within"
    size, target = kilobytes(load.size), kilobytes(load.target)
    return f"{load.agent}{where} loads {size}, {verdict} {target}: {largest}"
