"""Where Kilo keeps things. It is built on OpenCode."""

from muster.agents.opencode.profile import config_folder, log_places
from muster.agents.spec import Profile

PROFILE = Profile(
    title="Kilo",
    folder=lambda home: config_folder(home, "kilo"),
    variables=("XDG_CONFIG_HOME", "XDG_DATA_HOME", "KILO_DB"),
    logs=lambda home: log_places(home, "kilo"),
    readers=("reader", "storage_reader"),
)
