"""Take in a bundle: every refusal first, then the image, the files and the configuration."""

from __future__ import annotations

import contextlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Iterator, Mapping

from ...model.paths import WORKSPACE
from ...support.errors import BadInput, Failure
from ...support.language import tr
from ...support.owned import Owned
from ...support.results import say
from ...support.sizes import Size
from ..check_folders import check_workspace
from ..configuration import Configuration
from ..engine import Engine
from ..needs import Needs
from . import unpack
from .archive import BUILT, CHECKOUTS, CHUNK, IMAGE, Reader
from .loaded import Loaded
from .manifest import Manifest, architecture_named
from .meter import Meter

NAMED = 5  # files; more are only counted
WITH_ACCOUNT = "FROM {image}\nUSER 0\nRUN bash /opt/accelbox/image/user.sh dev {uid} {gid}\n"


def load(needs: Needs, bundle: Reader) -> Loaded:
    config = Configuration(needs.paths, personal=False)
    manifest, workspace = bundle.manifest, config.workspace
    if workspace is None:
        raise BadInput(
            tr(
                "{path} mounts no folder at {folder}. Restore that mount.",
                path=config.path,
                folder=WORKSPACE,
            )
        )
    bundle.verify()
    _require_fit(manifest, needs, bundle.path)
    contents, engine = unpack.Contents(bundle), Engine()
    has_image = engine.has_image(manifest.image)
    checkouts = {name: n for name, n in contents.checkouts.items() if name != unpack.OWN_FOLDER}
    _require_room(
        {
            # The engine unpacks the whole archive before it takes in a layer.
            engine.folder: 0 if has_image else 2 * manifest.image_bytes,
            workspace: sum(_absent(checkouts, workspace).values()),
            needs.paths.repository: contents.parts[BUILT],
        }
    )

    if has_image:
        say(tr("The image is here already: {image}", image=manifest.image))
    else:
        _load_image(bundle, engine, contents.parts[IMAGE])
    image = _with_account(manifest.image, engine) if needs.as_host_user else manifest.image
    _make_workspace(needs, config, engine)
    Owned(workspace).make_folder(workspace / manifest.repository)
    _add_checkouts(bundle, workspace, checkouts)
    _add_built_files(bundle, needs.paths.repository)
    return Loaded(manifest, image)


def missing_weights(manifest: Manifest, config: Configuration) -> Iterator[str]:
    for model, inside in manifest.weights.items():
        folder = config.on_host(Path(inside))
        if folder is None or not any(folder.glob("*")):
            place = folder or tr("a folder that is mounted at {inside}", inside=inside)
            yield tr(
                "A bundle holds no weights, and setup needs {model}. Copy its files to {place}",
                model=model,
                place=place,
            )


def _require_fit(manifest: Manifest, needs: Needs, file: Path) -> None:
    paths, here = needs.paths, architecture_named(platform.machine())
    if manifest.architecture != here:
        raise BadInput(
            tr(
                "{file} is for {architecture}, and this host is {here}. Nothing was changed. "
                "Run `accelbox bundle` on an {here} host.",
                file=file,
                architecture=manifest.architecture,
                here=here,
            )
        )
    if paths.repository / manifest.folder != paths.folder:
        raise BadInput(
            tr(
                "{file} is for the container in {folder}. Nothing was changed. "
                "Load it with that folder's `box`.",
                file=file,
                folder=manifest.folder,
            )
        )
    changed = manifest.other_answers(paths)
    if changed:
        raise BadInput(
            tr(
                "{file} was made for other answers: box.json differs in {keys}. Nothing was "
                "changed. Use the repository that the bundle holds, or make a new bundle.",
                file=file,
                keys=", ".join(changed),
            )
        )


def _require_room(needed: Mapping[Path, int]) -> None:
    """Folders on one disk add up. One that cannot be seen, as in a virtual machine, passes."""
    by_disk: Counter[int] = Counter()
    for wanted, size in needed.items():
        folder = next(each for each in [wanted, *wanted.parents] if os.path.exists(each))
        disk, free = folder.stat().st_dev, shutil.disk_usage(folder).free
        by_disk[disk] += size
        if by_disk[disk] > free and (folder == wanted or folder.parent != folder):
            raise Failure(
                tr(
                    "The bundle needs {size} on the disk of {folder}, which has {free} free. "
                    "Nothing was changed. Free some space, then run this again.",
                    size=Size(by_disk[disk]),
                    folder=folder,
                    free=Size(free),
                )
            )


def _load_image(bundle: Reader, engine: Engine, size: int) -> None:
    command = [engine.program, "load", "--quiet"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=sys.stderr) as child:
        assert child.stdin
        with contextlib.suppress(BrokenPipeError), child.stdin:  # the engine says why it stopped
            with Meter(tr("Loading the image"), size) as meter:
                for member, content in bundle.members(IMAGE):
                    shutil.copyfileobj(content, child.stdin, CHUNK)
                    meter.add(member.size)
            say(tr("{engine} is unpacking the layers.", engine=engine.title))
    if child.returncode or not engine.has_image(bundle.manifest.image):
        raise Failure(
            tr(
                "`{engine} load` failed; its message is above. The repository and the checkouts "
                "are unchanged. If a disk is full, see: {engine} system df",
                engine=engine.program,
            )
        )


def _with_account(image: str, engine: Engine) -> str:
    """The image's account gets this user's IDs, which needs no network."""
    uid, gid = os.getuid(), os.getgid()
    own = f"{image}-{uid}-{gid}"
    if not engine.has_image(own):
        with tempfile.TemporaryDirectory() as context:
            text = WITH_ACCOUNT.format(image=image, uid=uid, gid=gid)
            Owned(Path(context)).write(Path(context, "Dockerfile"), text)
            flags = ["--format=docker"] if engine.podman else []
            engine.call("build", *flags, "--network=none", f"--tag={own}", context)
    return own


def _make_workspace(needs: Needs, config: Configuration, engine: Engine) -> None:
    running = [container for container in engine.containers() if container.running]
    for result in check_workspace(needs, config, running):
        if result.status == "fail":
            raise Failure(result.detail)


def _absent(checkouts: Mapping[str, int], workspace: Path) -> dict[str, int]:
    return {name: size for name, size in checkouts.items() if not unpack.is_taken(workspace / name)}


def _add_checkouts(bundle: Reader, workspace: Path, checkouts: Mapping[str, int]) -> None:
    absent = _absent(checkouts, workspace)
    if absent:
        unpack.add_checkouts(bundle, workspace, absent)
    list(unpack.add_missing(bundle, CHECKOUTS, f"{unpack.OWN_FOLDER}/", workspace))
    for name in checkouts:
        if name in absent:
            say(tr("Added {folder}", folder=workspace / name))
        else:
            say(
                tr(
                    "Kept {folder} as it is. For the bundle's, move it away and load again.",
                    folder=workspace / name,
                )
            )


def _add_built_files(bundle: Reader, repository: Path) -> None:
    differing = list(unpack.add_missing(bundle, BUILT, "", repository))
    if differing:
        names = ", ".join(str(path.relative_to(repository)) for path in differing[:NAMED])
        if differing[NAMED:]:
            names = tr("{names} and {count} more", names=names, count=len(differing) - NAMED)
        say(
            tr(
                "Kept {names}. For those that the bundle built, move them away and load again.",
                names=names,
            )
        )
