"""The opt-in commit of the inbox after each capture."""

from muster.base.git import git, repository_root
from muster.vault.folder import INBOX, Vault
from muster.vault.inbox import inbox_lock
from muster.vault.settings import vault_settings

SECONDS = 5


def commit_capture(vault: Vault) -> None:
    """Commit the inbox alone. The person's other changes, staged or not, stay as they are."""
    if not vault_settings(vault.home).commit_captures or not repository_root(vault.root):
        return
    with inbox_lock(vault, wait=SECONDS):  # parallel captures would fight over git's own lock
        if git(vault.root, "status", "--porcelain", "--", INBOX, timeout=SECONDS):
            git(vault.root, "add", "--", INBOX, timeout=SECONDS)
            git(vault.root, "commit", "-m", "Capture a fact", "--", INBOX, timeout=SECONDS)
