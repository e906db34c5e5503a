"""Check that the engine can pull the image, and start it with the cards."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import Iterator

from ..model.hardware import Toolkit
from ..model.smi import is_older
from ..support.language import tr
from ..support.results import Result
from .configuration import Configuration
from .engine import Engine
from .flags import value_of
from .identity import kept_on_host
from .needs import Needs

GIGABYTES_FOR_IMAGES = 30
GIGABYTES_FOR_PACKAGES = 5
DOCKER_WITH_CLONE3 = "20.10.10"
DOCKER_WITH_GPUS = "19.03"
PODMAN_WITH_GPUS = "5"  # Podman 4 takes the flag, and ignores it


def check_engine(needs: Needs, config: Configuration, engine: Engine) -> Iterator[Result]:
    yield _version(engine)
    runtime, toolkit = value_of("runtime", config.flags), needs.host.route.toolkit
    if runtime:
        yield _runtime(engine, runtime)
    if toolkit and value_of("gpus", config.flags):
        yield _toolkit(needs, engine, toolkit)
    yield _disk(engine)
    yield from _proxy(needs, config, engine)


def _version(engine: Engine) -> Result:
    if engine.podman or not is_older(engine.version, DOCKER_WITH_CLONE3):
        return Result("engine", "pass", engine.title)
    if engine.is_openeulers():  # since 2021, its 18.09 allows the newer system calls
        detail = tr("{engine}, as openEuler patches it", engine=engine.title)
        return Result("engine", "pass", detail)
    detail = tr(
        "{engine} may block system calls that recent images make. apt then says NO_PUBKEY, "
        'and other programs "can\'t start new thread".\n'
        "Upgrade it, or build elsewhere and add --security-opt=seccomp=unconfined to "
        "run_args.",
        engine=engine.title,
    )
    return Result("engine", "warn", detail)


def _runtime(engine: Engine, runtime: str) -> Result:
    if engine.podman:
        detail = tr("Podman does not list its runtimes; needs {runtime}", runtime=runtime)
        return Result("runtime", "skip", detail)
    if runtime in engine.runtimes:
        return Result("runtime", "pass", runtime)
    detail = tr(
        "Docker has no runtime named {runtime}.\n"
        "Install the vendor's container toolkit, or change the answer `access`.",
        runtime=runtime,
    )
    return Result("runtime", "fail", detail)


def _toolkit(needs: Needs, engine: Engine, toolkit: Toolkit) -> Result:
    """Only a warning: the daemon has its own PATH, and may be on another machine."""
    update = needs.paths.update_command
    instead = tr("Or do without it: {update} -d access=devices", update=update)
    if is_older(engine.version, PODMAN_WITH_GPUS if engine.podman else DOCKER_WITH_GPUS):
        detail = tr(
            "{engine} does not act on --gpus, so the container gets no card. Upgrade it.",
            engine=engine.title,
        )
        return Result("toolkit", "warn", f"{detail}\n{instead}")
    signs = [shutil.which(toolkit.program), *filter(os.path.exists, toolkit.files)]
    if toolkit.runtime in engine.runtimes:
        signs.append(tr("the runtime {runtime}", runtime=toolkit.runtime))
    found = next(filter(None, signs), None)
    if found:
        return Result("toolkit", "pass", found)
    detail = tr(
        "--gpus needs the {toolkit}, and this host has no {program}, no runtime named "
        "{runtime} and no CDI file.\n"
        "Install the toolkit, then restart the engine. {instead}",
        toolkit=toolkit.title,
        program=toolkit.program,
        runtime=toolkit.runtime,
        instead=instead,
    )
    return Result("toolkit", "warn", detail)


def _disk(engine: Engine) -> Result:
    kept = kept_on_host()  # it may be a link to another disk
    needed = {
        kept if kept.exists() else Path.home(): GIGABYTES_FOR_PACKAGES,
        engine.folder: GIGABYTES_FOR_IMAGES,
    }
    free = {path: shutil.disk_usage(path).free >> 30 for path in needed if os.path.exists(path)}
    detail = ", ".join(
        tr("{size} GB free in {path}", size=size, path=path) for path, size in free.items()
    )
    if any(size < needed[path] for path, size in free.items()):
        detail = tr(
            "{room}.\nThe image and packages may not fit. See what is there: {engine} system df",
            room=detail,
            engine=engine.program,
        )
        return Result("disk", "warn", detail)
    return Result("disk", "pass" if free else "skip", detail or tr("no folder could be measured"))


def _proxy(needs: Needs, config: Configuration, engine: Engine) -> Iterator[Result]:
    names = [name for name in os.environ if name.lower() in ("http_proxy", "https_proxy")]
    proxies = " ".join(os.environ[name] for name in names).strip()
    on_loopback = re.search(r"(^|[ /@])(localhost|127\.|\[::1\])", proxies)
    if on_loopback and value_of("network", config.flags) != "host":
        detail = tr(
            "Your proxy is on this host's loopback, which a bridged container cannot reach.\n"
            "Use the host's own address, or network=host."
        )
        yield Result("proxy", "warn", detail)
    if (
        proxies
        and not (config.image or engine.pulls_by_proxy)
        and not engine.has_image(needs.image)
    ):
        detail = tr(
            "Docker pulls {image} without your proxy.\n"
            "If that fails, give the daemon the proxy, or `docker load` the image.",
            image=needs.image,
        )
        yield Result("pull", "warn", detail)
