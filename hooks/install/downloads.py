"""Weights download in the background, so that they hold up only the steps that need them."""

from __future__ import annotations

from concurrent.futures import Future
from pathlib import Path
from typing import Sequence

from ..model.steps import LinkStep, PatchStep, RequirementsStep, SourceStep, Step, WeightsStep
from ..support.language import tr
from ..support.process import background
from .installer import Installer
from .weights import Weights


class Downloads:
    def __init__(self, weights: Weights, installer: Installer) -> None:
        self.weights, self.installer = weights, installer
        self.running: dict[str, Future[None]] = {}  # by the step's name
        self.folders: list[Path] = []
        self._places: list[Path] = []

    def start(self, steps: Sequence[Step]) -> None:
        session = self.installer.session
        for step in steps:
            if isinstance(step, WeightsStep) and self.weights.needs_download(step):
                folder = self.weights.folder(step)
                session.say(
                    tr(
                        "Downloading {weights} into {folder}, meanwhile",
                        weights=step.weights,
                        folder=folder,
                    )
                )
                self.folders.append(folder)
                self._places += [folder, session.paths.repository / step.weights]
                self.running[step.name] = background(self.weights.download, step, self.installer)

    def are_needed_by(self, step: Step) -> bool:
        return _reads(step, self._places)


def without_absent_weights(steps: Sequence[Step], weights: Weights, repository: Path) -> list[Step]:
    """Weights stay where they are here already, or where another step reads them."""

    def can_wait(step: Step) -> bool:
        if not isinstance(step, WeightsStep):
            return False
        places = [weights.folder(step), repository / step.weights]
        is_absent = weights.needs_download(step) or not places[0].exists()
        return is_absent and not any(_reads(other, places) for other in steps)

    return [step for step in steps if not can_wait(step)]


def _reads(step: Step, places: Sequence[Path]) -> bool:
    path = _path_read_by(step)
    return path is not None and not {path, *path.parents}.isdisjoint(places)


def _path_read_by(step: Step) -> Path | None:
    if isinstance(step, LinkStep):
        return step.to
    if isinstance(step, PatchStep):
        return step.cwd
    if isinstance(step, SourceStep):
        return step.folder
    return step.file if isinstance(step, RequirementsStep) else None
