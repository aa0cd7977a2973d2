"""Showing untrusted text so that it stays text."""

import re

_COLOUR = re.compile(r"\x1b\[[0-9;:]*[mK]")
_VISIBLE = {code: chr(0x2400 + code) for code in range(32) if code not in (9, 10)} | dict.fromkeys(
    [*range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A), *range(0xD800, 0xE000)],
    "\ufffd",
)
_VISIBLE |= {0x2028: " ", 0x2029: " "}
_MARKDOWN = r"[\\`*_\[\]<>|#~$&]|%(?=%)|(?<=:)/(?=/)"


def defused(text: str) -> str:
    """Control characters made visible, one for one, so that offsets into the text still hold."""
    return text.replace("\r\n", " \n").translate(_VISIBLE)


def printable(text: str) -> str:
    """Text that cannot drive a terminal: colour codes dropped, other controls made visible."""
    return _COLOUR.sub("", text).replace("\r\n", "\n").translate(_VISIBLE)


def one_line(text: str, width: int = 200) -> str:
    line = " ".join(printable(text[: width * 20]).split())
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def markdown_text(text: str, width: int = 300) -> str:
    """One line that Markdown shows as written: no link, image, tag or table cell."""
    return re.sub(_MARKDOWN, r"\\\g<0>", one_line(text, width))


def count(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def at_most(lines: list[str] | tuple[str, ...], most: int) -> list[str]:
    return [*lines[:most], f"and {len(lines) - most:,} more"] if len(lines) > most else [*lines]
