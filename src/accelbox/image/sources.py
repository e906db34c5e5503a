"""Which files of the repository and its checkouts go into an image, and why the others do not."""

import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from hooks.support.errors import Failure
from hooks.support.secrets import is_in_file

from .. import catalog
from .listing import COMPILED, Listing

MIB = 1 << 20
NEVER = {".git", "__pycache__"}


@dataclass
class Source:
    """The repository or a checkout. Files are named from its root."""

    root: PurePosixPath  # in the container
    folder: Path  # on the host
    commit: str | None
    files: set[str] = field(default_factory=set)
    uncommitted: list[str] = field(default_factory=list)  # a deleted file too
    left_out: dict[str, list[str]] = field(default_factory=dict)  # by the reason

    @property
    def name(self) -> str:
        return self.root.name


@dataclass(frozen=True)
class Selection:
    made: Sequence[PurePosixPath]  # what setup has made, which Git often ignores
    include: Sequence[str]  # the user's patterns, from the repository
    secrets: Sequence[str]
    repository: PurePosixPath

    def of(self, root: PurePosixPath, folder: Path) -> Source:
        listing = Listing.of(folder)
        made = [str(path.relative_to(root)) for path in self.made if root in path.parents]
        asked_for = set(_expanded(folder, self._matches(root, folder)))
        known = listing.committed | listing.edited | listing.untracked
        source = Source(root, folder, listing.commit)
        for name in sorted({*known, *listing.compiled, *_expanded(folder, made), *asked_for}):
            if not os.path.lexists(folder / name):
                continue
            is_committed = name in listing.committed
            if not is_committed and self._has_secret(folder / name, name in listing.edited):
                source.left_out.setdefault("credentials", []).append(name)
            elif name not in asked_for and _is_data(folder / name, is_committed):
                source.left_out.setdefault("weights or data", []).append(name)
            else:
                source.files.add(name)
        new = (listing.untracked | (asked_for - known)) & source.files
        deleted = {name for name in listing.edited if not os.path.lexists(folder / name)}
        source.uncommitted = sorted(new | deleted | (listing.edited & source.files))
        taken = {str(part) for name in source.files - known for part in _with_parents(name)}
        source.left_out["Git ignores them"] = sorted(
            name
            for name in listing.ignored
            if name.rstrip("/") not in taken and NEVER.isdisjoint(name.split("/"))
        )
        return source

    def _matches(self, root: PurePosixPath, folder: Path) -> Iterator[str]:
        for pattern in self.include:
            place = PurePosixPath(os.path.normpath(self.repository / pattern))
            if root in place.parents:
                found = folder.glob(str(place.relative_to(root)))
                yield from (str(path.relative_to(folder)) for path in found)

    def _has_secret(self, path: Path, is_tracked: bool) -> bool:
        rules = catalog.baking()
        if not stat.S_ISREG(path.lstat().st_mode):
            return False
        if not is_tracked and _is_named(path, rules["credentials"]):
            return True
        size = path.stat().st_size
        if size > rules["largest_file_mib"] * MIB:
            return False  # it is left out as data, or else it is compiled
        is_text = size < MIB and not _is_named(path, COMPILED)
        token = re.compile(rf"\b(?:{'|'.join(rules['tokens'])})".encode())
        found = is_in_file(self.secrets, path) or (is_text and token.search(path.read_bytes()))
        if found and is_tracked:
            raise Failure(
                f"{path} has uncommitted edits and holds a token or a password, so nothing was "
                "baked. Take the secret out, and give it to the job as a variable."
            )
        return bool(found)


def _is_data(path: Path, is_committed: bool) -> bool:
    rules, status = catalog.baking(), path.lstat()
    if not stat.S_ISREG(status.st_mode):
        return not stat.S_ISLNK(status.st_mode)
    if _is_named(path, rules["weights"]):
        return not is_committed or status.st_size > rules["small_weights_mib"] * MIB
    return bool(status.st_size > rules["largest_file_mib"] * MIB) and not _is_named(path, COMPILED)


def _is_named(path: Path, patterns: Iterable[str]) -> bool:
    return any(fnmatch(path.name.lower(), pattern) for pattern in patterns)


def _expanded(folder: Path, names: Iterable[str]) -> Iterator[str]:
    """With each folder's files in its place. No link is followed."""
    for name in names:
        path = folder / name
        if path.name in NEVER or os.path.realpath(path.parent) != str(
            folder.resolve() / Path(name).parent
        ):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _expanded(folder, (f"{name}/{each}" for each in os.listdir(path)))
        else:
            yield name


def _with_parents(name: str) -> list[PurePosixPath]:
    return [PurePosixPath(name), *PurePosixPath(name).parents]
