"""The demo's throwaway home. While it is open, the whole process sees no other."""

import os
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from muster.base.home import Home
from muster.demo.logs import project_folder, write_logs
from muster.mine.run import mine

PROJECTS = ("billing-api", "storefront", "deploy-tools")

_KEPT = (
    "PATH",
    "TERM",
    "COLORTERM",
    "NO_COLOR",
    "LANG",
    "LC_",
    "TZ",
    "EDITOR",
    "VISUAL",
    "SYSTEMROOT",
    "TMUX",
)


@contextmanager
def demo_home() -> Iterator[Home]:
    outside = dict(os.environ)
    with TemporaryDirectory(prefix="muster-demo-", ignore_cleanup_errors=True) as folder:
        user = str(Path(folder).resolve())
        inside = {name: value for name, value in outside.items() if name.startswith(_KEPT)}
        _set_environment(inside | {"HOME": user, "USERPROFILE": user, "MUSTER_NOTIFY": "off"})
        try:
            with chdir(user):
                home = Home.find()
                _furnish(home)
                yield home
        finally:
            _set_environment(outside)


def _set_environment(variables: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(variables)


def _furnish(home: Home) -> None:
    for name in PROJECTS:
        git = project_folder(home, name) / ".git"
        git.mkdir(parents=True)
        remote = f'[remote "origin"]\n\turl = https://example.com/shop/{name}.git\n'
        (git / "config").write_text(remote, encoding="utf-8")
    write_logs(home)
    mine(home)
