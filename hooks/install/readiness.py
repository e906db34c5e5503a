"""Whether the container is ready now. Finding out takes no lock and changes nothing."""

from __future__ import annotations

from ..model.box import Box
from ..model.lock import Lock
from ..model.paths import state_folder
from ..support.distributions import own_site
from ..support.errors import Failure
from ..support.files import digest
from ..support.language import tr
from .container import is_from_earlier_release
from .guard import Guard
from .image import Image
from .runner import Runner
from .session import Session
from .site import Site


def why_not_ready(box: Box) -> str | None:
    if is_from_earlier_release():
        return tr("The container was made by an earlier accelbox, and must be rebuilt")
    try:
        runner = onlooker(box)
        if runner is None or not runner.progress.passed:
            return tr("Setup has not passed in this container")
        for reason in [runner.pending(), *runner.guard.violations()]:
            if reason:
                return reason
    except Failure as failure:
        return str(failure)
    if runner.progress.passed != checked(box):
        return tr("The settings or checks have changed since the smoke test")
    return None


def onlooker(box: Box, with_weights: bool = True) -> Runner | None:
    """A runner that is only asked. None where setup has never begun."""
    image = Image.read()
    if image is None:
        return None
    guard = Guard(box.guard, image, Site(image))
    return Runner(box, Session(box.paths), guard, Lock.read(box.paths.lock), with_weights)


def checked(box: Box) -> str:
    """What pip check and the smoke test depend on, besides the steps and the packages."""
    written = [
        *state_folder().glob("environment.sh"),
        *state_folder().glob("*.txt"),
        *own_site().glob("accelbox.pth"),
        *own_site().glob("_accelbox_*.py"),
    ]
    return digest(box.generated, box.custom(), {str(path): path.read_bytes() for path in written})
