"""Build the image, and compare its packages with the answers."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Iterator, Mapping, Sequence

from ..model.box import Box
from ..support.errors import BadInput, Failure
from ..support.language import tr
from ..support.parsers import canonical
from ..support.results import Result, say
from .built import Built, remember
from .bundle.loaded import Loaded
from .configuration import Configuration
from .engine import Engine
from .identity import account_arguments
from .needs import Needs

LISTING_SECONDS = 300


@dataclass(frozen=True)
class ExpectedPackages:
    frameworks: Sequence[str]
    plugin: str | None
    versions: Mapping[str, str]
    python_path: Sequence[str]
    own_image: bool  # a team's own image may keep other versions

    @classmethod
    def of(cls, box: Box) -> ExpectedPackages:
        plugin = box.device.plugin if "torch" in box.frameworks else None
        python_path = box.environment.paths.get("PYTHONPATH", [])
        return cls(box.frameworks, plugin, box.versions, python_path, box.own_image)


def build_image(needs: Needs, config: Configuration, engine: Engine) -> str:
    """Returns the image's name."""
    if config.image and config.personal and Loaded.read(needs.paths):
        say(
            tr(
                "Using the loaded bundle's image. To build: {box} load --forget",
                box=needs.paths.host_command,
            )
        )
        return config.image
    if config.dockerfile is None:
        raise BadInput(
            tr('{path} has no "build.dockerfile". Use `devcontainer up` for it.', path=config.path)
        )
    ignored = ", ".join(config.ignored_keys())
    if ignored:
        say(
            tr(
                "Ignoring {keys} in {path}; the Dev Containers CLI supports more than box.",
                keys=ignored,
                path=config.path,
            )
        )
    account = account_arguments() if needs.as_host_user else {}
    arguments = {**account, **config.build_arguments}
    image, box = f"accelbox-{config.id[:16]}", needs.paths.host_command
    engine.call(
        "build",
        *(["--format=docker"] if engine.podman else []),  # OCI images have no SHELL
        f"--file={config.dockerfile}",
        f"--tag={image}",
        *(f"--build-arg={name}={value}" for name, value in arguments.items()),
        *config.build_options,
        str(config.context),
        fix=tr("For the cause: {box} build 2>&1 | {box} doctor -", box=box),
    )
    built = engine.id_of(image)
    if built:
        remember(Built(built, image, str(config.repository)))
    return image


def check_packages(expected: ExpectedPackages, engine: Engine, image: str) -> Iterator[Result]:
    installed = _installed(engine, image, expected.python_path)
    names = filter(None, [*expected.frameworks, expected.plugin, *expected.versions])
    for name in dict.fromkeys(map(canonical, names)):
        found, wanted = installed.get(name), expected.versions.get(name)
        if found and (not wanted or _is_version(found, wanted)):
            yield Result(name, "pass", found)
            continue
        lacks_framework = not found and name in expected.frameworks
        certain = lacks_framework or (wanted and not expected.own_image)
        detail = tr(
            "The image has {found}; expected {wanted}.\n"
            "Check the Dockerfile, and the answers base_image, stack and pins.",
            found=found or tr("none"),
            wanted=wanted or tr("any version"),
        )
        yield Result(name, "fail" if certain else "warn", detail)


def _installed(engine: Engine, image: str, python_path: Sequence[str]) -> dict[str, str]:
    """From metadata alone: importing a vendor's torch needs its driver."""
    script = 'PYTHONPATH="$PYTHONPATH:$0" exec python3 -m pip list --format=json'
    run = ["run", "--rm", "--network=none", "--entrypoint=bash", image]
    answer = engine.ask(*run, "-c", script, ":".join(python_path), timeout=LISTING_SECONDS)
    listing = re.search(r"^\[(\{.*)?\]$", answer.output, re.MULTILINE)
    if answer.status != 0 or not listing:
        said = answer.errors.strip() or tr("no answer")
        raise Failure(tr("Cannot list the packages in {image}: {said}", image=image, said=said))
    return {canonical(package["name"]): package["version"] for package in json.loads(listing[0])}


def _is_version(found: str, wanted: str) -> bool:
    """As pip's == has it, on a host that may have no pip: a +label counts only if asked for."""
    return _plain(found if "+" in wanted else found.partition("+")[0]) == _plain(wanted)


def _plain(version: str) -> str:
    """2.1.0 is 2.1, and 3.2.RC4 is 3.2rc4."""
    return re.sub(r"(\.0)+(?![.]?\d)|[._-](?=[a-z])", "", version.lower())
