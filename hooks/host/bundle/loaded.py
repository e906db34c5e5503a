"""The bundle whose image the personal configuration uses in place of a build."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Iterator

from ...model.paths import Paths
from ...support.errors import BadInput
from ...support.files import as_json, read_json
from ...support.language import tr
from ...support.owned import Owned
from ...support.results import Result
from ..configuration import Configuration
from ..engine import Engine
from .manifest import Manifest, dockerfile_of

FILE_NAME = "bundle.json"
FOLDER_NAME = "${localWorkspaceFolderBasename}"


@dataclass(frozen=True)
class Loaded:
    manifest: Manifest
    image: str  # the manifest's, or one on top of it with this user's account

    @classmethod
    def read(cls, paths: Paths) -> Loaded | None:
        path = _file(paths)
        if not path.exists():
            return None
        try:
            data = read_json(path)
            return cls(Manifest.from_json(data["manifest"], path), str(data["image"]))
        except (BadInput, KeyError, TypeError):
            raise BadInput(tr("{path} is damaged. {fix}", path=path, fix=_ways_on(paths))) from None

    def write(self, paths: Paths) -> None:
        Owned(paths.personal).write(_file(paths), as_json(asdict(self)))

    @staticmethod
    def forget(paths: Paths) -> bool:
        """Returns whether there was one."""
        was_there = _file(paths).exists()
        Owned(paths.personal).remove(_file(paths))
        return was_there

    def applied_to(self, config: dict[str, Any]) -> dict[str, Any]:
        """With the image, and with the repository where the image's packages expect it."""
        kept = {key: value for key, value in config.items() if key not in ("build", "features")}
        name = json.dumps(self.manifest.repository)[1:-1]
        text = json.dumps(kept).replace(f"/workspace/{FOLDER_NAME}", f"/workspace/{name}")
        return {**json.loads(text), "image": self.image}


def check_bundle(paths: Paths, config: Configuration, engine: Engine) -> Iterator[Result]:
    if not config.personal:
        if _file(paths).exists():
            detail = tr(
                "A bundle is loaded, but this configuration builds, which needs a network.\n"
                'To use the bundle, choose "personal".'
            )
            yield Result("bundle", "warn", detail)
        return
    loaded = Loaded.read(paths)
    if loaded is None:
        return
    changed = ", ".join(loaded.manifest.other_answers(paths))
    if not engine.has_image(loaded.image):
        status = "fail"
        cause = tr(
            "{engine} does not have its image, {image}.", engine=engine.title, image=loaded.image
        )
    elif changed:
        status = "warn"
        cause = tr("Its image was made for other answers ({keys}).", keys=changed)
    elif loaded.manifest.dockerfile != dockerfile_of(paths):
        status = "warn"
        cause = tr("Its image was made from another Dockerfile.")
    else:
        yield Result("bundle", "pass", loaded.image)
        return
    yield Result("bundle", status, f"{cause}\n{_ways_on(paths)}")


def _ways_on(paths: Paths) -> str:
    load = f"{paths.host_command} load"
    return tr(
        "Take in a bundle with `{load} FILE`, or build as usual after `{load} --forget`.", load=load
    )


def _file(paths: Paths) -> Path:
    return paths.personal / FILE_NAME
