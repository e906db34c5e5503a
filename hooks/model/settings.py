"""settings.json: one person's cards, mounts and variables, which Git does not track."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Mapping, Sequence

from ..support.errors import BadInput
from ..support.files import COMMENT, STRING, parse_json
from ..support.language import tr
from ..support.schema import mistakes
from .cards import Cards
from .devcontainer import TEXT, TEXTS, VARIABLES
from .mounts import Mount

NEW_SETTINGS = """\
// Your own settings: untracked, and yours to edit. Then run `box check` and rebuild.
{
  "cards": "none",
  // Such as "/mnt/models:/models:ro". A mount replaces the team's mount on the same target.
  "mounts": [],
  "env": {},
  // Flags for docker run. "--env=HF_TOKEN" passes a secret on without writing it down.
  "run_args": [],
  // Mount targets and device nodes that this host does not have.
  "without": []
}
"""
SCHEMA = {
    "type": "object",
    "required": ["cards"],
    "additionalProperties": False,
    "properties": {
        "cards": TEXT,
        "mounts": TEXTS,
        "env": VARIABLES,
        "run_args": TEXTS,
        "without": TEXTS,
    },
}


@dataclass(frozen=True)
class Settings:
    cards: Cards
    mounts: Sequence[Mount] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    run_args: Sequence[str] = ()
    without: Sequence[str] = ()

    @classmethod
    def parse(cls, text: str, path: Path) -> Settings:
        given = parse_json(text, path)
        try:
            for mistake in mistakes(given, SCHEMA):
                raise BadInput(mistake)
            cards = Cards.parse(given.pop("cards"))
            mounts = [Mount.from_short(mount) for mount in given.pop("mounts", [])]
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None
        return cls(cards, mounts, **given)


def with_cards(text: str, cards: Cards, path: Path) -> str:
    """The file's text with other cards, and all else as its user wrote it."""
    for mistake in mistakes(parse_json(text, path), SCHEMA):
        raise BadInput(f"{path}: {mistake}")
    tokens = rf'"cards"\s*:\s*({STRING})|{COMMENT.pattern}|' + "[{}]"
    depth = 0
    for token in re.finditer(tokens, text, re.DOTALL):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token[1] and depth == 1:
            start, end = token.span(1)
            return f'{text[:start]}"{cards.text}"{text[end:]}'
    raise BadInput(
        tr('{path}: write "cards": "{cards}" with no comment between.', path=path, cards=cards.text)
    )
