"""Bytecode for the larger packages, which spares a new container seconds at its first imports.

It is compiled after setup, at low priority, into a zip file for each package in the cache. Each
module's bytecode carries the hash of its source, so Python itself passes over any that is stale.

    python3 -m hooks.install.bytecode FOLDER NAME...
"""

from __future__ import annotations

import contextlib
import importlib.util
import os
import py_compile
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Iterable

from ..support import distributions
from ..support.distributions import Distribution
from ..support.errors import Failure
from ..support.owned import Owned

WORTHWHILE = 200_000  # bytes of source
DAMAGED = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, Failure)


def restore(folder: Path, copies: Iterable[Distribution]) -> None:
    for copy in copies:
        archive = _archive(folder, copy)
        try:
            if archive.exists():
                with zipfile.ZipFile(archive) as packed:  # which checks each file as it is read
                    Owned(copy.site).add((name, packed.read(name)) for name in packed.namelist())
        except DAMAGED:
            with contextlib.suppress(*DAMAGED):
                Owned(folder).remove(archive)


def compile_later(folder: Path, copies: Iterable[Distribution]) -> None:
    lacking = (copy for copy in copies if not _archive(folder, copy).exists())
    names = [copy.name for copy in lacking if sum(_sources(copy).values()) > WORTHWHILE]
    if names:
        subprocess.Popen(
            [sys.executable, "-B", "-m", __name__, str(folder), *names],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )


def compile_lacking(copies: Iterable[Distribution]) -> None:
    """In place and at once, for an image in which a job may not be able to write."""
    sources = (source for copy in copies for source in _sources(copy))
    lacking = [s for s in sources if not os.path.exists(importlib.util.cache_from_source(s))]
    command = [sys.executable, "-m", "compileall", "-qq", "-j0", "-i", "-"]
    names = os.fsencode("\n".join(lacking))
    subprocess.run(command, input=names, stderr=subprocess.DEVNULL, check=False)


def _archive(folder: Path, copy: Distribution) -> Path:
    return folder / f"{copy.info.name}.zip"


def _sources(copy: Distribution) -> dict[str, int]:
    """Each module's path and size. Nobody imports a package's own tests."""
    inside = (file for file in copy.files() if file.path.startswith(f"{copy.site}/"))
    modules = (file for file in inside if file.path.endswith(".py") and file.size.isdigit())
    return {f.path: int(f.size) for f in modules if "/tests/" not in f.path[len(str(copy.site)) :]}


def _compile(folder: Path, copy: Distribution) -> None:
    by_hash = py_compile.PycInvalidationMode.CHECKED_HASH
    with tempfile.TemporaryDirectory() as scratch, Owned(folder).replacing(
        _archive(folder, copy)
    ) as stream, zipfile.ZipFile(stream, "w") as packed:
        for source in _sources(copy):
            with contextlib.suppress(py_compile.PyCompileError):
                py_compile.compile(
                    source, f"{scratch}/one", doraise=True, invalidation_mode=by_hash
                )
                name = os.path.relpath(importlib.util.cache_from_source(source), copy.site)
                packed.write(f"{scratch}/one", name)


def main() -> None:
    os.nice(19)
    installed = distributions.installed([distributions.own_site()])
    for name in filter(installed.__contains__, sys.argv[2:]):
        with contextlib.suppress(*DAMAGED):
            _compile(Path(sys.argv[1]), installed[name])


if __name__ == "__main__":
    main()
