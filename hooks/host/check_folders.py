"""Check the folders and files that the container mounts."""

from __future__ import annotations

import glob
import os
import shlex
from pathlib import Path
from typing import Iterator, Sequence

from ..support.errors import Failure, system_failure
from ..support.language import tr
from ..support.owned import Owned, mount_points
from ..support.results import Result
from .configuration import Configuration
from .container import Container
from .needs import Needs
from .personal import Personal
from .route import FittedRoute
from .workspace import Workspaces
from .worktree import git_mounts


def check_workspace(
    needs: Needs, config: Configuration, running: Sequence[Container]
) -> Iterator[Result]:
    """Make the folder now, as the user: Docker would refuse, or make root the owner."""
    folder = config.workspace
    if folder is None:
        return
    in_use = [path for container in running for path in container.mounted]
    warnings = []
    try:
        landmark = needs.paths.folder.relative_to(needs.paths.repository) / "box"
        apart = Workspaces(config.repository, folder, in_use).unite(landmark)
        warnings += [_two_folders(folder, other) for other in apart]
    except (Failure, OSError) as error:
        cause = system_failure(error) if isinstance(error, OSError) else error
        warnings.append(
            tr("Other paths to this repository may not find its checkouts: {cause}", cause=cause)
        )
    try:
        Owned(folder).make_folder(folder / config.repository.name)
    except OSError as error:
        detail = tr(
            "Cannot make {folder}. {cause}\n"
            "~/.accelbox must be a folder of yours, or a link to one.",
            folder=folder,
            cause=system_failure(error),
        )
        yield Result("workspace", "fail", detail)
        return
    if needs.as_host_user and _holds_roots_files(folder):
        warnings.append(
            tr(
                "A root container left files there.\nTake them back: {command}",
                command=chown_command(folder),
            )
        )
    yield Result("workspace", "warn" if warnings else "pass", "\n".join(warnings) or str(folder))


def _two_folders(used: Path, other: Path) -> str:
    return tr(
        "This repository has a second folder of checkouts, made under another path: {other}\n"
        "This container gets {used}\n"
        "Stop the containers, move what you need into one folder, and delete the other.",
        other=other,
        used=used,
    )


def _holds_roots_files(folder: Path) -> bool:
    """Mounts are other people's. Docker makes the empty folders under them as root."""
    mounts = mount_points()
    for entry in folder.resolve().iterdir():
        if os.getuid() != 0 and entry.lstat().st_uid == 0 and entry not in mounts:
            is_readable_folder = entry.is_dir() and os.access(entry, os.R_OK)
            if not is_readable_folder or any(entry.iterdir()):
                return True
    return False


def chown_command(folder: Path) -> str:
    """A command for root's files alone. It follows no link and enters no mount."""
    folder = folder.resolve()
    words = ["sudo", "find", str(folder), "-xdev"]
    for mount in sorted(mount for mount in mount_points() if folder in mount.parents):
        words += ["-path", glob.escape(str(mount)), "-prune", "-o"]
    words += ["-user", "root", "-exec", "chown", "-h", f"{os.getuid()}:{os.getgid()}", "{}", "+"]
    return " ".join(map(shlex.quote, words))


def check_git(needs: Needs, config: Configuration) -> Iterator[Result]:
    shared_parts = git_mounts(config.repository)
    if shared_parts and not config.personal:
        detail = tr(
            "This is a Git worktree, and only a personal configuration can mount its history."
            "\n"
            'For Git in the container, choose "personal".'
        )
        yield Result("git", "warn", detail)
    folder = Path(shared_parts[0].source) if shared_parts else config.repository / ".git"
    written = [*folder.glob("objects/*"), *folder.glob("refs/*"), *folder.glob("logs/HEAD")]
    closed = (path for path in written if os.path.exists(path) and not os.access(path, os.W_OK))
    if os.access(folder, os.W_OK) and any(path.stat().st_uid == 0 for path in closed):
        detail = tr(
            "Git ran as root in the container, and left files that Git on the host cannot "
            "write.\n"
            "Take them back: {command}\n"
            "To avoid it: {update} -d user=host",
            command=chown_command(folder),
            update=needs.paths.update_command,
        )
        yield Result("git", "warn", detail)


def check_mounts(needs: Needs, config: Configuration, route: FittedRoute) -> Iterator[Result]:
    driver_paths: list[str] = []
    folders: list[str] = []
    for mount in config.mounts:
        if mount.type != "bind" or Path(mount.source) == config.workspace:
            continue
        tool = route.tool_instead_of(mount.source)
        if tool:
            detail = tr(
                "This host keeps {expected} at {tool}.\nRun: {command}",
                expected=mount.source,
                tool=tool,
                command=needs.cards_command(),
            )
            yield Result("smi path", "fail", detail)
        elif _is_missing(mount.source):
            is_drivers = mount.target in needs.host.route.driver_paths
            (driver_paths if is_drivers else folders).append(mount.source)
    settings = Personal(needs).settings_path.relative_to(needs.paths.repository)
    if driver_paths:
        fix = tr(
            'Install the driver, or use "mounts" or "without" in {settings}.', settings=settings
        )
        yield Result("driver paths", "fail", _lacks(needs, driver_paths, fix))
    if folders:
        fix = tr('Create it, or use "mounts" or "without" in {settings}.', settings=settings)
        yield Result("folders", "fail", _lacks(needs, folders, fix))


def _lacks(needs: Needs, paths: Sequence[str], fix: str) -> str:
    lines = [tr("This host has no {paths}.", paths=", ".join(paths)), fix]
    if not Personal(needs).exists():
        lines.append(tr("First: {command}", command=needs.cards_command()))
    return "\n".join(lines)


def _is_missing(path: str) -> bool:
    try:
        os.stat(path)
    except OSError as error:
        return not isinstance(error, PermissionError)  # the engine may see what we cannot
    return False
