"""A note's Now block: how old it is, and the edits that renew it."""

from muster.vault.note_edits import confirm_now, now_text, replace_now_line, rewrite_now, set_status
from muster.vault.now_block import newer_facts, now_date
from muster.vault.restructure import restructure

__all__ = [
    "confirm_now",
    "newer_facts",
    "now_date",
    "now_text",
    "replace_now_line",
    "restructure",
    "rewrite_now",
    "set_status",
]
