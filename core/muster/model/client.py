"""The model: an optional command that takes a prompt on stdin and prints a reply.

A reply is data that code has checked, or it is a `ModelFailed`. It is never run or trusted.
"""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from string import Template
from typing import TypeVar

from muster.base import clock
from muster.base.change import write_atomically
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home, private_folder
from muster.base.own_call import FIRST_LINE, VARIABLE
from muster.base.redact import redact
from muster.base.text import one_line
from muster.model.settings import ModelSettings, model_settings

T = TypeVar("T")

MAX_FAILURES_IN_A_ROW = 3


class ModelFailed(MusterError):
    """This call gave nothing usable. The next one may."""


class ModelUnavailable(ModelFailed):
    """No further call of this run will be made."""


class BadReply(ModelFailed):
    """The command ran, and what it printed failed its check."""

    def __init__(self, model: str, cause: str) -> None:
        super().__init__(
            f"{model} gave a bad reply: {cause}",
            hint="Nothing was changed. If it keeps happening, try another model.",
        )
        self.cause = cause


@dataclass(frozen=True, slots=True)
class LastCall:
    at: datetime
    failure: str
    """Empty when the call worked."""
    worked: datetime | None
    """When a call last did."""


@dataclass(slots=True)
class Model:
    """One run's use of the model: whatever shares this object shares its budget."""

    home: Home
    name: str
    command: list[str]
    settings: ModelSettings
    calls: int = 0
    _failures_in_a_row: int = 0

    def installed(self) -> str | None:
        return installed(self.home, self.command[0])

    def ask(
        self,
        prompt: Path,
        shape: type[T],
        /,
        check: Callable[[T], object] | None = None,
        **values: str,
    ) -> T:
        """Fill the prompt's `$names` and read the reply as `shape`, a dataclass.

        `check` refuses a well-formed reply by raising ValueError with the reason.
        """
        import msgspec

        def read(printed: str) -> T:
            try:
                reply = msgspec.convert(_object_in(printed), shape, strict=False)
            except msgspec.ValidationError as error:
                raise ValueError(error) from None
            if check:
                check(reply)
            return reply

        return self.ask_text(prompt, read, **values)

    def ask_text(self, prompt: Path, read: Callable[[str], T], /, **values: str) -> T:
        """As `ask`, for a reply that `read` parses, or refuses by raising ValueError."""
        text = _filled(self.home, prompt, values)
        if self.calls >= self.settings.max_calls:
            raise ModelUnavailable(
                f"The model's budget of {self.settings.max_calls} calls for one run is spent",
                hint="Raise max_calls under [model] in the settings.",
            )
        if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            raise ModelUnavailable(f"{self.name} keeps failing, so this run stopped calling it")
        self.calls += 1
        try:
            self._failures_in_a_row += 1
            printed = self._run(text)
            self._failures_in_a_row = 0
            reply = self._checked(printed, read)
        except ModelFailed as error:
            _record(self.home, error.message)
            raise
        _record(self.home, "")
        return reply

    def _checked(self, printed: str, read: Callable[[str], T]) -> T:
        try:
            return read(printed)
        except ValueError as error:
            raise BadReply(self.name, one_line(redact(str(error)))) from None

    def _run(self, prompt: str) -> str:
        from muster.model.process import Stopped, run

        hint = "Check [model] in the settings, and try the command in a terminal."
        if not (program := self.installed()):
            raise ModelUnavailable(f"The model command {self.command[0]} was not found", hint=hint)
        command = [os.path.abspath(program), *self.command[1:]]
        env = {**self.home.env, VARIABLE: "1", "PYTHONUTF8": "1"}
        try:
            with self.settings.seclusion(self.home) as more:
                command += more.arguments
                done = run(command, prompt, env | more.env, self.settings.timeout)
        except OSError as error:
            raise ModelUnavailable(f"{program} did not start: {error}", hint=hint) from None
        except Stopped as cause:
            raise ModelFailed(f"{self.name} was stopped: {cause}", hint=hint) from None
        if done.returncode:
            last = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2]
            failure = f"{self.name} exited with {done.returncode}: {one_line(redact(last))}"
            raise ModelFailed(failure.removesuffix(": "), hint=hint)
        return done.stdout


def installed(home: Home, program: str) -> str | None:
    """Its full path."""
    from shutil import which

    return which(program, path=home.env.get("PATH", os.defpath))


def find_model(home: Home) -> Model | None:
    """The configured model with a fresh budget, or None: there is none by default."""
    settings = model_settings(home)
    command = settings.arguments
    return Model(home, settings.label, command, settings) if command else None


def last_call(home: Home) -> LastCall | None:
    """How the model's latest call went. None when it was never called."""
    try:
        kept = json.loads((home.data / "model.json").read_bytes())
        worked = kept["worked"] and datetime.fromisoformat(kept["worked"])
        return LastCall(datetime.fromisoformat(kept["at"]), kept["failure"], worked)
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _record(home: Home, failure: str) -> None:
    before = last_call(home)
    worked = (before and before.worked) if failure else clock.now()
    kept = {"at": clock.stamp(), "failure": failure, "worked": worked and clock.stamp(worked)}
    path = private_folder(home.data) / "model.json"
    write_atomically(path, json.dumps(kept).encode(), private=True)


def _filled(home: Home, shipped: Path, values: dict[str, str]) -> str:
    own = Document.read(home.config / "prompts" / shipped.name)
    source = own if own.exists else Document.read(shipped)
    template = Template(source.text)
    if missing := [name for name in values if name not in template.get_identifiers()]:
        raise ModelUnavailable(
            f"{source.path}: the prompt never uses ${missing[0]}",
            hint=f"Add it, or start again from a copy of {shipped}.",
        )
    body = template.safe_substitute({name: redact(value) for name, value in values.items()})
    return f"{FIRST_LINE}\n\n{body}"


def _object_in(printed: str) -> object:
    """The reply's JSON object. Models wrap it in a code fence or a sentence, or think aloud."""
    text = printed.rpartition("</think>")[2]
    start, end = text.find("{"), text.rfind("}")
    if not 0 <= start < end:
        raise ValueError("it holds no JSON object" if text.strip() else "it is empty")
    try:
        return json.loads(text[start : end + 1], strict=False)
    except (ValueError, RecursionError):
        raise ValueError("it is not one valid JSON object") from None
