"""The project's own checks, from its preset and custom.json, each after those that it needs."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Mapping, Sequence

from ..support.errors import BadInput, nearest
from ..support.language import tr
from ..support.records import typed
from .steps import command_words
from .when import Here

CARDS = "cards"  # in `needs`, the card checks


@dataclass(frozen=True)
class Check:
    """It imports a module, runs a command or runs a Python file. With none of them, a group."""

    name: str
    module: str | None = None
    attributes: Sequence[str] = ()
    command: Sequence[str] | None = None
    python: str | None = None
    arguments: Sequence[str] = ()
    needs: Sequence[str] = ()
    path: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    required: bool = True
    on_request: bool = False
    timeout: int | None = None

    @property
    def is_group(self) -> bool:
        return not (self.module or self.python or self.command is not None)


def arrange_checks(given: Sequence[Mapping[str, Any]], here: Here) -> list[Check]:
    known = dict.fromkeys([CARDS, *(entry["name"] for entry in given)])
    applying = {entry["name"]: entry for entry in given if here.matches(entry)}
    if CARDS in applying:
        raise BadInput(
            tr('custom.json: "{name}" stands for the card checks. Rename your check.', name=CARDS)
        )
    ordered: dict[str, Check] = {}

    def add(name: str, chain: list[str]) -> None:
        if name not in known:
            raise BadInput(
                tr(
                    'custom.json: the check "{check}" needs "{name}", which does not exist. '
                    "{advice}",
                    check=chain[-1],
                    name=name,
                    advice=nearest(name, known),
                )
            )
        if name in chain:
            circle = tr(" needs ").join([*chain[chain.index(name) :], name])
            raise BadInput(
                tr("custom.json: checks need each other: {circle}. Remove one need.", circle=circle)
            )
        if name in applying and name not in ordered:
            entry = applying[name]
            needs = dict.fromkeys(entry.get("needs", []))
            for need in needs:
                add(need, [*chain, name])
            ordered[name] = typed(
                Check,
                entry,
                module=entry.get("import"),
                command=command_words(entry["command"]) if "command" in entry else None,
                needs=[need for need in needs if need == CARDS or need in ordered],
            )

    for name in applying:
        add(name, [])
    return list(ordered.values())
