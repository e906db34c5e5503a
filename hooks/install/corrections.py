"""What is put right after the steps: versions that the lock names, and files that a rival took."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Callable, Iterator, NamedTuple, Sequence

from ..model.box import Box
from ..model.requirements import Line
from ..model.steps import InstallOptions, InstallStep
from ..support.distributions import Distribution
from ..support.language import tr
from . import locking
from .actions import Actions
from .jobs import Job
from .progress import Progress


class Correction(NamedTuple):
    title: str
    apply: Callable[[], None]


class Corrections:
    def __init__(self, box: Box, actions: Actions) -> None:
        self.actions, self.site, self.guard = actions, actions.site, actions.guard
        self.lock_is_current = actions.lock.inputs == locking.inputs_of(box)
        self._steps = [step for step in box.steps if isinstance(step, InstallStep)]
        self._vendor_index = box.addresses.get("vendor")

    def for_the_lock(self, progress: Progress) -> Iterator[Correction]:
        """Where the steps could not keep to it. A pin that breaks a requirement is only named."""
        pins = locking.deviations(self.actions.locked, self.site)
        objections = locking.objections(pins, progress.asked, self.site, self.actions.lock)
        for name, pin in pins.items():
            if name in objections or not self.lock_is_current:
                why = objections.get(name, tr("the lock is out of date"))
                version = self.site.versions[name]
                warning = tr(
                    "Warning: box.lock has {name} {pin}, but {version} stays: {why}.",
                    name=name,
                    pin=pin,
                    version=version,
                    why=why,
                )
                self.actions.session.say(warning)
            else:
                line = f"{name} {pin}" if pin.startswith("@") else f"{name}=={pin}"
                install = functools.partial(self._install, name, line, progress)
                yield Correction(f"box.lock: {name} {pin}", install)

    def for_overlaps(self, progress: Progress) -> Iterator[Correction]:
        for package in self.guard.overwritten():
            rival = self.guard.rules.overlaps[package.name]
            repair = functools.partial(self._repair, package, rival, progress)
            yield Correction(
                tr("Repairing {name}, which {rival} has displaced", name=package.name, rival=rival),
                repair,
            )

    def _repair(self, package: Distribution, rival: str, progress: Progress) -> None:
        hider = self.site.installed.get(rival)
        if hider and hider.site != package.site and rival not in self.guard.protected:
            self.actions.installer.uninstall(hider)
        if package.is_incomplete() or package.is_altered():
            line = f"{package.name}=={package.version}"
            self._install(
                package.name, line, progress, [self._vendor_index] if self._vendor_index else []
            )

    def _install(
        self, name: str, line: str, progress: Progress, indexes: Sequence[str] = ()
    ) -> None:
        self.actions.packages.install_exactly(self._job_for(name, progress, indexes), [line])

    def _job_for(self, name: str, progress: Progress, indexes: Sequence[str]) -> Job:
        """With the settings of the step that brought the package, or else with these indexes."""
        plain = InstallStep("", {}, (), False, InstallOptions(extra_indexes=indexes))
        step = next((s for s in self._steps if s.name == progress.installed_by.get(name)), plain)
        done = progress.done.get(step.name)
        options = [Line(text, Path(file)) for text, file in done.options] if done else []
        return self.actions.packages.job_for(step, options, self.actions.paths.repository)
