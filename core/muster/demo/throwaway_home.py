"""The demo's throwaway home. While it is open, the whole process sees no other."""

import os
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from muster.base.home import Home
from muster.demo.story import furnish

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
    "COMSPEC",
    "TMUX",
    "WT_SESSION",
)
_CUT_OFF = {"MUSTER_NOTIFY": "off", "GIT_CONFIG_NOSYSTEM": "1"}


@contextmanager
def demo_home() -> Iterator[Home]:
    outside = dict(os.environ)
    with TemporaryDirectory(prefix="muster-demo-", ignore_cleanup_errors=True) as folder:
        user = str(Path(folder).resolve())
        inside = {name: value for name, value in outside.items() if name.startswith(_KEPT)}
        _set_environment(inside | _CUT_OFF | {"HOME": user, "USERPROFILE": user})
        try:
            with chdir(user):
                home = Home.find()
                furnish(home)
                yield home
        finally:
            _set_environment(outside)


def _set_environment(variables: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(variables)
