"""`box status`: ready or not and why, the checkouts and the disk; on the host, also the cards."""

from __future__ import annotations

import argparse
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Mapping, Sequence

from ..host.configuration import FILE_NAME, Configuration
from ..host.container import Container, container_of
from ..host.engine import Engine
from ..host.holders import free_cards
from ..host.needs import Needs
from ..host.personal import Personal
from ..model.box import Box
from ..model.cards import listed
from ..model.paths import Paths, in_container
from ..model.work import Work, checkouts_in
from ..support.errors import Failure
from ..support.language import tr
from ..support.owned import Owned
from ..support.process import background
from ..support.results import columns, padded, say
from ..support.secrets import redact
from ..support.sizes import Size, size_of

SECONDS_TO_MEASURE = 0.5  # for all folders together


@dataclass
class Status:
    why_not_ready: str | None
    checkouts: Sequence[Work] = ()
    disk: Mapping[str, Size] = field(default_factory=dict)
    containers: Sequence[Container] | None = None  # None, here and below: not known here
    free_cards: Sequence[int] | None = None


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print it as JSON")
    parser.add_argument("--ready-only", action="store_true", help="leave out all but readiness")


def main(box: Box, args: argparse.Namespace) -> int:
    """A report, so its exit status is 0 whether the container is ready or not."""
    if in_container():
        workspace: Path | None = box.paths.workspace
        asking = background(_from_within, box)
    else:
        config = Configuration(box.paths, personal=Personal(Needs.of(box)).path.exists())
        workspace = config.workspace
        asking = background(_from_the_host, box, config, args.ready_only)
    checkouts, disk = _contents(None if args.ready_only else workspace)
    status = asking.result()
    status.checkouts, status.disk = checkouts, disk
    if args.json:
        _print_json(status)
    else:
        _print(status, box.repository.name)
    return 0


def _from_within(box: Box) -> Status:
    from ..install.readiness import why_not_ready  # the host is spared compiling all of setup

    return Status(why_not_ready(box))


def _from_the_host(box: Box, config: Configuration, ready_only: bool) -> Status:
    try:
        engine = Engine()
        containers = engine.containers()
    except Failure as failure:
        return Status(str(failure))
    files = [folder / FILE_NAME for folder in (box.paths.folder, box.paths.personal)]
    own = [container for container in containers if any(map(container.made_from, files))]
    running = [container for container in containers if container.running]
    with_cards = box.host.route.select and not ready_only
    free = background(free_cards, box.host, running) if with_cards else None
    candidates = filter(None, [container_of(config, own), *own])
    asked = next((container for container in candidates if container.running), None)
    why = _ask(asked, config, engine, box.paths)
    return Status(why, containers=own, free_cards=free.result() if free else None)


def _ask(
    container: Container | None, config: Configuration, engine: Engine, paths: Paths
) -> str | None:
    if container is None or container.inside is None:
        return tr("No container is running. Start one: {box} run", box=paths.host_command)
    if engine.holds(container, paths.repository) is False:
        return tr("{name} works on a folder that has been moved or deleted", name=container.name)
    question = ["python3", str(container.inside.folder / "box"), "status", "--json", "--ready-only"]
    answer = engine.ask("exec", f"--user={config.remote_user}", container.id, *question)
    try:
        why: str | None = json.loads(answer.output)["why"]
    except (KeyError, TypeError, ValueError):
        errors = answer.errors.strip() or tr("it may be busy")
        return tr("{name} did not answer: {errors}", name=container.name, errors=errors)
    return why


def _contents(workspace: Path | None) -> tuple[list[Work], dict[str, Size]]:
    if workspace is None:
        return [], {}
    checkouts = list(filter(Owned(workspace).holds, checkouts_in(workspace)))  # not the mounts
    readings = [background(Work.of, folder) for folder in checkouts]
    kept = [path for path in sorted(workspace.glob(".accelbox/*")) if os.path.isdir(path)]
    folders = [*checkouts, *kept]
    disk = {
        str(folder.relative_to(workspace)): size_of(folder, SECONDS_TO_MEASURE / len(folders))
        for folder in folders
    }
    return [reading.result() for reading in readings], disk


def _print_json(status: Status) -> None:
    report: dict[str, object] = {
        "ready": status.why_not_ready is None,
        "why": status.why_not_ready and redact(status.why_not_ready),
        "checkouts": [asdict(work) for work in status.checkouts],
        "disk": [dict(folder=name, **size._asdict()) for name, size in status.disk.items()],
    }
    if status.containers is not None:
        report["containers"] = [
            {"name": container.name, "running": container.running, "devices": container.devices}
            for container in status.containers
        ]
        report["free_cards"] = status.free_cards
    print(json.dumps(report, indent=2))


def _print(status: Status, name: str) -> None:
    why = status.why_not_ready
    say(f"{name} is NOT ready. {why.rstrip('.')}" if why else f"{name} is ready.")
    _section(tr("Checkouts"), {work.name: str(work) for work in status.checkouts})
    _section(tr("Disk"), {folder: str(size) for folder, size in status.disk.items()})
    _section(tr("Containers"), {each.name: _state(each) for each in status.containers or []})
    if status.free_cards is not None:
        cards = listed(status.free_cards) or tr("none")
        say(tr("Cards that no container holds: {cards}", cards=cards))


def _state(container: Container) -> str:
    if container.running:
        return tr("running, devices {devices}", devices=container.devices)
    return tr("stopped")


def _section(title: str, rows: Mapping[str, str]) -> None:
    if rows:
        width = max(map(columns, rows))
        lines = (f"  {padded(name, width)}  {text}" for name, text in rows.items())
        say("\n".join([title, *lines]))
