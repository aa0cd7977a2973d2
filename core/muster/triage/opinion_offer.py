"""The second opinion as `muster init` and Today offer it: once, and with all that it would send."""

from dataclasses import dataclass, replace
from math import ceil

from muster.agents.profiles import profiles
from muster.base.change import Change
from muster.base.home import Home
from muster.base.settings import change_settings
from muster.base.text import count
from muster.decisions.record import Answer, decide, latest
from muster.detect.opinion.forecast import Forecast, forecast
from muster.model.client import installed
from muster.model.settings import ModelSettings, Preset, model_settings

OFFER = "second_opinion"
PITCH = (
    "Muster's rules miss many false claims, and raise false alarms. "
    "A model that reads each exchange does far better."
)
SAMPLE_HEADING = "Your latest exchange, exactly as it would be sent"


@dataclass(frozen=True, slots=True)
class OpinionOffer:
    home: Home
    settings: ModelSettings
    """As they would be, with the agent that was found if no model is set."""

    @property
    def recipient(self) -> str:
        agent = profiles().get(self.settings.preset or "")
        return agent.title if agent else self.settings.label

    def forecast(self) -> Forecast | None:
        return forecast(self.home, self.settings)

    def leaving_out(self, typed: str) -> "OpinionOffer":
        """`typed` names projects and agents, with commas between them."""
        names = [name.strip() for name in typed.split(",") if name.strip()]
        known = {*profiles(), *(one.title.lower() for one in profiles().values())}
        agents = tuple(name for name in names if name.lower() in known)
        projects = tuple(name for name in names if name not in agents)
        settings = replace(self.settings, exclude_projects=projects, exclude_agents=agents)
        return replace(self, settings=settings)

    @property
    def left_out(self) -> str:
        return ", ".join((*self.settings.exclude_projects, *self.settings.exclude_agents))

    def terms(self, ahead: Forecast) -> dict[str, str]:
        """To whom, what and how much, under labels of up to five letters."""
        agent = profiles().get(self.settings.preset or "")
        whom = f"Your model command, {self.recipient}, and wherever that sends it."
        if agent:
            whom = f"{agent.title} here, which sends it on your account to {agent.provider}."
        nights = ceil(ahead.backlog_calls / calls_a_night(self.settings))
        return {
            "TO": whom,
            "WHAT": "From every agent and project"
            + (f" but {self.left_out}" if self.left_out else "")
            + ": your request, the agent's last words, your reply, and a failed command's output "
            "if it contradicts a claim. Each is cut short, with known secrets masked. "
            "Caught claims and corrections go again, with their commands, to draft and check "
            "clauses.",
            "CALLS": f"About {count(ahead.calls_a_day, 'call')} a day, for your "
            f"{count(ahead.exchanges_a_day, 'exchange')} a day. The {ahead.backlog:,} stored take "
            f"{count(ahead.backlog_calls, 'call')} over {count(nights, 'night')}, "
            "after a test on invented ones. Clauses may take a few more.",
        }

    def change(self) -> Change:
        now, values = model_settings(self.home), dict[str, object]()
        if self.settings.preset != now.preset:
            values["preset"] = str(self.settings.preset)
        values["second_opinion"] = True
        for key in ("exclude_projects", "exclude_agents"):
            if getattr(self.settings, key) != getattr(now, key):
                values[key] = list(getattr(self.settings, key))
        return change_settings(self.home, "model", **values)

    def accept(self, change: Change) -> None:
        answer = Answer(OFFER, OFFER, "accepted")
        decide(self.home, "Turned the second opinion on", answer, changes=[change])

    def decline(self) -> None:
        decide(self.home, "Declined a second opinion", Answer(OFFER, OFFER, "declined"))


def opinion_offer(home: Home) -> OpinionOffer | None:
    """None once the person has decided, here or in the settings, or if there is no model to ask."""
    settings = model_settings(home)
    if settings.second_opinion is not None or latest(home, OFFER):
        return None
    if settings.arguments:
        return OpinionOffer(home, settings)
    found = (replace(settings, preset=Preset(a)) for a, one in profiles().items() if one.preset)
    return next((OpinionOffer(home, x) for x in found if installed(home, x.arguments[0])), None)


def calls_a_night(settings: ModelSettings) -> int:
    """A sixth of the budget is left for the stages that follow."""
    return settings.max_calls - settings.max_calls // 6
