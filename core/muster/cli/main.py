"""`muster` itself: the table of commands, and the one place where errors become messages."""

import os
import sys
from importlib import import_module

import click

from muster.base.errors import MusterError, explain

# name: (module, summary). Only the module that is asked for gets imported, and help needs none.
COMMANDS: dict[str, dict[str, tuple[str, str]]] = {
    "Every day": {
        "report": ("muster.cli.report", "Print the review as text, Markdown or JSON."),
        "undo": ("muster.cli.report", "Take back your last decision."),
        "redo": ("muster.cli.report", "Make the last undone decision again."),
        "init": ("muster.cli.init", "Set up hooks, a vault, the schedule and backup."),
        "doctor": ("muster.cli.doctor", "Show whether each mechanism is alive."),
        "statusline": ("muster.cli.statusline", "Print one line for your own status line."),
    },
    "History": {
        "mine": ("muster.cli.mine", "Import agents' logs and run the detectors."),
        "claims": ("muster.cli.claims", "List claims of success, with their evidence."),
        "failures": ("muster.cli.failures", "List the errors that recur across sessions."),
        "receipt": ("muster.cli.receipt", "Show whether a branch's or session's claims hold."),
        "history": ("muster.cli.history", "Search and read stored conversations."),
        "detect": ("muster.cli.detect", "Run the detectors on exchanges, or score them."),
        "detectors": ("muster.cli.detectors", "Show each detector's hits and precision."),
        "label": ("muster.cli.detectors", "Judge a sample of detector hits."),
        "export": ("muster.cli.export", "Write your data as JSONL or CSV."),
        "forget": ("muster.cli.forget", "Remove a session or project for good."),
    },
    "Lessons": {
        "ledger": ("muster.cli.ledger.group", "Propose, confirm and carry clauses."),
        "guard": ("muster.cli.guard.group", "Check commands, replay rules, let them block."),
        "hooks": ("muster.cli.hooks", "Install and check the agents' hooks."),
        "context": ("muster.cli.context", "Print what an agent is given at the start."),
        "mcp": ("muster.cli.mcp", "Let an agent ask about notes, errors and clauses."),
        "task": ("muster.cli.task", "Keep the memory of the task at hand."),
        "rules": ("muster.cli.rules", "Promote repeated corrections to instructions."),
    },
    "Vault": {
        "capture": ("muster.cli.capture", "Add a fact to the inbox."),
        "search": ("muster.cli.search", "Ask the notes a question."),
        "lint": ("muster.cli.lint", "Check links, frontmatter and Now blocks."),
        "index": ("muster.cli.index", "Regenerate the indexes."),
        "now": ("muster.cli.now", "List and update Now blocks."),
        "inbox": ("muster.cli.inbox", "File inbox lines in their owner notes."),
        "eval": ("muster.cli.eval", "Test the vault with the golden questions."),
        "golden": ("muster.cli.golden", "Keep the golden questions and candidates."),
    },
    "The night": {
        "night": ("muster.cli.night", "Run every nightly stage once."),
        "schedule": ("muster.cli.schedule", "Have the night run by itself."),
        "backup": ("muster.cli.backup", "Back up decisions, ledgers and history."),
        "restore": ("muster.cli.backup", "Rebuild an empty home from a backup."),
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
      muster history search "connection refused"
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
