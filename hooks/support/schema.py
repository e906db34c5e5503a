"""Check a user's file against the few JSON Schema keywords that ours use."""

from __future__ import annotations

import json
import re
from typing import Any, Iterator

from .errors import nearest
from .language import tr, translated
from .secrets import redact

TYPES = {"object": dict, "array": list, "string": str, "boolean": bool, "integer": int}


def mistakes(value: Any, schema: Any, place: str = "", root: Any = None) -> Iterator[str]:
    """Each way in which the value departs from the schema, with what to write instead."""
    root = root or schema
    if "$ref" in schema:
        schema = root["definitions"][schema["$ref"].rpartition("/")[2]]
    at = place or tr("top level")
    shown = redact(json.dumps(value, ensure_ascii=False))[:60]
    types = schema.get("type", list(TYPES))
    types = [types] if isinstance(types, str) else types
    if not any(type(value) is TYPES[name] for name in types):
        yield tr(
            "{at}: {shown} must be of type {types}.",
            at=at,
            shown=shown,
            types=tr(" or ").join(types),
        )
    elif value not in schema.get("enum", [value]):
        yield tr(
            "{at}: {shown} is not known. {advice}",
            at=at,
            shown=shown,
            advice=nearest(value, schema["enum"]),
        )
    elif isinstance(value, str) and not re.search(schema.get("pattern", ""), value):
        yield tr(
            "{at}: {shown} is not valid. {rule}",
            at=at,
            shown=shown,
            rule=translated(schema["description"]),
        )
    elif type(value) is int and value < schema.get("minimum", value):
        yield tr("{at}: must be at least {minimum}.", at=at, minimum=schema["minimum"])
    elif isinstance(value, list):
        if len(value) < schema.get("minItems", 0):
            yield tr("{at}: must not be empty.", at=at)
        for index, item in enumerate(value):
            yield from mistakes(item, schema["items"], f"{place}[{index}]", root)
    elif isinstance(value, dict):
        yield from _mistakes_in_object(value, schema, place, root)


def _mistakes_in_object(value: Any, schema: Any, place: str, root: Any) -> Iterator[str]:
    at = place or tr("top level")
    known = schema.get("properties", {})
    for key, item in value.items():
        rules = known.get(key, schema["additionalProperties"])
        if rules is False:
            yield tr(
                '{at}: "{key}" is not known. {advice}', at=at, key=key, advice=nearest(key, known)
            )
            return
        yield from mistakes(key, schema.get("propertyNames", {}), place, root)
        yield from mistakes(item, rules, f"{place}.{key}".lstrip("."), root)
    # Each alternative is one kind of thing: the keys that it needs, and those that it may have.
    kinds = {kind["required"][0]: kind for kind in schema.get("oneOf", [])}
    named = next((name for name in kinds if name in value), None)
    if kinds and not named:
        yield tr("{at}: add one of: {keys}.", at=at, keys=", ".join(kinds))
    for key in schema.get("required", []) + (kinds[named]["required"] if named else []):
        if key not in value:
            yield tr('{at}: add "{key}".', at=at, key=key)
    stray = [key for key in value if named and key not in kinds[named]["propertyNames"]["enum"]]
    if stray:
        yield tr(
            '{at}: {keys} cannot go with "{named}". Move it to an entry of its own.',
            at=at,
            keys=", ".join(stray),
            named=named,
        )
