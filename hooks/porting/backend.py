"""Learn a project's dependencies from its build backend, which runs on a copy of its files."""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import sys
from dataclasses import dataclass
from email.parser import HeaderParser
from pathlib import Path
from typing import Iterable, Sequence

from ..model.requirements import Line
from ..support import parsers
from ..support.errors import Failure
from ..support.files import digest, read_text
from ..support.language import tr
from ..support.owned import Owned
from ..support.parsers import canonical
from ..support.process import capture
from ..support.records import typed
from .lines import is_remote, line_in
from .pyproject import SETUP_FILES, Metadata, Pyproject
from .target import Target
from .tools import Tools, quoted

TIMEOUT = 120
# A build reads sources and short texts. These limits keep data sets and weights out of the copy.
MAX_FILE_BYTES = 1 << 20
MAX_COPIED_BYTES = 64 << 20
MAX_ENTRIES = 20_000
MAX_ENTRIES_IN_A_FOLDER = 1000
NOT_COPIED = (".git", ".devcontainer", ".venv", "__pycache__", "node_modules")


class BackendFailed(Failure):
    """The project's own code would not say what it needs."""


@dataclass(frozen=True)
class Answer:
    errors: str
    metadata: str | None = None
    requires: Sequence[str] = ()
    missing: str | None = None  # a module


class Backend:
    def __init__(self, project: Pyproject, repository: Path, target: Target, tools: Tools) -> None:
        self.project, self.target, self.tools = project, target, tools
        self.system = project.build_system
        self._provided: list[str] = []  # the build's requirements, but for the image's
        self._root = repository if repository in project.folder.parents else project.folder
        self._work = tools.scratch / f"build-{digest(project.folder)}"
        self._copy = self._work / "copy" / self._root.name

    @property
    def file(self) -> Path:
        paths = (self.project.folder / name for name in SETUP_FILES)
        return next((path for path in paths if path.is_file()), self.project.path)

    def metadata(self) -> Metadata:
        self._copy_files()
        self._provide(map(str, self.system.requires))
        answer = self._ask("metadata")
        while answer.metadata is None:
            undeclared = self.target.catalog.build_modules.get(answer.missing or "")
            is_provided = undeclared and self._provide([undeclared])
            if not is_provided and not self._provide(self._ask("requires").requires):
                raise BackendFailed(quoted(answer.errors))
            answer = self._ask("metadata")
        return self._parse(answer.metadata)

    def _provide(self, requirements: Iterable[str]) -> bool:
        """Whether any was new. The image's own packages are never fetched."""
        new = []
        for text in requirements:
            wanted = parsers.requirement(text)
            name = canonical(wanted.name)
            if is_remote(wanted.url or "") and not self.tools.follows_addresses:
                self.tools.say(
                    tr("its build asks for {name} from an address, which is not fetched", name=name)
                )
                continue
            if name != "torch" and not self._is_for_a_card(name) and text not in self._provided:
                new.append(text)
        if new:
            self._provided += new
            Owned(self._work).remove(self._work / "packages")
            forbidden = [f"{name}<0" for name in {"torch", *self.target.held}]
            limits = [*self.target.build_caps, *forbidden]
            self.tools.install_into(self._work / "packages", self._provided, limits)
        return bool(new)

    def _is_for_a_card(self, name: str) -> bool:
        return self.target.provides(name) or bool(self.target.catalog.cuda_only_package(name))

    def _ask(self, kind: str) -> Answer:
        owned = Owned(self._work)
        owned.remove(self._work / "output")
        output = owned.make_folder(self._work / "output")
        torch = self.target.held.get("torch") or "2.0.0"
        command = [
            sys.executable,
            "-I",
            "-S",
            "-B",
            str(Path(__file__).with_name("ask_backend.py")),
        ]
        command += [kind, str(self._work / "packages"), str(output), torch]
        command += [self.system.backend, *self.system.backend_path]
        # Some setup.py call pip themselves.
        variables = {**self.tools.variables, "PIP_NO_INDEX": "1", "PIP_TARGET": str(output / "pip")}
        folder = self._copy / self.project.folder.relative_to(self._root)
        ended = capture(command, TIMEOUT, variables, folder)
        if ended.status is None:
            raise BackendFailed("    " + tr("It did not finish in {seconds} s.", seconds=TIMEOUT))
        try:
            return typed(Answer, json.loads(ended.output.splitlines()[-1]), errors=ended.errors)
        except (IndexError, TypeError, ValueError):
            return Answer(ended.errors or ended.output)

    def _copy_files(self) -> None:
        owned = Owned(self.tools.scratch)
        if (self._root / ".git").exists():  # many projects take their version from Git
            clone = ["git", "clone", "--quiet", "--shared", "--no-checkout"]
            capture([*clone, self._root, self._copy], TIMEOUT)
        room = MAX_COPIED_BYTES
        for path in _nearest_entries(self.project.folder, self._root):
            copy = self._copy / path.relative_to(self._root)
            with contextlib.suppress(PermissionError):
                if path.is_dir():
                    owned.make_folder(copy)
                elif path.is_file() and path.stat().st_size <= min(room, MAX_FILE_BYTES):
                    room -= path.stat().st_size
                    owned.write(copy, path.read_bytes(), path.stat().st_mode | 0o200)

    def _parse(self, metadata: str) -> Metadata:
        fields = HeaderParser().parsestr(metadata)
        text = read_text(self.file, "replace")
        dependencies: list[Line] = []
        extras: dict[str, list[Line]] = {name: [] for name in fields.get_all("Provides-Extra", [])}
        for written in fields.get_all("Requires-Dist", []):
            wanted = parsers.requirement(written)
            is_required = self.target.applies(wanted)
            groups = [extras[name] for name in extras if self.target.applies(wanted, name)]
            wanted.marker = None
            line = line_in(text, self.file, str(wanted), str(wanted), wanted.name)
            for group in [dependencies] if is_required else groups:
                group.append(line)
        python = fields["Requires-Python"]
        return Metadata(
            canonical(fields["Name"] or ""),
            line_in(text, self.file, f"python{python}", "python_requires") if python else None,
            dependencies,
            {canonical(name): lines for name, lines in extras.items()},
        )


def _nearest_entries(first: Path, root: Path) -> list[Path]:
    """Breadth first, so that a limit cuts off only what lies deep."""
    found = list(dict.fromkeys([first, root]))
    for path in found:
        is_open = path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK)
        if is_open and len(found) < MAX_ENTRIES:
            with os.scandir(path) as entries:
                names = [each.name for each in itertools.islice(entries, MAX_ENTRIES_IN_A_FOLDER)]
            found += [
                path / name for name in names if name not in NOT_COPIED and path / name != first
            ]
    return found
