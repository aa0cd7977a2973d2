"""The notes that belong to a project that agents work on."""

from muster.base.project import project_name
from muster.vault.catalog import Catalog
from muster.vault.note_brief import NoteBrief
from muster.vault.repo_notes.lookup import repository_of, slug


def notes_of(catalog: Catalog, project: str) -> list[NoteBrief]:
    """By `repo:`, or else by name. `project` is a key, or only a name, as in an inbox line."""
    home, name = catalog.vault.home, slug(project_name(project))
    found = [e for e in catalog.managed if (tied := e.tie) and tied.holds(home.user, project)]
    if "/" not in project:
        found += [
            entry
            for entry in catalog.managed
            if entry.repo and slug(project_name(repository_of(home.user, entry.repo))) == name
        ]
    found = found or [
        entry
        for entry in catalog.managed
        if entry.type == "project"
        and not (entry.repo and "/" in project)
        and name in filter(None, map(slug, [entry.name, entry.title, *entry.aliases]))
    ]
    distinct = {entry.file: entry for entry in found}.values()
    return sorted(distinct, key=lambda entry: (entry.type != "project", not entry.active))
