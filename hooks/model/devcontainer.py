"""devcontainer.json, as far as the hooks rely on it. People edit the file, so it is checked."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Iterator

from ..support.errors import BadInput
from ..support.files import read_json
from ..support.language import tr
from ..support.schema import mistakes

TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}
VARIABLES = {"type": "object", "additionalProperties": TEXT}
MOUNT = {"type": ["string", "object"], "additionalProperties": TEXT}
# The editor checks the other keys against the specification.
SHAPES = {
    "runArgs": TEXTS,
    "mounts": {"type": "array", "items": MOUNT},
    "containerEnv": VARIABLES,
    "remoteUser": TEXT,
    "workspaceFolder": TEXT,
    "workspaceMount": TEXT,
}
BUILD_SHAPES = {"dockerfile": TEXT, "context": TEXT, "options": TEXTS, "args": VARIABLES}
NEEDED_BY_SETUP = ("build", "workspaceMount", "containerEnv", "postCreateCommand")


def shape_mistakes(config: Any) -> Iterator[str]:
    if not isinstance(config, dict) or not isinstance(config.get("build", {}), dict):
        yield tr('the whole file, and "build" in it, must be objects in braces.')
        return
    parts = [("", config, SHAPES), ("build.", config.get("build", {}), BUILD_SHAPES)]
    for prefix, part, shapes in parts:
        for key in filter(part.__contains__, shapes):
            yield from mistakes(part[key], shapes[key], prefix + key)


def read_devcontainer(path: Path) -> dict[str, Any]:
    config: dict[str, Any] = read_json(path)
    for mistake in shape_mistakes(config):
        raise BadInput(f"{path}: {mistake}")
    return config
