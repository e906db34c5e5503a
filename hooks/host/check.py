"""Everything that this host lacks for the container, found before the image is pulled."""

from __future__ import annotations

import re
from typing import Iterator

from ..support.errors import Failure
from ..support.language import tr
from ..support.process import background
from ..support.results import Result
from .built import remember
from .bundle.loaded import check_bundle
from .check_cards import CardCheck
from .check_engine import check_engine
from .check_folders import check_git, check_mounts, check_workspace
from .choice import Choice
from .configuration import Configuration
from .container import Container, container_of
from .driver import run_smi
from .engine import Engine
from .flags import value_of
from .needs import Needs
from .route import FittedRoute


def examine(needs: Needs, choice: Choice, replacing: bool = False) -> list[Result]:
    """`replacing` says that the present container, if there is one, is about to go."""
    config, results = choice.config, list(choice.notes)
    route = FittedRoute(needs.host)
    with_cards = route.select is not None and config.devices != "none"
    reading = background(run_smi, needs.host) if with_cards else None  # as slow as the engine

    own, running = None, []
    try:
        engine = Engine()
        containers = engine.containers()
        own = container_of(config, containers)
        running = [container for container in containers if container.running]
        results += check_engine(needs, config, engine)
        results += check_bundle(needs.paths, config, engine)
        if own and own.image:
            remember(own.image)  # for `box clean`: the editor's builds are seen only here
        if own and not replacing:
            results += _check_container(needs, config, engine, own)
    except Failure as failure:
        results.append(Result("engine", "fail", str(failure)))

    results += _check_name(needs, config)
    results += check_workspace(needs, config, running)
    results += check_git(needs, config)
    results += check_mounts(needs, config, route)
    if reading:
        others = [container for container in running if container is not own]
        results += CardCheck(needs, config, route).results(reading.result(), others)
    else:
        results.append(Result("cards", "skip", tr("this configuration asks for none")))

    if own and own.running and not replacing:  # a failure would lock its user out
        return [each._replace(status="warn") if each.status == "fail" else each for each in results]
    return results


def holds_another_folder(engine: Engine, container: Container) -> str:
    return tr(
        "{name} was made for this path, but works on a folder that has since been moved or "
        "deleted.\n"
        "When its work is done: {engine} rm -f {name}",
        name=container.name,
        engine=engine.program,
    )


def _check_container(
    needs: Needs, config: Configuration, engine: Engine, own: Container
) -> Iterator[Result]:
    if engine.holds(own, config.repository) is False:
        yield Result("container", "warn", holds_another_folder(engine, own))
    elif not own.matches(config):
        detail = tr(
            "It predates its configuration.\n"
            "Rebuild Container in the editor, or: {box} run --rebuild",
            box=needs.paths.host_command,
        )
        yield Result("container", "warn", detail)
    elif own.running and own.opened_as not in (None, config.repository):
        detail = tr(
            "{name} runs for this repository as {path}. Under another path the editor starts "
            "a second container, with the same cards.\n"
            "Open that path, or first: {box} stop",
            name=own.name,
            path=own.opened_as,
            box=needs.paths.host_command,
        )
        yield Result("container", "warn", detail)


def _check_name(needs: Needs, config: Configuration) -> Iterator[Result]:
    name = value_of("name", config.flags)
    if name is not None and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]+", name):
        detail = tr(
            "Docker refuses the container name {name}.\n"
            "Get a configuration with a plain name: {command}",
            name=name,
            command=needs.cards_command(),
        )
        yield Result("name", "fail", detail)
