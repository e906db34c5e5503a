"""Read and check files as people really save them, and write them whole or not at all."""

from __future__ import annotations

import codecs
import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any, Iterator

from .report import BadInput, nearest, redact

STRING = r'"(?:[^"\\\n]|\\.)*"'
COMMENT = re.compile(STRING + r"|(//[^\n]*|/\*.*?\*/)", re.DOTALL)
TRAILING_COMMA = re.compile(STRING + r"|(,)(?=\s*[\]}])")
TYPES = {"object": dict, "array": list, "string": str, "boolean": bool, "integer": int}


def encoding_of(start: bytes) -> str:
    """Tell UTF-16, with or without its mark, from UTF-8 by a file's first bytes."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(start) > 1 and start[:2].count(0) == 1:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"


def decode(data: bytes, name: object, errors: str = "strict") -> str:
    try:
        return re.sub(r"\r\n?", "\n", data.decode(encoding_of(data), errors))
    except UnicodeDecodeError:
        raise BadInput(f"{name} is neither UTF-8 nor UTF-16. Save it as UTF-8.") from None


def read_text(path: Path, errors: str = "strict") -> str:
    try:
        return decode(path.read_bytes(), path, errors)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None


def read_json(path: Path) -> Any:
    """Read JSON that may have comments and trailing commas. An empty file is an empty object."""

    def blank(match: re.Match[str]) -> str:  # keeps line and column numbers right
        return re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0]

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise BadInput(f'{path}: "{key}" appears twice in one object. Keep one.')
            found[key] = value
        return found

    text = TRAILING_COMMA.sub(blank, COMMENT.sub(blank, read_text(path)))
    try:
        return json.loads(text, object_pairs_hook=without_repeats) if text.strip() else {}
    except json.JSONDecodeError as error:
        conflict = re.search(r"^<<<<<<< ", text, re.MULTILINE)
        fix = "Resolve the merge conflict" if conflict else "Check the commas, quotes and brackets"
        place = f"{path}, line {error.lineno}, column {error.colno}"
        raise BadInput(f"{place}: {error.msg}. {fix}.") from None


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def mistakes(value: Any, schema: Any, place: str = "", root: Any = None) -> Iterator[str]:
    """The few JSON Schema keywords that users' files need, with messages that say what to write."""
    root = root or schema
    if "$ref" in schema:
        schema = root["definitions"][schema["$ref"].rpartition("/")[2]]
    at = f"{place or 'top level'}:"
    shown = redact(json.dumps(value, ensure_ascii=False))[:60]
    types = schema.get("type", list(TYPES))
    types = [types] if isinstance(types, str) else types
    if not any(type(value) is TYPES[name] for name in types):
        yield f"{at} {shown} must be of type {' or '.join(types)}."
    elif value not in schema.get("enum", [value]):
        yield f"{at} {shown} is not known. {nearest(value, schema['enum'])}"
    elif isinstance(value, str) and not re.search(schema.get("pattern", ""), value):
        yield f"{at} {shown} is not valid. {schema['description']}"
    elif type(value) is int and value < schema.get("minimum", value):
        yield f"{at} must be at least {schema['minimum']}."
    elif isinstance(value, list):
        if len(value) < schema.get("minItems", 0):
            yield f"{at} must not be empty."
        for index, item in enumerate(value):
            yield from mistakes(item, schema["items"], f"{place}[{index}]", root)
    elif isinstance(value, dict):
        yield from _mistakes_in_object(value, schema, place, root)


def _mistakes_in_object(value: Any, schema: Any, place: str, root: Any) -> Iterator[str]:
    at = f"{place or 'top level'}:"
    known = schema.get("properties", {})
    for key, item in value.items():
        rules = known.get(key, schema["additionalProperties"])
        if rules is False:
            yield f'{at} "{key}" is not known. {nearest(key, known)}'
            return
        yield from mistakes(key, schema.get("propertyNames", {}), place, root)
        yield from mistakes(item, rules, f"{place}.{key}".lstrip("."), root)
    # Each alternative is one kind of thing: the keys that it needs, and those that it may have.
    kinds = {kind["required"][0]: kind for kind in schema.get("oneOf", [])}
    named = next((name for name in kinds if name in value), None)
    if kinds and not named:
        yield f"{at} add one of: {', '.join(kinds)}."
    for key in schema.get("required", []) + (kinds[named]["required"] if named else []):
        if key not in value:
            yield f'{at} add "{key}".'
    stray = [key for key in value if named and key not in kinds[named]["propertyNames"]["enum"]]
    if stray:
        yield f'{at} {", ".join(stray)} cannot go with "{named}". Move it to an entry of its own.'
