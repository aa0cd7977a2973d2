"""Ask for RE2 only where it has a wheel. No dependency marker can tell musl from glibc."""

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import sys_tags

RE2_PYTHONS = {"cp311", "cp312", "cp313", "cp314", "cp315"}
RE2_PLATFORMS = {
    "manylinux_2_28_x86_64",
    "manylinux_2_28_aarch64",
    "macosx_15_0_x86_64",
    "macosx_15_0_arm64",
    "win_amd64",
    "win_arm64",
}


def re2_tag(tags):
    return next((t for t in tags if t.abi in RE2_PYTHONS and t.platform in RE2_PLATFORMS), None)


def requirements(config, tags):
    return [*config["dependencies"], *([config["re2"]] if re2_tag(tags) else [])]


class Dependencies(MetadataHookInterface):
    def update(self, metadata):
        metadata["dependencies"] = requirements(self.config, sys_tags())


class InstallsWhereItSays(BuildHookInterface):
    """A wheel that asks for RE2 is marked for this system alone. A source archive never asks."""

    def initialize(self, version, build_data):
        asked = self.metadata.core.dependencies
        self.as_it_was = list(asked)
        without_re2 = [one for one in asked if not one.startswith("google-re2")]
        if self.target_name == "sdist":
            asked[:] = without_re2
        elif asked != without_re2:
            build_data["tag"] = str(re2_tag(sys_tags()))

    def finalize(self, version, build_data, artifact_path):
        self.metadata.core.dependencies[:] = self.as_it_was  # the next target shares it
