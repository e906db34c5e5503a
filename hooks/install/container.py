"""What setup and lock do first: take their turn, and see the container as it is."""

from __future__ import annotations

import os

from ..model.box import Box
from ..model.lock import Lock
from ..model.paths import state_folder
from ..support import parsers
from ..support.errors import Failure
from ..support.language import tr
from ..support.results import say
from .account import work_as_account
from .environment import Environment
from .guard import Guard
from .image import Image
from .runner import Runner
from .seal import record_image
from .session import Session
from .site import Site


def is_from_earlier_release() -> bool:
    """Such a container keeps its packages in a second place, which these hooks do not know."""
    return os.path.lexists(state_folder() / "packages")


def enter(box: Box, lock: Lock, with_weights: bool = True) -> Runner:
    """Put the environment and the guard in place, which even a failed setup must leave behind."""
    if is_from_earlier_release():
        raise Failure(
            tr(
                "This container was made by an earlier accelbox, and nothing was changed. Rebuild "
                "it in the editor, or on the host with `{box} run --rebuild`.",
                box=box.paths.host_command,
            )
        )
    if box.user == "host":
        work_as_account(box.paths)
    parsers.requirement("pip>0")  # load pip's parsers now, before a step can replace pip
    session = Session(box.paths)
    session.take_turn()
    image = Image.read()
    if image is None:
        say(
            tr("The image has no record of its packages, so those that are here now are protected.")
        )
        image = record_image(box.environment)
    environment = Environment.of(box)
    environment.install()
    environment.load()
    guard = Guard(box.guard, image, Site(image))
    guard.enforce()
    return Runner(box, session, guard, lock, with_weights)
