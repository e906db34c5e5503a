"""`box stop`: stop your shared and personal containers for this folder. Nothing is removed."""

from __future__ import annotations

import argparse
from contextlib import suppress

from ..host.configuration import FILE_NAME
from ..host.container import Container
from ..host.engine import Engine
from ..host.route import FittedRoute
from ..model.box import Box
from ..model.cards import Cards
from ..model.paths import Paths
from ..support.errors import BadInput
from ..support.language import tr
from ..support.results import say


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cards", metavar="LIST", help="stop only a container with these cards")


def main(box: Box, args: argparse.Namespace) -> int:
    route = FittedRoute(box.host)
    named = route.devices_of(Cards.parse(args.cards)) if args.cards else None
    engine = Engine()
    found = False
    for container in engine.containers():
        if container.running and (named is None or _devices(container, route) == named):
            found |= _stop_if_ours(container, box.paths, engine)
    if not found:
        say(tr("No such container is running."))
    return 0


def _stop_if_ours(container: Container, paths: Paths, engine: Engine) -> bool:
    """Returns whether there was anything to say of it."""
    by_path = any(container.made_from(each / FILE_NAME) for each in (paths.folder, paths.personal))
    if not by_path and not _may_be_renamed(container, paths):
        return False
    by_folder = engine.holds(container, paths.repository)
    if by_folder or (by_path and by_folder is None):
        engine.call("stop", container.id, quiet=True)
        say(tr("Stopped {name}. Its files are kept.", name=container.name))
        return True
    path = container.opened_as
    if by_path or (by_folder is None and path and not path.exists()):
        say(
            tr(
                "{name} still runs. It was made for {path}, which was then moved or deleted.\n"
                "To stop it: {engine} stop {name}",
                name=container.name,
                path=path,
                engine=engine.program,
            )
        )
        return True
    return False


def _may_be_renamed(container: Container, paths: Paths) -> bool:
    """Whether it is this user's container of the same name, in some repository."""
    inside = container.inside
    return not container.is_a_colleagues and bool(
        inside and inside.folder.name == paths.folder.name
    )


def _devices(container: Container, route: FittedRoute) -> list[int] | None:
    with suppress(BadInput):
        devices = Cards.parse(container.devices or "none")
        return list(devices.numbers) or route.devices_of(devices)
    return None
