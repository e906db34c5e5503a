"""The user's work in a checkout, as Git sees it on the host or in the container."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..support.errors import BadInput
from ..support.files import read_json
from ..support.language import tr
from ..support.process import capture

RECORD = ".git/accelbox.json"  # what setup last put there
GIT_SECONDS = 20
MADE_AGAIN = re.compile(r"!! (.*/)?(__pycache__|[^/]*\.egg-info)/")


@dataclass(frozen=True)
class Work:
    name: str
    branch: str | None  # None: no branch is checked out
    commit: str | None  # None, here and below: Git could not tell
    dirty: bool | None  # files are changed or untracked
    unpushed: int | None  # commits and stashes that only this clone has

    @classmethod
    def of(cls, folder: Path) -> Work:
        changes = _git(folder, "status", "--porcelain")
        all_but_tags = ["--exclude=refs/tags/*", "--all"]
        own = _git(folder, "rev-list", "--count", *all_but_tags, "--not", *_given(folder))
        return cls(
            name=folder.name,
            branch=_git(folder, "symbolic-ref", "--quiet", "--short", "HEAD"),
            commit=_git(folder, "rev-parse", "--short", "HEAD"),
            dirty=None if changes is None else bool(changes),
            unpushed=int(own) if own else None,
        )

    def __str__(self) -> str:
        if self.dirty is None:
            return tr("Git cannot read it")
        remarks = [self.branch or tr("at {commit}", commit=self.commit)]
        if self.dirty:
            remarks.append(tr("uncommitted changes"))
        if self.unpushed:
            remarks.append(tr("commits not pushed: {count}", count=self.unpushed))
        return ", ".join(remarks)


def checkouts_in(workspace: Path) -> list[Path]:
    """The clones directly in the workspace. A link leads to somebody's own folder."""
    folders = sorted(workspace.iterdir()) if workspace.is_dir() else []
    return [each for each in folders if not each.is_symlink() and os.path.exists(each / ".git")]


def is_only_a_clone(folder: Path) -> bool:
    """Whether setup made it, and could make all of it again. In doubt it is not."""
    work = Work.of(folder)
    if not _commit_of_setup(folder) or work.dirty is not False or work.unpushed != 0:
        return False
    if any(os.path.exists(folder / ".git" / part) for part in ("modules", "worktrees")):
        return False  # they have branches and files of their own
    # Ignored files count, since results are often among them. So do files that Git is told to skip.
    listed = _git(folder, "status", "--porcelain", "--ignored", "--untracked-files=normal")
    flags = _git(folder, "ls-files", "-v")
    if listed is None or flags is None or re.search(r"^[a-zS] ", flags, re.MULTILINE):
        return False
    visited = _git(folder, "rev-list", "--count", "--reflog", "--tags", "--not", *_given(folder))
    return visited == "0" and all(map(MADE_AGAIN.fullmatch, listed.splitlines()))


def _given(folder: Path) -> list[str]:
    """The commits that came from elsewhere."""
    return ["--remotes", *filter(None, [_commit_of_setup(folder)])]


def _commit_of_setup(folder: Path) -> str | None:
    with suppress(BadInput, KeyError, OSError, TypeError):
        commit = str(read_json(folder / RECORD)["commit"])
        return commit if re.fullmatch("[0-9a-f]+", commit) else None
    return None


def _git(folder: Path, *arguments: str) -> str | None:
    """Naming both folders lets Git read a clone that the container's root owns."""
    place = [f"--git-dir={folder / '.git'}", f"--work-tree={folder}", "-C", str(folder)]
    reading = ["--no-optional-locks", "-c", "core.fsmonitor="]
    ended = capture(["git", *place, *reading, *arguments], GIT_SECONDS)
    return ended.output.strip("\n") if ended.status == 0 else None
