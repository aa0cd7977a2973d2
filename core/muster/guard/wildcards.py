"""Comparing words and folders with a rule's wildcards, in linear time."""

from muster.base.shells.command import Quoted


def fits(pattern: str, text: str) -> bool:
    """`*` stands for any text, and `[*]` for a star."""
    if "*" not in pattern:
        return pattern == text
    first, *rest = (part.replace("\0", "*") for part in pattern.replace("[*]", "\0").split("*"))
    if not rest:
        return first == text
    at = len(first)
    for part in rest[:-1]:
        if (found := text.find(part, at)) < 0:
            return False
        at = found + len(part)
    return text.startswith(first) and text.endswith(rest[-1]) and len(text) - len(rest[-1]) >= at


def literal(text: str) -> str:
    """The pattern that fits only this text."""
    return text.replace("*", "[*]")


def names_one_of(folders: tuple[str, ...], operands: list[str], shell: str) -> bool:
    """Whether an operand is one of these folders, or everything in one."""
    by_depth: dict[int, list[list[str]]] = {}
    for folder in folders:
        wanted = _names(folder.replace("\\", "/"))
        by_depth.setdefault(len(wanted), []).append(wanted)
    for operand in {operand for operand in operands if operand and not isinstance(operand, Quoted)}:
        windows = shell != "bash" or _has_drive(operand)
        names = _names(operand.replace("\\", "/") if windows else operand)
        if len(names) > 1 and names[-1] == "*":
            names.pop()
        if any(_same(wanted, names, shell) for wanted in by_depth.get(len(names), ())):
            return True
    return False


def _same(wanted: list[str], names: list[str], shell: str) -> bool:
    if wanted[0] == "?:" and len(names[0]) == 2 and _has_drive(names[0]):
        wanted = [names[0], *wanted[1:]]
    if _has_drive(wanted[0]) or (shell != "bash" and wanted[0].startswith(("$", "%"))):
        wanted, names = [w.lower() for w in wanted], [n.lower() for n in names]
    return all(map(fits, wanted, names))


def _names(path: str) -> list[str]:
    """An absolute path starts with an empty name. `${HOME}` and `${HOME:?}` become `$HOME`."""
    first, *rest = path.split("/")
    if first.startswith("${") and first.endswith("}"):
        first = "$" + first[2:-1].partition(":?")[0]
    return [first, *filter(None, rest)]


def _has_drive(path: str) -> bool:
    return path[1:2] == ":" and path[0].isalpha()
