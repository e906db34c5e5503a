"""What an installing step asks for: lines for an installer, and local projects to build."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping, Sequence
from urllib.parse import parse_qs, unquote, urlparse

from ..model.box import Box
from ..model.custom import ExpectedConflict
from ..model.order import folder_name
from ..model.paths import Paths
from ..model.requirements import Kind, Line, read_requirements
from ..model.steps import InstallStep, PackagesStep, Remote, RequirementsStep, SourceStep
from ..porting import candidates
from ..support.errors import Failure
from ..support.files import read_text, stamp
from ..support.language import tr
from ..support.records import typed
from ..support.secrets import without_login

PROJECT_FILES = (
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "requirements*.txt",
    "requirements/*.txt",
)
PATH_AND_EXTRAS = re.compile(r"(?P<path>.*?)(\[(?P<extras>[^\[\]]*)\])?")
GIT_ADDRESS = re.compile(
    r"(?:[\w.-]+ *@ *)?git\+(?P<url>\w+://[^/]*[^@#]*|[^@#]*@[^@#]*)(?:@(?P<ref>[^#]*))?(?:#(?P<fragment>.*))?"
)


@dataclass(frozen=True)
class Project:
    folder: Path
    editable: bool = True
    extras: Sequence[str] = ()
    with_dependencies: bool = True  # or else the request's lines are its dependencies
    optional: bool = False  # if it cannot be built, that is only named
    any_python: bool = False
    root: Path | None = None  # of the checkout that holds it
    remote: Remote | None = None  # for an `-e git+URL` line, which is cloned to `root`
    login: str = ""  # that line's address as it is written, where it has a login

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Project:
        remote = data["remote"] and typed(Remote, data["remote"])
        root = data["root"] and Path(data["root"])
        return typed(cls, data, folder=Path(data["folder"]), remote=remote, root=root)


@dataclass(frozen=True)
class Request:
    cwd: Path  # where relative paths start
    lines: Sequence[Line] = ()  # requirements, constraints and options
    projects: Sequence[Project] = ()
    complete: bool = False  # the lines leave no dependency to be found
    notes: Sequence[str] = ()  # what was read, changed or left out
    expected_conflicts: Sequence[ExpectedConflict] = ()
    later: Request | None = None  # what must be built once these lines are installed


@dataclass(frozen=True)
class Requests:
    paths: Paths

    @classmethod
    def of(cls, box: Box) -> Requests:
        return cls(box.paths)

    def is_idle(self, step: InstallStep) -> bool:
        """Whether the step names nothing, so that it is not even listed."""
        if not isinstance(step, RequirementsStep):
            return False
        if step.is_auto:
            return not (step.extras or candidates.declarations(self.paths.repository))
        return step.file is None or (step.optional and not step.file.exists())

    def inputs(self, step: InstallStep) -> object:
        """All that decides the request besides the step itself. It must be quick to find."""
        lines = self._lines(step)
        wheels = [self._local(line, self._cwd(step)) for line in lines]
        stamps = [stamp(wheel) for wheel in wheels if wheel and wheel.is_file()]
        return [(line.text, line.subject, line.is_constraint) for line in lines], stamps

    def make(self, step: InstallStep) -> Request:
        if isinstance(step, SourceStep):
            return Request(self.paths.repository, projects=_projects_of(step))
        if isinstance(step, RequirementsStep) and step.file and not step.file.is_file():
            if step.named_by:
                fix = tr(
                    "Create it, or correct the variable {variable}, which names it.",
                    variable=step.named_by,
                )
            else:
                fix = tr("Create it, or correct this step, which names it.")
            raise Failure(tr("{file} does not exist. {fix}", file=step.file, fix=fix))
        return self.from_lines(self._lines(step), self._cwd(step))

    def from_lines(self, lines: Sequence[Line], cwd: Path) -> Request:
        """Local folders and editable Git addresses become projects, which no installer owns."""
        lines = [line for line in lines if line.kind is Kind.REQUIREMENT or line.applies]
        projects = {line: self._project(line, cwd) for line in lines if not line.is_constraint}
        rest = [line for line in lines if not projects.get(line)]
        return Request(cwd, rest, [project for project in projects.values() if project])

    def _lines(self, step: InstallStep) -> Sequence[Line]:
        if isinstance(step, PackagesStep):
            return [Line(text) for text in step.packages]
        if isinstance(step, RequirementsStep) and step.file and step.file.is_file():
            return read_requirements(step.file).lines
        return []

    def _cwd(self, step: InstallStep) -> Path:
        file = step.file if isinstance(step, RequirementsStep) else None
        outside = file and self.paths.repository not in file.parents
        return file.parent if file and outside else self.paths.repository

    def _local(self, line: Line, cwd: Path) -> Path | None:
        """The file or folder that the line names."""
        url = line.requirement and line.requirement.url
        if url or line.kind in (Kind.EDITABLE, Kind.LOCATION):
            text = url or _split_extras(line.subject)[0]
            name = unquote(urlparse(text).path) if text.startswith("file:") else text
            return Path(os.path.normpath(cwd / name)) if os.path.exists(cwd / name) else None
        return None

    def _project(self, line: Line, cwd: Path) -> Project | None:
        editable, local = line.kind is Kind.EDITABLE, self._local(line, cwd)
        if local and local.is_dir() and line.applies:
            named = line.requirement and sorted(line.requirement.extras)
            return Project(local, editable, named or _split_extras(line.subject)[1])
        return self._checkout(line) if editable else None

    def _checkout(self, line: Line) -> Project:
        """pip would keep the clone itself, and reset it, edits and all, at its next run."""
        address = GIT_ADDRESS.fullmatch(line.written.partition(" ;")[0].strip("\"' "))
        if address is None:
            raise Failure(
                tr(
                    "{place}: {subject} is neither a folder nor a git+ address. Correct it, or "
                    "fetch it yourself and give its folder. The `checkouts` answer clones Git "
                    "URLs.",
                    place=line.place,
                    subject=line.subject,
                )
            )
        fragment = {key: values[0] for key, values in parse_qs(address["fragment"] or "").items()}
        root = self.paths.workspace / folder_name(address["url"])
        if root == self.paths.repository or root.name in ("", ".", "..", self.paths.kept.name):
            raise Failure(
                tr(
                    "{place}: its clone would land on {root}. Remove that line, and give "
                    'custom.json a "checkout" step with another "name".',
                    place=line.place,
                    root=root,
                )
            )
        public = (
            without_login(address["url"]) if address["url"].startswith("http") else address["url"]
        )
        return Project(
            folder=root / fragment.get("subdirectory", ""),
            extras=_split_extras(fragment.get("egg", ""))[1],
            remote=Remote(
                os.path.expandvars(public), address["ref"] and os.path.expandvars(address["ref"])
            ),
            login=address["url"] if public != address["url"] else "",
            root=root,
        )


def project_texts(folder: Path) -> list[str]:
    """The text that says how a project is built, and what it needs."""
    paths = (path for pattern in PROJECT_FILES for path in sorted(folder.glob(pattern)))
    return [read_text(path, "replace") for path in paths if path.is_file()]


def _projects_of(step: SourceStep) -> list[Project]:
    folder = step.folder
    if not folder.is_dir():
        raise Failure(
            tr(
                '{folder} does not exist. Correct the step\'s "folder" or "subdirectory".',
                folder=folder,
            )
        )
    if step.install != "editable":
        return []
    if not any((folder / name).exists() for name in ("pyproject.toml", "setup.py")):
        raise Failure(
            tr(
                "{folder} has no pyproject.toml or setup.py. In custom.json, give it a step with "
                '"subdirectory", or with "install": "path" to put it on the import path.',
                folder=folder,
            )
        )
    return [Project(folder, extras=step.extras, root=step.root if step.remote else None)]


def _split_extras(text: str) -> tuple[str, list[str]]:
    parts = PATH_AND_EXTRAS.fullmatch(text.partition(";")[0].strip().strip("\"'"))
    assert parts
    return parts["path"], re.findall(r"[\w.-]+", parts["extras"] or "")
