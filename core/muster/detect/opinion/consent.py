"""Whether the second opinion is on, and what it may see. All that sends log text asks here."""

import sqlite3
from dataclasses import replace

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.history.projects import Projects
from muster.history.settings import history_settings
from muster.history.store import project_folders, project_keys
from muster.model.settings import ModelSettings, model_settings


def is_on(home: Home) -> bool:
    """A mistake in the settings counts as off: the rules must go on without the model."""
    try:
        return bool(model_settings(home).second_opinion)
    except MusterError:
        return False


class Visible:
    """The projects and agents that the person has not left out."""

    def __init__(
        self, home: Home, db: sqlite3.Connection, settings: ModelSettings | None = None
    ) -> None:
        settings, history = settings or model_settings(home), history_settings(home)
        self._db, self._agents = db, settings.excluded_agents
        # What was imported before it was excluded from history is left out too.
        names = (*settings.exclude_projects, *history.exclude)
        self._projects = Projects(db, replace(history, exclude=names)) if names else None
        self._hidden: dict[str, bool] = {}

    def may_see(self, project: str, agent: str) -> bool:
        if project not in self._hidden:
            self._hidden[project] = self._is_hidden(project)
        return not self._hidden[project] and agent not in self._agents

    def _is_hidden(self, project: str) -> bool:
        """Naming any one of a project's folders or former keys leaves all of it out."""
        if not self._projects:
            return False
        folders = project_folders(self._db, project) or [project]
        keys = project_keys(self._db, project)
        return any(self._projects.excluded(folder, key) for folder in folders for key in keys)
