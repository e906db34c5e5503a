"""Docker or Podman. Their output is read here alone."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from ..support.errors import Failure
from ..support.language import tr
from ..support.process import Finished, capture
from .configuration import CONFIG_LABEL
from .container import Container

TIME_LIMIT = 20
INSPECTED_AT_ONCE = 10  # `capture` keeps a megabyte
AS_JSON = "--format=" + "{" * 2 + "json .}}"  # in pieces, since Jinja ships this file


class Engine:
    def __init__(self) -> None:
        wanted = os.environ.get("ACCELBOX_ENGINE")
        names = [wanted] if wanted else ["docker", "podman"]
        self.program = next(filter(shutil.which, names), "")
        if not self.program:
            programs = wanted or tr("docker or podman")
            raise Failure(
                tr("Found no {programs} on PATH. Install Docker or Podman.", programs=programs)
            )
        answer = self.ask("info", AS_JSON)
        info = _parsed(answer.output) or {}
        self.podman = "store" in info  # also when it is installed as `docker`
        version = info["version"]["Version"] if self.podman else info.get("ServerVersion")
        self.version: str = version or ""
        if answer.status != 0 or not self.version:
            raise self._unusable(" ".join(info.get("ServerErrors") or []) or answer.errors.strip())
        self.title = f"{'Podman' if self.podman else 'Docker'} {self.version}"
        self.folder = Path(info["store"]["graphRoot"] if self.podman else info["DockerRootDir"])
        self.runtimes = list(info.get("Runtimes") or [])
        self.pulls_by_proxy = self.podman or bool(info.get("HttpsProxy") or info.get("HttpProxy"))

    def ask(self, *words: str, timeout: float = TIME_LIMIT) -> Finished:
        return capture([self.program, *words], timeout)

    def call(self, *words: str, quiet: bool = False, fix: str = "") -> None:
        """Run a command, showing its output on standard error."""
        output = subprocess.DEVNULL if quiet else sys.stderr
        if subprocess.call([self.program, *words], stdin=subprocess.DEVNULL, stdout=output):
            command = f"{self.program} {words[0]}"
            raise Failure(
                tr("`{command}` failed; its message is above. {fix}", command=command, fix=fix)
            )

    def containers(self) -> list[Container]:
        """Every running container, and the stopped dev containers."""
        stopped_too = ["--all", f"--filter=label={CONFIG_LABEL}"]
        ids = list(dict.fromkeys([*self._listed(), *self._listed(*stopped_too)]))
        found = []
        for start in range(0, len(ids), INSPECTED_AT_ONCE):
            # It fails if one has gone meanwhile, but still prints the others.
            answer = self.ask("container", "inspect", *ids[start : start + INSPECTED_AT_ONCE])
            inspected = _parsed(answer.output)
            if inspected is None:
                raise self._unusable(answer.errors.strip())
            found += inspected
        return [Container.from_inspection(facts) for facts in found]

    def has_image(self, name: str) -> bool:
        return self.ask("image", "inspect", name).status == 0

    def id_of(self, image: str) -> str | None:
        return self._inspected_image(image).get("Id")

    def architecture_and_size(self, image: str) -> tuple[str, int]:
        facts = self._inspected_image(image)
        if not facts:
            raise self._unusable(tr("it does not describe {image}", image=image))
        return facts["Architecture"], facts["Size"]

    def tags_of(self, image: str) -> list[str] | None:
        """None if there is no such image."""
        facts = self._inspected_image(image)
        return list(facts.get("RepoTags") or []) if facts else None

    def remove_image(self, image: str) -> None:
        """Never by force: the engine refuses one that a container or a later image needs."""
        tags = self.tags_of(image)
        if tags is not None:  # it may have gone with an image that was built on it
            self.call("rmi", *(tags or [image]), quiet=True)

    def is_openeulers(self) -> bool:
        return "EulerVersion" in self.ask("version").output

    def holds(self, container: Container, repository: Path) -> bool | None:
        """Whether a running container works on this very folder. None: it cannot be told.

        Its labels do not say, since a mount follows its folder through a rename.
        """
        if not container.running or container.inside is None:
            return None
        inside = str(container.inside.repository)
        answer = self.ask("exec", container.id, "stat", "-c", "%d:%i", inside)
        seen, status = re.fullmatch(r"(\d+):(\d+)\s*", answer.output), repository.stat()
        if seen is None or int(seen[1]) != status.st_dev:  # a virtual machine has its own numbers
            return None
        return int(seen[2]) == status.st_ino

    def _inspected_image(self, image: str) -> dict[str, Any]:
        found = _parsed(self.ask("image", "inspect", image).output)
        return dict(found[0]) if found else {}

    def _listed(self, *flags: str) -> list[str]:
        answer = self.ask("ps", "--quiet", *flags)
        if answer.status != 0:
            raise self._unusable(answer.errors.strip())
        return answer.output.split()

    def _unusable(self, said: str) -> Failure:
        temporary = tempfile.gettempdir()  # where its answer was to be written
        if not said and not shutil.disk_usage(temporary).free:
            said = tr("the disk of {folder} is full.", folder=temporary)
            fix = tr("Free some space, or set TMPDIR.")
        elif "permission denied" in said.lower():
            fix = tr("Join its group, then log in again: sudo usermod -aG docker $USER")
        else:
            fix = tr("Start it: sudo systemctl start docker")
        said = said or tr("no answer")
        cause = tr("Cannot use {engine}: {why}", engine=self.program, why=said)
        return Failure(f"{cause}\n{fix}")


def _parsed(output: str) -> Any:
    try:
        return json.loads(output)
    except ValueError:
        return None
