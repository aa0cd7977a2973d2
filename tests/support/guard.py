"""Rules files, live evaluations and review steps for the guard's tests."""

import json

from muster.base import hook_log
from muster.guard.firing_labels import label
from muster.guard.graduation import standing_of
from muster.guard.live import judge
from muster.guard.rule_file import rules_path
from muster.mine.hook_intake import take_in

DEPLOY = {
    "id": "no-deploy",
    "reason": "Releases go through CI.",
    "instead": "Open a pull request.",
    "match": [{"program": "fly", "subcommand": "deploy"}],
    "must_match": ["fly deploy"],
    "must_not_match": ["fly status"],
}


def write_rules(home, *entries):
    home.config.mkdir(parents=True, exist_ok=True)
    rules_path(home).write_text(json.dumps({"rules": entries}, indent=2), encoding="utf-8")


def verdict_on(home, command, shell="bash", folder="/work/shop"):
    return judge(
        str(home.config), str(home.cache), command, shell, str(folder), data=str(home.data)
    )


def seen_live(home, command, session="s1", call=""):
    """What the pre-tool hook logs, taken in."""
    verdict = verdict_on(home, command)
    fields = {
        "call": call,
        "shell": "bash",
        "command": command[:4_000],
        "rules": [{"rule": rule.id, "mode": rule.mode} for rule in verdict.rules],
        "denied": verdict.denied and verdict.denied.id,
        "bypassed": verdict.bypassed,
        "unparsed": verdict.unparsed,
    }
    hook_log.append(str(home.data), "evaluation", "claude", session, "/work/shop", **fields)
    take_in(home)


def ran(log, *commands):
    log.user("Tidy up.")
    for command in commands:
        log.run(command)
    log.say("There.").mine()
    return log


def label_all(home, rule, said):
    for group in standing_of(home, rule).groups:
        label(home, group, said)


def press(item, key):
    return next(choice for choice in item.choices if choice.key == key).run()


def submit(form, **typed):
    return form.submit({field.name: field.value for field in form.fields} | typed)


def text_of(sections):
    return "\n".join(t for one in sections for t in (one.heading, *(x.text for x in one.lines)))
