"""The part of `accelbox image` that runs in its scratch container, after setup. It prints JSON.

python3 -m hooks.install.baking describe    whether setup has work left, and what it has made
python3 -m hooks.install.baking seal        make the container fit to be an image; reads JSON
"""

from __future__ import annotations

import contextlib
import json
import os
import sys
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, Iterator, Sequence

from ..model.box import Box
from ..model.paths import state_folder
from ..model.steps import SourceStep, WeightsStep
from ..support.errors import Failure
from ..support.secrets import is_in_file
from . import account, bytecode, kept, readiness
from .builds import left_by_build
from .environment import LIBRARIES, Environment
from .git import made_by_steps
from .image import container_files
from .runner import Runner

TEMPORARY = ("/tmp", "/var/tmp")
INSTALLERS_CACHES = (".cache/pip", ".cache/uv")


def describe(box: Box, runner: Runner) -> dict[str, Any]:
    projects = [project for done in runner.progress.done.values() for project in done.projects]
    sources = [step.root for step in box.steps if isinstance(step, SourceStep)]
    built = [path for project in projects for path in left_by_build(project)]
    return {
        "pending": runner.pending(),
        "sources": [*sources, *(project.root or project.folder for project in projects)],
        "made": [*built, *runner.actions.links.made, *made_by_steps(box.paths)],
        "weights": {
            step.weights: runner.actions.weights.folder(step)
            for step in box.steps
            if isinstance(step, WeightsStep)
        },
        "packages": dict(sorted(runner.site.versions.items())),
    }


def seal(box: Box, runner: Runner, since: float, secrets: Sequence[str]) -> dict[str, Any]:
    """`since` is when setup began."""
    home = Path(os.path.expanduser(f"~{account.ACCOUNT if box.user == 'host' else ''}"))
    caches = [home / name for name in (*INSTALLERS_CACHES, *box.kept.downloads)]
    scratch = [*map(Path, TEMPORARY), *caches, state_folder() / "job"]
    files, with_secret = container_files(), []
    for path in list(_changed_files(since)):
        if any(folder in (path, *path.parents) for folder in scratch):
            files.remove(path)
        elif not path.is_symlink() and is_in_file(secrets, path):
            with_secret.append(path)
    dropped = [path for path in with_secret if home in path.parents]  # a login, not a package
    leaking = [path for path in with_secret if path not in dropped]
    for path in dropped:
        files.remove(path)

    if box.user == "host":
        account.work_as_account(box.paths)
    kept.let_go()
    bytecode.compile_all(copy for copy in runner.site.copies if not runner.guard.image.has(copy))
    _round_the_marks(runner)
    return {"dropped": dropped, "leaking": leaking, "variables": _variables(box)}


def _changed_files(since: float) -> Iterator[Path]:
    """Those of the container's own. A mount is in no image."""
    files = container_files()
    mounts = set(map(str, files.mounts))
    for parent, folders, names in os.walk(files.root):
        paths = [os.path.join(parent, name) for name in folders]
        folders[:] = [name for name, path in zip(folders, paths) if path not in mounts]
        links = list(filter(os.path.islink, paths))
        for path in [*links, *(os.path.join(parent, name) for name in names)]:
            with contextlib.suppress(FileNotFoundError):
                if path not in mounts and os.lstat(path).st_ctime >= since:
                    yield Path(path)


def _round_the_marks(runner: Runner) -> None:
    """A layer keeps whole seconds, and a package whose time has changed counts as reinstalled."""
    for record in (copy.info / "RECORD" for copy in runner.site.installed.values()):
        with contextlib.suppress(OSError):
            seconds, fraction = divmod(record.stat().st_mtime_ns, 10**9)
            if fraction and container_files().holds(record):
                os.utime(record, (seconds, seconds))
    runner.site.refresh()
    runner.progress.marks = runner.site.marks
    runner.progress.write()


def _variables(box: Box) -> dict[str, str]:
    """For a process that no shell starts. The driver is not here yet, but its folders will be."""
    environment = Environment.of(box)
    environment.load()
    variables = {name: os.environ[name] for name in (*environment.variables, *environment.lists)}
    present = [entry for entry in os.environ.get(LIBRARIES, "").split(":") if entry]
    entries = list(dict.fromkeys([*present, *box.environment.paths.get(LIBRARIES, [])]))
    stubs = box.environment.stubs
    entries.sort(key=lambda entry: any(fnmatch(entry.rstrip("/"), stub) for stub in stubs))
    return {**variables, LIBRARIES: ":".join(entries)} if entries else variables


def main() -> None:
    os.umask(0o022)
    answer, sys.stdout = sys.stdout, sys.stderr
    try:
        box = Box(Path.cwd())
        runner = readiness.onlooker(box, with_weights=False)
        if runner is None:
            sys.exit(1)
        sealed = seal(box, runner, **json.load(sys.stdin)) if sys.argv[1] == "seal" else {}
        json.dump({**describe(box, runner), **sealed}, answer, default=str)
    except Failure as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
