"""box.lock: the commits and package versions that teammates should get."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Mapping

from ..support.errors import BadInput
from ..support.files import as_json, read_json
from ..support.language import tr
from ..support.records import typed
from ..support.secrets import without_login
from .steps import Remote

FORMAT = 1
NOTE = "Written by `box lock`; run that again rather than edit it."


@dataclass(frozen=True)
class LockedCheckout:
    checkout: str
    ref: str | None
    commit: str


@dataclass(frozen=True)
class Lock:
    inputs: str | None = None  # a digest of what was asked for; None where there is no lock
    checkouts: Mapping[str, LockedCheckout] = field(default_factory=dict)
    packages: Mapping[str, str] = field(default_factory=dict)  # a version, or "@ URL" for Git
    asked: Mapping[str, str] = field(
        default_factory=dict
    )  # for those from Git, their line's digest

    @classmethod
    def read(cls, path: Path) -> Lock:
        if not path.exists():
            return cls()
        data = read_json(path)
        try:
            checkouts = {
                name: typed(LockedCheckout, {"ref": None, **entry})
                for name, entry in data["checkouts"].items()
            }
            lock = cls(
                str(data.get("inputs")),
                checkouts,
                dict(data["packages"]),
                dict(data.get("asked", {})),
            )
            if data["format"] == FORMAT and lock._is_well_formed():
                return lock
        except (AttributeError, KeyError, TypeError, ValueError):
            pass
        raise BadInput(
            tr("{path} is damaged or too new. Restore it from Git, or delete it.", path=path)
        )

    def _is_well_formed(self) -> bool:
        commits = all(re.fullmatch("[0-9a-f]+", each.commit) for each in self.checkouts.values())
        pins = (
            f"{name} {pin}" if isinstance(pin, str) else "" for name, pin in self.packages.items()
        )
        return commits and all(re.fullmatch(r"\w[\w.-]* (@ )?\S+", pin) for pin in pins)

    def commit_of(self, name: str, remote: Remote) -> str | None:
        entry, url = self.checkouts.get(name), without_login(remote.url)
        return (
            entry.commit
            if entry and (without_login(entry.checkout), entry.ref) == (url, remote.ref)
            else None
        )

    @property
    def text(self) -> str:
        parts = {key: value for key, value in asdict(self).items() if value or key != "asked"}
        return as_json({"note": NOTE, "format": FORMAT, **parts})
