"""The engine's archive of an image, compressed on several cores as it arrives."""

import gzip
import os
import subprocess
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO

from hooks.host.bundle.archive import IMAGE, Writer
from hooks.host.bundle.manifest import Manifest
from hooks.host.bundle.meter import Meter
from hooks.host.engine import Engine
from hooks.support.errors import Failure

PIECE = 2 << 20
MOST_WORKERS = 8  # each holds a piece, before and after


def add_image(writer: Writer, engine: Engine, manifest: Manifest) -> None:
    command = [engine.program, "save", manifest.image]
    with (
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as saving,
        Meter("Packing the image", manifest.image_bytes) as meter,
    ):
        assert saving.stdout
        for number, piece in enumerate(compressed(saving.stdout)):
            writer.add_bytes(f"{IMAGE}/{number:06}.gz", piece)
            meter.add(PIECE)
    if saving.returncode:
        raise Failure(
            f"`{engine.program} save` failed; its message is above. "
            f"It needs room for a second copy of the image in {engine.folder}."
        )


def compressed(stream: IO[bytes]) -> Iterator[bytes]:
    """Each piece is a whole gzip file, and so are all of them in a row."""
    workers = min(MOST_WORKERS, os.cpu_count() or 1)
    waiting: deque[Future[bytes]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        while piece := stream.read(PIECE):
            waiting.append(pool.submit(gzip.compress, piece, compresslevel=1, mtime=0))
            if len(waiting) > workers:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)
