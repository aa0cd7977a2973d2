"""One thing that is wrong, and how to mend it."""

from dataclasses import dataclass

ERROR, WARNING = "error", "warning"


@dataclass(frozen=True, slots=True)
class LintFinding:
    file: str
    line: int
    rule: str
    message: str
    """Holds no line number, so that a finding can be recognised after an edit above it."""
    fix: str
    target: str = ""
    """What a link or trigger points at."""
    severity: str = WARNING
    """The rules leave this to `lint`, which knows the vault's settings."""
    quiet: bool = False
    """An unresolved link with no sign of a mistake. It is counted, and asks for nothing."""
