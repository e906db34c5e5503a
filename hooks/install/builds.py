"""Local projects, which may take many minutes to compile, and so are built only when they must be.

A build has two results: the files that are installed, and those that it leaves in the project's
folder. The first are kept in the cache as a zip file. The second are only listed, and any
difference in them means a new build. Nothing is ever restored into a project's folder.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import sys
import zipfile
import zlib
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Iterator, Mapping

from ..model.paths import state_folder
from ..support import parsers
from ..support.distributions import Distribution
from ..support.errors import Failure
from ..support.files import digest, read_text, stamp
from ..support.language import tr
from ..support.owned import Owned
from ..support.parsers import canonical
from .checkouts import Record
from .git import list_files
from .installer import Installer
from .jobs import InstallFailed, Job, Trouble
from .requests import Project, project_texts
from .state import read_state, write_state

NATIVE_SOURCE = re.compile(
    r"(\.(c|cc|cpp|cxx|h|hh|hpp|cu|cuh|mu|muh|hip|mlu|pyx|pxd|rs|cmake)|CMakeLists\.txt|Cargo\.toml)$"
)
COMPILED = re.compile(r"\.so(\.\d+)*$")
VENV_MARK = "pyvenv.cfg"
MAX_LEFT = 5000  # files; the compiled ones come first
DESCRIPTION = "build.json"


@dataclass(frozen=True)
class Recipe:
    """What the step adds to a project's own files in deciding its build."""

    env: Mapping[str, str]
    isolated: bool
    watched: str


@dataclass(frozen=True)
class Build:
    name: str
    left: Mapping[str, str]  # each file that it left in the project's folder, with its stamp
    sources: (
        str | None
    )  # a digest of the files that it was made from, unless they are used in place

    def is_intact(self, project: Project) -> bool:
        unchanged = all(
            _result_stamp(project.folder / name) == noted for name, noted in self.left.items()
        )
        return unchanged and self.sources in (None, _sources(project, self.left))


class Builder:
    def __init__(self, installer: Installer) -> None:
        self.installer, self.site, self.cache = installer, installer.site, installer.cache
        self.guard = installer.guard

    def is_current(self, project: Project, recipe: Recipe) -> bool:
        """Whether this container has the build that the project would give now."""
        note = read_state(_note(project))
        same = note and note["key"] == self._key(project, recipe)
        installed = same and self.site.built_from(project.folder)
        return bool(installed and Build(**note["build"]).is_intact(project))

    def provide(self, project: Project, recipe: Recipe, job: Job) -> Distribution:
        """Install the project without its dependencies."""
        if not self.is_current(project, recipe):
            state, key = Owned(state_folder()), self._key(project, recipe)
            state.remove(_note(project))
            against = [] if recipe.isolated else self.guard.rules.build_inputs
            exact = digest(key, [self.site.versions.get(package) for package in against])
            folder = self.cache.folder_for(recipe.env)
            archive = folder and folder / f"builds/{digest(project.folder)}-{exact}.zip"
            build = self._restore(project, archive) if archive else None
            if build is None:
                build = self._build(project, job)
                if archive:
                    self._keep(build, archive)
            write_state(state, _note(project), {"key": key, "build": asdict(build)})
        return self._installed(project)

    def _installed(self, project: Project) -> Distribution:
        copy = self.site.built_from(project.folder)
        if copy is None:
            raise Failure(
                tr("{folder} was built, but is not installed. See the log.", folder=project.folder)
            )
        return copy

    def _key(self, project: Project, recipe: Recipe) -> str:
        clone = Record.identity(project.root) if project.root else ""
        files = project_texts(project.folder)
        return digest(self.cache.key(recipe.env), recipe, project.editable, clone, files)

    def _build(self, project: Project, job: Job) -> Build:
        before = {name: stamp(project.folder / name) for name in _untracked(project)}
        words = [*(["--editable"] if project.editable else []), str(project.folder)]
        setuptools = self.site.versions.get("setuptools", "0")
        if job.isolated or parsers.admits(parsers.specifiers(">=64"), setuptools):
            # Or an older pip runs `setup.py develop`, which leaves no record of its files.
            job = replace(job, settings=job.settings.with_values({"use-pep517": "1"}))
        job = replace(
            job, lines=(), project=words, no_deps=True, reinstall=True, cwd=project.folder
        )
        with self._with_build_tools(project, replace(job, any_python=project.any_python)) as ready:
            self.installer.install(ready)
        copy = self._installed(project)
        after = {name: project.folder / name for name in _untracked(project)}
        # A module that was up to date has not been written again.
        left = {
            n: _result_stamp(p)
            for n, p in after.items()
            if stamp(p) != before.get(n) or COMPILED.search(n)
        }
        left = dict(sorted(left.items(), key=lambda pair: not COMPILED.search(pair[0]))[:MAX_LEFT])
        paths = [*left, *(file.path for file in copy.files())]
        copies_sources = not project.editable or any(map(COMPILED.search, paths))
        return Build(copy.name, left, _sources(project, left) if copies_sources else None)

    @contextlib.contextmanager
    def _with_build_tools(self, project: Project, job: Job) -> Iterator[Job]:
        """A build that asks for torch gets the image's, and its other needs in a folder apart."""
        needs = {line: parsers.requirement(line) for line in _build_requirements(project.folder)}
        names = {line: canonical(need.name) for line, need in needs.items()}
        if not job.isolated or set(names.values()).isdisjoint(self.guard.kept_from_builds):
            yield job
            return
        lacking = [
            line
            for line, name in names.items()
            if name not in self.guard.protected
            and not (
                name in self.site.versions
                and parsers.admits(needs[line].specifier, self.site.versions[name])
            )
        ]
        folder = state_folder() / "build-tools"
        try:
            if lacking:
                settings = job.settings.with_values({"target": str(folder)})
                self.installer.install(Job(lacking, settings, job.cwd, job.env))
            paths = {"PYTHONPATH": folder, "PATH": folder / "bin"}
            env = {name: f"{path}:{job.env.get(name, '')}" for name, path in paths.items()}
            yield replace(job, isolated=False, env={**job.env, **env})
        finally:
            Owned(state_folder()).remove(folder)

    def _keep(self, build: Build, archive: Path) -> None:
        files = self.site.installed[build.name].files()
        prefix = os.path.realpath(sys.prefix)
        if not files or not all(os.path.realpath(f.path).startswith(f"{prefix}/") for f in files):
            return
        with contextlib.suppress(OSError, Failure), self.cache.owned.replacing(archive) as stream:
            for earlier in archive.parent.glob(archive.name.partition("-")[0] + "-*.zip"):
                self.cache.discard(earlier)  # its files in the project's folder are gone now
            with zipfile.ZipFile(stream, "w") as packed:
                packed.writestr(DESCRIPTION, json.dumps(asdict(build)))
                # The metadata comes last, so that a restore that is cut off has installed nothing.
                for file in sorted(files, key=lambda file: ".dist-info/" in file.path):
                    entry = zipfile.ZipInfo(os.path.relpath(os.path.realpath(file.path), prefix))
                    entry.external_attr = os.stat(file.path).st_mode << 16
                    packed.writestr(entry, Path(file.path).read_bytes())

    def _restore(self, project: Project, archive: Path) -> Build | None:
        try:
            packed = zipfile.ZipFile(archive)
            build = Build(**json.loads(packed.read(DESCRIPTION)))
            if packed.testzip() or not build.is_intact(project):
                return None
        except (
            OSError,
            EOFError,
            KeyError,
            TypeError,
            ValueError,
            RuntimeError,
            zipfile.BadZipFile,
            zlib.error,
        ):
            return None
        if build.name in self.guard.protected:
            raise InstallFailed(
                Trouble.REFUSED, [tr("{folder} builds it", folder=project.folder)], [build.name]
            )
        for copy in self.site.copies:
            if copy.name == build.name and copy.site == self.site.folder:
                self.site.remove(copy)
        prefix = Owned(Path(sys.prefix))
        for entry in packed.infolist()[1:]:
            mode = entry.external_attr >> 16 & 0o777
            prefix.write(prefix.root / entry.filename, packed.read(entry), mode)
        self.site.refresh()
        self.installer.uncover()
        self.installer.session.say("      " + tr("reused the build of {name}", name=build.name))
        return build if self.site.built_from(project.folder) else None


def left_by_build(project: Project) -> list[Path]:
    """The files that this container's build left in the project's folder."""
    note = read_state(_note(project))
    return [project.folder / name for name in note["build"]["left"]] if note else []


def _note(project: Project) -> Path:
    return state_folder() / f"builds/{digest(project.folder)}.json"


def _build_requirements(folder: Path) -> list[str]:
    path = folder / "pyproject.toml"
    try:
        settings = parsers.toml(read_text(path)) if path.exists() else {}
        lines = settings.get("build-system", {}).get("requires", [])
        markers = {line: parsers.requirement(line).marker for line in lines}
    except (ValueError, AttributeError, TypeError, RecursionError, Failure):
        return []  # the installer will say what is wrong
    return [line for line, marker in markers.items() if parsers.holds(marker)]


def _untracked(project: Project) -> list[str]:
    """Without bytecode, hidden folders and venvs."""
    names = list_files(project.folder, "--others", "--exclude=__pycache__", "--exclude=.*")
    venvs = tuple(name[: -len(VENV_MARK)] for name in names if name.endswith(f"/{VENV_MARK}"))
    return [name for name in names if not name.endswith("/") and not name.startswith(venvs)]


def _sources(project: Project, left: Mapping[str, str]) -> str:
    """By content where it is compiled, since switching branches back and forth changes times."""
    names = list_files(project.folder, "--cached", "--recurse-submodules")
    names += list_files(project.folder, "--others", "--exclude-standard", "--exclude=.*")
    names = sorted(name for name in {*names} if name not in left and "__pycache__" not in name)
    if not project.editable:
        return digest({name: stamp(project.folder / name) for name in names})
    native = [project.folder / name for name in names if NATIVE_SOURCE.search(name)]
    return digest({str(path): zlib.crc32(path.read_bytes()) for path in native if path.is_file()})


def _result_stamp(path: Path) -> str:
    """Only code counts by its content. A log or an .egg-info is written again by others."""
    is_code = COMPILED.search(path.name) or path.suffix == ".py"
    return stamp(path) if is_code else str(path.exists())
