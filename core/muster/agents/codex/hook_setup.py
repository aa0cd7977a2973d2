"""Codex's hooks share one file, and each runs only once the person has trusted it."""

from pathlib import Path

from muster.agents.hook_setup import HookSetup, json_object, nested_denial
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.typed_file import parse_toml


class AgentHooks(HookSetup):
    file = "hooks.json"
    logs = "*sessions/**/*.jsonl*"
    after_install = (
        'Restart Codex and trust the hooks at "Hooks need review" (or with /hooks). '
        "Until then it skips them without a word."
    )
    after_removal = (
        "Codex trusts a hook by its place in the file, so it may ask about your others again."
    )

    def trusts(self, file: Path, place: tuple[str | int, ...]) -> bool:
        """Codex records its trust under the file, the event and the hook's place in the list."""
        try:
            trusted = parse_toml(Document.read(file.with_name("config.toml")))["hooks"]["state"]
            _, _, group, _, handler = place
            ending = f"{file.name}:pre_tool_use:{group}:{handler}"
            return any(key.endswith(ending) for key in trusted)
        except (MusterError, LookupError, TypeError, ValueError):
            return False

    def denies(self, output: str) -> bool:
        answer = json_object(output)
        return nested_denial(answer) and answer.keys() <= {"hookSpecificOutput", "systemMessage"}
