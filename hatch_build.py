"""Ask for RE2 only where it has a wheel. No dependency marker can tell musl from glibc."""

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


def requirements(config, tags):
    has_wheel = any(tag.abi in RE2_PYTHONS and tag.platform in RE2_PLATFORMS for tag in tags)
    return [*config["dependencies"], *([config["re2"]] if has_wheel else [])]


class Dependencies(MetadataHookInterface):
    def update(self, metadata):
        metadata["dependencies"] = requirements(self.config, sys_tags())
