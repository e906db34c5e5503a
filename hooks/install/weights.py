"""A model's weights: a folder that exists, or a download that is either whole or not there."""

from __future__ import annotations

import fcntl
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping

from ..model.box import Box
from ..model.steps import WeightsStep
from ..support.errors import Failure, system_failure
from ..support.files import decode, parse_json, read_bytes
from ..support.language import tr
from ..support.owned import Owned
from .installer import Installer
from .session import CommandFailed

# Each hub's client, and the variable that gives it another address.
HUBS = {
    "huggingface": ("huggingface_hub", "HF_ENDPOINT"),
    "modelscope": ("modelscope", "MODELSCOPE_ENDPOINT"),
}
SELECTIONS = ".accelbox-selections"  # in a folder that holds only some of a model's files
MAX_INDEX_BYTES = 256 << 20
DOWNLOAD = Path(__file__).with_name("download.py")


@dataclass(frozen=True)
class Weights:
    store: Path
    addresses: Mapping[str, str]

    @classmethod
    def of(cls, box: Box) -> Weights:
        return cls(Path(box.data_dir or box.paths.kept / "weights"), box.addresses)

    def folder(self, step: WeightsStep) -> Path:
        if step.source not in HUBS:
            return Path(step.source)
        revision = f"@{step.revision.replace('/', '-')}" if step.revision else ""
        return self.store / f"{step.weights}{revision}"

    def needs_download(self, step: WeightsStep) -> bool:
        folder = self.folder(step)
        if step.source not in HUBS:
            return False
        held = _selections(folder)
        return not any(folder.glob("*")) or bool(held and _selection(step) not in held)

    def require_whole(self, step: WeightsStep) -> None:
        folder = self.folder(step)
        if not any(folder.glob("*")):
            raise Failure(
                tr(
                    "{folder} is empty or not in the container. Correct the path, or mount it: "
                    "the `weights` answer does that for ORG/MODEL=/folder.",
                    folder=folder,
                )
            )
        # A colleague's download may have been cut off, and a hub's cache links out of the folder.
        names = {*os.listdir(folder), *(() if step.include or step.exclude else _shards(folder))}
        missing = sorted(name for name in names if not (folder / name).exists())
        if missing:
            raise Failure(
                tr(
                    "{folder} lacks {files}. Complete it, mount what its links point to, or move "
                    "it away.",
                    folder=folder,
                    files=", ".join(missing[:3]),
                )
            )

    def download(self, step: WeightsStep, installer: Installer) -> None:
        folder = self.folder(step)
        try:
            Owned(self.store).make_folder(folder.parent)
            turn = os.open(folder.parent, os.O_RDONLY)
            try:
                fcntl.flock(turn, fcntl.LOCK_EX)  # other containers share the data folder
                if self.needs_download(step):
                    self._fetch(step, installer, turn)
            finally:
                os.close(turn)
        except OSError as error:
            raise Failure(
                tr(
                    "Cannot write {folder}. Check data_dir. {failure}",
                    folder=folder,
                    failure=system_failure(error),
                )
            ) from None
        except CommandFailed as failure:
            raise Failure(
                tr(
                    "{weights} did not arrive whole from {source}: {said}\n"
                    "Check its name, your token for a gated model, and the `mirror` answer. What "
                    "has arrived is kept.",
                    weights=step.weights,
                    source=step.source,
                    said="".join(failure.lines[-1:]),
                )
            ) from None

    def _fetch(self, step: WeightsStep, installer: Installer, turn: int) -> None:
        client, variable = HUBS[step.source]
        tool, folder = installer.tool(client), self.folder(step)
        env = {**step.env, "PYTHONPATH": str(tool)}
        address = env.get(variable) or os.environ.get(variable) or self.addresses.get(step.source)
        if address:  # Xet would fetch large files from a host of its own, past the mirror
            env = {
                "HF_HUB_DISABLE_XET": os.environ.get("HF_HUB_DISABLE_XET", "1"),
                **env,
                variable: address,
            }
        held, owned = _selections(folder), Owned(folder.parent)
        target = folder if held else folder.with_name(f".{folder.name}.{step.source}-partial")
        request = [
            step.source,
            step.weights,
            step.revision,
            step.include,
            step.exclude,
            str(target),
        ]
        command = [sys.executable, "-S", "-c", DOWNLOAD.read_text("utf-8"), json.dumps(request)]
        installer.session.run(command, env, cwd=tool, holding=[turn])
        if step.include or step.exclude:
            owned.write(target / SELECTIONS, "\n".join([*held, _selection(step)]) + "\n")
        else:
            owned.remove(target / SELECTIONS)
        if target != folder:
            owned.move(target, folder)


def _selection(step: WeightsStep) -> str:
    return json.dumps({"include": sorted(step.include), "exclude": sorted(step.exclude)})


def _selections(folder: Path) -> list[str]:
    path = folder / SELECTIONS
    return path.read_text("utf-8", "replace").splitlines() if path.is_file() else []


def _shards(folder: Path) -> list[str]:
    index = folder / "model.safetensors.index.json"
    if not index.is_file():
        return []
    data = parse_json(decode(read_bytes(index, MAX_INDEX_BYTES), index), index)
    try:
        return [str(name) for name in data.get("weight_map", {}).values()]
    except AttributeError:
        raise Failure(
            tr("{index} is damaged. Fetch it again, or move the folder away.", index=index)
        ) from None
