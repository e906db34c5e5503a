"""`box clean`: free what can be made again. Work and downloads go only when they are named."""

from __future__ import annotations

import argparse
import sys
from functools import partial
from pathlib import Path
from typing import Callable, NamedTuple, Sequence

from ..host.built import remember
from ..host.engine import Engine
from ..host.identity import kept_on_host, same_place
from ..host.leftovers import Folder, Leftovers
from ..host.removal import remove_folder
from ..model.box import Box
from ..support.errors import BadInput, Failure
from ..support.language import tr
from ..support.results import say
from ..support.sizes import size_of

SECONDS_TO_MEASURE = 2


class Item(NamedTuple):
    title: str
    remove: Callable[[], None]


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="do not ask")
    help = "remove only this folder, whatever it holds: its path as listed, or a name as `weights`"
    parser.add_argument("names", metavar="NAME", nargs="*", help=help)


def main(box: Box, args: argparse.Namespace) -> int:
    engine = Engine()
    leftovers = Leftovers(box.repository, engine)
    folders = list(leftovers.folders())
    if args.names:
        named = [_named(name, folders, box.repository) for name in args.names]
        items = [_folder_item(folder, engine) for folder in dict.fromkeys(named)]
    else:
        items = _spare_items(leftovers, folders, engine)
        _list_kept(folders, box.paths.host_command)
        for container in leftovers.kept_containers():
            say(
                tr(
                    "Kept {name}, since an earlier accelbox left downloaded models in it.\n "
                    " To remove it: {engine} rm {name}",
                    name=container.name,
                    engine=engine.program,
                )
            )
    if not items:
        say(tr("Nothing to free."))
        return 0
    say("\n  ".join([tr("To remove:"), *(item.title for item in items)]))
    if not args.yes and not _confirmed():
        say(tr("Nothing was removed. To remove these without a question, add --yes."))
        return 0
    for container in leftovers.containers():
        if container.image:  # it outlives the container, which alone knew it
            remember(container.image)
    failures = _remove(items)
    leftovers.forget_missing_images()
    say(tr("Removed {removed} of {total}.", removed=len(items) - failures, total=len(items)))
    return int(failures > 0)


def _spare_items(leftovers: Leftovers, folders: Sequence[Folder], engine: Engine) -> list[Item]:
    """In the order of removal: root's files need an image, and an image must have no container."""
    items = [_folder_item(folder, engine) for folder in folders if not folder.kept_because]
    for container in leftovers.containers():
        title = tr(
            "stopped container {name}, with its files outside /workspace", name=container.name
        )
        items.append(Item(title, partial(engine.call, "rm", container.id, quiet=True)))
    for image in leftovers.images():
        title = tr("old image {image}", image=image.rpartition(":")[2][:12])
        items.append(Item(title, partial(engine.remove_image, image)))
    return items


def _folder_item(folder: Folder, engine: Engine) -> Item:
    title = f"{folder.path} ({size_of(folder.path, SECONDS_TO_MEASURE)})"
    return Item(title, partial(remove_folder, folder.path, folder.workspace, engine))


def _list_kept(folders: Sequence[Folder], box: str) -> None:
    kept = [folder for folder in folders if folder.kept_because]
    if kept:
        say(tr("Kept, unless you name them as in `{box} clean PATH`:", box=box))
    for folder in kept:
        say(f"  {folder.path} ({size_of(folder.path, SECONDS_TO_MEASURE)}): {folder.kept_because}")


def _named(name: str, folders: Sequence[Folder], repository: Path) -> Folder:
    """A bare name is one of this repository's, never another's."""
    if "/" in name:
        found = [folder for folder in folders if same_place(folder.path, Path(name))]
    else:
        own = kept_on_host().joinpath(*repository.resolve().parts[1:])
        found = [each for each in folders if (each.path.name, each.workspace.parent) == (name, own)]
    if not found:
        raise BadInput(
            tr(
                "{name} names no folder that `box clean` lists. Give a path from its list.",
                name=name,
            )
        )
    if len(found) > 1:
        raise BadInput(
            tr(
                "{name} names more than one folder that `box clean` lists. Give a path from its "
                "list.",
                name=name,
            )
        )
    return found[0]


def _confirmed() -> bool:
    if not sys.stdin.isatty():
        return False
    print(tr("Remove these? [y/N] "), end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _remove(items: Sequence[Item]) -> int:
    """Returns how many could not be removed."""
    failures = 0
    for item in items:
        try:
            item.remove()
        except Failure as failure:
            say(str(failure))
            failures += 1
    return failures
