"""What `box clean` could free, for this repository and for those that no longer exist."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Iterator, NamedTuple, Sequence

from ..model.work import checkouts_in, is_only_a_clone
from ..support.language import tr
from ..support.owned import Owned
from .built import Built, built_images, forget
from .container import Container
from .engine import Engine
from .identity import is_gone, kept_on_host, same_place, was_deleted

ALWAYS_SPARE = "cache"  # setup takes its loss at any moment
SPARE_WHEN_IDLE = ("compiled", "packages")  # the second is an earlier release's


class Folder(NamedTuple):
    path: Path
    workspace: Path
    kept_because: str | None = None


class Leftovers:
    def __init__(self, repository: Path, engine: Engine) -> None:
        self._repository, self._engine = repository, engine
        self._containers = engine.containers()

    def containers(self) -> list[Container]:
        """The stopped ones that can go."""
        return [each for each in self._stopped() if not each.is_from_first_release]

    def kept_containers(self) -> list[Container]:
        """The first release's hold downloaded models in their own files."""
        return [each for each in self._stopped() if each.is_from_first_release]

    def _stopped(self) -> list[Container]:
        stopped = (each for each in self._containers if each.is_mine and not each.running)
        return [each for each in stopped if each.opened_as and self._concerns(each.opened_as)]

    def images(self) -> list[str]:
        """Those that a later build has replaced, and all of a repository that has gone."""
        stopped = self.containers()
        known = [*built_images(), *filter(None, (container.image for container in stopped))]
        in_use = {each.image_id for each in self._containers if each not in stopped}
        ids = dict.fromkeys(each.id for each in known if self._concerns(Path(each.repository)))
        tags = {image: self._engine.tags_of(image) for image in ids if image not in in_use}
        return [image for image, names in tags.items() if _is_spare(image, names, known)]

    def forget_missing_images(self) -> None:
        """A deleted repository's entry stays: it shows that the repository was this server's."""
        present = (each for each in built_images() if not is_gone(Path(each.repository)))
        forget(each.id for each in present if self._engine.tags_of(each.id) is None)

    def folders(self) -> Iterator[Folder]:
        for workspace in _workspaces():
            repository = "/" / workspace.parent.relative_to(kept_on_host())
            if self._concerns(repository):
                owned = Owned(workspace)
                found = self._folders_in(workspace, self._is_orphaned(repository))
                yield from (folder for folder in found if owned.holds(folder.path))

    def _is_in_use(self, workspace: Path) -> bool:
        mounted = (path for each in self._containers if each.running for path in each.mounted)
        # A container keeps a folder that has been moved, under the name that it had.
        moved = any(each.running and each.has_lost_its_workspace for each in self._containers)
        return moved or any(same_place(path, workspace) for path in mounted)

    def _concerns(self, repository: Path) -> bool:
        return same_place(repository, self._repository) or self._is_orphaned(repository)

    def _is_orphaned(self, repository: Path) -> bool:
        """Where servers share a home, one that this engine never saw may be on another."""
        opened = [str(each.opened_as) for each in self._containers if each.is_mine]
        seen = map(os.path.realpath, [*opened, *(each.repository for each in built_images())])
        return was_deleted(repository) and os.path.realpath(repository) in seen

    def _folders_in(self, workspace: Path, orphaned: bool) -> Iterator[Folder]:
        in_use = tr("a container runs on it") if self._is_in_use(workspace) else None
        for path in _folders(workspace / ".accelbox"):
            if path.name == ALWAYS_SPARE:
                yield Folder(path, workspace)
            elif path.name == "packages" and any(path.glob("*/src/*")):
                yield Folder(
                    path, workspace, tr("it holds an editable clone, which may have edits")
                )
            elif path.name in SPARE_WHEN_IDLE:
                yield Folder(path, workspace, in_use)
            else:
                yield Folder(path, workspace, tr("downloads or files of yours"))
        for path in checkouts_in(workspace):
            if not orphaned:
                yield Folder(path, workspace, tr("a checkout of this repository"))
            elif not is_only_a_clone(path):
                yield Folder(path, workspace, tr("a checkout that may hold work"))
            else:
                yield Folder(path, workspace, in_use)


def _is_spare(image: str, tags: Sequence[str] | None, known: Sequence[Built]) -> bool:
    """Any other tag, such as one from `box build --tag` or a colleague's, keeps it."""
    entries = [entry for entry in known if entry.id == image]
    spare = {_plain_tag(entry.tag) for entry in entries if was_deleted(Path(entry.repository))}
    return tags is not None and spare.issuperset(map(_plain_tag, tags))


def _plain_tag(tag: str) -> str:
    """Podman writes localhost/NAME:latest, and Docker NAME:latest."""
    return tag.replace("localhost/", "", 1).replace(":latest", "")


def _workspaces() -> Iterator[Path]:
    """Each has accelbox's own folder in it. Links, to them or in them, are not followed."""
    pending = _folders(kept_on_host())
    while pending:
        folder = pending.pop(0)
        inner = _folders(folder)
        # The home's own .accelbox is part of the path of a checkout opened as a repository.
        named = "/" / folder.relative_to(kept_on_host()) / ".accelbox"
        if folder / ".accelbox" in inner and not same_place(named, kept_on_host()):
            yield folder
        elif not os.path.exists(folder / ".git"):
            pending += inner


def _folders(parent: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(path for path in parent.iterdir() if not path.is_symlink() and path.is_dir())
    return []
