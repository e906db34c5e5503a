"""Git commands that need no network, and a clean status in the repository."""

from __future__ import annotations

import contextlib
import os
import re
import subprocess
from pathlib import Path
from typing import Iterable, Iterator

from ..model.paths import Paths
from ..support.language import tr
from ..support.owned import Owned
from .session import Session
from .state import read_state, write_state

MADE = "made.json"


def attempt(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)


def git(folder: Path, *arguments: str) -> str:
    """The command's output; empty if it fails."""
    ended = attempt(folder, *arguments)
    return "" if ended.returncode else os.fsdecode(ended.stdout).strip("\n")


def list_files(folder: Path, *options: str) -> list[str]:
    """`git ls-files`. Where Git tracks nothing in the folder, all but its hidden files."""
    if git(folder, "ls-files", "--", "pyproject.toml", "setup.py"):
        return git(folder, "ls-files", "-z", *options).split("\0")[:-1]
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
        found += [os.path.relpath(os.path.join(parent, name), folder) for name in names]
    return found


def exclude(repository: Path, patterns: Iterable[str]) -> None:
    """Keep what setup puts there out of `git status`, or `copier update` would refuse."""
    where = git(repository, "rev-parse", "--git-path", "info/exclude")
    if not where:
        return
    path = (repository / where).resolve()
    text = path.read_text("utf-8", "replace") if path.exists() else ""
    missing = [pattern for pattern in patterns if pattern not in text.splitlines()]
    if missing:
        lines = ("\n" if text[-1:] not in "\n" else "") + "\n".join(missing) + "\n"
        with Owned(path.parents[1]).open(path, "ab") as file:  # in place: its owner stays the same
            file.write(os.fsencode(lines))


def pattern_for(relative_path: str) -> str:
    return "/" + re.sub(r"([\\*?\[ ])", r"\\\1", relative_path)


def made_by_steps(paths: Paths) -> list[Path]:
    """What steps have left in the repository, and Git ignores only because setup told it to."""
    return [paths.repository / name for name in read_state(paths.kept / MADE) or []]


@contextlib.contextmanager
def new_files_excluded(session: Session) -> Iterator[None]:
    repository = session.paths.repository

    def untracked() -> set[str]:
        entries = git(repository, "status", "--porcelain", "-z").split("\0")
        return {entry[3:] for entry in entries if entry.startswith("?? ")}

    before = untracked()
    try:
        yield
    finally:
        made = sorted(untracked() - before)
        if made:
            exclude(repository, map(pattern_for, made))
            record = session.paths.kept / MADE
            write_state(session.kept, record, sorted({*made, *(read_state(record) or [])}))
            session.say("      " + tr("added to .git/info/exclude: {names}", names=", ".join(made)))
