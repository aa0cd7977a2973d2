"""SpecStory has no folder of its own: it writes into each project."""

from muster.agents.spec import Profile

PROFILE = Profile(title="SpecStory", project_logs=(".specstory/history",))
