"""Remove a folder of the workspace, also where the container's root has made it."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from ..model.mounts import Mount
from ..support.errors import Failure
from ..support.language import tr
from ..support.owned import Owned
from .built import built_images
from .check_folders import chown_command
from .engine import Engine

HOOKS = Path(__file__).parents[1]
SECONDS = 600
AS_ROOT = (
    "import pathlib, sys; sys.path.insert(0, '/box'); from hooks.support.owned import Owned; "
    "Owned(pathlib.Path('/workspace')).remove(pathlib.Path('/workspace', sys.argv[1]))"
)


def remove_folder(folder: Path, workspace: Path, engine: Engine) -> None:
    owned = Owned(workspace)
    hubs = [path for path in folder.iterdir() if path.is_dir()] if _is_downloads(folder) else []
    with suppress(OSError):
        owned.remove(folder)
    if os.path.lexists(folder):
        _remove_as_root(folder, workspace, engine)
    if os.path.lexists(folder):
        raise Failure(
            tr(
                "Could not remove all of {folder}; a mount in it stays.\n"
                "If root owns files in it, take them first: {command}",
                folder=folder,
                command=chown_command(folder),
            )
        )
    for hub in hubs:
        with suppress(OSError):  # the next setup makes it, too
            owned.make_folder(hub)


def _is_downloads(folder: Path) -> bool:
    """The container's ~/.cache has a link to each folder in it, which must not dangle."""
    return folder.parts[-2:] == (".accelbox", "downloads")


def _remove_as_root(folder: Path, workspace: Path, engine: Engine) -> None:
    """The same code, in a container that sees only this workspace. It needs no sudo."""
    image = next((each.id for each in built_images() if engine.has_image(each.id)), None)
    if image is None:
        return
    mounts = [Mount(str(HOOKS), "/box/hooks", read_only=True), Mount(str(workspace), "/workspace")]
    flags = ["--rm", "--network=none", "--user=0", *(f"--mount={each.long}" for each in mounts)]
    if engine.podman:
        flags.append("--security-opt=label=disable")
    python = ["--entrypoint=/opt/accelbox/bin/python3", image, "-BIS", "-c", AS_ROOT]
    engine.ask("run", *flags, *python, str(folder.relative_to(workspace)), timeout=SECONDS)
