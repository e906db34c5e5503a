"""Bytecode for the larger packages, which spares a new container seconds at its first imports.

After a first setup it is compiled in the background, at low priority, and kept in a zip file for
each package in the cache. Each module's bytecode carries the hash of its source, so Python itself
passes over any that is stale.

    python3 -m hooks.install.bytecode FOLDER NAME...
"""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import py_compile
import subprocess
import sys
import warnings
import zipfile
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path
from typing import Iterable

from ..support import distributions
from ..support.distributions import Distribution
from ..support.errors import Failure
from ..support.owned import Owned
from .modules import Modules

WORTHWHILE = 200_000  # bytes of source
MAX_PROCESSES = 8  # the host is shared
CHECKED_BY_HASH = MAGIC_NUMBER + b"\3\0\0\0"  # how such a file begins, by PEP 552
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
    names = [copy.name for copy in lacking if Modules(copy).size > WORTHWHILE]
    if names:
        subprocess.Popen(
            [sys.executable, "-B", "-m", __name__, str(folder), *names],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )


def compile_all(copies: Iterable[Distribution]) -> None:
    """For an image, in which a job may be unable to write any."""
    _compile_lacking([path for copy in copies for path in Modules(copy).every])


def _archive(folder: Path, copy: Distribution) -> Path:
    return folder / f"{copy.info.name}.zip"


def _compile_lacking(sources: list[str]) -> None:
    with multiprocessing.Pool(min(MAX_PROCESSES, os.cpu_count() or 1)) as pool:
        pool.map(_compile_if_lacking, sources, chunksize=8)


def _compile_if_lacking(source: str) -> None:
    if not os.path.exists(cache_from_source(source)):
        _compile(source)


def _compile(source: str) -> None:
    by_hash = py_compile.PycInvalidationMode.CHECKED_HASH
    with contextlib.suppress(py_compile.PyCompileError, OSError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        py_compile.compile(source, doraise=True, invalidation_mode=by_hash)


def _checked_by_hash(source: str) -> bytes | None:
    """An import may have written bytecode meanwhile, but that kind is bound to the file's time."""
    compiled = Path(cache_from_source(source))
    with contextlib.suppress(OSError):
        if not compiled.read_bytes().startswith(CHECKED_BY_HASH):
            _compile(source)
        return compiled.read_bytes()
    return None


def _keep(folder: Path, copy: Distribution, sources: list[str]) -> None:
    archive = _archive(folder, copy)
    with Owned(folder).replacing(archive) as stream, zipfile.ZipFile(stream, "w") as packed:
        for source in sources:
            content = _checked_by_hash(source)
            if content:
                packed.writestr(os.path.relpath(cache_from_source(source), copy.site), content)


def main() -> None:
    os.nice(19)
    installed = distributions.installed([distributions.own_site()])
    packages = {
        installed[name]: Modules(installed[name]) for name in sys.argv[2:] if name in installed
    }
    # The user's first import may have begun, so the likeliest go first.
    _compile_lacking([path for each in packages.values() for path in each.loaded_by(depth=0)])
    kept = {copy: modules.loaded_by(depth=1) for copy, modules in packages.items()}
    _compile_lacking([path for sources in kept.values() for path in sources])
    for copy, sources in kept.items():
        with contextlib.suppress(*DAMAGED):
            _keep(Path(sys.argv[1]), copy, sources)


if __name__ == "__main__":
    main()
