"""The repository's package and each source folder's must import, and from their own folders."""

from __future__ import annotations

import configparser
import contextlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator, Mapping

from ..support import distributions
from ..support.distributions import Distribution
from ..support.errors import BadInput
from ..support.files import read_text
from ..support.language import tr
from ..support.results import Result
from .prober import Outcome, Prober, Task
from .remedies import missing_library
from .subject import Subject

NOT_THE_PACKAGE = re.compile(r"(test|doc|example|script|tool|benchmark|util)s?|build|src|python|ci")


@dataclass
class Sources:
    subject: Subject
    tasks: list[Task] = field(default_factory=list)
    untried: list[Result] = field(default_factory=list)
    entry_modules: list[str] = field(default_factory=list)  # the repository's packages and commands
    _own: set[Task] = field(default_factory=set)  # the tasks that import the repository
    _unasked: set[Task] = field(default_factory=set)  # those of them that no step declares

    @classmethod
    def find(cls, subject: Subject, prober: Prober) -> Sources:
        sources = cls(subject)
        sources._add_steps()
        sources._add_repository(prober)
        return sources

    def judge(self, outcomes: Mapping[Task, Outcome]) -> list[Result]:
        return [self._judge(task, outcome) for task, outcome in outcomes.items()]

    def _add_steps(self) -> None:
        for step in self.subject.sources:
            folder = step.folder
            if step.install == "none" or step.module == "":
                continue
            if not folder.is_dir():
                reason = tr("{folder} does not exist. Run: box setup", folder=folder)
                self.untried.append(Result(step.title, "fail", reason))
                continue
            module = step.module or guess_module(folder)
            if module:
                self._add(step.title, module, folder)
            else:
                reason = tr(
                    'no package stands out in {folder}. Give its step a "module" in custom.json.',
                    folder=folder,
                )
                self.untried.append(Result(step.title, "skip", reason))

    def _add_repository(self, prober: Prober) -> None:
        """Its package, where setup has installed it unasked or it is on the import path."""
        repository = self.subject.paths.repository.resolve()
        declared = {step.folder.resolve() for step in self.subject.sources}
        for distribution in distributions.installed().values():
            origin = distribution.origin
            folder = origin.path if origin else None
            if not (origin and folder and _is_within(folder, repository) and folder.is_dir()):
                continue
            self.entry_modules += _commands_of(distribution)
            if folder not in declared:
                declared.add(folder)
                packages = _packages(prober, list(_names_of(distribution, folder)))
                self._add_unasked(next(iter(packages), None), folder if origin.editable else None)
        guessed = None if repository in declared else guess_module(repository)
        if guessed and guessed not in self.entry_modules:
            place = _packages(prober, [guessed]).get(guessed)
            if place and _is_within(place.resolve(), repository):
                self._add_unasked(guessed, repository)

    def _add_unasked(self, module: str | None, folder: Path | None) -> None:
        if module:
            self._unasked.add(self._add(f"package {module}", module, folder))

    def _add(self, title: str, module: str, folder: Path | None) -> Task:
        only_locate = not self.subject.can_compute
        within = str(folder) if folder else None
        task = Task(title, "module", {"name": module, "within": within, "only_locate": only_locate})
        self.tasks.append(task)
        if not folder or _is_within(folder.resolve(), self.subject.paths.repository.resolve()):
            self._own.add(task)
            self.entry_modules.append(module)
        return task

    def _judge(self, task: Task, outcome: Outcome) -> Result:
        """A port has to start somewhere, so the repository's own troubles mostly only warn."""
        if outcome.status != "fail":
            return outcome.result
        remedies, missing = self.subject.remedies, (outcome.missing or "").partition(".")[0]
        cuda_only = bool(missing) and remedies.is_cuda_only(missing)
        library = missing_library(outcome.value or "")
        forgiven = task in self._unasked or (task in self._own and cuda_only)
        place = _innermost(outcome, Path(task.arguments["within"] or "/"))
        if cuda_only:
            lines = [remedies.explain_missing(missing, _importing(place, missing))]
        elif library and remedies.catalog.system_libraries_with(library):
            needs = tr("{place} needs the system library {library}.", place=place, library=library)
            lines = [needs, remedies.for_libraries([library])]
        elif missing and task in self._unasked:
            importing = _importing(place, outcome.missing or missing)
            lines = [remedies.explain_missing(missing, importing), remedies.for_modules()]
        else:
            lines = [outcome.result.detail]
        return Result(outcome.name, "warn" if forgiven else "fail", "\n".join(lines))


def _importing(place: str, module: str) -> str:
    return tr("{place} imports {module}", place=place, module=module)


def _innermost(outcome: Outcome, folder: Path) -> str:
    """The last line of this folder's code that ran."""
    for file, line in reversed(outcome.frames):
        path, root = Path(file).resolve(), folder.resolve()
        if path.is_file() and _is_within(path, root):
            return f"{path.relative_to(root)}:{line}"
    return tr("It")


def _is_within(path: Path, folder: Path) -> bool:
    return path == folder or folder in path.parents


def _packages(prober: Prober, names: list[str]) -> dict[str, Path]:
    """Those that Python finds as packages. A single file may be a script, which must not run."""
    located = prober.run_one(Task("packages", "locate", {"names": names}))
    found = located.value if located.status == "pass" else {}
    places = {name: Path(paths[0]) for name, paths in found.items() if paths}
    return {name: path for name, path in places.items() if path.is_dir() or path.stem == "__init__"}


def _names_of(distribution: Distribution, folder: Path) -> Iterator[str]:
    """What its package may be called, the likeliest first."""
    yield distribution.name.replace("-", "_")
    yield from filter(None, [guess_module(folder)])
    with contextlib.suppress(BadInput):
        listed = read_text(distribution.info / "top_level.txt").split()
        yield from (name for name in listed if not NOT_THE_PACKAGE.fullmatch(name))


def _commands_of(distribution: Distribution) -> list[str]:
    """The modules behind its console scripts."""
    entry_points = configparser.ConfigParser(delimiters="=", interpolation=None, strict=False)
    try:
        entry_points.read_string(read_text(distribution.info / "entry_points.txt"))
        return [
            target.partition(":")[0].strip() for _, target in entry_points.items("console_scripts")
        ]
    except (BadInput, configparser.Error):
        return []


def guess_module(folder: Path) -> str | None:
    """The module that is named like the folder, or else the folder's only package."""

    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name).lower()

    packages, alike = set(), set()
    for path in [*folder.glob("*"), *folder.glob("src/*"), *folder.glob("python/*")]:
        name = path.stem if path.suffix == ".py" else path.name
        if not name.isidentifier() or not plain(name) or NOT_THE_PACKAGE.fullmatch(name):
            continue
        if any(path.glob("__init__.py")):
            packages.add(name)
        if path.suffix == ".py" and plain(name) == plain(folder.name):
            alike.add(name)
        # Megatron-LM holds megatron, a namespace package.
        holds_code = name in packages or any(path.glob("*/__init__.py"))
        if holds_code and plain(folder.name).startswith(plain(name)):
            alike.add(name)
    if alike:
        return max(sorted(alike), key=len)
    return packages.pop() if len(packages) == 1 else None
