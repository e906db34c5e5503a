"""Bring up the container that the editor would open, with the engine alone."""

from __future__ import annotations

import os

from ..support.errors import Failure
from ..support.language import tr
from ..support.results import say, show
from .check import examine, holds_another_folder
from .choice import Choice
from .configuration import Configuration
from .container import FINGERPRINT_LABEL, Container, container_of
from .engine import Engine
from .identity import same_place
from .image import build_image
from .needs import Needs

# As process 1, a shell that waits also reaps orphans. An engine's own init may not be installed.
IDLE = 'trap "exit 0" TERM; while sleep 3600 & wait $!; do :; done'


class Launcher:
    def __init__(self, needs: Needs, choice: Choice, engine: Engine) -> None:
        self._needs, self._choice, self._engine = needs, choice, engine
        self._config = choice.config

    def running_container(self, rebuild: bool, cards_were_named: bool) -> Container:
        old = container_of(self._config, self._engine.containers())
        if old is None:
            self._require_fit_host(replacing=False)
            return self._create(self._config, build_image(self._needs, self._config, self._engine))
        if self._engine.holds(old, self._config.repository) is False:
            raise Failure(holds_another_folder(self._engine, old))
        if rebuild or (old.made_by_box and not old.running and not old.matches(self._config)):
            return self._replace(old)
        if old.devices != self._config.devices and (cards_were_named or not old.running):
            cause = tr(
                "The container was made with other devices ({devices}).", devices=old.devices
            )
            raise Failure(f"{cause}\n{self._how_to_replace(old)}")
        if old.running:
            self._remark_on(old)
        else:
            self._require_fit_host(replacing=False)
            self._engine.call("start", old.id, quiet=True)
        return old

    def _remark_on(self, container: Container) -> None:
        for note in self._choice.notes:
            say(note.detail)
        if not container.matches(self._config):
            say(
                tr(
                    "The container predates its configuration. {fix}",
                    fix=self._how_to_replace(container),
                )
            )

    def _require_fit_host(self, replacing: bool) -> None:
        results = examine(self._needs, self._choice, replacing)
        problems = [result for result in results if result.status in ("warn", "fail")]
        if problems and show(problems):
            raise Failure(tr("This host cannot start the container. The fixes are above."))

    def _replace(self, old: Container) -> Container:
        if not old.made_by_box:
            cause = tr("box did not create {name}, so it will not remove it.", name=old.name)
            raise Failure(f"{cause}\n{self._how_to_replace(old)}")
        self._require_fit_host(replacing=True)
        config = self._with_checkouts_of(old)
        image = build_image(self._needs, config, self._engine)  # first: a failure removes nothing
        say(tr("Replacing {name}. The repository and /workspace are kept.", name=old.name))
        self._engine.call("rm", "--force", old.id, quiet=True)
        return self._create(config, image)

    def _with_checkouts_of(self, old: Container) -> Configuration:
        """Where two paths still have a folder of checkouts each, the container keeps its own."""
        config = self._config
        earlier = Configuration(self._needs.paths, config.personal, old.opened_as)
        if earlier.workspace is None or config.workspace is None or not earlier.workspace.exists():
            return config
        if same_place(earlier.workspace, config.workspace):
            return config
        say(tr("It keeps the checkouts in {folder}", folder=earlier.workspace))
        return earlier

    def _create(self, config: Configuration, image: str) -> Container:
        self._engine.call("run", *self._run_flags(config), image, "-c", IDLE, quiet=True)
        new = container_of(config, self._engine.containers())
        if new is None:
            raise Failure(
                tr("The container is gone again. Check runArgs in {path}.", path=config.path)
            )
        return new

    def _run_flags(self, config: Configuration) -> list[str]:
        labels = {**config.labels, FINGERPRINT_LABEL: config.fingerprint()}
        flags = ["--detach", *(f"--label={name}={value}" for name, value in labels.items())]
        flags += [f"--mount={mount.long}" for mount in config.mounts]
        flags += [f"--env={name}={value}" for name, value in config.env.items()]
        if self._engine.podman:  # as the Dev Containers CLI does
            flags.append("--security-opt=label=disable")
            if os.getuid() and config.remote_user != "root":
                flags.append("--userns=keep-id")
        return [*flags, *config.flags, "--entrypoint=/bin/sh"]

    def _how_to_replace(self, container: Container) -> str:
        if container.made_by_box:
            rebuild = f"{self._needs.paths.host_command} run --rebuild"
            return tr("Replace it, which ends what runs in it: {command}", command=rebuild)
        remove = f"{self._engine.program} rm -f {container.name}"
        return tr("Rebuild Container in the editor, or first: {command}", command=remove)
