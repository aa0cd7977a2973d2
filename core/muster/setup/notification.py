"""A desktop notification. Best effort: it never fails its caller and is never the only signal."""

import shutil
import subprocess
import sys
from contextlib import suppress

from muster.base.child_processes import NO_WINDOW
from muster.base.home import Home
from muster.base.text import one_line

TITLE = "Muster"

_APPLESCRIPT = (
    "on run argv",
    "display notification (item 2 of argv) with title (item 1 of argv)",
    "end run",
)
# Windows shows a toast only for a registered app, so it is sent as PowerShell's own.
_POWERSHELL = r"""
$ui = [Windows.UI.Notifications.ToastNotificationManager, Windows, ContentType = WindowsRuntime]
$toast = $ui::GetTemplateContent('ToastText02')
$lines = $toast.GetElementsByTagName('text')
$lines.Item(0).InnerText = $env:MUSTER_TITLE
$lines.Item(1).InnerText = $env:MUSTER_BODY
$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'
$ui::CreateToastNotifier($app).Show($toast)
"""


def notify(home: Home, text: str, *, wait: float = 0, platform: str = sys.platform) -> None:
    """MUSTER_NOTIFY=off sends nothing.

    A hook cannot wait. The night must, or its scheduler ends the notifier along with it.
    """
    if home.env.get("MUSTER_NOTIFY", "").strip().lower() in ("off", "0", "false", "no"):
        return
    body = one_line(text)
    name, *arguments = _command(body, platform)
    if program := shutil.which(name, path=home.env.get("PATH", "")):
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.Popen(
                [program, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={**home.env, "MUSTER_TITLE": TITLE, "MUSTER_BODY": body},
                start_new_session=True,
                creationflags=NO_WINDOW,
            ).wait(wait)


def _command(body: str, platform: str) -> list[str]:
    """The text travels as an argument or a variable, and is never part of a script."""
    if platform == "darwin":
        return ["osascript", *(word for line in _APPLESCRIPT for word in ("-e", line)), TITLE, body]
    if platform == "win32":
        quiet = ["-NoProfile", "-NonInteractive", "-WindowStyle", "Hidden"]
        return ["powershell.exe", *quiet, "-Command", _POWERSHELL]
    markup_free = body.replace("&", "&amp;").replace("<", "&lt;")
    return ["notify-send", f"--app-name={TITLE}", "--", TITLE, markup_free]
