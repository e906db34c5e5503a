"""The two files of a personal configuration, kept up to date without losing an edit."""

from __future__ import annotations

import itertools
import os
import stat
from pathlib import Path
from typing import Any, NamedTuple

from ..model.cards import Cards
from ..model.settings import NEW_SETTINGS, Settings, with_cards
from ..support.errors import BadInput
from ..support.files import as_json, digest, read_json, read_text
from ..support.language import tr
from ..support.owned import Owned
from .configuration import FILE_NAME, REVISION
from .derive import derive
from .needs import Needs

HEADER = "// Derived from the tracked devcontainer.json. Make your changes in settings.json.\n"


class OnDisk(NamedTuple):
    revision: str | None
    edited: bool


class Personal:
    def __init__(self, needs: Needs) -> None:
        self._needs = needs
        self._folder = needs.paths.personal
        self.settings_path = self._folder / "settings.json"
        self.path = self._folder / FILE_NAME

    def exists(self) -> bool:
        return self.settings_path.exists()

    def choose(self, cards: Cards) -> str:
        """Record the cards and derive the file. Returns what to tell the user."""
        written = read_text(self.settings_path) if self.exists() else ""
        text = with_cards(written if written.strip() else NEW_SETTINGS, cards, self.settings_path)
        derived = derive(self._needs, Settings.parse(text, self.settings_path))
        self._hide_from_git()
        file = Path(os.path.realpath(self.settings_path))  # one's link to it stays a link
        Owned(file.parent).write(file, text, self._mode())
        return tr("Wrote {path}.", path=self.path) + self._write(derived)

    def refresh(self) -> str:
        """Derive the file again if it has fallen behind. Returns what to tell the user, if any."""
        settings = Settings.parse(read_text(self.settings_path), self.settings_path)
        derived = derive(self._needs, settings)
        on_disk = self._on_disk()
        if on_disk.revision != digest(derived):
            self._hide_from_git()
            note = self._write(derived)
            return tr("Refreshed {path}. Rebuild the container to apply it.", path=self.path) + note
        if on_disk.edited:
            return tr(
                "{path} was edited by hand. Move the changes to settings.json to keep them.",
                path=self.path,
            )
        return ""

    def _on_disk(self) -> OnDisk:
        if not self.path.exists() or not self.path.stat().st_size:
            return OnDisk(None, edited=False)
        try:
            found = read_json(self.path)
            revision = found["containerEnv"].pop(REVISION)
        except (BadInput, AttributeError, KeyError, TypeError):
            return OnDisk(None, edited=True)
        return OnDisk(revision, edited=read_text(self.path) != _text(found))

    def _write(self, derived: dict[str, Any]) -> str:
        owned, note = Owned(self._folder), ""
        if self._on_disk().edited:
            names = (self._folder / f"edited-{number}.json" for number in itertools.count(1))
            aside = next(name for name in names if not os.path.lexists(name))
            owned.move(self.path, aside)
            note = "\n" + tr(
                "It was edited or damaged, and is kept as {path}. Edit settings.json instead.",
                path=aside,
            )
        owned.write(self.path, _text(derived), self._mode())
        return note

    def _hide_from_git(self) -> None:
        ignored = self._folder / ".gitignore"
        if not ignored.exists() or not ignored.stat().st_size:
            Owned(self._folder).write(ignored, "*\n")

    def _mode(self) -> int | None:
        """Settings that were closed to others stay so, in both files."""
        return stat.S_IMODE(self.settings_path.stat().st_mode) if self.exists() else None


def _text(derived: dict[str, Any]) -> str:
    variables = {**derived["containerEnv"], REVISION: digest(derived)}
    return HEADER + as_json(dict(derived, containerEnv=variables))
