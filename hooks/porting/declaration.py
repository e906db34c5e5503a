"""Gather what a repository declares, from the file that a step names or from the usual ones."""

from __future__ import annotations

import contextlib
import os
import re
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Iterable, Mapping, Sequence

from ..model.requirements import INCLUDE, Kind, Line, read_requirements
from ..support import parsers
from ..support.errors import BadInput, Failure, nearest
from ..support.language import tr
from ..support.parsers import canonical
from . import candidates
from .backend import Backend, BackendFailed
from .conda import read_environment
from .lines import condition_of, is_remote, local_path, location_of, name_of, option_of
from .pyproject import Metadata, Pyproject
from .result import Project
from .target import Policy, Target
from .tools import Tools

MAX_PROJECTS = 100
# `pip freeze` names the folder in which conda built a package.
CONDA_BUILD = re.compile(r"/(croot|conda-bld|feedstock_root|ci\w*|tmp/build)/|_\d{10,}/(work|dist)")


@dataclass
class Declaration:
    """Its lines are those that apply to the target, and its paths are absolute."""

    lines: list[Line] = field(default_factory=list)
    pythons: list[Line] = field(default_factory=list)
    projects: list[Project] = field(default_factory=list)
    from_conda: list[Line] = field(default_factory=list)  # those of the lines that PyPI may lack
    not_python: list[Line] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Reader:
    def __init__(self, repository: Path, target: Target, policy: Policy, tools: Tools) -> None:
        self.repository, self.target, self.policy, self.tools = repository, target, policy, tools
        self.declaration = Declaration()
        self._offered: dict[str, None] = {}  # the names that `extras` may hold
        self._projects: dict[Path, tuple[Pyproject, Metadata]] = {}
        self._named: set[Path] = set()  # the projects that a line asks for
        self._taken: set[tuple[Path, str]] = set()

    def read(self, file: Path | None, extras: Sequence[str]) -> Declaration:
        """With no file, the repository's own declaration."""
        wanted = [canonical(extra) for extra in extras]
        if file is None:
            self._read_usual(wanted)
        else:
            self._read_file(file, wanted)
        files = candidates.named_requirements(file.parent if file else self.repository)
        for extra in wanted:
            if extra in files and extra not in self._offered:
                self._read_file(files[extra], [])
            elif extra not in self._offered:
                known = [*self._offered, *files]
                advice = nearest(extra, known) if known else tr("Take it out of `extras`.")
                raise BadInput(
                    tr(
                        "The repository has no extra or dependency group {extra}. {advice}",
                        extra=extra,
                        advice=advice,
                    )
                )
        return self.declaration

    def add(self, lines: Iterable[Line], start: Path) -> None:
        for line in lines:
            line = self._regular(line)
            location = location_of(line)
            if not self._applies(line):
                continue
            if line.kind is Kind.OPTION:
                self._add_option(line)
            elif location and not is_remote(location):
                self._add_local(line, *local_path(location, start))
            else:
                self._append(line)

    def _read_usual(self, extras: Sequence[str]) -> None:
        root = self.repository
        requirements, conda = candidates.main_requirements(root), candidates.conda_files(root)
        project = Pyproject(root)
        stated = project.metadata(with_extras=False)
        is_whole = bool(stated and stated.dependencies)  # a setup.py often names only a few
        if requirements:
            self._read_file(requirements, [])
        elif len(conda) == 1 and not is_whole:
            self._read_file(conda.pop(), [])
        if project.is_project or (extras and project.groups()):
            self._read_project(root, extras, has_other_source=bool(self.declaration.lines))
        if self.declaration.lines or requirements or is_whole:
            return
        found = conda or candidates.further_files(root)
        if len(found) == 1:
            self._read_file(found[0], extras)
        else:
            self.declaration.notes.append(candidates.advice(root, found))

    def _read_file(self, path: Path, extras: Sequence[str]) -> None:
        if not path.exists():
            raise Failure(
                tr(
                    "{path} does not exist. Create it, or correct the answer that names it.",
                    path=path,
                )
            )
        if path.name in candidates.PROJECT_FILES:
            self._read_project(path.parent, extras)
            return
        self._note_source(path)
        if candidates.is_plain(path):
            self.add(read_requirements(path).lines, candidates.start_of(path, self.repository))
        else:
            self._read_conda(path)

    def _read_conda(self, path: Path) -> None:
        environment = read_environment(path, self.tools.yaml(), self.target.catalog)
        self._add_python(environment.python)
        self.declaration.not_python += map(self._shown, environment.not_python)
        self.declaration.from_conda += map(self._shown, environment.packages)
        self.add(environment.packages, path.parent)
        for line in environment.pip:
            included = INCLUDE.fullmatch(line.text)
            if included and not is_remote(included[2]):
                other = local_path(included[2], path.parent)[0]
                inner = list(read_requirements(other).lines)
                if included[1] in ("-c", "--constraint"):
                    inner = [replace(each, is_constraint=True) for each in inner]
                self.add(inner, path.parent)
            else:
                self.add([line], path.parent)

    def _read_project(
        self,
        folder: Path,
        extras: Sequence[str],
        editable: bool = True,
        has_other_source: bool = False,
    ) -> None:
        folder = folder.resolve()
        if folder not in self._projects:
            self._open_project(folder, bool(extras), editable, has_other_source)
        elif extras:  # it may have been opened without them
            project, known = self._projects[folder]
            self._projects[folder] = project, self._with_extras(project, known)
        project, metadata = self._projects[folder]
        groups: Mapping[str, Sequence[Line]] = {
            **(project.groups() if extras else {}),
            **metadata.extras,
        }
        self._offered.update(dict.fromkeys(groups))
        pending = ["", *extras]
        for extra in pending:
            if (folder, extra) in self._taken:
                continue
            self._taken.add((folder, extra))
            for line in groups.get(extra, []) if extra else metadata.dependencies:
                if not self._applies(line):
                    continue
                if line.requirement and line.name == metadata.name:
                    pending += map(canonical, line.requirement.extras)
                elif self.target.provides(name_of(line)) or name_of(line) in self.target.ties:
                    self.add([line], folder)
                else:
                    self.add([project.from_its_source(line, self.target.applies)], folder)
                    self.add(project.indexes_of(name_of(line)), folder)

    def _open_project(
        self, folder: Path, extras: bool, editable: bool, has_other_source: bool
    ) -> None:
        if len(self._projects) == MAX_PROJECTS:
            raise BadInput(
                tr(
                    "{folder} is over the limit of {limit} local projects.",
                    folder=folder,
                    limit=MAX_PROJECTS,
                )
            )
        project = Pyproject(folder)
        metadata = project.metadata(with_extras=extras)
        if metadata is None:
            metadata = self._ask_backend(project, has_other_source)
        else:
            self._note_source(project.path)
        self._projects[folder] = project, metadata
        self._add_python(metadata.python)
        if project.is_package:
            wanted = metadata.python and self._regular(metadata.python).requirement
            suits = not wanted or parsers.admits(wanted.specifier, self.target.full_python)
            is_optional = folder not in self._named or folder == self.repository.resolve()
            installed = Project(
                str(folder), metadata.name, editable, is_optional, any_python=not suits
            )
            self.declaration.projects.append(installed)

    def _with_extras(self, project: Pyproject, known: Metadata) -> Metadata:
        if project.metadata(with_extras=False) is None:  # the backend has told all
            return known
        return project.metadata(with_extras=True) or self._ask_backend(project, False)

    def _ask_backend(self, project: Pyproject, has_other_source: bool) -> Metadata:
        backend = Backend(project, self.repository, self.target, self.tools)
        file = self._relative(backend.file)
        self.tools.say(
            tr("running the build code of {file} on a copy, to learn its dependencies", file=file)
        )
        try:
            metadata = backend.metadata()
        except BackendFailed as failure:
            problem = tr(
                "The build code of {file} failed, so its dependencies are not known:\n{failure}",
                file=file,
                failure=failure,
            )
            if not has_other_source:
                raise Failure(
                    tr(
                        "{problem}\nCorrect it, or name a list of them: requirements_file=FILE.",
                        problem=problem,
                    )
                ) from None
            self.declaration.notes.append(problem)
            return Metadata(project.name)
        self._note_source(backend.file)
        return metadata

    def _add_local(self, line: Line, path: Path, extras: Sequence[str]) -> None:
        name = name_of(line) if path != self.repository.resolve() else ""
        extras = [*extras, *(line.requirement.extras if line.requirement else [])]
        unwanted = self.target.catalog.cuda_only_package(name) and not self.policy.keeps(name)
        is_frozen = line.name and CONDA_BUILD.search(str(path)) and not path.exists()
        if unwanted or name in self.policy.replace or is_frozen:
            self._append(line)  # for the rules to deal with
        elif path.is_file():
            suffix = f"[{','.join(extras)}]" if extras else ""
            is_wheel = path.suffix == ".whl"
            text = f"{name}{suffix} @ {path.as_uri()}" if is_wheel else path.as_uri()
            self._append(replace(line, text=text))
        elif Pyproject(path).is_project:
            self._named.add(path)
            editable = line.kind is Kind.EDITABLE or bool(line.name)
            self._read_project(path, [canonical(extra) for extra in extras], editable)
        else:
            raise Failure(
                tr(
                    "{place}: {folder} is not a Python project. Correct that line; for a "
                    "submodule, run: git submodule update --init --recursive",
                    place=self._shown(line).place,
                    folder=self._relative(path),
                )
            )

    def _add_option(self, line: Line) -> None:
        option, value = option_of(line)
        if option == "--find-links" and line.file and not re.search(r"://|\$\{", value):
            folders = (line.file.parent / value, self.repository / value)
            found = next((folder for folder in folders if folder.exists()), folders[0])
            line = replace(line, text=f"{option} {shlex.quote(found.resolve().as_uri())}")
        self._append(line)

    def _add_python(self, line: Line | None) -> None:
        if line:
            self.declaration.pythons.append(self._shown(self._regular(line)))

    def _append(self, line: Line) -> None:
        self.declaration.lines.append(self._shown(line))

    def _regular(self, line: Line) -> Line:
        if line.kind is not Kind.REQUIREMENT or line.requirement:
            return line
        # Until 24.1, pip took `>=1.2.*` and `>=1.2+cu118`.
        lenient = replace(
            line, text=re.sub(r"([<>]=?\s*[\d.]*\d)(\.\*|\+[\w.]+)", r"\1", line.text)
        )
        if lenient.requirement is None:
            raise BadInput(
                tr(
                    "{place}: `{text}` is not a requirement. Write it as NAME, NAME==1.2 or "
                    "NAME>=1.2.",
                    place=self._shown(line).place,
                    text=line.text[:80],
                )
            )
        return lenient

    def _applies(self, line: Line) -> bool:
        condition = condition_of(line)
        with contextlib.suppress(ValueError):  # a marker that compares what cannot be compared
            return condition is None or self.target.applies(condition)
        return True

    def _note_source(self, path: Path) -> None:
        self.declaration.sources.append(str(self._relative(path)))

    def _shown(self, line: Line) -> Line:
        return replace(line, file=self._relative(line.file)) if line.file else line

    def _relative(self, path: Path) -> Path:
        relative = Path(os.path.relpath(path, self.repository))
        return path if relative.parts[:2] == ("..", "..") else relative
