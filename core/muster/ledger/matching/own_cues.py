"""The commands and paths that a lesson names as its moment: "about to commit" is `git commit`."""

import re

from muster.ledger.entry import Cues, Lesson

_ADDING = ("npm install", "pnpm add", "yarn add", "bun add", "pip install", "uv add", "poetry add")
_COMMANDS = {
    r"commit(?:ting)?\b|(?:mak|creat|writ)\w+ (?:a |the )?commit|提交": ("git commit",),
    r"(?:force.)?push(?:ing)?\b(?! notif| to \w* ?(?:array|list|queue))|推送": ("git push",),
    r"(?:open|creat|rais|submit)\w* (?:an? |the )?(?:pr|pull request|merge request)s?\b": (
        "gh pr create", "glab mr create",
    ),
    r"merg(?:e|ing)(?:$| (?:an? |the )?(?:pr|pull request|branch|main|master|into|to)\b)": (
        "git merge", "gh pr merge",
    ),
    r"rebas(?:e|ing)\b": ("git rebase",),
    r"(?:(?:cut|tag|mak|publish)\w* (?:an? |the )?(?:new )?(?:release|package|version))"
    r"|(?:releas|publish)(?:e|ing)?$": (
        "gh release create", "npm publish", "pnpm publish", "cargo publish", "twine upload",
    ),
    r"deploy(?:ing)?\b|部署": (
        "make deploy", "run deploy", "fly deploy", "wrangler deploy", "vercel --prod",
        "kubectl apply", "helm upgrade",
    ),
    r"(?:add|install)\w* (?:or \w+ )?(?:an? )?(?:new )?(?:dependenc|package|librar)": (
        *_ADDING, "cargo add", "go get",
    ),
}  # fmt: skip
_LEAD = (
    r"(?:(?:when|whenever|i|we|you|you're|the agent|am|is|are|about to|going to|ready to|before"
    r"|asked to|git) |准备|即将)*"
)
_SKIPPED = r"(?i)\b(?:without|unless|until|instead of|skip|forget|omit)\b.*|(?<=\w )before\b.*\Z"
_PATH = r"(?:[\w.*-]+/)+(?:[\w*-]*\.[\w.*]*[\w*]|\*+)?|[\w*-]*[\w*]\.[a-z]{1,5}|\.env"
_SUFFIXES = frozenset(
    """py js jsx ts tsx go rs rb java kt swift cs php c h cpp sh sql css html vue md json toml yml
    yaml xml lock mod proto tf env ini cfg""".split()
)
_NOT_FILES = ("node.js", "next.js", "vue.js")
_PROGRAMS = r"git|gh|npm|pnpm|yarn|pip|uv|cargo|make|docker|kubectl|terraform|pytest|rm|sudo"


def own_cues(lesson: Lesson) -> Cues:
    """Never from INSTEAD: an agent that does that needs no reminder."""
    text = f"{lesson.when}\n{lesson.dont}"
    quoted = re.findall(r"`([^`\n]+)`", text)
    # After "without" stands the check that was skipped, not the moment.
    moment = re.sub(_SKIPPED, "", text)
    doings = re.split(r"[,:;] ?| or | and |\bbefore ", lesson.when.lower().rstrip(". "))
    doings.append(lesson.dont.lower())
    commands = [
        command
        for verb, named in _COMMANDS.items()
        if any(re.match(f"{_LEAD}(?:{verb})", one) for one in (lesson.when.lower(), *doings))
        for command in named
    ]
    commands += filter(None, (_command(span, moment) for span in quoted if f"`{span}`" in moment))
    unquoted = re.sub(r"`[^`\n]* [^`\n]*`", " ", moment).split()
    paths = (word.strip("`'\"(),;:").rstrip(".`") for word in unquoted)
    known = dict.fromkeys(filter(_is_path, paths))
    return Cues(paths=tuple(known), commands=tuple(dict.fromkeys(commands)))


def _is_path(word: str) -> bool:
    is_known = "/" in word or word.rpartition(".")[2] in _SUFFIXES
    return bool(re.fullmatch(_PATH, word)) and is_known and word.lower() not in _NOT_FILES


def _command(span: str, text: str) -> str:
    """Up to its first placeholder or operand. Quoted code is not a command."""
    plain = re.match(r"[a-z][\w.-]*(?: (?:--?)?[a-zA-Z][a-z\d:-]*(?= |$)){0,3}(?= |$)", span)
    is_run = re.search(rf"(?i)\b(?:run|runs|running) `{re.escape(span)}", text)
    return plain[0] if plain and (is_run or re.match(rf"(?:{_PROGRAMS})\b", span)) else ""
