"""Read files as people really save them, within limits that are far above real use."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from .errors import BadInput
from .language import tr

MAX_BYTES = 4 << 20
MAX_DEPTH = 32
STRING = r'"(?:[^"\\\n]|\\.)*"'
# Each also matches what is never closed, so that no text is searched twice.
COMMENT = re.compile(STRING + r"?|(//[^\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)
TRAILING_COMMA = re.compile(STRING + r"?|(,)(?=\s*[\]}])")
BRACKET = re.compile(STRING + r"?|([\[{])|([\]}])")


def decode(data: bytes, name: object, errors: str = "strict") -> str:
    """UTF-8 or UTF-16, with or without a byte order mark, as text with LF line endings."""
    try:
        return re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data), errors))
    except UnicodeDecodeError:
        raise BadInput(
            tr("{name} is neither UTF-8 nor UTF-16. Save it as UTF-8.", name=name)
        ) from None


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    if path.exists() and not path.is_file():  # a pipe would never end
        raise BadInput(tr("Cannot read {path}: it is not a file.", path=path))
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(
            tr("Cannot read {path}: {reason}.", path=path, reason=error.strerror)
        ) from None
    if len(data) > limit:
        raise BadInput(
            tr(
                "{path} is over the limit of {limit} MiB. Is it the right file?",
                path=path,
                limit=limit >> 20,
            )
        )
    return data


def read_text(path: Path, errors: str = "strict") -> str:
    return decode(read_bytes(path), path, errors)


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


def parse_json(text: str, name: object) -> Any:
    """JSON that may have comments and trailing commas. An empty text is an empty object."""

    def blank(match: re.Match[str]) -> str:  # keeps line and column numbers right
        return re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0]

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise BadInput(
                    tr('{name}: "{key}" appears twice in one object. Keep one.', name=name, key=key)
                )
            found[key] = value
        return found

    text = TRAILING_COMMA.sub(blank, COMMENT.sub(blank, text))
    _limit_depth(text, name)
    try:
        return json.loads(text, object_pairs_hook=without_repeats) if text.strip() else {}
    except json.JSONDecodeError as error:
        if re.search(r"^<<<<<<< ", text, re.MULTILINE):
            fix = tr("Resolve the merge conflict.")
        else:
            fix = tr("Check the commas, quotes and brackets.")
        raise BadInput(
            tr(
                "{name}, line {line}, column {column}: {problem}. {fix}",
                name=name,
                line=error.lineno,
                column=error.colno,
                problem=error.msg,
                fix=fix,
            )
        ) from None
    except ValueError:
        raise BadInput(tr("{name} has a number that is too long. Quote it.", name=name)) from None


def _limit_depth(text: str, name: object) -> None:
    depth = 0
    for bracket in BRACKET.finditer(text):
        depth += bool(bracket[1]) - bool(bracket[2])
        if depth > MAX_DEPTH:
            raise BadInput(
                tr(
                    "{name} is nested over the limit of {limit} levels. Flatten it.",
                    name=name,
                    limit=MAX_DEPTH,
                )
            )


def stamp(path: Path) -> str:
    """It changes whenever the file is written, and costs no reading."""
    try:
        status = path.stat()
    except OSError:
        return "gone"
    return f"{status.st_size} {status.st_mtime_ns}"


def as_json(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def digest(*values: Any) -> str:
    """A short name for these values. One that JSON lacks, such as a path, counts by its repr."""
    text = json.dumps(values, sort_keys=True, default=repr)
    return hashlib.sha256(text.encode()).hexdigest()[:16]
