"""Find, run and read the vendor's smi tool, such as npu-smi: on the host or in the container."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from typing import NamedTuple, Sequence

from ..support.language import translated
from ..support.process import Finished, capture
from .hardware import Host, Smi
from .variables import extended


class Card(NamedTuple):
    number: int
    name: str  # empty where the table shows none


@dataclass(frozen=True)
class Reading:
    driver: str | None = None
    newest_sdk: str | None = None
    cards: Sequence[Card] = ()  # a card of several dies is there once
    chip: str | None = None
    warnings: Sequence[str] = ()


def locate(smi: Smi, even_empty: bool = False) -> str | None:
    """The tool's path. `docker run -v` leaves folders of its name, and runtimes empty files."""
    paths = (os.path.join(folder, smi.command[0]) for folder in [*smi.folders, *os.get_exec_path()])
    files = (path for path in paths if os.path.isabs(path) and os.path.isfile(path))
    return next((file for file in files if even_empty or os.path.getsize(file)), None)


def run(smi: Smi, tool: str, timeout: float) -> Finished:
    libraries = extended({"LD_LIBRARY_PATH": ":".join(smi.libraries)})
    return capture([tool, *smi.command[1:]], timeout, libraries)


def read(output: str, host: Host) -> Reading:
    """What the tool's usual table says."""
    if host.smi is None:
        return Reading()
    smi, text = host.smi, evenly_spaced(output)
    cards = cards_in(text, smi.card)
    return Reading(
        driver=value_in(text, smi.driver),
        newest_sdk=value_in(text, smi.newest_sdk),
        cards=cards,
        chip=chip_of(cards, host),
        warnings=[translated(why) for sign, why in smi.warnings.items() if re.search(sign, text)],
    )


def evenly_spaced(output: str) -> str:
    """The text that the catalog's patterns are written for, whatever the columns' widths.

    One space stands between words and around each bar. No line is indented or empty.
    """
    lines = (" ".join(line.replace("|", " | ").split()) for line in output.splitlines())
    return "\n".join(filter(None, lines))


def value_in(text: str, pattern: str | None) -> str | None:
    found = re.search(pattern, text, re.MULTILINE) if pattern else None
    return found[1] if found else None


def cards_in(text: str, pattern: str | None) -> list[Card]:
    """A pattern without the group `number` counts its matches from 0."""
    names: dict[int, str] = {}
    for position, match in enumerate(re.finditer(pattern, text, re.MULTILINE) if pattern else ()):
        fields = match.groupdict()
        names.setdefault(int(fields.get("number") or position), fields.get("name") or "")
    return sorted(Card(number, name) for number, name in names.items())


def chip_of(cards: Sequence[Card], host: Host) -> str | None:
    if cards and host.smi and host.smi.only_chip:
        return host.smi.only_chip
    for chip, pattern in host.chips.items():
        if any(re.search(pattern, card.name) for card in cards):
            return chip
    return None


def is_older(version: str | None, minimum: str | None) -> bool:
    """Compare the leading numbers that both have, so that 25.0.rc1 meets 25.0."""
    pairs = list(zip(_leading_numbers(version), _leading_numbers(minimum)))
    return [own for own, _ in pairs] < [needed for _, needed in pairs]


def _leading_numbers(version: str | None) -> list[int]:
    found = re.match(r"\d{1,9}(\.\d{1,9})*", version or "")
    return [int(part) for part in found[0].split(".")] if found else []
