"""Which instruction file a promoted rule belongs in."""

from pathlib import Path

from muster.agents.profiles import found_agents, instructions
from muster.agents.spec import USUAL_RULE_FILES
from muster.base.home import Home
from muster.base.inside import is_inside, work_root
from muster.context.budgets import user_instructions
from muster.lessons.standing_rules import RuleCandidate


def files_for(home: Home, candidate: RuleCandidate) -> list[Path]:
    """The likeliest first: the project's own, unless it was said in several projects."""
    latest = candidate.sayings[::-1]
    local = [
        path
        for folder, agent in dict.fromkeys((one.folder, one.agent) for one in latest)
        if (path := _project_file(home, Path(folder), agent))
    ]
    known = instructions()
    agents = [one.agent for one in latest if one.agent in known] + found_agents(home, known)
    everywhere = [user_instructions(home, agent) for agent in dict.fromkeys(agents or known)]
    several = len({one.project for one in latest}) > 1
    return list(dict.fromkeys(everywhere + local if several else local + everywhere))[:6]


def _project_file(home: Home, folder: Path, agent: str) -> Path | None:
    if not (folder.is_absolute() and folder.is_dir()) or (root := work_root(folder)) == home.user:
        return None
    loads = instructions().get(agent)
    paths = [root / name for name in (loads.rule_files if loads else USUAL_RULE_FILES)]
    path = next((path for path in paths if path.is_file()), paths[0])
    return path if is_inside(root, path) else None
