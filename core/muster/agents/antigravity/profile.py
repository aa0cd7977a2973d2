"""Where Antigravity keeps things: the editor's folder, and the command line's."""

from muster.agents.spec import Profile

PROFILE = Profile(
    title="Antigravity",
    logs=lambda home: [
        home.user / ".gemini" / program / "brain" for program in ("antigravity", "antigravity-cli")
    ],
)
