"""Carry out an installing step's request: its builds, then its lines."""

from __future__ import annotations

import contextlib
import os
from dataclasses import replace
from pathlib import Path
from typing import Iterable, Iterator, Mapping, Sequence

from ..model.requirements import Kind, Line
from ..model.steps import InstallStep
from ..support import parsers
from ..support.distributions import Distribution
from ..support.errors import Failure
from ..support.indexes import PipSettings
from ..support.language import tr
from . import advice
from .builds import Builder, Recipe
from .installer import Installer
from .jobs import InstallFailed, Job, Trouble
from .remembered import Remembered
from .requests import Project, Request


class Packages:
    def __init__(self, installer: Installer, locked: Mapping[str, str]) -> None:
        self.installer, self.builder, self.locked = installer, Builder(installer), locked
        self.site, self.guard, self.cache = installer.site, installer.guard, installer.cache

    def install(self, step: InstallStep, request: Request, recipe: Recipe) -> dict[Path, str]:
        """Returns the optional projects that could not be built, each with the reason."""
        options = [line for line in request.lines if line.kind is Kind.OPTION]
        job = self.job_for(step, options, request.cwd)
        lines = [line for line in request.lines if line.kind is not Kind.OPTION]
        for project in (p for p in request.projects if p.with_dependencies):
            built = self._build(project, recipe, job)
            lines += [] if job.no_deps else dependencies(built, project)
        asked = [line for line in lines if not line.is_constraint]
        if asked:
            self._refuse_other_builds(job, asked)
            limits = [line.text for line in lines if line.is_constraint]
            job = replace(job, lines=[line.text for line in asked], constraints=limits)
            with self._explained(job, lines):
                self._install(step, replace(job, no_deps=job.no_deps or request.complete), asked)
        left_out = {}
        for project in (p for p in request.projects if not p.with_dependencies):
            try:
                self._build(project, recipe, job)
            except Failure as failure:
                if not project.optional:
                    raise
                self.installer.session.log(str(failure))
                left_out[project.folder] = tr(
                    "{folder} is not installed as a package, since its build failed. Run its code "
                    "from that folder. The log has the reason.",
                    folder=project.folder,
                )
        self._require_met(asked)
        return left_out

    def install_exactly(self, job: Job, pins: Sequence[str]) -> None:
        """Even where that version is present, since pip takes two builds of it for the same."""
        job = replace(job, lines=pins, no_deps=True, reinstall=True)
        with self._explained(job, []):
            self.installer.install(job)

    def job_for(self, step: InstallStep, options: Iterable[Line], cwd: Path) -> Job:
        """With the index settings that hold for everything the step fetches."""
        chosen = step.options
        settings = self.installer.settings.with_variables(step.env)
        settings = settings.with_indexes(chosen.index, chosen.extra_indexes)
        for line in options:
            settings = _with_option(settings, line)
        return Job(
            lines=(),
            settings=settings,
            cwd=cwd,
            env=step.env,
            no_deps=chosen.no_deps or chosen.reinstall,
            reinstall=chosen.reinstall,
            isolated=not chosen.no_build_isolation,
        )

    def _build(self, project: Project, recipe: Recipe, job: Job) -> Distribution:
        with self._explained(replace(job, project=[str(project.folder)]), []):
            return self.builder.provide(project, recipe, replace(job, constraints=()))

    def _install(self, step: InstallStep, job: Job, asked: Sequence[Line]) -> None:
        """Preferring the lock's versions, and then those that the step chose last time."""
        before, last = self.site.marks, Remembered(self.cache, step.name, job, asked)
        remembered = {n: v for n, v in last.versions.items() if n not in self.site.installed}

        def held_to(pins: Mapping[str, str]) -> Job:
            fitting = [f"{n}=={pin}" for n, pin in pins.items() if _fits(n, pin, asked)]
            return replace(job, constraints=[*job.constraints, *fitting])

        preferred = held_to({**remembered, **self.locked})
        if job.no_deps and not job.reinstall and last.known and not last.covers_every_line:
            # No line depends on another, so only the new ones need to wait for the index.
            with contextlib.suppress(InstallFailed):
                self.installer.install(replace(preferred, lines=last.known, offline=True))
        attempts = [replace(preferred, offline=True)] if last.covers_every_line else []
        for attempt in (preferred, held_to(self.locked), job):
            attempts += [] if attempt in attempts else [attempt]
        for attempt in attempts:
            try:
                self.installer.install(attempt)
                break
            except InstallFailed as failure:
                # An early step may need a version that a later one replaces with the locked one.
                has_other_way = attempt.offline or failure.trouble is Trouble.UNSATISFIABLE
                if attempt is attempts[-1] or not has_other_way:
                    raise
        changed = filter(None, map(self.site.installed.get, self.site.changed_since(before)))
        last.keep({copy.name: copy.version for copy in changed if not copy.origin})

    def _refuse_other_builds(self, job: Job, asked: Sequence[Line]) -> None:
        for line in asked:
            name = line.name or parsers.canonical(os.path.basename(line.subject).partition("-")[0])
            elsewhere = line.requirement is None or line.requirement.url
            if name in self.guard.protected and line.applies and (job.reinstall or elsewhere):
                raise self.guard.refusal(
                    name, [tr("the step asks for {subject}", subject=line.subject)]
                )

    def _require_met(self, asked: Sequence[Line]) -> None:
        """An installer's success does not show that Python imports what it installed."""
        for line in unmet(asked, self.site.versions):
            copy = self.site.installed.get(line.name or "")
            if copy and self.site.is_foreign(copy):
                raise Failure(
                    tr(
                        "{subject} is hidden by {name} {version} in {site}, which is left alone.\n"
                        "Change that copy, or take the folder off the import path.",
                        subject=line.subject,
                        name=copy.name,
                        version=copy.version,
                        site=copy.site,
                    )
                )
            if copy:
                raise Failure(
                    tr(
                        "{subject} is asked for, but Python finds {name} {version} in {site}. See "
                        "the log.",
                        subject=line.subject,
                        name=copy.name,
                        version=copy.version,
                        site=copy.site,
                    )
                )
            raise Failure(
                tr(
                    "{subject} is asked for, but Python finds none. See the log.",
                    subject=line.subject,
                )
            )

    @contextlib.contextmanager
    def _explained(self, job: Job, lines: Sequence[Line]) -> Iterator[None]:
        try:
            yield
        except InstallFailed as failure:
            update = self.installer.session.paths.update_command
            raise advice.explain(failure, job, lines, self.guard, update) from None


def dependencies(built: Distribution, project: Project) -> list[Line]:
    """What the project needs with its extras, as lines of their own, without their markers."""
    extras, found = ["", *project.extras], []
    for extra in extras:
        for wanted in filter(None, (Line(text).requirement for text in built.requires)):
            spellings = {extra, parsers.canonical(extra), extra.replace("-", "_")}
            if not any(parsers.holds(wanted.marker, spelling) for spelling in spellings):
                continue
            wanted.marker = None
            if parsers.canonical(wanted.name) == built.name:  # one extra that names others
                extras += sorted(wanted.extras - set(extras))
            else:
                found.append(Line(str(wanted), project.folder))
    # The constraint keeps another package's need from replacing the project with a release.
    return [*dict.fromkeys(found), Line(f"{built.name}=={built.version}", is_constraint=True)]


def unmet(lines: Iterable[Line], versions: Mapping[str, str]) -> list[Line]:
    """The lines that apply here, and that these versions do not meet."""
    found = []
    for line in lines:
        wanted, version = line.requirement, versions.get(line.name or "")
        if wanted and line.applies and not (version and parsers.admits(wanted.specifier, version)):
            found.append(line)
    return found


def _fits(name: str, pin: str, asked: Sequence[Line]) -> bool:
    own = [line for line in asked if line.name == name]
    return not pin.startswith("@") and not unmet(own, {name: pin})


def _with_option(settings: PipSettings, line: Line) -> PipSettings:
    flag, *values = line.words
    if flag in ("-f", "--find-links") and line.file and values:
        beside = line.file.parent / values[0]  # as pip has it
        values = [beside.resolve().as_uri() if os.path.exists(beside) else values[0]]
    return settings.with_option(flag, " ".join(map(os.path.expandvars, values)))
