"""A devcontainer.json, with its variables filled in as the Dev Containers CLI fills them."""

from __future__ import annotations

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any, Iterator

from ..model.devcontainer import read_devcontainer
from ..model.mounts import Mount
from ..model.paths import WORKSPACE, Paths
from ..support.files import digest, read_text
from .flags import joined, value_of
from .identity import as_opened

FILE_NAME = "devcontainer.json"
DEVICES = "ACCELBOX_DEVICES"
REVISION = "ACCELBOX_REVISION"  # tells which version of a personal file a container was made from
CONFIG_LABEL = "devcontainer.config_file"
FOLDER_LABEL = "devcontainer.local_folder"
IN_THE_IMAGE = ("image", "hooks")  # the folders that the Dockerfile copies
FOR_THE_EDITOR = {"$schema", "customizations", "name", "shutdownAction"}
UNDERSTOOD = {
    *("build", "build.args", "build.context", "build.dockerfile", "build.options"),
    *("containerEnv", "image", "mounts", "remoteUser", "runArgs", "updateRemoteUserUID"),
    *("workspaceFolder", "workspaceMount"),
}
BOX_COMMAND = r"python3 .*/box (check --config=\w+|setup( --if-unfinished)?)"


class Configuration:
    def __init__(self, paths: Paths, personal: bool, repository: Path | None = None) -> None:
        self.personal = personal
        self.repository = repository or as_opened(paths.repository)
        folder = (paths.personal if personal else paths.folder).relative_to(paths.repository)
        self.path = self.repository / folder / FILE_NAME
        self.labels = {CONFIG_LABEL: str(self.path), FOLDER_LABEL: str(self.repository)}
        self.id = _devcontainer_id(self.labels)

        self._written = read_devcontainer(self.path)
        values = self._values = self._expand(self._written)
        self.flags = joined(values.get("runArgs", []))
        self.env: dict[str, str] = values.get("containerEnv", {})
        mounts = filter(None, [values.get("workspaceMount"), *values.get("mounts", [])])
        self.mounts = [Mount.from_long(mount) for mount in mounts]
        self.remote_user: str = values.get("remoteUser", "root")
        self.working_folder: str = values.get("workspaceFolder", "/")

        self.image: str | None = values.get("image")  # in place of a build
        build = values.get("build", {})
        self.dockerfile = self.path.parent / build["dockerfile"] if "dockerfile" in build else None
        self.context: Path = self.path.parent / build.get("context", ".")
        self.build_arguments: dict[str, str] = build.get("args", {})
        self.build_options: list[str] = build.get("options", [])

    @property
    def devices(self) -> str | None:
        return self.env.get(DEVICES)

    @property
    def workspace(self) -> Path | None:
        """The host's folder that holds the checkouts."""
        binds = (mount for mount in self.mounts if mount.type == "bind")
        return next((Path(each.source) for each in binds if Path(each.target) == WORKSPACE), None)

    def on_host(self, inside: Path) -> Path | None:
        """Where the host has a path of the container, if that is mounted."""
        binds = {Path(each.target): each.source for each in self.mounts if each.type == "bind"}
        nearest = next(filter(binds.__contains__, [inside, *inside.parents]), None)
        return nearest and binds[nearest] / inside.relative_to(nearest)

    def fingerprint(self) -> str:
        """Changes when the container would have to be made again."""
        values = {key: value for key, value in self._written.items() if key not in FOR_THE_EDITOR}
        files = [self.dockerfile] if self.dockerfile else []
        for folder in IN_THE_IMAGE:
            files += sorted((self.context / folder).rglob("*"))
        ignored = ("*.pyc", "hooks/*.json")  # as in .dockerignore
        files = [file for file in files if file.is_file() and not any(map(file.match, ignored))]
        return digest(values, [read_text(file, "replace") for file in files])

    def ignored_keys(self) -> Iterator[str]:
        """What the Dev Containers CLI would act on, and `box run` does not."""
        ports_are_open = value_of("network", self.flags) == "host"
        in_build = {f"build.{key}": value for key, value in self._values.get("build", {}).items()}
        for key, value in {**self._values, **in_build}.items():
            if key in UNDERSTOOD | FOR_THE_EDITOR or (key == "forwardPorts" and ports_are_open):
                continue
            command = " ".join(map(str, value)) if isinstance(value, list) else ""
            if not re.fullmatch(BOX_COMMAND, command):
                yield key

    def _expand(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._expand(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._expand(item) for item in value]
        return re.sub(r"\$\{([^{}]*)\}", self._variable, value) if isinstance(value, str) else value

    def _variable(self, match: re.Match[str]) -> str:
        kind, name, default = f"{match[1]}::".split(":")[:3]
        if kind in ("localEnv", "env"):
            return os.environ.get(name, default)
        folder = self._written.get("workspaceFolder", "")
        if kind == "containerWorkspaceFolder" and kind not in folder:
            return str(self._expand(folder))
        known = {
            "localWorkspaceFolder": str(self.repository),
            "localWorkspaceFolderBasename": self.repository.name,
            "devcontainerId": self.id,
        }
        return known.get(kind, match[0])


def _devcontainer_id(labels: dict[str, str]) -> str:
    """As the specification defines it: the labels' SHA-256 in base 32."""
    text = json.dumps(labels, separators=(",", ":"), ensure_ascii=False)
    number = int(hashlib.sha256(os.fsencode(text)).hexdigest(), 16)
    digits = "0123456789abcdefghijklmnopqrstuv"
    return "".join(digits[number >> shift & 31] for shift in range(255, -1, -5))
