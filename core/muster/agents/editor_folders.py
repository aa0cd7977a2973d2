"""Where editors of one family keep a person's settings and state, on each system."""

import sys
from pathlib import Path

from muster.base.home import Home

VARIABLES = ("APPDATA", "XDG_CONFIG_HOME")


def user_folders(home: Home, product: str) -> list[Path]:
    """This system's first. The others may have come with a home that was moved or is shared."""
    roots = {
        "linux": home.expand(home.env.get("XDG_CONFIG_HOME") or ".config"),
        "darwin": home.user / "Library" / "Application Support",
        "win32": home.expand(home.env.get("APPDATA") or "AppData/Roaming"),
    }
    own = roots.pop(sys.platform if sys.platform in roots else "linux")
    others = (root for root in roots.values() if (root / product).is_dir())
    return [root / product / "User" for root in (own, *others)]
