"""custom.json: what the user adds to the generated description."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Mapping, Sequence

from ..support.errors import BadInput
from ..support.files import read_json
from ..support.language import tr
from ..support.parsers import canonical
from ..support.records import typed
from ..support.schema import mistakes
from .requirements import Line

MAX_ENTRIES = 500  # steps, and checks
MISTAKES_SHOWN = 20


@dataclass(frozen=True)
class ExpectedConflict:
    package: str
    requires: str
    reason: str


@dataclass(frozen=True)
class Custom:
    """Its settings. Its steps and checks are merged with the generated ones, in the Box."""

    expected_conflicts: Sequence[ExpectedConflict] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    protect: Sequence[str] = ()
    caps: Sequence[str] = ()  # the entries of `protect` that have versions
    allow: Sequence[str] = ()
    keep: Sequence[str] = ()  # requirements that stay as the repository wrote them
    replace: Mapping[str, str] = field(default_factory=dict)  # a name, and its new line or ""
    strict: bool = False
    installer: str = "auto"
    git_timeout: int = 600

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Custom:
        protect = data.get("protect", [])
        caps = [entry for entry in protect if re.search("[<>=]", entry)]
        for cap in caps:
            if Line(cap).requirement is None:
                raise BadInput(
                    tr(
                        'custom.json: "{cap}" in "protect" is no requirement like numpy<2.3.',
                        cap=cap,
                    )
                )
        return typed(
            cls,
            data,
            protect=[entry for entry in protect if entry not in caps],
            caps=caps,
            expected_conflicts=[
                typed(ExpectedConflict, c) for c in data.get("expected_conflicts", [])
            ],
            keep=[canonical(name) for name in data.get("keep", [])],
            replace={canonical(name): line for name, line in data.get("replace", {}).items()},
        )


def read_custom(folder: Path) -> dict[str, Any]:
    """The file as it is written, once it has passed its schema."""
    path = folder / "custom.json"
    data: dict[str, Any] = read_json(path) if path.exists() else {}
    found = list(mistakes(data, read_json(folder / "hooks/custom.schema.json")))
    if found:
        raise BadInput("\n".join(f"{path}: {mistake}" for mistake in found[:MISTAKES_SHOWN]))
    for key in ("steps", "checks"):
        if len(data.get(key, [])) > MAX_ENTRIES:
            raise BadInput(
                tr(
                    "{path} is over the limit of {limit} {key}. Join some.",
                    path=path,
                    limit=MAX_ENTRIES,
                    key=key,
                )
            )
    return data
