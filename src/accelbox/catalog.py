"""The template's data, read for display and recognition. Only the template resolves versions."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from . import TEMPLATE

Data = dict[str, Any]


class Image(NamedTuple):
    name: str
    vendor: str
    version: str
    chip: str
    os: str
    python: str


@cache
def _file(path: Path) -> Data:
    data: Data = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return data


@cache
def _files(folder: str) -> dict[str, Data]:
    return {path.stem: _file(path) for path in sorted((TEMPLATE / folder).glob("*.yml"))}


def merge(*layers: Data) -> Data:
    """Mappings merge and lists add up, as in the template."""
    merged: Data = {}
    for key, value in (item for layer in layers for item in layer.items()):
        if isinstance(value, dict) and isinstance(merged.get(key), dict):
            value = merge(merged[key], value)
        elif isinstance(value, list) and isinstance(merged.get(key), list):
            value = merged[key] + value
        merged[key] = value
    return merged


def defaults() -> Data:
    return _file(TEMPLATE / "catalog/defaults.yml")


@cache
def vendors() -> dict[str, Data]:
    return {name: merge(defaults(), data) for name, data in _files("catalog/vendors").items()}


def presets() -> dict[str, Data]:
    return _files("catalog/presets")


def default_answers() -> Data:
    answers: Data = defaults()["answers"]
    return answers


def recipes() -> Data:
    """How to recognise a vendor, its chip and its SDK in someone's own container."""
    return _file(TEMPLATE / "catalog/recipes.yml")


def baking() -> Data:
    """What stays out of a baked image."""
    return _file(TEMPLATE / "catalog/baking.yml")


def questions() -> dict[str, Data]:
    """The questions that take an answer, without the computed values."""
    every = (item for file in _files("template/questions").values() for item in file.items())
    return {name: question for name, question in every if question.get("when") is not False}


def layered(vendor: str, version: str | None = None, chip: str | None = None) -> Data:
    data = vendors()[vendor]
    return merge(data, data["releases"].get(version, {}), data["chips"].get(chip, {}))


def images(vendor: str) -> Iterator[Image]:
    data = vendors()[vendor]
    for version, release in data["releases"].items():
        for entry in release["images"]:
            pattern = entry.get("image") or release.get("image") or data["image"]
            for chip, os, python in product(entry["chips"], entry["os"], entry["python"]):
                name = pattern.format(sdk=version, chip=chip, os=os, python=python)
                yield Image(name, vendor, version, chip, os, python)


def find_image(name: str) -> Image | None:
    """The catalog's image of this name and tag, in whichever registry."""
    known = (image for vendor in vendors() for image in images(vendor))
    return next((i for i in known if i.name.split("/")[-1] == name.split("/")[-1]), None)


def version_answer(vendor: str, version: str) -> Data:
    """The answer that chooses a release; none where the vendor has no SDK."""
    question = vendors()[vendor]["sdk"]["question"]
    return {question: version} if question in questions() else {}


def image_answers(image: Image) -> Data:
    answers = {"vendor": image.vendor, "chip": image.chip}
    answers |= version_answer(image.vendor, image.version)
    siblings = [i for i in images(image.vendor) if (i.version, i.chip) == image[2:4]]
    return answers | ({"os": image.os, "python_version": image.python} if siblings[1:] else {})
