"""A path argument. Shells leave `~` alone in quotes and in `--vault=~/notes`."""

import os
from typing import Any

import click


class TypedPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)
