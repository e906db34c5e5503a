"""What was typed on the command line, checked before it goes into a job's file."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from hooks.support.errors import BadInput
from hooks.support.secrets import SHORTEST, is_secret, redact

from ..terminal import excerpt

UNITS = {"k": 1 / 1024, "m": 1, "g": 1 << 10, "t": 1 << 20}
# Not every flag that ends in "token": a tokenizer has --pad_token.
SECRET_FLAG = re.compile(
    r"(?i)-*(?:[\w.-]*(?:passw(?:or)?d|secret|(?:api|access|secret|private)[_-]?key"
    r"|(?:hf|hub|api|auth|access)[_-]token)|(?<=-)token)"
)
HARMLESS = re.compile(r"(?is)|true|false|none|[-/].*")  # a switch, the next flag, or a file


def matching(flag: str, text: str, pattern: str, advice: str) -> str:
    if len(text) > 4096 or not re.fullmatch(pattern, text, re.ASCII):
        shown = "that" if "@" in text else f'"{excerpt(text)}"'  # it may hold a login
        raise BadInput(f"{flag} cannot be {shown}. Give {advice}.")
    return text


def count(flag: str, text: str, least: int, most: int) -> int:
    advice = f"a count from {least} to {most}"
    if not least <= int(matching(flag, text, r"\d{1,9}", advice)) <= most:
        raise BadInput(f"{flag} cannot be {text}. Give {advice}.")
    return int(text)


def mebibytes(flag: str, text: str) -> int:
    """Docker, Slurm and Kubernetes each spell sizes differently, and all can say this one."""
    matching(flag, text, r"(?i)[1-9]\d{0,8}[kmgt]i?b?", "a size such as 64G")
    number = text.lower().rstrip("ib")
    return max(1, int(int(number[:-1]) * UNITS[number[-1]]))


def pairs(flag: str, texts: Iterable[str]) -> dict[str, str]:
    checked = (matching(flag, text, r"(?s)[^=]+=.*", "KEY=VALUE") for text in texts)
    return dict(text.partition("=")[::2] for text in checked)


def holds_a_secret(name: str, value: str) -> bool:
    return redact(value) != value or (len(value) >= SHORTEST and is_secret(name, value))


def secret_among(words: Sequence[str]) -> int | None:
    """The position, from 1, of the first argument that is or holds a secret."""
    for position, (before, word) in enumerate(pairwise(["", *words]), 1):
        inline = word.partition("=")[::2]
        labelled = [inline, (before, word)] if before.startswith("-") else [inline]
        if redact(word) != word or any(
            SECRET_FLAG.fullmatch(flag[-100:]) and not HARMLESS.fullmatch(value)
            for flag, value in labelled
        ):
            return position
    return None
