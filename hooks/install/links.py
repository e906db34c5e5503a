"""Symbolic links that steps ask for. Only a link that setup made is ever replaced."""

from __future__ import annotations

import os
from pathlib import Path

from ..model.paths import Paths, state_folder
from ..support.errors import Failure
from ..support.language import tr
from ..support.owned import Owned
from .git import exclude, pattern_for
from .state import read_state, write_state


class Links:
    def __init__(self, paths: Paths) -> None:
        self.paths = paths
        self._record = paths.kept / "links.json"
        self._made: dict[str, str] = read_state(self._record) or {}

    @property
    def made(self) -> list[Path]:
        links = {Path(link): Path(target) for link, target in self._made.items()}
        return [
            link for link, target in links.items() if link.is_symlink() and _leads(link, target)
        ]

    def is_settled(self, link: Path, target: Path) -> bool:
        if not link.is_symlink():
            return link.exists()
        return self._made.get(str(link)) == str(target) and link.exists() and _leads(link, target)

    def remark(self, link: Path) -> str | None:
        is_real = link.exists() and not link.is_symlink()
        return (
            tr("{link} exists and is no link, so it is left alone", link=link) if is_real else None
        )

    def make(self, link: Path, target: Path) -> None:
        if not target.exists():
            raise Failure(
                tr(
                    "{target} does not exist, so {name} cannot link to it.",
                    target=target,
                    name=link.name,
                )
            )
        if self.remark(link):
            return
        owned = Owned(link.parent)
        if link.is_symlink() and not _leads(link, target):
            if os.readlink(link) != self._made.get(str(link)):
                raise Failure(
                    tr(
                        "{link} is a link to {current} that setup did not make, so it is left "
                        "alone.\nRemove it if it should lead to {target}, or change this step.",
                        link=link,
                        current=os.readlink(link),
                        target=target,
                    )
                )
            owned.remove(link)
        if not link.is_symlink():
            owned.link(link, target)
        self._made[str(link)] = str(target)
        write_state(Owned(self.paths.kept), self._record, self._made)
        if self.paths.repository in link.parents:
            name = str(link.relative_to(self.paths.repository))
            exclude(self.paths.repository, [pattern_for(name)])

    def show_images_workspace(self, checkouts: set[Path]) -> None:
        """What the image had under the mount point, except where a checkout belongs."""
        workspace = Owned(self.paths.workspace)
        for entry in state_folder().glob("workspace/*"):
            link = self.paths.workspace / entry.name
            if link not in checkouts and not os.path.lexists(link):
                workspace.link(link, entry)
            elif link in checkouts and link.is_symlink() and os.readlink(link) == str(entry):
                workspace.remove(link)


def _leads(link: Path, target: Path) -> bool:
    return os.path.realpath(link) == os.path.realpath(target)
