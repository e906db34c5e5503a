"""The personal devcontainer.json: the tracked one, fitted to this host and to one's settings."""

from __future__ import annotations

import json
import os
import re
from dataclasses import replace
from typing import Any, Mapping, Sequence

from ..model.cards import listed
from ..model.devcontainer import read_devcontainer
from ..model.mounts import Mount
from ..model.paths import Paths
from ..model.settings import Settings
from .bundle.loaded import Loaded
from .configuration import DEVICES, FILE_NAME
from .flags import joined, value_of, values_of
from .identity import account_arguments, user_name
from .needs import Needs
from .route import FittedRoute
from .worktree import git_mounts


def derive(needs: Needs, settings: Settings) -> dict[str, Any]:
    config = read_devcontainer(needs.paths.folder / FILE_NAME)
    route = FittedRoute(needs.host)
    devices = route.devices_of(settings.cards)

    flags = _flags(joined(config.get("runArgs", [])), route, settings)
    config["runArgs"] = _with_shared_memory(flags, needs.host.shm_size)
    config["mounts"] = _mounts(config.get("mounts", []), needs, route, settings)
    config["containerEnv"] = _variables(config.get("containerEnv", {}), route, settings)

    build = config.get("build", {})
    _relocate(build, needs.paths)
    if needs.as_host_user:
        build["args"] = {**build.get("args", {}), **account_arguments()}
        config["updateRemoteUserUID"] = False
        groups = route.groups(devices) if devices else {}
        # Root's group is joined only where nothing else opens the cards.
        config["runArgs"] += [f"--group-add={gid}" for gid in sorted(groups) if gid or groups[gid]]

    config["name"] = f"{config.get('name', 'accelbox')}, personal: cards {settings.cards.text}"
    check = json.dumps(config.get("initializeCommand", []))  # a text, a list or a mapping
    config["initializeCommand"] = json.loads(check.replace("--config=shared", "--config=personal"))
    loaded = Loaded.read(needs.paths)
    return loaded.applied_to(config) if loaded else config


def _flags(tracked: Sequence[str], route: FittedRoute, settings: Settings) -> list[str]:
    absent = [f"--device={node}" for node in settings.without]
    flags = route.flags(settings.cards) + [flag for flag in tracked if not route.owns(flag)]
    kept = [_with_plain_user(flag) for flag in flags if flag not in absent]
    return kept + joined(settings.run_args)


def _with_plain_user(flag: str) -> str:
    return flag.replace("${localEnv:USER}", user_name()) if flag.startswith("--name=") else flag


def _with_shared_memory(flags: list[str], size: str | None) -> list[str]:
    """Beside --ipc=host, Docker ignores a size and Podman refuses it. Otherwise one is needed."""
    if value_of("ipc", flags) == "host":
        return [flag for flag in flags if not flag.startswith("--shm-size=")]
    if size and value_of("shm-size", flags) is None:
        return [*flags, f"--shm-size={size}"]
    return flags


def _variables(
    tracked: Mapping[str, str], route: FittedRoute, settings: Settings
) -> dict[str, str]:
    variables = {**tracked, **settings.env}
    passed = [value.partition("=")[0] for value in values_of("env", joined(settings.run_args))]
    if settings.env.get("HF_ENDPOINT") or "HF_ENDPOINT" in passed:
        variables.setdefault("HF_HUB_DISABLE_XET", "1")  # or large files bypass the mirror
    if route.takes_all(settings.cards):
        variables[DEVICES] = "all"
    elif route.select:
        variables[DEVICES] = listed(route.devices_of(settings.cards)) or "none"
    return variables


def _mounts(tracked: list[Any], needs: Needs, route: FittedRoute, settings: Settings) -> list[Any]:
    """The driver's, the team's as they are written, Git's, one's own. The last on a target wins."""
    usual = [Mount(path, path, read_only=True) for path in needs.host.route.driver_paths]
    here = route.driver_paths() if route.devices_of(settings.cards) else {}
    mounts = [Mount(source, path, read_only=True).long for path, source in here.items()]
    mounts += [mount for mount in tracked if Mount.from_long(mount) not in usual]
    mounts += [mount.long for mount in git_mounts(needs.paths.repository)]
    mounts += [_with_full_source(mount).long for mount in settings.mounts]
    by_target = {os.path.normpath(Mount.from_long(mount).target): mount for mount in mounts}
    absent = [os.path.normpath(path) for path in settings.without]
    return [mount for target, mount in by_target.items() if target not in absent]


def _with_full_source(mount: Mount) -> Mount:
    source = re.sub(r"^~(?=/|$)", "${localEnv:HOME}", mount.source)
    return replace(mount, source=re.sub(r"^(?=\.)", "${localWorkspaceFolder}/", source))


def _relocate(build: dict[str, Any], paths: Paths) -> None:
    """Relative paths start at the file's own folder."""
    for key in build.keys() & {"dockerfile", "context"}:
        if not build[key].startswith(("/", "${")):
            build[key] = os.path.relpath(paths.folder / build[key], paths.personal)
