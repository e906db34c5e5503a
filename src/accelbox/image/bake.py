"""Three layers on the dev container's image, of which the lower two are used again if they can be.

packages   what `box setup` installs, in a scratch container with the real folders mounted
sources    the committed and the built files of the repository and the checkouts
changes    whatever differs from that now, and the record of what is in the image
"""

import json
import os
import re
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from hooks import WORKSPACE, Box
from hooks.host.engine import Engine
from hooks.host.image import build_image
from hooks.install.state import read_state, write_state
from hooks.model.paths import Paths
from hooks.support.errors import BadInput, Failure
from hooks.support.files import digest
from hooks.support.owned import Owned
from hooks.support.secrets import secrets_in

from ..git_adapter import ignored
from ..terminal import excerpt, tell
from .layers import Layer, identity
from .scratch import Scratch, scratch
from .sources import MIB, Selection, Source
from .workplace import Workplace

RECORD = "/opt/accelbox/baked.json"
INSIDE = "hooks.install.baking"
# The grammar of github.com/distribution/reference, without a digest.
TAG = re.compile(
    r"([A-Za-z0-9.-]+(:\d+)?/)?(?:[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*(?:/(?=[a-z0-9])|(?=:|$)))+"
    r"(:\w[\w.-]{0,127})?",
    re.ASCII,
)
BOX_FILES = ("box", "box.json", "box.lock", "custom.json", "checks", "hooks")
LARGEST_CHANGE = 32 * MIB  # of committed files; past it the sources are laid down anew


@dataclass(frozen=True)
class Baked:
    id: str
    sources: list[Source]  # the repository first
    weights: Mapping[str, str]  # left out; each with the folder where the code looks for it


@dataclass(frozen=True)
class Earlier:
    """The lower layers of the last bake."""

    inputs: str = ""
    packages: str = ""  # an image, as is the next
    sources: str = ""
    variables: Mapping[str, str] = field(default_factory=dict)
    stamps: Mapping[str, str] = field(default_factory=dict)  # of each file in `sources`


def bake(box: Box, tag: str, include: Sequence[str] = ()) -> Baked:
    if len(tag) > 255 or not TAG.fullmatch(tag):
        raise BadInput(
            f"{excerpt(tag)} is not an image's name. Give one in lower case, such as "
            "registry.example.com/team/model:1"
        )
    if not (box.folder / f"{INSIDE.replace('.', '/')}.py").exists():
        raise BadInput(f"These hooks cannot bake an image. First run: {box.paths.update_command}")
    engine = Engine()
    baked = _Oven(box, engine, Workplace(box, engine), include).bake()
    engine.call("tag", baked.id, tag)
    return baked


class _Oven:
    def __init__(self, box: Box, engine: Engine, place: Workplace, include: Sequence[str]) -> None:
        self.box, self.engine, self.place, self.include = box, engine, place, include
        self.secrets = {*secrets_in(os.environ), *secrets_in(place.variables)}
        kept = place.on_host(PurePosixPath(Paths(Path(place.folder)).kept))
        if kept is None:
            raise BadInput(f"{place.config.path} mounts no folder at {WORKSPACE}. Restore it.")
        self._memory = kept / "baked.json"
        self.earlier = Earlier(**read_state(self._memory) or {})

    def bake(self) -> Baked:
        described = self._provide_packages()
        sources = self._select(described)
        files = {str(s.root / name): s.folder / name for s in sources for name in s.files}
        uncommitted = {str(s.root / name) for s in sources for name in s.uncommitted}
        stamps = {name: identity(path) for name, path in files.items()}
        if not self._sources_still_serve(files, uncommitted, stamps):
            settled = {name: files[name] for name in files.keys() - uncommitted}
            image = self._lay_sources(sources, settled)
            self._remember(sources=image, stamps={name: stamps[name] for name in settled})

        laid = self.earlier.stamps
        links = {str(self.place.repository / n): to for n, to in described["weights"].items()}
        changes = Layer(
            files={name: path for name, path in files.items() if stamps[name] != laid.get(name)},
            links={name: to for name, to in links.items() if not _is_taken(name, files)},
            texts={RECORD: _record(self.box, sources, described["packages"])},
        )
        flags = [f"--workdir={self.place.repository}"]
        flags += [f"--label=org.opencontainers.image.revision={sources[0].commit or ''}"]
        with self._without_mounts(self.earlier.sources, flags, self.earlier.variables) as container:
            self._put(container, changes, instead_of=laid.keys() - files.keys())
            return Baked(container.commit(), sources, described["weights"])

    def _provide_packages(self) -> dict[str, Any]:
        place = self.place
        base = self.engine.id_of(build_image(place.needs, place.config, self.engine)) or ""
        inputs = digest(base, self.box.generated, self.box.custom(), place.teams_variables)
        if inputs == self.earlier.inputs and self.engine.has_image(self.earlier.packages):
            with self._with_mounts(self.earlier.packages) as container:
                described = self._ask(container, "describe", place.variables)
            if not described["pending"]:
                return described
            tell(f"{described['pending']}, so the packages are installed anew.", stderr=True)

        with self._with_mounts(base) as container:
            started = time.time()
            self._set_up(container)
            request = {"since": started - 1, "secrets": sorted(self.secrets)}
            described = self._ask(container, "seal", {}, request)
            if described["leaking"]:
                raise Failure(
                    f"Setup wrote a token or a password into {', '.join(described['leaking'][:5])}"
                    ", so nothing was baked. Have that step read it from a variable instead."
                )
            for path in described["dropped"]:
                tell(f"{path} holds a token or a password, and is left out.", stderr=True)
            self.earlier = Earlier(inputs, variables=described["variables"])
            self._remember(packages=container.commit())
        return described

    def _set_up(self, container: Scratch) -> None:
        variables = {**container.engines_variables, **self.place.variables}
        flags = [f"--user={self.place.config.remote_user}", f"--workdir={self.place.repository}"]
        command = ["python3", f"{self.place.folder}/box", "setup", "--no-smoke", "--no-weights"]
        if container.show(*command, flags=flags, variables=variables):
            raise Failure("Setup failed, so nothing was baked. Fix the cause, then bake again.")

    def _ask(
        self, container: Scratch, question: str, variables: Mapping[str, str], request: object = ""
    ) -> dict[str, Any]:
        done = container.run(
            *("python3", "-B", "-m", INSIDE, question),
            flags=[f"--workdir={self.place.folder}"],
            variables=variables,
            input=json.dumps(request).encode(),
        )
        if done.returncode:
            raise Failure("The container could not be made into an image; the cause is above.")
        answer: dict[str, Any] = json.loads(done.stdout)
        return answer

    def _select(self, described: Mapping[str, Any]) -> list[Source]:
        place = self.place
        made = list(map(PurePosixPath, described["made"]))
        if ignored(self.box.repository, [self.box.folder / "box.json"]):  # a job needs `box`
            made += [place.folder / name for name in BOX_FILES]
        selection = Selection(made, self.include, sorted(self.secrets), place.repository)
        roots = dict.fromkeys([place.repository, *map(PurePosixPath, described["sources"])])
        outermost = [root for root in roots if roots.keys().isdisjoint(root.parents)]
        folders = {root: place.on_host(root) for root in outermost}
        return [selection.of(root, folder) for root, folder in folders.items() if folder]

    def _sources_still_serve(
        self, files: Mapping[str, Path], uncommitted: set[str], stamps: Mapping[str, str]
    ) -> bool:
        """A layer above can hide a file, but one that is now kept out must be in no layer."""
        laid = self.earlier.stamps
        if not (self.earlier.sources and self.engine.has_image(self.earlier.sources)):
            return False
        dropped = (self.place.on_host(PurePosixPath(name)) for name in laid.keys() - files.keys())
        if any(path and os.path.lexists(path) for path in dropped):
            return False
        changed = (name for name in files.keys() - uncommitted if stamps[name] != laid.get(name))
        return sum(files[name].lstat().st_size for name in changed) <= LARGEST_CHANGE

    def _lay_sources(self, sources: Sequence[Source], files: Mapping[str, Path]) -> str:
        roots = [str(source.root) for source in sources]
        with self._without_mounts(self.earlier.packages, [], {}) as container:
            self._put(container, Layer(files), instead_of=roots)
            # A job may be unable to write bytecode. By hash, as an edit may keep a file's time.
            compile_all = ["-m", "compileall", "-qq", "-j0", "--invalidation-mode=checked-hash"]
            container.run(
                "sh", "-c", 'umask 022; exec "$@" 2>&-', "-", "python3", *compile_all, *roots
            )
            return container.commit()

    def _put(self, container: Scratch, layer: Layer, instead_of: Iterable[str]) -> None:
        gone = b"\0".join(map(os.fsencode, instead_of))
        if gone and container.run("xargs", "-0", "rm", "-rf", "--", input=gone).returncode:
            raise Failure("Old files could not be taken out of the image; the cause is above.")
        with container.unpacking() as stream:
            layer.write(stream)

    def _with_mounts(self, image: str) -> AbstractContextManager[Scratch]:
        return scratch(self.engine, image, self.place.flags, self.place.teams_variables)

    def _without_mounts(
        self, image: str, flags: Sequence[str], variables: Mapping[str, str]
    ) -> AbstractContextManager[Scratch]:
        return scratch(self.engine, image, ["--network=none", *flags], variables)

    def _remember(self, **changes: Any) -> None:
        self.earlier = replace(self.earlier, **changes)
        write_state(Owned(self._memory.parent), self._memory, asdict(self.earlier))


def _is_taken(name: str, files: Iterable[str]) -> bool:
    return any(f"{file}/".startswith(f"{name}/") for file in files)


def _record(box: Box, sources: Sequence[Source], packages: Mapping[str, str]) -> str:
    repository, *checkouts = (
        {"name": source.name, "commit": source.commit, "uncommitted": source.uncommitted}
        for source in sources
    )
    record = {
        "format": 1,
        "base_image": box.image,
        "repository": repository,
        "checkouts": checkouts,
        "packages": packages,
    }
    return json.dumps(record, indent=2) + "\n"
