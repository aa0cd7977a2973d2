"""The one error that front ends catch and show."""


class MusterError(Exception):
    """Something the person can mend. The message says what and where; the hint, what next."""

    def __init__(self, message: str, *, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\n{self.hint}" if self.hint else self.message


def explain(error: MusterError | OSError) -> MusterError:
    """Either kind of expected failure, in the words of a MusterError."""
    if isinstance(error, MusterError):
        return error
    import errno

    hints = {
        errno.ENOSPC: "Free some disk space and try again; what was stored before is intact.",
        errno.EROFS: "The disk is read-only. Mount it for writing, or set MUSTER_HOME elsewhere.",
        errno.EACCES: "Check its owner and permissions.",
        errno.ENOENT: "Check the path.",
    }
    where = f"{error.filename}: " if error.filename else ""
    return MusterError(f"{where}{error.strerror or error}", hint=hints.get(error.errno or 0, ""))
