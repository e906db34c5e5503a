"""Requests from the repository's own declaration, fitted to the image that is running."""

from __future__ import annotations

import json
import os
import platform
import re
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Mapping

from ..model.box import Box
from ..model.custom import ExpectedConflict
from ..model.paths import state_folder
from ..model.requirements import Kind, Line
from ..model.steps import RequirementsStep, SourceStep, Step
from ..model.variables import extended
from ..porting import candidates
from ..porting.catalog import Catalog
from ..porting.declaration import Reader
from ..porting.port import port
from ..porting.result import Ported
from ..porting.rules import Rules
from ..porting.target import Policy, Target
from ..porting.tools import ToolFailed, Tools
from ..support.errors import BadInput, Failure
from ..support.files import digest, read_bytes, read_text, stamp
from ..support.language import tr
from ..support.owned import Owned
from ..support.process import background
from ..support.secrets import redact
from . import advice, uv
from .installer import WORTH_REPEATING
from .jobs import Job, Trouble
from .packages import Packages
from .requests import Project, Request, Requests

VARIABLE = re.compile(r"\$\{([A-Z0-9_]+)\}")


class Declared:
    def __init__(self, box: Box, packages: Packages) -> None:
        self.box, self.packages, self.installer = box, packages, packages.installer
        self.site, self.guard, self.cache = packages.site, packages.guard, packages.cache
        self.session, self.repository = packages.installer.session, box.paths.repository
        self.policy = Policy.of(box.adapt, box.customisation, box.guard)

    def covers(self, step: Step) -> bool:
        """Other steps go to the installer as they are written."""
        if not isinstance(step, RequirementsStep):
            return False
        if step.file is None or not step.file.is_file():
            return step.is_auto
        is_adapted = self.policy.adapt is not None and not candidates.is_in_a_checkout(step)
        return is_adapted or bool(step.extras) or not candidates.is_plain(step.file)

    def inputs(self, step: RequirementsStep) -> object:
        """All that decides the request besides the step and the image. Nothing is resolved."""
        files = candidates.deciding_files(self.repository, step.file)
        language = self.box.language  # of the notes, which are kept with the result
        return {str(file): _content(file) for file in files}, self.policy, language

    def make(self, step: RequirementsStep) -> Request:
        job = self.packages.job_for(step, [], self.repository)
        earlier = self.box.steps[: self.box.steps.index(step)]
        facts = read_bytes(self.box.folder / "hooks/porting.json")
        key = digest(step, earlier, self.inputs(step), self.guard.constraints, job.settings, facts)
        name = f"ported/{digest(step.name)}"
        ported = self._remembered(step, name, key)
        if ported is None:
            work = background(self._port_despite_the_cache, step, job)
            ported, is_whole = self.session.wait_for(
                work, tr("fitting the requirements to the image")
            )
            kept = {"key": key, "lock": digest(self.packages.locked), "ported": asdict(ported)}
            text = json.dumps(kept, default=str)
            if is_whole and redact(text) == text:
                self.cache.write(step.env, name, kept)
        return self._request(ported)

    def _remembered(self, step: RequirementsStep, name: str, key: str) -> Ported | None:
        """So that a rebuild needs no index, and runs no build code."""
        kept = self.cache.read(step.env, name)
        if not kept or kept["key"] != key:
            return None
        ported, locked = Ported.from_json(kept["ported"]), self.packages.locked
        suits_lock = all(
            locked.get(n, version) == version for n, version in ported.packages.items()
        )
        has_basis = set(ported.relies_on) <= set(self.site.installed)
        return ported if has_basis and (suits_lock or kept["lock"] == digest(locked)) else None

    def _port_despite_the_cache(self, step: RequirementsStep, job: Job) -> tuple[Ported, bool]:
        """With False where uv could not take part, so that pip may have its turn."""
        folder, started = self.cache.folder_for(step.env), time.monotonic()
        was_used = folder is not None and self.cache.has_downloads(folder)
        program = None if job.settings.unknown_to_uv else self.installer.uv
        try:
            return self._port(step, job, program, folder and folder / "uv"), True
        except BadInput:
            raise
        except Failure as failure:
            self._raise_for_index_or_disk(failure, job)
            is_quick = time.monotonic() - started < WORTH_REPEATING
            if not (is_quick and (was_used or isinstance(failure, ToolFailed))):
                raise
        self.session.log(tr("Trying once more, without the cache."))
        try:
            return self._port(step, job, program, None), True
        except ToolFailed as failure:
            self.session.log(str(failure))
        return self._port(step, job, None, None), False

    def _raise_for_index_or_disk(self, failure: Failure, job: Job) -> None:
        if isinstance(failure, ToolFailed):
            cause = uv.read_failure(failure.output.splitlines())
            if cause.trouble in (Trouble.INDEX, Trouble.DISK):
                update = self.box.paths.update_command
                raise advice.explain(cause, job, [], self.guard, update) from None

    def _port(
        self, step: RequirementsStep, job: Job, program: str | None, cache: Path | None
    ) -> Ported:
        owned, scratch = Owned(state_folder()), state_folder() / "porting"
        owned.remove(scratch)
        # The repository's own index options must still be able to replace the configured ones.
        patience = uv.variables(job).items() - job.settings.uv_variables.items()
        tools = Tools(
            uv=program,
            settings=job.settings,
            scratch=owned.make_folder(scratch).resolve(),
            say=lambda text: self.session.say(f"      {text}"),
            cache=cache or scratch / "cache",
            variables={**dict(patience), **extended(step.env)},
        )
        try:
            target = self._target()
            reader = Reader(self.repository, target, self.policy, tools)
            declaration = reader.read(step.file, step.extras)
            return port(declaration, Rules(target, self.policy), tools, with_deps=not job.no_deps)
        finally:
            owned.remove(scratch)

    def _target(self) -> Target:
        installed, guard = self.site.installed, self.guard
        rivals = [rival for own, rival in guard.rules.overlaps.items() if own in guard.protected]
        barred = [line[: -len("<0")] for line in guard.constraints if line.endswith("<0")]
        otherwise: Mapping[str, None] = dict.fromkeys({*rivals, *barred} - guard.allowed)
        torch = installed.get("torch") if "torch" in guard.protected else None
        return Target(
            Catalog.read(self.box.folder, self.box.vendor),
            python=platform.python_version(),
            held={**otherwise, **guard.protected},
            caps=guard.caps,
            build_caps=guard.rules.build_caps,
            torch_requires=[t for t in torch.requires if Line(t).requirement] if torch else (),
            installed=self.site.versions,
            from_source=[name for name, copy in installed.items() if copy.origin],
            locked=self.packages.locked,
        )

    def _request(self, ported: Ported) -> Request:
        requests = Requests(self.box.paths)
        request = requests.from_lines(ported.lines, self.repository)
        # A complete request has the dependencies of its clones among its lines.
        clones = [replace(p, with_dependencies=not ported.complete) for p in request.projects]
        local = [
            Project(
                Path(project.folder),
                project.editable,
                with_dependencies=False,
                optional=project.optional,
                any_python=project.any_python,
            )
            for project in ported.projects
        ]
        options = [line for line in ported.lines if line.kind is Kind.OPTION]
        later = requests.from_lines([*options, *ported.later], self.repository)
        return replace(
            request,
            projects=[*clones, *local],
            complete=ported.complete,
            notes=ported.report,
            expected_conflicts=_expected_conflicts(ported),
            later=later if ported.later else None,
        )


def left_unread(box: Box) -> str | None:
    """What to say of a declaration that no step reads, or of there being none."""
    repository = box.paths.repository
    own = [s for s in box.steps if isinstance(s, RequirementsStep) and s.name == "requirements"]
    if any(step.is_auto and Requests(box.paths).is_idle(step) for step in own):
        return candidates.advice(repository, [])
    if box.adapt is not None or not any(step.optional for step in own):
        return None
    read = {step.file for step in box.steps if isinstance(step, RequirementsStep)}
    folders = {step.folder for step in box.steps if isinstance(step, SourceStep)}
    unread = [
        str(path.relative_to(repository))
        for path in candidates.declarations(repository)
        if path not in read and path.parent not in folders
    ]
    if not unread:
        return None
    return tr(
        "Note: what the repository declares in {files} is not installed. To take it in, run on "
        "the host: {update} -d requirements_file=auto -d adapt=true",
        files=", ".join(unread[:5]),
        update=box.paths.update_command,
    )


def _expected_conflicts(ported: Ported) -> list[ExpectedConflict]:
    """A package's metadata still asks for what was changed."""
    projects = [project.name or "*" for project in ported.projects]
    return [
        ExpectedConflict(asker, change.name, f"{change.action.value} by setup")
        for change in ported.changes
        for asker in (["*"] if change.indirect else projects)
        if change.name
    ]


def _content(file: Path) -> object:
    if file.suffix == ".whl":
        return stamp(file)
    text = read_text(file, "replace")
    return digest(text, [os.environ.get(name) for name in VARIABLE.findall(text)])
