from pathlib import Path

import pytest

from muster.base.document import Document
from muster.vault.note import Note
from muster.vault.routing.superseding import resembled

NOW = [
    "Moving invoices to the new queue; cut-over is 14 January",
    "Rate limit is 100 requests a minute",
    "Owner: Ana Costa",
    "上线日期是3月5日，负责人是李雷",
]
TEXT = "# Billing\n## Now\n" + "".join(f"- {line} (as of 2026-12-20)\n" for line in NOW)
NOTE = Note("Billing.md", Document.of(Path("Billing.md"), TEXT.encode()))


@pytest.mark.parametrize(
    ("fact", "line"),
    [
        ("billing: the cut-over is on 21 January", 0),
        ("billing allows 250 requests a minute", 1),
        ("billing: limit raised to 300 rpm", 1),
        ("billing: the owner is Bruno", 2),
        ("负责人换成韩梅梅", 3),
        ("上线日期是4月1日", 3),
    ],
)
def test_a_new_value_for_the_same_thing_resembles_its_now_line(fact, line):
    assert resembled(NOTE, fact).text.startswith(NOW[line])


@pytest.mark.parametrize(
    "fact",
    [
        "billing: the queue has a dead-letter topic",
        "billing sends invoices as PDF",
        "billing: the database moved to Frankfurt",
        "billing retries 100 times",
        "沙箱端口是9443",
    ],
)
def test_a_word_or_a_number_in_common_is_not_enough(fact):
    assert resembled(NOTE, fact) is None
