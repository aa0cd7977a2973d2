"""Where settings, data and cache live on each platform.

The pre-tool hook needs this too, and cannot afford to import platformdirs or pathlib.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


def user_folder(env: "Mapping[str, str]") -> str:
    return env.get("USERPROFILE" if sys.platform == "win32" else "HOME") or os.path.expanduser("~")


def folders(env: "Mapping[str, str]", platform: str = sys.platform) -> tuple[str, str, str]:
    """The config, data and cache folders. MUSTER_HOME moves all three."""
    join, user = os.path.join, user_folder(env)
    if chosen := env.get("MUSTER_HOME"):
        root = os.path.abspath(os.path.expanduser(chosen))
        return join(root, "config"), join(root, "data"), join(root, "cache")
    if platform == "win32":
        roaming = env.get("APPDATA") or join(user, "AppData", "Roaming")
        local = join(env.get("LOCALAPPDATA") or join(user, "AppData", "Local"), "muster")
        return join(roaming, "muster"), join(local, "data"), join(local, "cache")
    if platform == "darwin":
        root = join(user, "Library", "Application Support", "muster")
        return join(root, "config"), join(root, "data"), join(user, "Library", "Caches", "muster")

    def xdg(variable: str, default: str) -> str:
        chosen = env.get(variable, "")
        return join(chosen if os.path.isabs(chosen) else join(user, default), "muster")

    return (
        xdg("XDG_CONFIG_HOME", ".config"),
        xdg("XDG_DATA_HOME", ".local/share"),
        xdg("XDG_CACHE_HOME", ".cache"),
    )
