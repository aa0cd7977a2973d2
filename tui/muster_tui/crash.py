"""What a crash prints. People paste this into bug reports, so it holds no text of theirs."""

import traceback


def crash_report(error: BaseException) -> str:
    """The error's type and where it was raised: its message and variables may quote a log."""
    error = getattr(error, "error", None) or error  # a worker wraps the real one
    frames = traceback.extract_tb(error.__traceback__)[-12:]
    return "\n".join(
        [
            f"Muster crashed with {type(error).__name__}. Your decisions so far are saved.",
            *(f"  {frame.filename}:{frame.lineno} in {frame.name}" for frame in frames),
            "The message is left out because it may quote your logs.",
            "`muster report` prints the same review as text.",
        ]
    )
