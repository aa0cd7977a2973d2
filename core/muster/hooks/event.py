"""One hook call, with Muster's folders and its log."""

from muster.agents.wire import HookCall, Wire
from muster.base import hook_log
from muster.base.errors import MusterError, explain
from muster.base.folders import folders
from muster.base.redact import redact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from muster.base.home import Home
    from muster.context.already_sent import AlreadySent


class Event(HookCall):
    wire = Wire()
    """The caller's, once the payload has been read."""
    repeat = False
    """The same call has come through another settings file."""

    def __init__(self, agent: str, name: str, env: "Mapping[str, str]") -> None:
        self.agent, self.name, self.env = agent, name, env
        self.config, self.data, self.cache = folders(env)

    @property
    def heard(self) -> bool:
        """Whether the model would get what this event tells it."""
        return self.name in self.wire.heard and not self.repeat

    @property
    def sent(self) -> "AlreadySent":
        from muster.context.already_sent import AlreadySent

        return AlreadySent(self.cache, self.session, self.subagent)

    @property
    def home(self) -> "Home":
        from muster.base.home import Home

        return Home.find(self.env)

    def tell(self, text: str) -> None:
        """Add to what the model is told."""
        self.context = "\n\n".join(filter(None, [self.context, text]))

    def log(self, kind: str, **fields: object) -> None:
        def append(folder: str, kind: str, **fields: object) -> None:
            hook_log.append(folder, kind, self.agent, self.session, self.folder, **fields)

        if self.repeat:
            return
        try:
            append(self.data, kind, **fields)
        except OSError as error:
            # The cache may be on another disk, and an import looks there too.
            cause = f"the hook log cannot be written: {explain(error).message}"
            try:
                append(self.cache, kind, **fields)
                append(self.cache, "failure", event=self.name, error=cause)
            except OSError:
                return

    def warn(self, text: str) -> None:
        """A failure that every call would repeat is logged once a session."""
        from zlib import crc32

        from muster.context.already_sent import SAID

        if self.sent.mark(f"{SAID}{crc32(text.encode(errors='replace')):08x}"):
            self.fail(text)

    def fail(self, error: Exception | str) -> None:
        if isinstance(error, OSError):
            error = explain(error)
        known = isinstance(error, MusterError | str)
        text = str(error) if known else f"{type(error).__name__}: {error}"
        self.log("failure", event=self.name, error=redact(text)[:1_000])
