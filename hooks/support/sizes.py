"""How much disk a folder takes."""

from __future__ import annotations

import os
import stat
import time
from pathlib import Path
from typing import NamedTuple

from .language import tr
from .owned import mount_points

BLOCK = 512


class Size(NamedTuple):
    bytes: int
    whole: bool = True  # False: time ran out, or a part could not be read

    def __str__(self) -> str:
        large = self.bytes >= 1e9
        amount = f"{self.bytes / 1e9:.1f} GB" if large else f"{self.bytes / 1e6:.0f} MB"
        return amount if self.whole else tr("over {amount}", amount=amount)


def size_of(folder: Path, seconds: float) -> Size:
    """It follows no link, enters no mount, and counts a file with several names once."""
    deadline, mounts = time.monotonic() + seconds, set(map(str, mount_points()))
    blocks: dict[int, int] = {}
    pending, whole = [os.path.realpath(folder)], True
    while pending and time.monotonic() < deadline:
        try:
            for entry in list(os.scandir(pending.pop())):
                if entry.path not in mounts:
                    status = entry.stat(follow_symlinks=False)
                    blocks[status.st_ino] = status.st_blocks
                    if stat.S_ISDIR(status.st_mode):
                        pending.append(entry.path)
        except OSError:
            whole = False
    return Size(sum(blocks.values()) * BLOCK, whole and not pending)
