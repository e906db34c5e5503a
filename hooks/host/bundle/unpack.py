"""Put a bundle's files where nothing is yet."""

from __future__ import annotations

import os
import shutil
import tarfile
from collections import Counter
from pathlib import Path
from typing import IO, Iterator

from ...support.language import tr
from ...support.owned import Owned
from ...support.sizes import BLOCK
from .archive import BUILT, CHECKOUTS, CHUNK, IMAGE, Reader, nanoseconds_of, within_part
from .meter import Meter

OWN_FOLDER = ".accelbox"  # setup's notes; its files are taken one by one


class Contents:
    """The bytes in each part of a bundle. Counting them has looked at every member."""

    def __init__(self, bundle: Reader) -> None:
        self.checkouts: Counter[str] = Counter()
        self.parts: Counter[str] = Counter()
        for member, _ in bundle.members(BUILT, CHECKOUTS, IMAGE):
            part, *below = member.name.split("/")
            self.parts[part] += member.size
            if part == CHECKOUTS and below:
                self.checkouts[below[0]] += member.size + BLOCK


def is_taken(path: Path) -> bool:
    is_empty_folder = path.is_dir() and not path.is_symlink() and not any(path.iterdir())
    return os.path.lexists(path) and not is_empty_folder


def add_checkouts(bundle: Reader, workspace: Path, sizes: dict[str, int]) -> None:
    """Each is unpacked aside and then renamed, so that it is either whole or absent."""
    owned, aside = Owned(workspace), workspace / f".loading-{os.getpid()}"
    try:
        with Meter(tr("Unpacking the checkouts"), sum(sizes.values())) as meter:
            for member, content in bundle.members(CHECKOUTS):
                name = within_part(member)
                if name.partition("/")[0] in sizes:
                    _create(owned, aside / name, member, content)
                    meter.add(member.size + BLOCK)
        for name in sizes:
            if not is_taken(workspace / name):
                owned.move(aside / name, workspace / name)
    finally:
        owned.remove(aside)


def add_missing(bundle: Reader, part: str, below: str, root: Path) -> Iterator[Path]:
    """Add to a folder that is in use. Yields the files that it has already, and that differ."""
    owned = Owned(root)
    for member, content in bundle.members(part):
        name = within_part(member)
        path = root / name
        if not name or not name.startswith(below):
            continue
        if not os.path.lexists(path) and owned.holds(path):
            _create(owned, path, member, content)
        elif member.isfile() and not _is_same(path, member):
            yield path


def _is_same(path: Path, member: tarfile.TarInfo) -> bool:
    return path.is_file() and path.stat().st_mtime_ns == nanoseconds_of(member)


def _create(owned: Owned, path: Path, member: tarfile.TarInfo, content: IO[bytes]) -> None:
    if member.isdir():
        owned.make_folder(path)
    elif member.issym():
        owned.link(path, Path(member.linkname))
    else:
        with owned.replacing(path) as file:
            shutil.copyfileobj(content, file, CHUNK)
            file.flush()
            os.fchmod(file.fileno(), 0o755 if member.mode & 0o100 else 0o644)
            os.utime(file.fileno(), ns=(nanoseconds_of(member),) * 2)
