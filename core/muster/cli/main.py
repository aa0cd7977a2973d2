"""`muster` itself: the table of commands, and the one place where errors become messages."""

import os
import sys
from importlib import import_module

import click

from muster.base.errors import MusterError, explain

# name: (module, summary). Only the module that is asked for gets imported, and help needs none.
COMMANDS: dict[str, dict[str, tuple[str, str]]] = {
    "Every day": {
        "receipt": ("muster.cli.receipt", "Show whether the agent's claims on this branch hold."),
        "failures": ("muster.cli.failures", "List the errors that keep coming back."),
        "lint": ("muster.cli.lint", "Find stale or broken lines in notes and instructions."),
        "report": ("muster.cli.report", "Print today's review."),
        "undo": ("muster.cli.report", "Take back your last decision."),
        "redo": ("muster.cli.report", "Make the last undone decision again."),
    },
    "Setting up": {
        "init": ("muster.cli.init", "Set up hooks, notes, the nightly run and backup."),
        "doctor": ("muster.cli.doctor", "Show what is running, and how to mend what is not."),
        "hooks": ("muster.cli.hooks", "Let your agents call Muster as they work."),
        "schedule": ("muster.cli.schedule", "Have the nightly run start by itself."),
        "statusline": ("muster.cli.statusline", "Print one line for your own status line."),
    },
    "Your agents' history": {
        "mine": ("muster.cli.mine", "Read new logs, and look for false claims."),
        "claims": ("muster.cli.claims", "List claims of success, with their evidence."),
        "history": ("muster.cli.history", "Search and read stored conversations."),
        "label": ("muster.cli.detectors", "Spot-check what Muster flagged."),
        "detectors": (
            "muster.cli.detectors",
            "Show what was flagged, and how often rightly.",
        ),
        "detect": ("muster.cli.detect", "Run the detectors on text of your own."),
        "export": ("muster.cli.export", "Write your data as JSONL or CSV."),
        "forget": ("muster.cli.forget", "Remove a session or project for good."),
    },
    "Teaching your agents": {
        "ledger": ("muster.cli.ledger.group", "Write and keep lessons from caught mistakes."),
        "guard": ("muster.cli.guard.group", "Keep rules that stop a command or require a check."),
        "rules": ("muster.cli.rules", "Turn what you keep repeating into an instruction."),
        "context": ("muster.cli.context", "Print what an agent is given at the start."),
        "task": ("muster.cli.task", "Keep the memory of the task at hand."),
        "mcp": ("muster.cli.mcp", "Let an agent ask about notes, errors and lessons."),
    },
    "Your notes": {
        "capture": ("muster.cli.capture", "Jot down a fact, to be filed in the right note."),
        "search": ("muster.cli.search", "Ask the notes a question."),
        "inbox": ("muster.cli.inbox", "File the facts that you captured."),
        "now": ("muster.cli.now", "List and update what each note says is true now."),
        "index": ("muster.cli.index", "Write the notes' indexes afresh."),
        "eval": ("muster.cli.eval", "Test whether the notes still answer your questions."),
        "golden": ("muster.cli.golden", "Keep the questions for that test."),
    },
    "Upkeep": {
        "night": ("muster.cli.night", "Do the nightly run, once."),
        "backup": ("muster.cli.backup", "Back up decisions, lessons and history."),
        "restore": ("muster.cli.backup", "Bring back what was lost, from a backup."),
    },
}


class Commands(click.Group):
    def _table(self) -> dict[str, tuple[str, str]]:
        return {name: entry for group in COMMANDS.values() for name, entry in group.items()}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._table())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._table():
            return None
        members = vars(import_module(self._table()[cmd_name][0])).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self._table() and not ctx.resilient_parsing:
            from difflib import get_close_matches

            if close := get_close_matches(args[0], self._table(), n=1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {close[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        # Laid out here: click's own wrapping would cost `--help` a third of its time.
        for heading, group in COMMANDS.items():
            formatter.write(f"\n{heading}:\n")
            for name, (_, summary) in group.items():
                formatter.write(f"  {name:<12}{summary}\n")

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `muster … | head` expects
        except (MusterError, OSError, UnicodeEncodeError) as error:
            from muster.base.text import printable

            click.echo(printable(f"Error: {explain(error)}"), err=True)
            ctx.exit(1)


@click.group(
    "muster",
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="agent-muster", prog_name="muster")
@click.pass_context
def muster(ctx: click.Context) -> None:
    """Your coding agent said it was done. Was it?

    \b
    Examples:
      muster                  open this morning's review
      muster demo             try it on invented history
      muster COMMAND --help   more about one command
    """
    if ctx.invoked_subcommand is None:
        # `review` is the app's, and exists only when the app was the way in.
        group = Commands()
        ctx.invoke(group.get_command(ctx, "review") or group.get_command(ctx, "report") or muster)


def main() -> None:
    if sys.stdin is None:  # closed by the caller, which is as good as empty
        sys.stdin = open(os.devnull)  # noqa: SIM115
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        # A Windows pipe defaults to a code page that cannot hold most log text.
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="replace")
    muster(prog_name="muster")
