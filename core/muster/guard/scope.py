"""Where a rule or an exception that names projects applies."""

from pathlib import Path

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.project import project_key, project_name
from muster.guard.rule import Pattern, Rule
from muster.history.settings import history_settings


def applies(rule: Rule | Pattern, *keys: str) -> bool:
    """`keys` are one project's. A rule may give a key or just the name."""
    known_as = {name.lower() for key in keys for name in (key, project_name(key))}
    return not rule.projects or any(name.strip().lower() in known_as for name in rule.projects)


def project_of(home: Home, folder: str | Path) -> str:
    try:
        return project_key(folder, history_settings(home).aliases)
    except MusterError:  # broken settings are reported elsewhere, and must not stop the guard
        return project_key(folder)


def applies_in_folder(rule: Rule | Pattern, config: str, folder: str) -> bool:
    """For the hook, which has no `Home`."""
    return applies(rule, project_of(Home.find()._replace(config=Path(config)), folder))
