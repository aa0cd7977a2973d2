"""A small hand-written vault, for tests of routing and the eval."""

import json

from muster.base.settings import change_settings
from muster.vault.folder import open_vault
from muster.vault.inbox import read_inbox

BILLING, WEBSITE, ANA = "projects/Billing API.md", "projects/Website.md", "people/Ana Costa.md"

NOTES = {
    BILLING: """\
---
type: project
status: active
aliases: [billing]
repo: ~/src/billing-api
---
# Billing API
## Now
- Moving invoices to the new queue; cut-over is 14 January (as of 2026-12-20)
- Staging listens on port 8080 (as of 2026-12-20)
## Never drift
- Amounts are integer cents.
## Decisions
- 2026-11-02: keep Postgres, on the advice of [[Ana Costa]].
## Log
- 2026-12-01: the payment provider is Adyen.
""",
    WEBSITE: """\
---
type: project
status: active
---
# Website
## Now
- The pricing page redesign launches on 8 February (as of 2026-12-20)
""",
    ANA: """\
---
type: person
aliases: [Ana]
---
# Ana Costa
Works from Lisbon.
""",
}


def billing_vault(home, folder="notes"):
    """Write the vault and record it in the settings."""
    root = home.user / folder
    for file, text in NOTES.items():
        (root / file).parent.mkdir(parents=True, exist_ok=True)
        (root / file).write_bytes(text.encode())
    change_settings(home, "vault", folder=str(root)).apply()
    return open_vault(home, root)


def text_of(vault, file):
    return (vault.root / file).read_text(encoding="utf-8")


def rewrite(vault, file, old, new):
    text = text_of(vault, file)
    assert old in text
    (vault.root / file).write_bytes(text.replace(old, new).encode())


def inbox_facts(vault):
    return [line.fact for line in read_inbox(vault).lines]


def ask(vault, name, question, answer, tier, **more):
    """Add a golden question as a person would type it."""
    keys = {"id": name, "question": question, "answer": answer, "tier": tier, **more}
    (vault.root / "_eval").mkdir(exist_ok=True)
    with (vault.root / "_eval/golden.toml").open("a", encoding="utf-8") as file:
        file.write("[[question]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items()))


def press(item, key):
    return next(choice for choice in item.choices if choice.key == key).run()


def shown(item):
    return "\n".join(line.text for section in item.detail() for line in section.lines)
