"""Following a key through whatever dialogs the core asks for, until it is done or left."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from textual.app import App, SuspendNotSupported
from textual.screen import Screen

from muster.base.errors import MusterError, explain
from muster.base.home import Home
from muster.base.text import printable
from muster.review.item import Choice, Confirm, Done, Edit, Form, Pick, Show, Step, Wait


def complain(app: App[Any], error: MusterError | OSError) -> None:
    app.notify(printable(str(explain(error))), severity="error", markup=False, timeout=12)


@dataclass
class Steps:
    app: App[Any]
    home: Home
    finished: Callable[[Done | None], None]

    def start(self, choice: Choice) -> None:
        try:
            step = choice.run()
        except (MusterError, OSError) as error:
            complain(self.app, error)
            self.finished(None)
        else:
            self.follow(step, choice.key)

    def follow(self, step: Step, key: str) -> None:
        if isinstance(step, Done | Edit):
            while len(self.app.screen_stack) > 1:
                self.app.pop_screen()
            self.finished(step if isinstance(step, Done) else self._edit(step))
        elif isinstance(step, Wait):
            self.finished(Done(step.message, ""))
            self.app.run_worker(lambda: self._wait_for(step), group="wait", thread=True)
        else:
            self.app.push_screen(self._dialog(step, key), lambda _: self.finished(None))

    def _wait_for(self, step: Wait) -> None:
        try:
            done = step.run()
        except (MusterError, OSError) as error:
            complain(self.app, error)
            done = Done("", "")
        self.app.call_later(self.finished, done)

    def _dialog(self, step: Form | Pick | Confirm | Show, key: str) -> Screen[None]:
        # Imported on first use: the text editor widget alone would slow the first frame.
        if isinstance(step, Form):
            from muster_tui.form import FormDialog

            return FormDialog(step, self.follow)
        from muster_tui.dialogs import ConfirmDialog, PickDialog, ShowDialog

        if isinstance(step, Confirm):
            return ConfirmDialog(step, self.follow, opened_with=key)
        return (
            PickDialog(step, self.follow)
            if isinstance(step, Pick)
            else ShowDialog(step, self.follow)
        )

    def _edit(self, step: Edit) -> Done | None:
        from muster_tui.editor import editor_command, run_editor

        failure: MusterError | OSError | None
        try:
            command = editor_command(self.home.env, step.path, step.line)
            with self.app.suspend():
                failure = run_editor(command)
        except SuspendNotSupported:
            failure = MusterError("This terminal cannot open an editor", hint=f"Open {step.path}.")
        except MusterError as error:
            failure = error
        if failure:
            complain(self.app, failure)
            return None
        return Done(f"Back from {self.home.short(step.path)}.", "")
