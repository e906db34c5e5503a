"""What a bundle says of itself, and whether that suits a repository."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Mapping

from ...model.devcontainer import TEXT, VARIABLES
from ...model.paths import Paths
from ...support.errors import BadInput
from ...support.files import digest, read_json, read_text
from ...support.language import tr
from ...support.records import typed
from ...support.schema import mistakes

FORMAT = 1
# Under localhost, so that an engine which has lost the image asks no public registry for it.
IMAGE_NAME = "localhost/accelbox-bundle"
NOT_IN_THE_IMAGE = {
    "access",
    "addresses",
    "cards",
    "data_dir",
    "editor",
    "host",
    "language",
    "note",
}
NUMBER = {"type": "integer", "minimum": 0}
FIELDS = {
    "format": NUMBER,
    "architecture": TEXT,
    "image": {**TEXT, "pattern": rf"^{IMAGE_NAME}:[0-9a-f]+\Z", "description": ""},
    "image_bytes": NUMBER,
    "repository": {**TEXT, "pattern": r"^(?!\.\.?\Z)[^/\0]+\Z", "description": ""},
    "folder": TEXT,
    "answers": VARIABLES,
    "dockerfile": TEXT,
    "weights": VARIABLES,
}
SCHEMA = {
    "type": "object",
    "required": list(FIELDS),
    "properties": FIELDS,
    "additionalProperties": {},
}


@dataclass(frozen=True)
class Manifest:
    architecture: str
    image: str
    image_bytes: int  # once it is loaded
    repository: str  # its folder's name in /workspace, which the installed packages know
    folder: str  # the container's, from the repository
    answers: Mapping[str, str]
    dockerfile: str
    weights: Mapping[str, str]  # each model that was left out, and its folder in the container
    format: int = FORMAT

    @classmethod
    def from_json(cls, data: Any, name: object) -> Manifest:
        written_in = data.get("format") if isinstance(data, dict) else None
        if isinstance(written_in, int) and written_in > FORMAT:
            raise BadInput(
                tr(
                    "{name} is in format {written_in}, and this `box` reads up to {newest}. "
                    "Use the repository that the bundle holds, or bring this one up to date.",
                    name=name,
                    written_in=written_in,
                    newest=FORMAT,
                )
            )
        for mistake in mistakes(data, SCHEMA):
            raise BadInput(
                tr(
                    "{name} is damaged: {mistake} Load a new copy of the bundle.",
                    name=name,
                    mistake=mistake.strip(),
                )
            )
        return typed(cls, data)

    def other_answers(self, paths: Paths) -> list[str]:
        """The keys of box.json that differ from those that the image was made with."""
        here = answers_of(paths)
        return sorted(key for key in here.keys() & self.answers if here[key] != self.answers[key])


def answers_of(paths: Paths) -> dict[str, str]:
    generated = read_json(paths.folder / "box.json")
    return {key: digest(generated[key]) for key in generated if key not in NOT_IN_THE_IMAGE}


def dockerfile_of(paths: Paths) -> str:
    path = paths.folder / "Dockerfile"
    return digest(read_text(path, "replace") if path.exists() else "")


def architecture_named(name: str) -> str:
    """As `uname -m` has it on Linux. Engines and macOS have other names."""
    return {"amd64": "x86_64", "arm64": "aarch64"}.get(name, name)
