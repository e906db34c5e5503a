"""What the Slurm and Docker scripts share: text that bash reads back unchanged."""

import re
import shlex
from collections.abc import Iterable

CONTROL = re.compile(r"([\x00-\x1f\x7f]+)")


def quote(text: str) -> str:
    """On one line, since sbatch refuses a script that holds a carriage return and a line feed."""
    parts = [part for part in CONTROL.split(text) if part] or [""]
    return "".join(_escaped(part) if CONTROL.match(part) else shlex.quote(part) for part in parts)


def join(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))


def continued(*lines: str) -> str:
    """One command over several lines."""
    return " \\\n  ".join(filter(None, lines))


def required(names: Iterable[str]) -> list[str]:
    """Lines that stop the script unless it was started with these variables."""
    return [f': "${{{name}?must be exported before this job starts}}"' for name in names]


def _escaped(characters: str) -> str:
    return "$'" + "".join(f"\\x{ord(one):02x}" for one in characters) + "'"
