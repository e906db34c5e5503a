"""A choice of cards or devices, such as 4,5 or 4-7, all or none."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Iterable

from ..support.errors import BadInput
from ..support.language import tr

WORDS = ("all", "auto", "none")
RANGE = re.compile(r"[0-9]{1,3}(?:-[0-9]{1,3})?")


@dataclass(frozen=True)
class Cards:
    text: str  # in its plain form
    numbers: tuple[int, ...] = ()  # none for a word

    @classmethod
    def parse(cls, typed: str, falling_ranges: bool = False) -> Cards:
        """7-4 is taken for a slip of the finger, unless `falling_ranges` allows it."""
        text = re.sub(r"\s*-\s*", "-", typed.lower().strip("[] \t\n"))
        text = re.sub(r"[\s,，、]+", ",", text).strip(",")
        if text in WORDS:
            return cls(text)
        numbers: set[int] = set()
        for part in text.split(","):
            ends = [int(end) for end in part.split("-")] if RANGE.fullmatch(part) else []
            if not ends or (ends[0] > ends[-1] and not falling_ranges):
                raise BadInput(
                    tr(
                        '"{typed}" is no list of cards. Give 4,5 or a rising range, or all or '
                        "none.",
                        typed=typed[:60],
                    )
                )
            numbers.update(range(min(ends), max(ends) + 1))
        return cls(text, tuple(sorted(numbers)))

    @property
    def is_all(self) -> bool:
        return self.text in ("all", "auto")

    def devices(self, dies: int) -> list[int]:
        return [card * dies + die for card in self.numbers for die in range(dies)]


def listed(numbers: Iterable[int]) -> str:
    return ",".join(map(str, numbers))
