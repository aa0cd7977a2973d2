"""A small vault with work waiting for the night."""

from muster.base import clock
from muster.base.git import git

FACT = "Billing staging listens on port 8443"
GOLDEN = """\
[[question]]
id = "cutover"
question = "When is the billing cut-over?"
answer = "14 January"
tier = "index"
"""


def project(title, now):
    front = f"---\ntype: project\nstatus: active\n---\n# {title}\n"
    return f"{front}## Now\n- {now} (as of {clock.today()})\n"


def make_vault(home, *, under_git=True, settings=""):
    root = home.user / "notes"
    (root / "_eval").mkdir(parents=True)
    files = {
        "Billing.md": project("Billing", "The billing cut-over is 14 January"),
        "Garden.md": project("Garden", "Planting garlic"),
        "Diary.md": "Dear diary\n",
        "_inbox.md": "",
        "_eval/golden.toml": GOLDEN,
    }
    for name, text in files.items():
        (root / name).write_text(text, encoding="utf-8")
    if under_git:
        git(root, "init", "--initial-branch=main")
        git(root, "add", ".")
        git(root, "commit", "-m", "Start")
    (root / "_inbox.md").write_text(f"- {FACT}\n", encoding="utf-8")
    home.config.mkdir(parents=True, exist_ok=True)
    home.settings_file.write_text(f"[vault]\nfolder = '{root}'\n{settings}", encoding="utf-8")
    return root


def commit_upstream(root, name, text):
    """Give the vault an upstream that is one commit ahead."""
    other = root.parent / "other"
    git(root.parent, "clone", str(root), str(other))
    (other / name).write_text(text, encoding="utf-8")
    git(other, "add", name)
    git(other, "commit", "-m", "From the other machine")
    git(root, "remote", "add", "origin", str(other))
    git(root, "config", "branch.main.remote", "origin")
    git(root, "config", "branch.main.merge", "refs/heads/main")


def every_byte(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
