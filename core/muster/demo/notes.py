"""The demo's vault, and the week that leaves something in it for the person to mend."""

from pathlib import Path

from muster.base import clock
from muster.base.change import apply_all
from muster.base.git import git
from muster.base.home import Home
from muster.base.settings import change_settings
from muster.demo.story_dates import Calendar
from muster.golden.evaluate import evaluate
from muster.triage.now_answers import rewrite
from muster.vault.folder import Vault, open_vault
from muster.vault.inbox import capture
from muster.vault.note import read_note
from muster.vault.scaffold import missing_files

SHIPPED = Path(__file__).with_name("vault")

_NEW_NOW = """\
- Dark mode has shipped; gift cards at checkout are next
- The new pricing page launches on {+9 in words}
"""
"""The launch is no longer the first line, so the index loses it and that tier falls."""


def write_vault(home: Home, when: Calendar) -> Vault:
    root = home.user / "notes"
    for source in (*SHIPPED.rglob("*.md"), *SHIPPED.rglob("*.toml")):
        path = root / source.relative_to(SHIPPED)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(when.dated(source.read_text(encoding="utf-8")), encoding="utf-8")
    apply_all([*missing_files(home, root), change_settings(home, "vault", folder="~/notes")])
    change_settings(home, "context", recall=True).apply()
    return open_vault(home, root)


def live_a_week(vault: Vault, when: Calendar) -> None:
    for days in range(-6, 0):
        with clock.stopped_at(when.at(days, "03:30")):
            evaluate(vault)
    with clock.stopped_at(when.at(-1, "08:50")):
        rewrite(vault, read_note(vault, "projects/Storefront.md"), when.dated(_NEW_NOW))
    with clock.stopped_at(when.at(-1, "12:10")):
        capture(vault, "Billing API: staging listens on port 8443", project="billing-api")
    with clock.stopped_at(when.at(-1, "17:30")):
        capture(vault, when.dated("the certificate has to be renewed by {+18 in words}"))


def put_under_git(vault: Vault) -> None:
    """Its own repository, or the night would commit to any that holds the temporary folder."""
    git(vault.root, "init", "--quiet", "--template=")
    git(vault.root, "add", "--all")
    who = ("-c", "user.name=Demo", "-c", "user.email=demo@example.com")
    git(vault.root, *who, "commit", "--quiet", "--message", "Notes")
