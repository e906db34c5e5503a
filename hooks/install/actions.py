"""For each kind of step: whether it holds now, and how to carry it out."""

from __future__ import annotations

import contextlib
import glob
import itertools
import os
import zlib
from dataclasses import replace
from pathlib import Path
from typing import ContextManager, Sequence

from ..model.box import Box
from ..model.lock import Lock
from ..model.requirements import Kind
from ..model.steps import (
    CommandStep,
    InstallStep,
    LinkStep,
    PatchStep,
    RequirementsStep,
    SourceStep,
    Step,
    UninstallStep,
    WeightsStep,
)
from ..model.variables import extended
from ..support.errors import Failure
from ..support.files import digest
from ..support.language import tr
from ..support.parsers import canonical
from . import checkouts
from .builds import Recipe
from .checkouts import Checkout, Record
from .declared import Declared
from .git import new_files_excluded
from .installer import Installer
from .links import Links
from .packages import Packages
from .patches import Patches
from .progress import Done
from .requests import Project, Request, Requests
from .weights import Weights

WATCHED_BY_CONTENT = 1 << 20  # bytes; a larger file counts by its size and time


class Actions:
    def __init__(self, box: Box, installer: Installer, lock: Lock) -> None:
        self.installer, self.session, self.site = installer, installer.session, installer.site
        self.guard, self.lock, self.paths = installer.guard, lock, box.paths
        self.git_timeout = box.customisation.git_timeout
        self.locked = {n: pin for n, pin in lock.packages.items() if n not in self.guard.protected}
        self.requests, self.weights = Requests.of(box), Weights.of(box)
        self.packages = Packages(installer, self.locked)
        self.declared = Declared(box, self.packages)
        self.links, self.patches = Links(box.paths), Patches(box.paths, self.site)
        self.checkouts = [
            Checkout(step.root, step.remote, step.env, lock.commit_of(step.name, step.remote))
            for step in box.steps
            if isinstance(step, SourceStep) and step.remote
        ]

    def fingerprint(self, step: Step) -> str:
        """It changes when the step would give another result."""
        inputs: object = None
        if isinstance(step, RequirementsStep) and self.declared.covers(step):
            inputs = self.declared.inputs(step), self.guard.constraints
        elif isinstance(step, InstallStep):
            inputs = self.requests.inputs(step), self.guard.constraints
        elif isinstance(step, (CommandStep, UninstallStep)):
            inputs = [Record.identity(checkout.folder) for checkout in self.checkouts]
        return digest(step, inputs, self.watched(step))

    def watched(self, step: Step) -> dict[str, object]:
        root = glob.escape(str(self.paths.repository))
        found = (glob.glob(os.path.join(root, pattern), recursive=True) for pattern in step.watch)
        paths = map(Path, itertools.chain.from_iterable(found))
        files = (file for path in paths for file in [path, *path.rglob("*")] if file.is_file())
        return {str(file): _content(file) for file in files if "__pycache__" not in file.parts}

    def holds(self, step: Step, done: Done | None) -> bool:
        """Links, patches and weights are seen on disk. The others must have run as they are now."""
        if isinstance(step, LinkStep):
            return self.links.is_settled(step.link, step.to)
        if isinstance(step, PatchStep):
            return self.patches.is_applied(step)
        if isinstance(step, WeightsStep):
            return self._has_weights(step)
        if done is None or done.fingerprint != self.fingerprint(step):
            return False
        return not isinstance(step, InstallStep) or all(
            self._is_built(step, project) for project in done.projects
        )

    def perform(self, step: Step) -> Done:
        if isinstance(step, InstallStep):
            return self._install(step)
        if isinstance(step, LinkStep):
            self.links.make(step.link, step.to)
        elif isinstance(step, PatchStep):
            self.patches.apply(step)
        elif isinstance(step, WeightsStep):
            self.weights.require_whole(step)
            self.links.make(self.paths.repository / step.weights, self.weights.folder(step))
        elif isinstance(step, UninstallStep):
            self._uninstall(step)
        elif isinstance(step, CommandStep):
            with new_files_excluded(self.session):
                self.session.run(step.command, extended(step.env), step.cwd)
        return Done(self.fingerprint(step))

    def remarks(self, step: Step) -> list[str]:
        """How the step's result differs from what it declares, by the user's own doing."""
        if isinstance(step, LinkStep):
            found = [self.links.remark(step.link)]
        elif isinstance(step, WeightsStep):
            found = [self.links.remark(self.paths.repository / step.weights)]
        else:
            root = step.root if isinstance(step, SourceStep) else None
            found = [checkout.remark for checkout in self.checkouts if checkout.folder == root]
        return list(filter(None, found))

    def checkout_of(self, step: Step, project: Project) -> Checkout | None:
        if project.remote is None or project.root is None:
            return None
        commit = self.lock.commit_of(project.root.name, project.remote)
        return Checkout(project.root, project.remote, step.env, commit, project.login)

    def fetch(self, wanted: Sequence[Checkout | None]) -> None:
        by_folder = {checkout.folder: checkout for checkout in self.checkouts}
        for checkout in filter(None, wanted):
            other = by_folder.setdefault(checkout.folder, checkout).remote
            if (other.url, other.ref) != (checkout.remote.url, checkout.remote.ref):
                raise Failure(
                    tr(
                        "{one} and {other} would share {folder}, at different refs or addresses. "
                        'Make one a "checkout" step with its own "name".',
                        one=other.url,
                        other=checkout.remote.url,
                        folder=checkout.folder,
                    )
                )
        due = [checkout for checkout in by_folder.values() if not checkout.is_current]
        if due:
            checkouts.fetch_all(self.session, due, self.git_timeout)

    def _has_weights(self, step: WeightsStep) -> bool:
        if self.weights.needs_download(step):
            return False
        try:
            self.weights.require_whole(step)
        except Failure:
            return False
        return self.links.is_settled(
            self.paths.repository / step.weights, self.weights.folder(step)
        )

    def _recipe(self, step: InstallStep) -> Recipe:
        return Recipe(step.env, not step.options.no_build_isolation, digest(self.watched(step)))

    def _is_built(self, step: InstallStep, project: Project) -> bool:
        checkout = self.checkout_of(step, project)
        built = self.packages.builder.is_current(project, self._recipe(step))
        return built and (checkout is None or checkout.is_current)

    def _install(self, step: InstallStep) -> Done:
        fingerprint = self.fingerprint(step)
        if isinstance(step, RequirementsStep) and self.declared.covers(step):
            request = self.declared.make(step)
        else:
            request = self.requests.make(step)
        later = request.later or Request(request.cwd)
        projects = [*request.projects, *later.projects]
        self.fetch([self.checkout_of(step, project) for project in projects])
        for note in request.notes:
            self.session.say(f"      {note}")
        with self._watching_the_repository(request.projects):
            left_out = self.packages.install(step, request, self._recipe(step))
            if request.later:
                apart = replace(step, name=f"{step.name}, from source")
                self.packages.install(apart, later, self._recipe(step))
        for note in left_out.values():
            self.session.say(f"      {note}")
        asked = [line for line in [*request.lines, *later.lines] if not line.is_constraint]
        return Done(
            fingerprint=fingerprint,
            requirements=[line.written for line in asked if line.kind is Kind.REQUIREMENT],
            options=[(line.text, str(line.file)) for line in asked if line.kind is Kind.OPTION],
            projects=[project for project in projects if project.folder not in left_out],
            notes=[*request.notes, *left_out.values()],
            expected_conflicts=request.expected_conflicts,
        )

    def _watching_the_repository(self, projects: Sequence[Project]) -> ContextManager[None]:
        """The editor is open meanwhile, so only a build in the repository may claim new files."""
        repository = self.paths.repository
        inside = any(
            repository in (project.folder, *project.folder.parents) for project in projects
        )
        return new_files_excluded(self.session) if inside else contextlib.nullcontext()

    def _uninstall(self, step: UninstallStep) -> None:
        names = set(map(canonical, step.uninstall))
        for name in sorted(names.intersection(self.guard.protected)):
            raise self.guard.refusal(name, [tr("the step uninstalls {name}", name=name)])
        for copy in self.site.copies:
            left_by_a_build = copy.info.parent == copy.site and "-" not in copy.info.name
            if copy.name in names and not left_by_a_build:
                self.installer.uninstall(copy)


def _content(file: Path) -> object:
    status = file.stat()
    small = status.st_size <= WATCHED_BY_CONTENT
    return status.st_size, zlib.crc32(file.read_bytes()) if small else status.st_mtime_ns
