"""What the scratch container takes from the dev container: its folders and network, but no card."""

import os
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path, PurePosixPath

from hooks import Box
from hooks.host.check_folders import check_workspace
from hooks.host.choice import choose_configuration
from hooks.host.configuration import DEVICES, Configuration
from hooks.host.engine import Engine
from hooks.host.flags import values_of
from hooks.host.needs import Needs
from hooks.model.devcontainer import read_devcontainer
from hooks.model.mounts import Mount
from hooks.support.errors import Failure
from hooks.support.secrets import is_secret

NEEDED_TO_INSTALL = ("--add-host", "--dns", "--dns-search", "--network", "--security-opt")


class Workplace:
    def __init__(self, box: Box, engine: Engine) -> None:
        self.needs, self._podman = Needs.of(box), engine.podman
        self.config, notes = choose_configuration(self.needs, None)
        running = [container for container in engine.containers() if container.running]
        for result in [*notes, *check_workspace(self.needs, self.config, running)]:
            if result.status == "fail":
                raise Failure(result.detail)
        self.repository = PurePosixPath(self.config.working_folder)
        self.folder = self.repository / box.folder.relative_to(box.repository)

    @property
    def mounts(self) -> list[Mount]:
        """Without the driver's, whose mount points would stay in the image as empty files."""
        driver = self.needs.host.route.driver_paths
        return [
            mount
            for mount in self.config.mounts
            if mount.target not in driver and (mount.type != "bind" or os.path.exists(mount.source))
        ]

    @property
    def flags(self) -> list[str]:
        flags = [f"--mount={mount.long}" for mount in self.mounts]
        for flag, following in pairwise([*self.config.flags, ""]):
            name, equals, _ = flag.partition("=")
            if name in NEEDED_TO_INSTALL:
                flags.append(flag if equals else f"{flag}={following}")
        if self._podman:  # as `box run` does
            flags.append("--security-opt=label=disable")
            if os.getuid() and self.needs.as_host_user:
                flags.append("--userns=keep-id")
        return flags

    @property
    def variables(self) -> dict[str, str]:
        """All that the dev container gets, with its user's own."""
        return {**self.config.env, **dict(self._from_flags())}

    @property
    def teams_variables(self) -> dict[str, str]:
        """Those that the image keeps: the committed ones that say nothing of a person or a host."""
        shared = Configuration(self.needs.paths, personal=False)
        written = read_devcontainer(shared.path).get("containerEnv", {})
        return {
            name: value
            for name, value in shared.env.items()
            if not any(start in written[name] for start in ("${localEnv:", "${env:"))
            and not (name == DEVICES or name.lower().endswith("_proxy") or is_secret(name, value))
        }

    def on_host(self, path: PurePosixPath) -> Path | None:
        """Where a path of the container lies. None if it is the image's own."""
        around = [mount for mount in self.mounts if path.is_relative_to(mount.target)]
        mount = max(around, key=lambda mount: len(mount.target), default=None)
        if mount is None or mount.type != "bind":
            return None
        return Path(mount.source, path.relative_to(mount.target))

    def _from_flags(self) -> Iterator[tuple[str, str]]:
        for setting in values_of("env", self.config.flags):
            name, equals, value = setting.partition("=")
            if equals or name in os.environ:
                yield name, value if equals else os.environ[name]
