"""What a project's pyproject.toml says without any of its code being run."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable, Iterator, Mapping, Sequence

from ..model.requirements import Line, read_requirements
from ..support import parsers
from ..support.errors import BadInput
from ..support.files import MAX_DEPTH, read_text
from ..support.language import tr
from ..support.parsers import canonical
from ..support.records import once
from . import poetry, ranges
from .lines import line_in

if TYPE_CHECKING:
    from packaging.requirements import Requirement

MAX_REQUIREMENTS = 5000
WORKSPACE_DEPTH = 4
SETUP_FILES = ("setup.py", "setup.cfg")
DEFAULT_BUILD = {
    "requires": ["setuptools>=40.8.0", "wheel"],
    "build-backend": "setuptools.build_meta:__legacy__",
}


@dataclass(frozen=True)
class Metadata:
    name: str = ""
    python: Line | None = None  # such as python>=3.10
    dependencies: Sequence[Line] = ()
    extras: Mapping[str, Sequence[Line]] = field(default_factory=dict)


@dataclass(frozen=True)
class BuildSystem:
    requires: Sequence[Requirement]
    backend: str
    backend_path: Sequence[str]


class Pyproject:
    """A folder without the file has an empty one."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / "pyproject.toml"
        self._text = read_text(self.path) if self.path.exists() else ""
        self._room = MAX_REQUIREMENTS
        try:
            self._data = parsers.toml(self._text) if self._text else {}
        except ValueError as error:
            raise BadInput(
                tr(
                    "{path} is not valid TOML: {error}. Correct that line.",
                    path=self.path,
                    error=error,
                )
            ) from None
        except RecursionError:
            raise BadInput(tr("{path} is nested too deeply. Flatten it.", path=self.path)) from None
        self._project = self._table("project")
        self._poetry = self._table("tool", "poetry")

    @property
    def is_project(self) -> bool:
        """A file that only configures other tools makes no project."""
        described = self._project or self._poetry or self._table("build-system")
        return bool(described) or self._has_setup_file

    @property
    def is_package(self) -> bool:
        declined = (self._poetry.get("package-mode"), self._table("tool", "uv").get("package"))
        return self.is_project and False not in declined

    @property
    def build_system(self) -> BuildSystem:
        table = {**DEFAULT_BUILD, **self._table("build-system")}
        with self._within("build-system"):
            requires = [parsers.requirement(text) for text in _list(table["requires"])]
            paths = _list(table.get("backend-path", []))
        return BuildSystem(requires, str(table["build-backend"]), paths)

    def metadata(self, with_extras: bool) -> Metadata | None:
        """None where only the build backend knows the dependencies."""
        with self._within("dependencies"):
            if "dependencies" not in self._project and "dependencies" in self._poetry:
                return self._from_poetry()
            if not self._project:
                return Metadata() if self._poetry or not self.is_project else None
            needed = {"dependencies", "optional-dependencies"} if with_extras else {"dependencies"}
            from_files = self._table("tool", "setuptools", "dynamic")
            if needed.intersection(self._project.get("dynamic", [])).difference(from_files):
                return None
            dependencies = self._lines(self._project.get("dependencies", []))
            dependencies += self._in_files(from_files.get("dependencies", {}))
            extras = self._standard_extras()
            for name, entry in from_files.get("optional-dependencies", {}).items():
                extras[canonical(name)] = self._in_files(entry) if with_extras else []
            return Metadata(self.name, self._python(), dependencies, extras)

    @property
    def name(self) -> str:
        return canonical(str(self._project.get("name") or self._poetry.get("name", "")))

    def groups(self) -> dict[str, list[Line]]:
        """The standard dependency groups, and Poetry's."""
        with self._within("dependency-groups"):
            standard = {canonical(k): v for k, v in self._table("dependency-groups").items()}
            groups = {name: self._group(standard, (name,)) for name in standard}
        with self._within("tool.poetry"):
            tables = {"dev": self._poetry.get("dev-dependencies")}
            for name, group in self._poetry.get("group", {}).items():
                tables[canonical(name)] = group.get("dependencies", {})
            for name, table in tables.items():
                if table is not None:
                    groups.setdefault(name, []).extend(self._poetry_lines(table))
        return groups

    def from_its_source(self, line: Line, applies: Callable[[Requirement], bool]) -> Line:
        """Where uv or Poetry takes a package from Git or a folder, an index must not be asked."""
        if line.requirement is None or line.requirement.url:
            return line
        root = self._workspace_root
        owner = self if self._sources(line.name) else root
        with owner._within("sources"):
            for source in owner._sources(line.name):
                marker = source.get("marker") or source.get("markers")
                if marker and not applies(parsers.requirement(f"any; {marker}")):
                    continue
                address = poetry.address_of(source, owner.folder)
                if source.get("workspace"):
                    address = root._workspace_member(line.name).as_uri()
                if address:
                    return replace(line, text=ranges.with_range(line.requirement, f" @ {address}"))
        return line

    def indexes_of(self, name: str) -> list[Line]:
        """The indexes that uv or Poetry is told to take this package from, as pip's options."""
        with self._within("source"):
            wanted = {each.get("index") or each.get("source") for each in self._sources(name)}
            known = [*self._table("tool", "uv").get("index", []), *self._poetry.get("source", [])]
            addresses = [e["url"] for e in known if "url" in e and e.get("name", "") in wanted]
            return [self._line(f"--extra-index-url {url}", url) for url in addresses]

    @property
    def _has_setup_file(self) -> bool:
        config = self.folder / "setup.cfg"
        has_metadata = config.is_file() and "[metadata]" in read_text(config, "replace")
        return (self.folder / "setup.py").is_file() or has_metadata

    def _from_poetry(self) -> Metadata:
        table = dict(self._poetry["dependencies"])
        python = table.pop("python", None)
        required = {
            key: [entry for entry in _entries(value) if not entry.get("optional")]
            for key, value in table.items()
        }
        extras = self._standard_extras()
        for extra, names in self._poetry.get("extras", {}).items():
            chosen = set(map(canonical, _list(names)))
            members = {key: table[key] for key in table if canonical(key) in chosen}
            extras[canonical(extra)] = self._poetry_lines(members)
        wanted = self._poetry_lines({"python": python})[0] if python else self._python()
        return Metadata(self.name, wanted, self._poetry_lines(required), extras)

    def _poetry_lines(self, table: Mapping[str, Any]) -> list[Line]:
        lines = []
        for name, value in table.items():
            with self._within(name):
                for entry in _entries(value):
                    text = poetry.requirement(name, entry, self.folder)
                    lines.append(self._line(text, f"{name} =", name))
        return lines

    def _standard_extras(self) -> dict[str, list[Line]]:
        table = self._project.get("optional-dependencies", {})
        return {canonical(name): self._lines(texts) for name, texts in table.items()}

    def _python(self) -> Line | None:
        wanted = self._project.get("requires-python")
        return self._line(f"python{wanted}", "requires-python") if wanted else None

    def _in_files(self, entry: Mapping[str, Any]) -> list[Line]:
        names = entry.get("file", [])
        paths = [self.folder / name for name in ([names] if isinstance(names, str) else names)]
        return [line for path in paths for line in read_requirements(path).lines]

    def _group(self, groups: Mapping[str, Any], path: tuple[str, ...]) -> list[Line]:
        if path[-1] in path[:-1] or len(path) > MAX_DEPTH:
            raise ValueError(
                tr("the group {name} includes itself, or too many levels of others", name=path[0])
            )
        lines = []
        for entry in groups[path[-1]]:
            if isinstance(entry, str):
                lines.append(self._line(entry))
            else:
                self._count()
                lines += self._group(groups, (*path, canonical(entry["include-group"])))
        return lines

    def _sources(self, name: str | None) -> list[Mapping[str, Any]]:
        tables = (self._table("tool", "uv", "sources"), self._poetry.get("dependencies", {}))
        values = (table[key] for table in tables for key in table if canonical(key) == name)
        return [entry for value in values for entry in _entries(value)]

    @once
    def _workspace_root(self) -> Pyproject:
        """A member of a uv workspace inherits the sources of its root."""
        folders = [self.folder, *self.folder.parents][:WORKSPACE_DEPTH]
        for path in (folder / "pyproject.toml" for folder in folders):
            if path.is_file() and "workspace" in read_text(path, "replace"):
                project = Pyproject(path.parent)
                if project._table("tool", "uv", "workspace"):
                    return project
        return self

    def _workspace_member(self, name: str | None) -> Path:
        patterns = self._table("tool", "uv", "workspace").get("members", [])
        members = [folder for each in patterns if each != "." for folder in self.folder.glob(each)]
        for folder in [self.folder, *members]:
            if Pyproject(folder).name == name:
                return folder
        raise ValueError(tr("no member of the workspace is named {name}", name=name))

    def _lines(self, texts: object) -> list[Line]:
        return [self._line(text) for text in _list(texts)]

    def _line(self, requirement: str, *spellings: str) -> Line:
        self._count()
        quoted = (f'"{requirement}"', f"'{requirement}'", requirement.partition(";")[0].strip())
        return line_in(self._text, self.path, requirement.strip(), *(spellings or quoted))

    def _count(self) -> None:
        self._room -= 1
        if self._room < 0:
            raise BadInput(
                tr(
                    "{path} is over the limit of {limit} requirements. Is a group included many "
                    "times?",
                    path=self.path,
                    limit=MAX_REQUIREMENTS,
                )
            )

    def _table(self, *keys: str) -> Mapping[str, Any]:
        table = self._data
        for key in keys:
            table = table.get(key, {})
            if not isinstance(table, dict):
                place = line_in(self._text, self.path, key).place
                raise BadInput(
                    tr("{place}: {key} must be a table. Correct that line.", place=place, key=key)
                )
        return table

    @contextlib.contextmanager
    def _within(self, key: str) -> Iterator[None]:
        """Valid TOML may still hold a value of the wrong type, at any depth."""
        try:
            yield
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            place = line_in(self._text, self.path, key).place
            cause = tr("{key} is missing", key=error) if isinstance(error, KeyError) else error
            raise BadInput(
                tr(
                    "{place}: cannot read {key}: {cause}. Correct it.",
                    place=place,
                    key=key,
                    cause=cause,
                )
            ) from None


def _list(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise ValueError(tr("it must be a list of texts"))
    return value


def _entries(value: Any) -> list[Mapping[str, Any]]:
    """A dependency is a constraint, a table, or a list of tables for different platforms."""
    if isinstance(value, str):
        return [{"version": value}]
    return value if isinstance(value, list) else [value]
