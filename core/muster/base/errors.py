"""The one error that front ends catch and show."""

import sys


class MusterError(Exception):
    """Something the person can mend. The message says what and where; the hint, what next."""

    def __init__(self, message: str, *, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\n{self.hint}" if self.hint else self.message


def explain(error: MusterError | OSError | UnicodeEncodeError) -> MusterError:
    """Any kind of expected failure, in the words of a MusterError."""
    if isinstance(error, MusterError):
        return error
    if isinstance(error, UnicodeEncodeError):  # stray bytes in an argument or a file's name
        near = error.object[max(error.start - 60, 0) : error.end + 20]
        return MusterError(
            f"“{near}” is not valid {error.encoding.upper()}",
            hint="Retype the text, or rename the file or folder.",
        )
    import errno
    import os

    if error.errno == errno.ENOENT and not os.path.isabs(str(error.filename)):
        try:
            os.getcwd()
        except FileNotFoundError:
            return MusterError("The current folder no longer exists", hint="Change to another.")
    in_the_way = "A file stands where a folder is needed. Move it, or choose another path."
    hints = {
        errno.ENOSPC: "Free some disk space and try again; what was stored before is intact.",
        errno.EROFS: "The disk is read-only. Mount it for writing, or set MUSTER_HOME elsewhere.",
        errno.EACCES: "Check its owner and permissions.",
        errno.ENOENT: "Check the path.",
        errno.EEXIST: in_the_way,
        errno.ENOTDIR: in_the_way,
    }
    if sys.platform == "win32":
        hints[errno.EACCES] = "Close any program that has it open, and check its permissions."
    elif sys.platform == "darwin":
        hints[errno.EPERM] = full_disk_access()
    where = f"{error.filename}: " if error.filename else ""
    return MusterError(f"{where}{error.strerror or error}", hint=hints.get(error.errno or 0, ""))


def full_disk_access() -> str:
    """macOS asks the person on behalf of a terminal, but never on behalf of a launchd job."""
    import os

    return (
        "macOS keeps background jobs out of Desktop, Documents, Downloads, cloud folders and other "
        f"disks. Give {os.path.realpath(sys.executable)} Full Disk Access (System Settings, "
        "Privacy & Security), or move the folder."
    )
