"""Each active project's instruction files against its repository. This changes none of them."""

from muster.base.project import project_name
from muster.base.text import at_most, count
from muster.instructions.last_checks import check_projects, keep_checks
from muster.night.stage import Night, Skipped

LISTED = 5


def instructions(night: Night) -> str:
    checks = dict(check_projects(night.home))
    if not night.dry_run:
        keep_checks(night.home, checks)
    if not checks:
        raise Skipped("no active project has a repository on this machine")
    stale = 0
    for project, check in checks.items():
        stale += len({(one.file, one.line) for one in check.findings})
        lines = [f"{one.file}:{one.line}: {one.message}" for one in check.findings]
        said = [*at_most(lines, LISTED), *check.limits]
        night.findings += [f"{project_name(project)}: {line}" for line in said]
    files = sum(len(check.files) for check in checks.values())
    return (
        f"{count(stale, 'stale line')} in {count(files, 'file')} of {count(len(checks), 'project')}"
    )
