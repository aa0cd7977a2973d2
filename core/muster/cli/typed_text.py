"""A command whose argument is free text, which may start with a dash."""

import click


class TakesText(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {name for param in self.get_params(ctx) for name in param.opts} | {"--"}

        def is_text(word: str) -> bool:
            unknown = word.startswith("-") and word.partition("=")[0] not in options
            return unknown and (" " in word or ctx.ignore_unknown_options)

        # With a space in front, click no longer takes it for a run of short options.
        return super().parse_args(ctx, [f" {word}" if is_text(word) else word for word in args])
