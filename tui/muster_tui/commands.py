"""`muster review` and `muster demo`."""

import gc
import sys

import click

from muster.base.home import Home


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _open(home: Home, *, is_demo: bool = False) -> str | None:
    if not _has_terminal() or home.env.get("TERM") == "dumb":
        from muster.cli.report import print_review

        print_review(home, "text")
        return None
    gc.disable()  # importing makes no garbage, and looking for it is a tenth of the start-up
    from muster.triage.morning import head_start

    started = head_start(home)
    from muster_tui.app import MusterApp

    app = MusterApp(home, demo=is_demo)
    app.review.started = started
    gc.freeze()
    gc.enable()
    # After each row from SQLite, a key press waits this long for a busy worker thread.
    sys.setswitchinterval(0.0005)
    result = app.run()
    if app.return_code:
        raise click.exceptions.Exit(1)
    return result


@click.command()
@click.pass_context
def review(ctx: click.Context) -> None:
    """Open the morning review. With no terminal, print it as text.

    \b
    Examples:
      muster
      muster | less
    """
    if _open(Home.find()) == "demo":
        ctx.invoke(demo)


@click.command()
def demo() -> None:
    """Open the review on a throwaway home of invented history. Nothing of yours is touched.

    \b
    Examples:
      muster demo
    """
    from muster.demo.throwaway_home import demo_home

    if _has_terminal():
        click.echo("Inventing three weeks of work on a web shop…", err=True)
    with demo_home() as home:
        _open(home, is_demo=True)
