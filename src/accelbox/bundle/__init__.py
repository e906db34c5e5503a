"""`accelbox bundle`: one file that takes the ready environment to a host with no network."""

import os
import secrets
import shlex
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from hooks import Box
from hooks.host.bundle import manifest
from hooks.host.bundle.archive import REPOSITORY, Writer, is_bundle
from hooks.host.engine import Engine
from hooks.install.git import exclude, pattern_for
from hooks.support.errors import BadInput
from hooks.support.owned import Owned
from hooks.support.sizes import Size

from ..image import Baked, bake, describe_sources
from ..image.workplace import Workplace
from ..stage import Place, containers
from ..terminal import tell
from .saving import add_image
from .trees import Trees, staged_trees

# The other host needs these even where Git ignores them. The image has the rest of the folder.
CONTAINER_FILES = ("devcontainer.json", "Dockerfile", "image", ".dockerignore", ".gitignore")


def main(args: Namespace) -> int:
    container = containers(args.destination)[0]
    box, output = Box(container.folder), Path(os.path.realpath(args.output))
    if not (box.folder / "hooks/commands/load.py").exists():
        raise BadInput(f"These hooks cannot load a bundle. First run: {box.paths.update_command}")
    _prepare(output, box.repository)
    image = f"{manifest.IMAGE_NAME}:{secrets.token_hex(6)}"
    baked, engine = bake(box, image, [*args.include, *_files_of(container)]), Engine()
    try:
        place = Workplace(box, engine)
        described = _manifest(box, engine, place, baked, image)
        with staged_trees(engine, place, baked) as trees:
            _write(output, described, trees, engine)
    finally:
        engine.ask("rmi", "--no-prune", image)  # the lower layers serve the next bake

    describe_sources(trees.sources)
    for note in _notes(box, place, baked):
        tell(note, "yellow")
    name, repository = shlex.quote(output.name), shlex.quote(described.repository)
    size = Size(output.stat().st_size)
    tell(f"Wrote {output}, {size}. On the other {described.architecture} host, run:")
    tell(f"  tar -xkf {name} --strip-components=1 {REPOSITORY}  # unless it has the repository")
    tell(f"  cd {repository} && {box.paths.host_command} load ../{name}")
    return 0


def _prepare(output: Path, repository: Path) -> None:
    """Before the bake, which may take an hour."""
    if output.exists() and not (output.is_file() and (is_bundle(output) or _is_empty(output))):
        raise BadInput(f"{output} exists and is no bundle. Give --output the name of a new file.")
    if not (output.parent.is_dir() and os.access(output.parent, os.W_OK)):
        raise BadInput(f"Cannot write in {output.parent}. Create it, or choose another --output.")
    if output.is_relative_to(repository):  # or the next image would hold this bundle
        exclude(repository, [pattern_for(str(output.relative_to(repository)))])


def _is_empty(file: Path) -> bool:
    return not file.stat().st_size


def _files_of(container: Place) -> list[str]:
    files = [container.answers_file, *(container.folder / name for name in CONTAINER_FILES)]
    return [str(file.relative_to(container.repository)) for file in files]


def _manifest(
    box: Box, engine: Engine, place: Workplace, baked: Baked, image: str
) -> manifest.Manifest:
    architecture, size = engine.architecture_and_size(image)
    return manifest.Manifest(
        architecture=manifest.architecture_named(architecture),
        image=image,
        image_bytes=size,
        repository=place.repository.name,
        folder=str(box.folder.relative_to(box.repository)),
        answers=manifest.answers_of(box.paths),
        dockerfile=manifest.dockerfile_of(box.paths),
        weights=baked.weights,
    )


def _write(output: Path, described: manifest.Manifest, trees: Trees, engine: Engine) -> None:
    with Owned(output.parent).replacing(output) as file:
        writer = Writer(file, described)
        trees.add_to(writer)
        trees.rehearse(described.image)
        add_image(writer, engine, described)
        writer.finish()
        file.flush()
        os.fsync(file.fileno())  # the disk may be unplugged next


def _notes(box: Box, place: Workplace, baked: Baked) -> Iterator[str]:
    for model, inside in baked.weights.items():
        folder = place.config.on_host(Path(inside))
        here = f" from {folder}" if folder and folder.is_dir() else " yourself"
        yield f"The weights {model} are left out. Carry them{here}; `box load` says where they go."
    teams, own = place.teams_variables, place.variables
    personal = [name for name in box.env if own.get(name) and own[name] != teams.get(name)]
    if personal:
        yield (
            f"Give {', '.join(personal)} the same value on the other host. "
            "Otherwise setup builds the checkouts again, which may need a network."
        )
