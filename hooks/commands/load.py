"""`box load`: take in a bundle, so that `box run` and the editor need no network."""

from __future__ import annotations

import argparse
import shutil
from contextlib import suppress
from pathlib import Path

from ..host.bundle.archive import BUILT, Reader, within_part
from ..host.bundle.loaded import Loaded
from ..host.bundle.loading import load, missing_weights
from ..host.configuration import Configuration
from ..host.needs import Needs
from ..host.personal import Personal
from ..install.git import exclude, git, pattern_for
from ..model.box import Box
from ..support.errors import BadInput
from ..support.language import tr
from ..support.results import say


def arguments(parser: argparse.ArgumentParser) -> None:
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument("file", metavar="FILE", nargs="?", type=Path, help="from `accelbox bundle`")
    given.add_argument("--forget", action="store_true", help="build the image as usual again")


def main(box: Box, args: argparse.Namespace) -> int:
    needs = Needs.of(box)
    personal, earlier = Personal(needs), None
    with suppress(BadInput):  # either way, a damaged record is about to go
        earlier = Loaded.read(box.paths)
    if args.forget:
        _forget(needs, personal)
        loaded = None
    else:
        loaded = _load(needs, personal, args.file)
    if earlier and earlier != loaded:
        say(tr("The image {image} stays in the engine until you remove it.", image=earlier.image))
    return 0


def _load(needs: Needs, personal: Personal, file: Path) -> Loaded:
    bundle, had_configuration = Reader(file), personal.exists()
    loaded = load(needs, bundle)
    _exclude_built_files(bundle, needs.paths.repository)
    loaded.write(needs.paths)
    note = personal.refresh() if had_configuration else personal.choose(needs.cards)
    if note:
        say(note)
    for lack in missing_weights(loaded.manifest, Configuration(needs.paths, personal=True)):
        say(tr("Warning: {warning}", warning=lack))
    rebuild = " --rebuild" if had_configuration and note else ""
    say(tr('Loaded. In the editor, choose the "personal" configuration.'))
    say(tr("Without one: {box} run", box=needs.paths.host_command) + rebuild)
    return loaded


def _exclude_built_files(bundle: Reader, repository: Path) -> None:
    """As setup did on the other host. A clone has not brought that along."""
    if not shutil.which("git"):
        return
    built = {within_part(member) for member, _ in bundle.members(BUILT)}
    untracked = git(repository, "ls-files", "-z", "--others", "--exclude-standard").split("\0")
    exclude(repository, map(pattern_for, sorted(built.intersection(filter(None, untracked)))))


def _forget(needs: Needs, personal: Personal) -> None:
    if not Loaded.forget(needs.paths):
        say(tr("No bundle is loaded."))
        return
    say(tr("The image is built from the Dockerfile again, which needs a network. Checkouts stay."))
    if personal.exists():
        say(personal.refresh())
