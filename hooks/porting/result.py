"""What porting a step comes to: a request for an installer, and what to tell the user."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Mapping, Sequence

from ..model.requirements import Line
from ..support.language import later, tr
from ..support.records import typed


class Action(str, enum.Enum):
    UNPINNED = "unpinned"
    DROPPED = "dropped"
    SWAPPED = "swapped"


# How a change is told: without, and with, a line that stands in its place.
WORDING = {
    (Action.DROPPED, False): later("dropped {line} ({place}): {why}"),
    (Action.UNPINNED, False): later("unpinned {line} ({place}): {why}"),
    (Action.UNPINNED, True): later("unpinned {line} to {becomes} ({place}): {why}"),
    (Action.SWAPPED, False): later("swapped {line} ({place}): {why}"),
    (Action.SWAPPED, True): later("swapped {line} for {becomes} ({place}): {why}"),
}


@dataclass(frozen=True)
class Change:
    name: str  # the package, normalised. Empty for an index
    requirement: str  # as it was written
    place: str
    action: Action
    why: str
    becomes: str = ""  # the line that stands in its place
    requested: bool = False  # custom.json asks for it, or no answer could prevent it
    indirect: bool = False  # another package asks for it, and `place` says which

    def __str__(self) -> str:
        wording = WORDING[self.action, self.becomes not in ("", self.name)]
        return wording(line=self.requirement, becomes=self.becomes, place=self.place, why=self.why)


@dataclass(frozen=True)
class Project:
    """A folder to install without its dependencies, which are among the lines."""

    folder: str
    name: str = ""
    editable: bool = True
    optional: bool = False  # many a repository is not meant to be built
    any_python: bool = False  # it asks for another Python


@dataclass(frozen=True)
class Ported:
    lines: Sequence[Line] = ()  # options, requirements and constraints
    complete: bool = False  # the lines name every package, so dependencies must not be followed
    later: Sequence[Line] = ()  # to build afterwards against the image's torch, with dependencies
    projects: Sequence[Project] = ()
    packages: Mapping[str, str] = field(default_factory=dict)  # the versions that the lines lead to
    relies_on: Sequence[str] = ()  # installed packages that it took as they are
    sources: Sequence[str] = ()
    changes: Sequence[Change] = ()
    notes: Sequence[str] = ()
    unchecked: Sequence[str] = ()

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Ported:
        changes = [typed(Change, each, action=Action(each["action"])) for each in data["changes"]]
        projects = [typed(Project, each) for each in data["projects"]]
        lines, later = (
            [typed(Line, each, file=each["file"] and Path(each["file"])) for each in data[key]]
            for key in ("lines", "later")
        )
        return typed(cls, data, changes=changes, projects=projects, lines=lines, later=later)

    @property
    def report(self) -> list[str]:
        read = [tr("read {sources}", sources=", ".join(self.sources))] if self.sources else []
        return [*read, *map(str, self.changes), *self.notes]
