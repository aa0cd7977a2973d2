"""How well-known programs read their arguments, so that a value is never taken for an option."""

from muster.base.shells.wrappers import GIT_GLOBAL_VALUES

_MERGING = "-s -X --strategy --strategy-option"
_SQL_CLIENT = "-h --host --port"

VALUE_OPTIONS = {
    "git": GIT_GLOBAL_VALUES,
    "git add": "--chmod --pathspec-from-file",
    "git am": "-C -p --directory --exclude --include --patch-format --whitespace",
    "git branch": "-u --set-upstream-to --format --sort --points-at",
    "git checkout": "-b -B --orphan --conflict --pathspec-from-file",
    "git clean": "-e --exclude",
    "git commit": "-m -F -C -c -t --message --file --reuse-message --reedit-message --template"
    " --author --date --fixup --squash --cleanup --trailer --pathspec-from-file",
    "git merge": f"{_MERGING} -m -F --message --file --into-name --cleanup",
    "git pull": f"{_MERGING} -o --server-option --depth --upload-pack",
    "git push": "-o --push-option --repo --receive-pack --exec",
    "git rebase": f"{_MERGING} -x -C --exec --onto --whitespace",
    "git reset": "--pathspec-from-file",
    "git restore": "-s --source --conflict --pathspec-from-file",
    "git stash": "-m --message --pathspec-from-file",
    "git switch": "-c -C --create --force-create --orphan",
    "git tag": "-m -F -u --message --file",
    "aws": "--profile --region --output --query --endpoint-url",
    "az": "-o -g -n --output --query --subscription --resource-group --name",
    "docker": "-H --host --context --config --log-level",
    "docker compose": "-p --file --project-name --profile --env-file",
    "gh": "-R -b -t --repo --body --title",
    "helm": "-n --namespace --kube-context --kubeconfig",
    "kubectl": "-n -l -o --namespace --selector --output --context --cluster --kubeconfig",
    "make": "-C -f --directory --file",
    "npm": "-w --workspace --prefix --registry --tag",
    "pnpm": "-C -F --dir --filter",
    "mysql": f"{_SQL_CLIENT} -u -P -D -e --user --database --execute",
    "psql": f"{_SQL_CLIENT} -U -p -d -c -f --username --dbname --command --file",
    "redis-cli": "-h -p -n -a -u",
}

# Letters whose value is optional, and so can only be the rest of their own word.
ATTACHED_VALUES = {
    "git commit": "uS", "git merge": "S", "git pull": "Sr", "git rebase": "Sr", "git am": "S",
    "mysql": "p",
}  # fmt: skip

N_IS_A_PREVIEW = ("git add", "git clean", "git push", "rsync", "make")

CMD_BUILT_INS = ("rd", "rmdir", "del", "erase", "copy", "move", "dir")

CMDLET_ALIASES = (
    "rm", "ri", "del", "erase", "rd", "rmdir", "mv", "mi", "move", "cp", "copy", "gci", "ls", "dir",
)  # fmt: skip
CMDLET_VERBS = (
    "add-", "clear-", "copy-", "disable-", "enable-", "format-", "get-", "install-", "invoke-",
    "move-", "new-", "out-", "publish-", "remove-", "rename-", "reset-", "restart-", "set-",
    "start-", "stop-", "uninstall-", "unregister-", "update-",
)  # fmt: skip
CMDLET_VALUES = (
    "-filter -include -exclude -credential -stream -erroraction -errorvariable -warningaction"
    " -outvariable -ea -ev -wa -ov"
)
