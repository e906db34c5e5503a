"""The one way in which the hooks delete, overwrite, move or re-own a file.

Each change names the folder that is ours. It never leaves that folder through a link, and never
enters a mount within it, since a mount is somebody else's folder, whatever its path.
"""

from __future__ import annotations

import contextlib
import os
import re
import subprocess
from pathlib import Path
from typing import IO, Any, Iterable, Iterator

from .errors import Failure
from .language import tr

MOUNT_TABLE = Path("/proc/self/mountinfo")


class NotOurs(Failure):
    def __init__(self, why: str) -> None:
        super().__init__(
            tr("{why}, so it is left alone. Move it away, then run this again.", why=why)
        )


def mount_points() -> set[Path]:
    """Device numbers would not do: a bind mount of the same disk keeps its number."""
    rows = MOUNT_TABLE.read_bytes().splitlines() if MOUNT_TABLE.exists() else []
    escaped = (row.split(b" ")[4] for row in rows)
    plain = (re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), e) for e in escaped)
    return {Path(os.fsdecode(path)) for path in plain}


class Owned:
    """A folder whose contents accelbox may change."""

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self.mounts = {path for path in mount_points() if self.root in path.parents}

    def holds(self, path: Path) -> bool:
        try:
            return bool(self._locate(path))
        except NotOurs:
            return False

    def make_folder(self, path: Path) -> Path:
        if not path.is_dir():
            self.make_folder(path.parent)
            path.mkdir(exist_ok=True)
            _give_to_owner_of_parent(path)
        return path

    def write(self, path: Path, content: str | bytes, mode: int | None = None) -> None:
        """Write a file whole or not at all. A link in its place is replaced, never followed."""
        data = content.encode("utf-8", "surrogateescape") if isinstance(content, str) else content
        with self.replacing(path) as file:
            if mode is not None:
                os.fchmod(file.fileno(), mode)
            file.write(data)

    @contextlib.contextmanager
    def replacing(self, path: Path) -> Iterator[IO[bytes]]:
        """A stream whose contents take the path's place once they are complete."""
        path = self._locate(path)
        partial = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            with self.open(partial, "wb") as file:
                yield file
            if path.is_dir() and not path.is_symlink():
                self.remove_if_empty(path)
            partial.replace(path)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        finally:
            self.remove(partial)

    def add(self, files: Iterable[tuple[str, bytes]]) -> None:
        """Many small files by their relative names, each whole. A folder is checked once."""
        folders: dict[str, str] = {}
        for name, content in files:
            parent, base = os.path.split(name)
            if parent not in folders:
                folders[parent] = str(self.make_folder(self._locate(self.root / name).parent))
            partial = f"{folders[parent]}/.{base}.{os.getpid()}"
            with open(partial, "xb", buffering=0) as file:
                is_whole = file.write(content) == len(content)
            if is_whole:
                os.replace(partial, f"{folders[parent]}/{base}")

    def open(self, path: Path, mode: str) -> IO[Any]:
        """Open a file to write or append to it. A link is refused."""
        path = self._locate(path)
        if path.is_symlink():
            raise NotOurs(tr("{path} is a link", path=path))
        self.make_folder(path.parent)
        is_new = not path.exists()
        file = path.open(mode)
        if is_new:
            _give_to_owner_of_parent(path)
        return file

    def link(self, path: Path, target: Path) -> None:
        """Make a symbolic link where there is nothing yet."""
        path = self._locate(path)
        self.make_folder(path.parent)
        path.symlink_to(target)
        _give_to_owner_of_parent(path)

    def move(self, source: Path, target: Path) -> None:
        self._locate(source).replace(self._locate(target))

    def remove(self, path: Path) -> None:
        """Delete a file, a link or a whole folder, if it is there. Mounts within it stay."""
        for entry in map(Path, self._walk(self._locate(path))):
            if entry.is_symlink() or not entry.is_dir():
                with contextlib.suppress(FileNotFoundError, NotADirectoryError):
                    entry.unlink()
            elif not any(entry in mount.parents for mount in self.mounts):
                entry.rmdir()

    def remove_if_empty(self, folder: Path) -> None:
        with contextlib.suppress(OSError, NotOurs):
            self._locate(folder).rmdir()

    def take_from_root(self, path: Path) -> None:
        """Give this user what a container that ran as root made at and below the path."""
        entries = (
            entry
            for entry in self._walk(self._locate(path))
            if os.path.lexists(entry) and not os.lstat(entry).st_uid
        )
        names = b"\0".join(map(os.fsencode, entries))
        chown = ["chown", "--no-dereference", f"{os.getuid()}:{os.getgid()}"]
        if names:
            subprocess.run(["sudo", "-n", "xargs", "-0", *chown], input=names, check=False)

    def give(self, path: Path, owner: tuple[int, int], since: float) -> None:
        """Give away what root has made or changed at and below the path since that time."""
        for entry in self._walk(self._locate(path)):
            with contextlib.suppress(OSError):  # it has gone meanwhile, or NFS refuses
                status = os.lstat(entry)
                if status.st_uid == 0 and status.st_ctime >= since:
                    os.lchown(entry, *owner)

    def claim(self, folder: Path) -> None:
        """Make this one folder this user's own, as pip demands of its cache."""
        with contextlib.suppress(OSError):
            os.lchown(self.make_folder(self._locate(folder)), os.getuid(), -1)

    def _locate(self, path: Path) -> Path:
        """Where the path really is, once that is known to be ours."""
        real = Path(os.path.realpath(path.parent), path.name)
        if path.name == ".." or self.root not in real.parents:
            raise NotOurs(tr("{path} leads outside {root}", path=path, root=self.root))
        if self.mounts and not self.mounts.isdisjoint([real, *real.parents]):
            raise NotOurs(tr("{path} is mounted from elsewhere", path=path))
        return real

    def _walk(self, top: Path) -> Iterator[str]:
        """Each entry, after those within it. It follows no link, and leaves out mounts."""
        mounts = set(map(str, self.mounts))
        entered, waiting = set(), [(str(top), top.is_dir() and not top.is_symlink())]
        while waiting:
            path, is_folder = waiting[-1]
            if is_folder and path not in entered:
                entered.add(path)
                with contextlib.suppress(OSError), os.scandir(path) as entries:
                    inner = (entry for entry in entries if entry.path not in mounts)
                    waiting += [(e.path, e.is_dir(follow_symlinks=False)) for e in inner]
            else:
                yield waiting.pop()[0]


def _give_to_owner_of_parent(path: Path) -> None:
    """What root makes in a user's folder must stay that user's to change."""
    parent = path.parent.stat()
    if os.getuid() == 0 and parent.st_uid != 0:
        with contextlib.suppress(OSError):  # NFS may refuse
            os.lchown(path, parent.st_uid, parent.st_gid)
