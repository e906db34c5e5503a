"""A mount, in the short form of `docker run -v` and in the long form of `--mount`."""

from __future__ import annotations

import csv
import re
from dataclasses import dataclass
from typing import Mapping

from ..support.errors import BadInput
from ..support.language import tr

SHORT = re.compile(r"(?P<source>[^:]+|\$\{[^}]*\}[^:]*):(?P<target>/[^:]*)(?::(?P<mode>r[ow]))?")
SYNONYMS = {"src": "source", "dst": "target", "destination": "target", "ro": "readonly"}


@dataclass(frozen=True)
class Mount:
    source: str
    target: str
    read_only: bool = False
    type: str = "bind"
    options: tuple[str, ...] = ()  # any other fields of the long form

    @classmethod
    def from_short(cls, text: str) -> Mount:
        match = SHORT.fullmatch(text)
        if match is None:
            raise BadInput(
                tr("{text} is not a mount. Give SOURCE:/target or SOURCE:/target:ro.", text=text)
            )
        kind = "bind" if match["source"][0] in "/~.$" else "volume"
        return cls(match["source"], match["target"], match["mode"] == "ro", kind)

    @classmethod
    def from_long(cls, mount: str | Mapping[str, str]) -> Mount:
        if isinstance(mount, str):
            mount = dict(field.partition("=")[::2] for field in _fields_of(mount))
        fields = {SYNONYMS.get(key.lower(), key.lower()): value for key, value in mount.items()}
        return cls(
            source=fields.pop("source", ""),
            target=fields.pop("target", ""),
            read_only=fields.pop("readonly", "false").lower() not in ("false", "0"),
            type=fields.pop("type", "volume"),
            options=tuple(f"{key}={value}" if value else key for key, value in fields.items()),
        )

    @property
    def long(self) -> str:
        fields = [f"type={self.type}"]
        if self.source:
            fields.append(f"source={self.source}")
        fields.append(f"target={self.target}")
        if self.read_only:
            fields.append("readonly")
        return ",".join(map(_quoted, [*fields, *self.options]))


def _fields_of(text: str) -> list[str]:
    """Docker reads the long form as one row of CSV."""
    try:
        return next(csv.reader([text]), [])
    except csv.Error:
        raise BadInput(
            tr("{text!r} is not a mount. Write it on one line.", text=text[:60])
        ) from None


def _quoted(field: str) -> str:
    return '"' + field.replace('"', '""') + '"' if re.search('[,"]', field) else field
