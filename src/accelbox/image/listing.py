"""A folder's files as Git sees them, through its submodules and the clones within it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ..git_adapter import git

COMPILED = ("*.so", "*.so.[0-9]*")
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


@dataclass
class Listing:
    commit: str | None
    committed: set[str] = field(default_factory=set)  # and unchanged since
    edited: set[str] = field(default_factory=set)  # or deleted
    untracked: set[str] = field(default_factory=set)
    ignored: set[str] = field(default_factory=set)  # a whole folder is named once
    compiled: set[str] = field(default_factory=set)  # modules among the ignored files

    @classmethod
    def of(cls, folder: Path) -> "Listing":
        with _git_options(folder) as options:
            ask = partial(git, folder, "--no-optional-locks", "-c", "core.fsmonitor=", *options)

            def names(*words: str) -> set[str]:
                return set(ask(words[0], "-z", *words[1:]).split("\0")[:-1])

            commit = ask("rev-parse", "--quiet", "--verify", "HEAD", check=False).strip() or None
            tracked = names("ls-files", "--cached")
            since = ("diff", "--name-only", "--relative", "--no-renames", "--ignore-submodules")
            edited = names(*since, "HEAD") if commit else tracked
            others = ("ls-files", "--others", "--exclude-standard")
            listing = cls(commit, tracked - edited, edited, names(*others))
            listing.ignored = names(*others, "--ignored", "--directory")
            compiled = names(*others, "--ignored", "--", *COMPILED)
        listing.compiled = {name for name in compiled if not _is_foreign(folder, name)}
        for group in (listing.committed, listing.edited, listing.untracked):
            for name in [name for name in group if _is_folder(folder / name)]:
                group.remove(name)
                if (folder / name / ".git").exists():
                    listing._take_in(name.rstrip("/"), cls.of(folder / name))
        return listing

    def _take_in(self, prefix: str, inner: "Listing") -> None:
        for group in ("committed", "edited", "untracked", "ignored", "compiled"):
            getattr(self, group).update(f"{prefix}/{name}" for name in getattr(inner, group))


@contextmanager
def _git_options(folder: Path) -> Iterator[list[str]]:
    """Naming both folders lets Git read a clone that the container's root owns."""
    if (folder / ".git").exists():
        yield [f"--git-dir={folder / '.git'}", f"--work-tree={folder}"]
    elif git(folder, "ls-files", check=False):  # it is a part of a larger repository
        yield []
    else:  # an empty repository elsewhere still obeys the folder's .gitignore
        with tempfile.TemporaryDirectory(prefix="accelbox-") as empty:
            git(Path(empty), "init", "--quiet")
            yield [f"--git-dir={empty}/.git", f"--work-tree={folder}"]


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _is_foreign(folder: Path, name: str) -> bool:
    """Whether it belongs to a tool's hidden folder, or to another Python environment."""
    return any(
        parent.name.startswith(".")
        or any((folder / parent / mark).exists() for mark in ENVIRONMENT_MARKS)
        for parent in Path(name).parents[:-1]
    )
