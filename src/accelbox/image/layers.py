"""Files as the tar stream of a layer: root's own, and readable by whoever runs the job."""

import io
import os
import tarfile
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO


@dataclass(frozen=True)
class Layer:
    """Each part is keyed by its path in the image."""

    files: Mapping[str, Path]
    links: Mapping[str, str] = field(default_factory=dict)
    texts: Mapping[str, str] = field(default_factory=dict)

    def write(self, stream: IO[bytes]) -> None:
        """The engine makes the folders between, with the mode 755."""
        with tarfile.open(fileobj=stream, mode="w|") as archive:
            for name, path in sorted(self.files.items()):
                if path.is_symlink():
                    archive.addfile(_link(name, os.readlink(path)))
                    continue
                with path.open("rb") as file:
                    status = os.fstat(file.fileno())
                    mode = 0o755 if status.st_mode & 0o100 else 0o644
                    archive.addfile(_entry(name, mode, status.st_mtime, status.st_size), file)
            for name, target in self.links.items():
                archive.addfile(_link(name, target))
            for name, text in self.texts.items():
                data = text.encode()
                archive.addfile(_entry(name, 0o644, time.time(), len(data)), io.BytesIO(data))


def identity(path: Path) -> str:
    """It changes whenever the file's entry in a layer would."""
    status = path.lstat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_mode}"


def _entry(name: str, mode: int, changed: float, size: int) -> tarfile.TarInfo:
    entry = tarfile.TarInfo(str(PurePosixPath(name).relative_to("/")))
    entry.mode, entry.mtime, entry.size = mode, int(changed), size
    return entry


def _link(name: str, target: str) -> tarfile.TarInfo:
    entry = _entry(name, 0o777, time.time(), 0)
    entry.type, entry.linkname = tarfile.SYMTYPE, target
    return entry
