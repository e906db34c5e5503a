"""The repository and the checkouts, laid out as the other host's container will see them."""

import os
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath

from hooks import WORKSPACE
from hooks.host.bundle.archive import BUILT, CHECKOUTS, REPOSITORY, Writer, harm_in, member_for
from hooks.host.bundle.meter import Meter
from hooks.host.bundle.unpack import OWN_FOLDER
from hooks.host.engine import Engine
from hooks.host.removal import remove_folder
from hooks.model.mounts import Mount
from hooks.support.errors import BadInput, Failure
from hooks.support.sizes import size_of

from ..image import Baked
from ..image.listing import Listing
from ..image.scratch import scratch
from ..image.sources import Source
from ..image.workplace import Workplace
from ..terminal import tell
from .history import copy_history

SETUPS_NOTES = ("links.json", "made.json", "patches.json")
SECONDS_TO_MEASURE = 10


class Trees:
    def __init__(self, folder: Path, engine: Engine, place: Workplace, baked: Baked) -> None:
        self._folder, self._engine, self._place, self._baked = folder, engine, place, baked
        self._repository = self._staged(place.repository)
        self.sources = list(map(self._copy, baked.sources))
        self._built = self._built_in(self.sources[0])

    def add_to(self, writer: Writer) -> None:
        total = size_of(self._folder, SECONDS_TO_MEASURE).bytes
        with Meter("Packing the repository and the checkouts", total) as meter:
            for path in _entries(self._folder):
                member = member_for(path, self._name_of(path))
                if member.isfile():
                    with path.open("rb") as content:
                        writer.add(member, content)
                else:
                    writer.add(member)
                meter.add(member.size)

    def rehearse(self, image: str) -> None:
        """Better to learn here than on the other host. It may change the staged files."""
        tell("Trying setup with no network, on the files that the bundle holds.", stderr=True)
        place = self._place
        flags = [
            flag for flag in place.flags if not flag.startswith(("--mount", "--network", "--dns"))
        ]
        flags += ["--network=none", *(f"--mount={mount.long}" for mount in self._mounts())]
        with scratch(self._engine, image, flags, {}) as container:
            done = container.run(
                *("python3", f"{place.folder}/box", "setup", "--no-smoke", "--no-weights"),
                flags=[f"--user={place.config.remote_user}", f"--workdir={place.repository}"],
                variables=place.variables,
            )
        if done.returncode:
            left_out = [
                f"{source.name}/{name}"
                for source in self.sources
                for names in source.left_out.values()
                for name in names
            ]
            raise Failure(
                "With no network, setup fails as above, so no bundle was written. If it lacks a "
                f"file, name that with --include. Left out: {', '.join(left_out[:20]) or 'nothing'}"
            )

    def _mounts(self) -> Iterator[Mount]:
        """What the other host must have as well: the team's folders, and the weights."""
        yield Mount(str(self._folder), str(WORKSPACE))
        carried = {str(WORKSPACE), *(str(source.root) for source in self.sources)}
        others = {mount.target: mount for mount in self._place.mounts}
        for inside in self._baked.weights.values():
            folder = self._place.config.on_host(Path(inside))
            if folder and folder.is_dir():
                others[inside] = Mount(str(folder), inside, read_only=True)
        yield from (mount for target, mount in others.items() if target not in carried)

    def _copy(self, source: Source) -> Source:
        """Returns it with all that is left out."""
        if not source.root.is_relative_to(WORKSPACE):
            return source  # the image has it
        root, links_out = self._staged(source.root), []
        root.mkdir(parents=True, exist_ok=True)
        if (source.folder / ".git").exists():
            copy_history(source.folder, root)
        for name in sorted(source.files):
            if self._can_be_loaded(
                member_for(source.folder / name, self._as_checkout(root / name))
            ):
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(source.folder / name, root / name, follow_symlinks=False)
            else:
                links_out.append(name)
        left_out = {**source.left_out, f"links out of {WORKSPACE}": links_out}
        return replace(source, files=source.files.difference(links_out), left_out=left_out)

    def _can_be_loaded(self, member: tarfile.TarInfo) -> bool:
        return harm_in(member, self._repository.name) is None

    def _built_in(self, repository: Source) -> set[Path]:
        """What a clone of the repository lacks, and `box load` therefore adds."""
        listing = Listing.of(repository.folder)
        names = repository.files - listing.committed - listing.edited - listing.untracked
        own = (".devcontainer/", ".copier-answers.yml")
        return {self._repository / name for name in names if not name.startswith(own)}

    def _name_of(self, path: Path) -> str:
        if path in self._built:
            return f"{BUILT}/{path.relative_to(self._repository)}"
        if path.is_relative_to(self._repository):
            return f"{REPOSITORY}/{path.relative_to(self._folder)}"
        return self._as_checkout(path)

    def _as_checkout(self, path: Path) -> str:
        return f"{CHECKOUTS}/{path.relative_to(self._folder)}"

    def _staged(self, inside: PurePosixPath) -> Path:
        return self._folder / inside.relative_to(WORKSPACE)


@contextmanager
def staged_trees(engine: Engine, place: Workplace, baked: Baked) -> Iterator[Trees]:
    """Beside the checkouts, since the bundle's own disk may keep neither links nor exact times."""
    workspace = place.config.workspace
    if workspace is None or Path(place.repository.parent) != WORKSPACE:
        raise BadInput(f"{place.config.path} must keep the repository directly in {WORKSPACE}.")
    folder = Path(tempfile.mkdtemp(prefix="bundling-", dir=workspace / OWN_FOLDER))
    try:
        (folder / OWN_FOLDER).mkdir()
        for note in (workspace / OWN_FOLDER / name for name in SETUPS_NOTES):
            if note.exists():
                shutil.copy2(note, folder / OWN_FOLDER)
        yield Trees(folder, engine, place, baked)
    finally:
        remove_folder(folder, workspace, engine)


def _entries(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders.sort()
        yield from (Path(parent, name) for name in sorted([*folders, *names]))
