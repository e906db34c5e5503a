"""Carry out a job under the guard: with uv where it does as pip would, or else with pip."""

from __future__ import annotations

import contextlib
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Sequence

from ..model.paths import state_folder
from ..model.variables import extended
from ..support.distributions import Distribution
from ..support.errors import Failure
from ..support.files import digest
from ..support.indexes import PipSettings
from ..support.language import tr
from ..support.owned import Owned
from ..support.parsers import canonical
from ..support.records import once
from . import pip, uv
from .cache import Cache
from .guard import Guard
from .jobs import InstallFailed, Job, Trouble
from .session import CommandFailed, Session
from .startup.pip_guard import BUILD_CONSTRAINTS, LIFT

# Under a constraint, pip 20.2 drops a requirement in silence; before 21.3, editables need setup.py.
OLD_PIP = re.compile(r"(1?\d|2[01])\.")
NEWER_PIP = "pip>=22,<24.1"  # 24.1 refuses irregular version numbers
WORTH_REPEATING = 10  # seconds


class Installer:
    def __init__(self, session: Session, guard: Guard, cache: Cache, choice: str) -> None:
        self.session, self.guard, self.site, self.cache = session, guard, guard.site, cache
        self.uv = uv.locate() if choice != "pip" else None
        self._fetching_a_tool = threading.Lock()
        self._state = Owned(state_folder())

    @once
    def settings(self) -> PipSettings:
        return PipSettings.read()

    def tool(self, requirement: str) -> Path:
        """Install a helper apart from the user's packages, and return its folder."""
        folder = state_folder() / "tools" / digest(requirement)
        with self._fetching_a_tool:  # downloads of weights run side by side
            if not folder.exists():
                partial = folder.with_suffix(".partial")
                self._state.remove(partial)
                command = [
                    *pip.PIP,
                    "install",
                    "--no-cache-dir",
                    f"--target={partial}",
                    requirement,
                ]
                self.session.run(command, {LIFT: "off", "PIP_NO_INPUT": "1"})
                self._state.move(partial, folder)
        return folder

    def install(self, job: Job) -> None:
        """A failure that a damaged cache could explain is tried once more, with no cache."""
        before, started = self.site.marks, time.monotonic()
        folder = self.cache.folder_for(job.env)
        was_used = folder is not None and self.cache.has_downloads(folder)
        try:
            self._install_with_builds(replace(job, cache=folder))
        except InstallFailed as failure:
            self.site.clear_wreckage(before, self.guard.protected)
            quick = was_used and time.monotonic() - started < WORTH_REPEATING
            suspect = quick or failure.trouble in (Trouble.OTHER, Trouble.DISK)
            deleted = folder is not None and not self.cache.is_intact(folder)
            certain = job.offline or failure.trouble in (Trouble.INDEX, Trouble.REFUSED)
            if folder is None or certain or not (suspect or deleted):
                raise
            self.session.log(tr("Trying once more, without the cache."))
            self._install_with_builds(job)
            self.cache.discard_downloads(folder)
        self.site.refresh()
        if folder is not None:
            self._replace_damaged(job, folder, self.site.changed_since(before))
        self.uncover()

    def uncover(self) -> None:
        """Installers leave an old copy on PYTHONPATH, where Python would go on finding it."""
        for copy in self.site.hiding_copies():
            if copy.name not in self.guard.protected:
                self.uninstall(copy)

    def uninstall(self, copy: Distribution) -> None:
        self.site.remove(copy)
        if copy.info.exists():  # it has no record: `setup.py install`, or the system's own
            with contextlib.suppress(CommandFailed):
                command = [*pip.PIP, "uninstall", "--yes", copy.name]
                self.session.run(command, holding=[self.session.turn])
        self.site.refresh()
        if copy in self.site.copies:
            raise Failure(
                tr(
                    "Cannot remove {name} {version} from {site}, and nor can pip. "
                    "Keep that version, or delete its files in the Dockerfile.",
                    name=copy.name,
                    version=copy.version,
                    site=copy.site,
                )
            )

    def _replace_damaged(self, job: Job, cache: Path, names: set[str]) -> None:
        """uv copies files out of its cache without checking them."""
        copies = [c for c in self.site.copies if c.name in names and c.site == self.site.folder]
        damaged = _damaged(copies, self.site.copies) if self.uv else []
        if self.uv and damaged:
            names = {copy.name for copy in damaged}
            self.session.log(
                tr("These differ from their records, and are fetched again: {names}", names=names)
            )
            self.session.run(
                [self.uv, "cache", "clean", "--force", f"--cache-dir={cache}/uv", *names]
            )
            pins = [
                f"{c.name} @ {c.origin.address}" if c.origin else f"{c.name}=={c.version}"
                for c in damaged
            ]
            again = replace(
                job, lines=pins, project=(), no_deps=True, reinstall=True, offline=False
            )
            self._install_with_builds(again)
            self.site.refresh()

    def _install_with_builds(self, job: Job) -> None:
        """Isolated builds get the caps if they can, and never a package that the vendor built."""
        barred = [f"{name}<0" for name in self.guard.kept_from_builds]
        caps = list(self.guard.rules.build_caps)
        while True:
            try:
                return self._install_once(replace(job, build_constraints=[*barred, *caps]))
            except InstallFailed as failure:
                in_build = failure.trouble in (Trouble.BUILD, Trouble.BUILD_REQUIREMENTS)
                wanted = set(map(canonical, failure.packages))
                needs_image = in_build and not wanted.isdisjoint(self.guard.protected)
                if needs_image and job.isolated and failure.building not in job.unisolated:
                    self.session.say(
                        "      " + tr("its build needs the image's packages, so it gets them")
                    )
                    if job.project or not failure.building:
                        job = replace(job, isolated=False)
                    else:
                        job = replace(job, unisolated=[*job.unisolated, failure.building])
                elif failure.trouble is Trouble.BUILD_REQUIREMENTS and caps:
                    caps = []
                else:
                    raise

    def _install_once(self, job: Job) -> None:
        if self.uv and self._suits_uv(job):
            try:
                return self._with_uv(self.uv, job)
            except InstallFailed as failure:
                # pip accepts more irregular packages, and it sees the whole import path.
                unseen = failure.trouble is Trouble.UNSATISFIABLE and self._unseen(failure.packages)
                if job.offline or not (unseen or failure.trouble is Trouble.OTHER):
                    raise
                if not unseen:
                    self.site.clear_wreckage(self.site.marks, self.guard.protected)
        if job.offline:
            raise InstallFailed(Trouble.OTHER, [tr("pip cannot install from its cache alone.")])
        return self._with_pip(job)

    def _suits_uv(self, job: Job) -> bool:
        for key in job.settings.unknown_to_uv:
            self.session.log(tr("Using pip, since uv has no equal of its setting {key}.", key=key))
            return False
        # An image's own setuptools may be too old for the only editable build that uv knows.
        return not job.project or (job.isolated and not job.any_python)

    def _unseen(self, names: Sequence[str]) -> list[str]:
        """Those that are installed where uv does not look, such as on PYTHONPATH."""
        own = {copy.name for copy in self.site.copies if copy.site == self.site.folder}
        return [name for name in names if name in self.site.installed and name not in own]

    def _with_uv(self, program: str, job: Job) -> None:
        no_second = [f"{name}<0" for name in self._unseen(list(self.guard.protected))]
        files = self._write(job, [*self.guard.constraints, *no_second])
        command = [program, *uv.arguments(job, *files)]
        env = {**uv.variables(job), **self._variables(job)}
        try:
            if not job.project:  # a rehearsal would build it twice
                plan = uv.read_plan(self._run([*command, "--dry-run"], env, job))
                self._refuse_by(plan)
                if not plan.packages:
                    return
            self._run(command, env, job)
        except CommandFailed as failure:
            absent = None if job.offline else uv.absent_package(failure.lines)
            refusal = absent and job.settings.trouble_with(absent)
            if refusal:
                raise InstallFailed(Trouble.INDEX, [refusal]) from None
            raise uv.read_failure(failure.lines) from None

    def _refuse_by(self, plan: uv.Plan) -> None:
        """The same version from elsewhere meets a constraint, yet replaces the vendor's build."""
        for copy in self.site.copies:
            if copy.name in plan.packages and copy.name in self.guard.untouchable:
                raise InstallFailed(Trouble.REFUSED, [tr("uv would replace it")], [copy.name])
            if copy.name in plan.packages and copy.site == self.site.folder:
                self.site.require_own(copy)
                if copy.info.suffix == ".egg-info" and not (copy.info / "top_level.txt").exists():
                    raise InstallFailed(
                        Trouble.OTHER, [tr("uv cannot remove the old {name}", name=copy.name)]
                    )

    def _with_pip(self, job: Job) -> None:
        requirements, constraints, for_builds = self._write(job, self.guard.constraints)
        env = {**pip.variables(job), **self._variables(job), BUILD_CONSTRAINTS: for_builds}
        if job.cache:
            self.cache.owned.claim(job.cache / "pip")
        if OLD_PIP.match(self.site.versions.get("pip", "")):
            newer = str(self.tool(NEWER_PIP))
            env.update(extended({"PYTHONPATH": f"{newer}:{job.env.get('PYTHONPATH', '')}"}))
        try:
            self._run([*pip.PIP, *pip.arguments(job, requirements, constraints)], env, job)
        except CommandFailed as failure:
            raise pip.read_failure(failure.lines, job.settings) from None

    def _variables(self, job: Job) -> dict[str, str]:
        own = {name: value for name, value in job.env.items() if not name.startswith("PIP_")}
        return {**extended(own), LIFT: "on", "GIT_TERMINAL_PROMPT": "0"}

    def _write(self, job: Job, guarded: Sequence[str]) -> list[str]:
        """The job's requirements, constraints and build constraints, as files."""
        contents = {
            "requirements": job.lines,
            "constraints": [*guarded, *job.constraints],
            "build-constraints": job.build_constraints,
        }
        paths = {name: state_folder() / f"job/{name}.txt" for name in contents}
        for name, lines in contents.items():
            self._state.write(paths[name], "".join(f"{line}\n" for line in lines), mode=0o600)
        return [str(path) for path in paths.values()]

    def _run(self, command: list[str], env: dict[str, str], job: Job) -> list[str]:
        return self.session.run(command, env, job.cwd, holding=[self.session.turn])


def _damaged(copies: list[Distribution], everything: list[Distribution]) -> list[Distribution]:
    def differing(copy: Distribution) -> set[str]:
        modules = [file for file in copy.files() if file.path.startswith(f"{copy.site}/")]
        # The record comes from the cache too. One that was cut short no longer lists itself.
        unlisted = {str(copy.info / "RECORD")} - {file.path for file in modules}
        return unlisted or {file.path for file in modules if not file.is_intact()}

    with ThreadPoolExecutor(4) as pool:
        found = {copy: paths for copy, paths in zip(copies, pool.map(differing, copies)) if paths}
    for other in everything if found else []:  # two packages may write the same file
        intact = {
            file.path
            for file in other.files()
            if any(file.path in p for p in found.values()) and file.is_intact()
        }
        found = {copy: paths - intact for copy, paths in found.items()}
    return [
        copy
        for copy, paths in found.items()
        if paths and not (copy.origin and copy.origin.editable)
    ]
