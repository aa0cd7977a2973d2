"""Every command here is a string for the evaluator. None is run."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.shells.splitting import UnreadableCommand
from muster.guard.evaluator import Evaluator
from muster.guard.examples import command_and_shell
from muster.guard.rule_file import shipped_rules

SHIPPED = Evaluator(shipped_rules())

WIPES = r"""
rm -rf /c/Users/dev
rm -rf /mnt/c/users/dev/*
rm -rf /cygdrive/d/
rm -rf /c
rm -rf "$USERPROFILE"
rm -rf "$HOMEDRIVE$HOMEPATH"
rm -rf "${HOME%/}"/{*,.*}
rm -rf /home/$USER
rm -rf ~dev
rm -rf ~/code/..
rm -rf ~/./
rm -rf /{usr,tmp/x}
rm -rf /Volumes/Backup
target=$HOME; rm -rf "$target"
cd ~ && rm -rf *
cd; rm -rf ./*
cd / && sudo rm -rf usr
cd /home && rm -rf dev
cd ~/code && rm -rf ../*
cd ~ && rm -rf "$PWD"
(cd ~ && rm -rf *)
cd ~ && bash -c 'rm -rf *'
pushd ~; pushd /tmp; popd; rm -rf *
find ~ -delete
find / -mindepth 1 -maxdepth 1 -exec rm -rf {} +
find "$HOME" -type f -exec rm -f {} \;
find ~ -print0 | xargs -0 rm -rf
cd ~ && ls -A | xargs rm -rf
echo ~ | xargs -I{} rm -rf {}
wsl -d Ubuntu rm -rf /mnt/c
PS> cmd /c "rd /s /q \"C:\work\old build\""
PS> cmd /c "cd /d %USERPROFILE% && del /s /q *.*"
PS> Remove-Item -Recurse ${env:UserProfile}
PS> Remove-Item -Recurse "$env:SystemDrive\"
PS> Remove-Item -Recurse \\?\D:\Users\dev
PS> Remove-Item -Recurse \\wsl$\Ubuntu\home\dev
PS> $Old = $HOME; Remove-Item $old -Recurse
PS> Set-Location ~; Remove-Item * -Recurse -Force
PS> Get-ChildItem $HOME -Force | Remove-Item -Recurse
PS> gci C:\ -Recurse | ri
"""
SPARES = r"""
rm -rf /c/Users/dev/code/dist
rm -rf /mnt/cache
rm -rf /w
rm -rf $HOME_COPY "$HOME.bak" $home
rm -rf ~/*.log ~/*/node_modules
rm -rf *
export HOME=$(mktemp -d); make test; rm -rf "$HOME"
d=~; for d in a b; do rm -rf $d; done
rm -rf "$UNKNOWN"/*
cd ~ && rm -rf build
cd ~; cd "$(mktemp -d)" && rm -rf *
cd ~; cd $OUT && rm -rf *
cd ~; cd -; rm -rf *
(cd ~ && ls); rm -rf *
x=$(cd / && pwd); rm -rf *
y=`cd /`; rm -rf *
bash -c 'cd /'; rm -rf bin
pushd ~; popd; rm -rf *
cd /tmp/x && rm -rf ../y bin lib
find ~ -name '*.pyc' -delete
find ~ -type d -empty -delete
find ~ -type d -name node_modules -prune -exec rm -rf {} +
find ~ -maxdepth 1 -type f -delete
find ~ -exec rm -rf {}/cache \;
ls ~ | grep tmp | xargs rm -rf
ls ~ | rm -rf build
PS> cmd /c 'rd /s /q "C:\work\old build"'
PS> cmd /c rd /s /q "C:\work\old build"
PS> Get-ChildItem $HOME -Filter *.tmp -Recurse | Remove-Item -Recurse
PS> Get-ChildItem $HOME *.tmp | Remove-Item -Recurse
PS> Get-ChildItem ~ | Where-Object Name -like 'tmp*' | Remove-Item -Recurse
PS> $p = $HOME; $p = Join-Path $p x; Remove-Item $p -Recurse
PS> $p = $HOME + '\x'; Remove-Item $p -Recurse
"""


def matched(written, folder=""):
    return [one.rule.id for one in SHIPPED.matches(*command_and_shell(written), folder=folder)]


def test_a_home_or_drive_is_known_however_it_is_spelt_or_reached():
    lines = WIPES.strip().splitlines()
    assert [line for line in lines if matched(line) != ["rm-recursive-root"]] == []


@pytest.mark.parametrize("folder", ["", "/home/dev/code/shop"])
def test_what_only_passes_by_a_home_is_let_through(folder):
    assert [line for line in SPARES.strip().splitlines() if matched(line, folder)] == []


def test_the_line_starts_in_the_agents_folder():
    assert matched("rm -rf *", "/Users/dev")
    assert matched("rm -rf ../*", "/home/dev/shop")
    assert matched("PS> rm -Recurse *", "C:\\Users\\dev")
    assert not matched("cd shop && rm -rf *", "/Users/dev")


def test_other_spellings_of_throwing_work_away():
    for discards in ("./cart.py", ".gitignore", "HEAD Makefile", "main src/", "-f", "'*.css'"):
        assert matched(f"git checkout {discards}") == ["git-discard-worktree"], discards
    assert matched("git switch --discard-changes main") == ["git-discard-worktree"]
    for keeps in ("v1.2", "fix/cart", "upgrade/next.js", "HEAD"):
        assert matched(f"git checkout {keeps}") == [], keeps


@given(st.lists(st.sampled_from([*"~/$%{},;|()=*\\ ", "..", "cd ", "rm -rf ", "HOME", "popd"])))
def test_any_line_is_judged_or_called_unreadable(pieces):
    for shell in ("bash", "powershell", "cmd"):
        try:
            found = SHIPPED.matches("".join(pieces), shell, folder="/srv/shop")
        except UnreadableCommand:
            continue
        assert all(one.command.program == "rm" for one in found)
