"""The files in which a repository may declare its dependencies, found by their names alone."""

from __future__ import annotations

import itertools
import os
import re
from pathlib import Path
from typing import Sequence

from ..model.requirements import read_requirements
from ..model.steps import RequirementsStep
from ..support.errors import BadInput
from ..support.files import MAX_BYTES, read_text
from ..support.language import tr
from ..support.parsers import canonical
from .lines import is_remote, local_path, location_of

MAX_ENTRIES = 2000  # of one folder. More is a data set
FILES_SHOWN = 8
PATH = re.compile(r"/|\.(txt|in|whl)\b|(^|\s)\.")
MEMBERS = re.compile(r"(\w[\w.-]{0,99}/){0,3}(\w[\w.-]{0,99}\*?|\*)")
LISTING = re.compile(r"^dependencies *= *\[\s*[^\s\]]|install_requires *=(?!\s*\[\s*\])", re.M)
DECLARING = re.compile(r"project|poetry|build-system|dependency-groups|\[metadata\]")
PIP_COMMAND = re.compile(r"\bpip3? install((?: +[A-Za-z][\w.=<>-]*)+) *(?:`|$)")
PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
MAIN = re.compile(r"requirements?\.txt", re.I)
VARIANT = re.compile(r"requirements?[-_.](.+)\.txt|(.+)[-_]requirements?\.txt", re.I)
MAIN_IN_FOLDER = ("requirements", "base", "common", "core", "main", "runtime", "default", "prod")
CONDA = re.compile(r"(environment|env|conda)([-_.].+)?\.ya?ml", re.I)
CONDA_MAIN = re.compile(r"environment\.ya?ml", re.I)
# Files and folders for working on a project, rather than for running it.
ASIDE = re.compile(
    r"[._].*|(dev|develop(ment)?|docs?|tests?|testing|lint(ing)?|ci|build|docker|examples?|benchmarks?"
    r"|third[-_]?party|3rdparty|external|submodules|vendor|node_modules|venv|site-packages)",
    re.I,
)


def main_requirements(folder: Path) -> Path | None:
    return next((path for path in _entries(folder) if MAIN.fullmatch(path.name)), None)


def conda_files(folder: Path) -> list[Path]:
    found = [path for path in _entries(folder) if CONDA.fullmatch(path.name)]
    return [path for path in found if CONDA_MAIN.fullmatch(path.name)][:1] or [
        path for path in found if path.is_file() and "dependencies:" in read_text(path, "replace")
    ]


def named_requirements(folder: Path) -> dict[str, Path]:
    """requirements-NAME.txt and requirements/NAME.txt, by NAME."""
    found = {}
    for path in [*_entries(folder / "requirements"), *_entries(folder)]:
        variant = VARIANT.fullmatch(path.name)
        if variant:
            found[canonical(variant[1] or variant[2])] = path
        elif path.parent != folder and path.suffix == ".txt":
            found[canonical(path.stem)] = path
    return found


def further_files(repository: Path) -> list[Path]:
    """Where to look when the root has none of the usual files: the nearest kind that has any."""
    named = named_requirements(repository)
    main = [named[name] for name in MAIN_IN_FOLDER if name in named][:1]
    found = main or [path for name, path in named.items() if not ASIDE.fullmatch(name)]
    folders = [repository]
    for _depth in range(2):
        if not found:
            inner = (path for folder in folders for path in _entries(folder, only_folders=True))
            kept = (path for path in inner if not ASIDE.fullmatch(path.name))
            folders = list(itertools.islice(kept, MAX_ENTRIES // 10))
            found = [path for path in map(_declaration_in, folders) if path]
    return found


def declarations(repository: Path) -> list[Path]:
    """The files that `auto` chooses among."""
    main = main_requirements(repository)
    projects = [repository / name for name in PROJECT_FILES if _declares(repository / name)]
    others = [main] if main else conda_files(repository)
    return [*others, *projects] or further_files(repository)


def is_in_a_checkout(step: RequirementsStep) -> bool:
    """Such a file is a framework's own, where any other is the user's."""
    return step.requirements.startswith("..") and not step.named_by


def is_plain(file: Path) -> bool:
    """Whether it is a requirements file."""
    return file.name not in PROJECT_FILES and file.suffix.lower() not in (".yml", ".yaml")


def advice(repository: Path, found: Sequence[Path]) -> str:
    """What to say when there is no file to read, or more than one."""
    names = [str(path.relative_to(repository)) for path in found]
    if names:
        return tr(
            "No dependencies are installed, since it is unclear which of these to read: {files}. "
            "Settle it with an answer such as requirements_file={first}",
            files=", ".join(names[:FILES_SHOWN]),
            first=names[0],
        )
    return (
        tr(
            "The repository declares no dependencies, so none are installed. Name a file with the "
            "answer requirements_file=FILE, or list them with the answer packages."
        )
    ) + _in_readme(repository)


def _in_readme(repository: Path) -> str:
    """Prose is only quoted, never installed."""
    for path in _entries(repository):
        if path.stem.lower() == "readme" and path.is_file() and path.stat().st_size < MAX_BYTES:
            for number, line in enumerate(read_text(path, "replace").splitlines(), 1):
                command = PIP_COMMAND.search(line)
                if command:
                    names = ", ".join(command[1].split())
                    return " " + tr(
                        "{name}, line {number} suggests: -d 'packages=[{names}]'",
                        name=path.name,
                        number=number,
                        names=names,
                    )
    return ""


def deciding_files(repository: Path, file: Path | None) -> list[Path]:
    """Every file whose content may decide what a step installs. No file means `auto`."""
    found = [file] if file else _usual_files(repository)
    if not (file or main_requirements(repository) or _lists_dependencies(repository)):
        found += further_files(repository)
    for path in found:
        found += [other for other in _led_to(path, repository) if other not in found]
    return [path for path in dict.fromkeys(found) if path.is_file()]


def start_of(file: Path, repository: Path) -> Path:
    """The folder that a requirements file's relative paths start from."""
    is_own_project = _is_project(file.parent) and not _is_project(repository)
    return repository if repository in file.parents and not is_own_project else file.parent


def _usual_files(folder: Path) -> list[Path]:
    main = main_requirements(folder)
    files = [folder / name for name in PROJECT_FILES] + ([main] if main else [])
    return [*files, *conda_files(folder), *named_requirements(folder).values()]


def _lists_dependencies(folder: Path) -> bool:
    files = filter(Path.is_file, (folder / name for name in PROJECT_FILES))
    return any(LISTING.search(read_text(path, "replace")) for path in files)


def _led_to(path: Path, repository: Path) -> list[Path]:
    """A file's includes, local wheels and local projects. A mistake in it is for its reader."""
    if path.suffix == ".whl":
        return []
    try:
        named = _named_by(path, repository) if is_plain(path) else _mentioned_in(path, repository)
    except (BadInput, OSError):
        return []
    found = _usual_files(path.parent) if path.name in PROJECT_FILES else []
    for each in named:
        if _is_project(each):
            found += [each / name for name in PROJECT_FILES]
        elif os.path.isfile(each) and (is_plain(path) or each.suffix in (".txt", ".in", ".whl")):
            found.append(each)
    return found


def _named_by(path: Path, repository: Path) -> list[Path]:
    file, start = read_requirements(path), start_of(path, repository)
    locations = filter(None, (location_of(line) for line in file.lines if PATH.search(line.text)))
    local = [local_path(each, start)[0] for each in locations if not is_remote(each)]
    wanted = [each for each in local if each.suffix == ".whl" or os.path.isdir(each)]
    return [*file.files, *named_requirements(path.parent).values(), *wanted]


def _mentioned_in(path: Path, repository: Path) -> list[Path]:
    """Every word that could be a path, since to run or parse the file would cost too much here."""
    words = set(re.findall(r"[\w./*-]+", read_text(path, "replace"))[: 10 * MAX_ENTRIES])
    paths = [Path(os.path.normpath(path.parent / w)) for w in sorted(words) if PATH.search(w)]
    if "tool.uv.workspace" in words:  # its members are patterns, or plain names
        patterns = (word for word in sorted(words) if MEMBERS.fullmatch(word))
        paths += [each for word in patterns for each in sorted(path.parent.glob(word))]
    return [each for each in paths if {repository, path.parent} & {each, *each.parents}]


def _is_project(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in PROJECT_FILES)


def _declares(path: Path) -> bool:
    """A pyproject.toml or setup.cfg may do no more than configure a linter."""
    if not os.path.isfile(path):
        return False
    return path.suffix not in (".toml", ".cfg") or bool(
        DECLARING.search(read_text(path, "replace"))
    )


def _declaration_in(folder: Path) -> Path | None:
    names = (
        "requirements.txt",
        "pyproject.toml",
        "setup.py",
        "environment.yml",
        "environment.yaml",
    )
    return next((folder / name for name in names if _declares(folder / name)), None)


def _entries(folder: Path, only_folders: bool = False) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            first = itertools.islice(entries, MAX_ENTRIES)
            return sorted(folder / each.name for each in first if each.is_dir() or not only_folders)
    except OSError:
        return []
