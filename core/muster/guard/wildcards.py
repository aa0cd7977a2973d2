"""Comparing words with a rule's wildcards, in linear time."""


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
