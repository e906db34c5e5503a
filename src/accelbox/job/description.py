"""A job, as far as it is the same on every scheduler."""

import os
import posixpath
import re
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from hooks import WORKSPACE, Box
from hooks.launch.script import Script
from hooks.model.mounts import Mount
from hooks.support.errors import BadInput

from .. import catalog
from ..catalog import Data
from ..terminal import excerpt
from . import values

PLACED_BY_THE_JOB = re.compile(r"(PET_)?(NNODES|NODE_RANK|MASTER_ADDR)|RANK|(LOCAL_)?WORLD_SIZE")
IMAGE = r"[A-Za-z0-9][\w.:/-]*(@sha256:[0-9a-f]{64})?"


@dataclass(frozen=True)
class Job:
    box: Box
    layer: Data  # the catalog's vendor, with its release and chip
    name: str
    nodes: int
    devices: int  # on each node. A card may be several
    command: Sequence[str]
    own_env: dict[str, str]
    passed_env: Sequence[str]  # by name
    own_volumes: Sequence[Mount]
    default_volumes: bool
    interface: str | None
    cpus: int | None
    memory: int | None  # in MiB, as is the next
    shared_memory: int
    warnings: list[str]

    @classmethod
    def of(cls, box: Box, args: Namespace) -> "Job":
        if box.vendor not in catalog.vendors():
            raise BadInput(f"This accelbox knows no vendor {box.vendor}. Install a newer one.")
        words = getattr(args, "script", [])
        _require_text(words, vars(args).values())
        script = Script.parse(words, box.repository)
        nodes, cards = values.count("--nodes", args.nodes, 1, 100_000), _cards(box, args.cards)
        devices = 0 if box.device.type == "cpu" else cards * box.host.dies
        own_env, passed_env = _variables(args.env)
        if args.interface:
            values.matching("--interface", args.interface, r"[\w.:@,^=-]+", "a name such as eth0")
        return cls(
            box=box,
            layer=catalog.layered(box.vendor, box.sdk.version, box.chip),
            name=_name(box, args.name),
            nodes=nodes,
            devices=devices,
            command=_command(words, cards if devices else 0, args),
            own_env=own_env,
            passed_env=passed_env,
            own_volumes=[_volume(text) for text in args.volume],
            default_volumes=not args.no_default_volumes,
            interface=args.interface,
            cpus=values.count("--cpus", args.cpus, 1, 65_535) if args.cpus else None,
            memory=values.mebibytes("--memory", args.memory) if args.memory else None,
            shared_memory=_shared_memory(box, args.shm_size),
            warnings=[*_remarks(box, cards), *_remarks_on(script, box, nodes, devices)],
        )

    @property
    def workdir(self) -> str:
        return f"/{WORKSPACE.name}/{self.box.repository.name}"

    def facts(self, part: str) -> Data:
        """One part of the catalog's `cluster`. A job without cards needs none."""
        found: Data = self.layer.get("cluster", {}).get(part, {})
        return found if self.devices else {}

    def env(self, usual_interface: str | None = None) -> dict[str, str]:
        network, interface = self.facts("network"), self.interface or usual_interface
        names = filter(None, ["GLOO_SOCKET_IFNAME", network.get("interface_variable")])
        ours = network.get("env", {}) | (dict.fromkeys(names, interface) if interface else {})
        return {name: ours[name] for name in ours if name not in self.passed_env} | self.own_env

    def volumes(self, driver_paths: Iterable[str]) -> list[Mount]:
        """The user's replace ours of the same target."""
        usual = [Mount(path, path, read_only=True) for path in driver_paths if self.devices]
        usual += [Mount(path, path) for path in [self.box.data_dir] if path]
        chosen = [*(usual if self.default_volumes else []), *self.own_volumes]
        baked = [self.workdir, *(f"{WORKSPACE.as_posix()}/{n}" for n in self.box.editor.checkouts)]
        for mount in chosen:
            for path in map(PurePosixPath, [*baked, "/opt/accelbox"]):
                if path.is_relative_to(mount.target):
                    raise BadInput(
                        f"A volume at {mount.target} would hide the image's {path}. "
                        f"Mount it elsewhere, such as at {self.workdir}/output."
                    )
        return list({mount.target: mount for mount in chosen}.values())


def image_in_a_registry(name: str) -> str:
    advice = "a name such as registry.example.com/team/model:1, with no login"
    return values.matching("--image", name, rf"(?!.*//){IMAGE}", advice)


def _require_text(words: Sequence[str], others: Iterable[object]) -> None:
    typed = (one for value in others for one in (value if isinstance(value, list) else [value]))
    if any(isinstance(one, str) and re.search("[\0\ud800-\udfff]", one) for one in typed):
        raise BadInput("An argument is not UTF-8 text. Type it in a UTF-8 terminal.")
    if position := values.secret_among(words):
        raise BadInput(
            f"Word {position} after -- looks like a secret, and others can read a job. "
            "Have the script read a variable, and pass that with --env NAME or --secret."
        )


def _cards(box: Box, typed: str | None) -> int:
    if typed is None and box.device.type != "cpu":
        raise BadInput("Say how many cards each node takes, such as --cards 8.")
    return values.count("--cards", typed or "0", 0, 256)


def _name(box: Box, typed: str | None) -> str:
    """A Service's rule is the strictest, and one rule lets a name serve everywhere."""
    if typed is not None:
        advice = "up to 63 lower-case letters, digits and hyphens, starting with a letter"
        return values.matching("--name", typed, "[a-z]([a-z0-9-]{0,61}[a-z0-9])?", advice)
    words = re.findall("[a-z0-9]+", box.repository.name.lower())
    return "-".join(words if words and words[0][0].isalpha() else ["job", *words])[:40].rstrip("-")


def _command(words: Sequence[str], cards: int, args: Namespace) -> list[str]:
    if args.no_check and args.collective:
        raise BadInput("--collective is a check. Leave out either it or --no-check.")
    flags = [f"--cards={cards}"]
    flags += ["--no-check"] * args.no_check + ["--collective"] * args.collective
    flags += [f"--wait={values.count('--wait', args.wait, 1, 10**6)}"] if args.wait else []
    return ["box", "launch", *flags, "--", *words]


def _variables(texts: Iterable[str]) -> tuple[dict[str, str], list[str]]:
    given: dict[str, str | None] = {}
    for name, equals, value in (text.partition("=") for text in texts):
        values.matching("--env", name, r"[A-Za-z_]\w*", "NAME=VALUE, or NAME alone")
        if PLACED_BY_THE_JOB.fullmatch(name):
            raise BadInput(f"The job sets {name} itself, from --nodes. Leave it out.")
        if values.holds_a_secret(name, value):
            raise BadInput(
                f"The value of {name} looks like a secret, and others can read a job. On "
                f"Kubernetes, keep it in a Secret and give --secret. Elsewhere, give --env {name}."
            )
        given[name] = value if equals else None
    with_values = {name: value for name, value in given.items() if value is not None}
    return with_values, [name for name in given if name not in with_values]


def _volume(text: str) -> Mount:
    source = r"(/[^:,\"\x00-\x1f]*|[A-Za-z0-9][\w.-]*)"
    advice = "/PATH:/TARGET or NAME:/TARGET, with no comma or quote; add :ro for read-only"
    values.matching("--volume", text, rf"{source}:/[^:,\"\x00-\x1f]*(:r[ow])?", advice)
    mount = Mount.from_short(text)
    return replace(mount, target=posixpath.normpath("/" + mount.target.lstrip("/")))


def _shared_memory(box: Box, typed: str | None) -> int:
    size = typed or box.host.shm_size or "16g"
    if not typed and size.rstrip("bB").isdecimal():  # Docker also takes bytes
        return max(1, int(size.rstrip("bB")) >> 20)
    return values.mebibytes("--shm-size", size)


def _remarks(box: Box, cards: int) -> Iterator[str]:
    if box.device.type == "cpu" and cards > 1:
        yield "This container has no cards, so each node runs one process."
    elif cards > box.host.cards_per_host:
        yield f"--cards counts for each node, which usually has {box.host.cards_per_host}."
    if not (box.folder / "hooks/commands/launch.py").exists():
        yield f"This container has no `box launch`. Run `{box.paths.update_command}`, and bake."


def _remarks_on(script: Script, box: Box, nodes: int, devices: int) -> Iterator[str]:
    """Better now than after hours in a queue."""
    is_ours = not script.name.startswith(("/", ".."))
    if script.kind != "module" and is_ours and not os.path.isfile(box.repository / script.name):
        yield f"The job starts in the repository, which has no {excerpt(script.name)}."
    yield from script.warnings(nodes, devices or 1, folder=box.repository)
