"""Choose the command, and turn its errors into messages and exit statuses."""

from __future__ import annotations

import argparse
import enum
import importlib
import io
import os
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from .model.box import Box
from .model.origin import version_line
from .model.paths import in_container
from .support.errors import BadInput, Failure, system_failure
from .support.language import speak, tr
from .support.secrets import redact


class Where(enum.Enum):
    HOST = "on the host"
    CONTAINER = "in the container"
    ANYWHERE = "anywhere"


class Command(NamedTuple):
    where: Where
    summary: str


# Each is the module of that name in commands/, with `arguments(parser)` and `main(box, args)`.
COMMANDS = {
    "check": Command(Where.HOST, "list what it lacks for this container"),
    "cards": Command(Where.HOST, "write your personal configuration"),
    "build": Command(Where.HOST, "build the image and check its packages"),
    "run": Command(Where.HOST, "open a shell or run a command, with no editor"),
    "load": Command(Where.HOST, "take in a bundle, to work with no network"),
    "stop": Command(Where.HOST, "stop the container, which frees its cards"),
    "clean": Command(Where.HOST, "free caches, old images and stopped containers"),
    "setup": Command(Where.CONTAINER, "install, then run pip check and the smoke test"),
    "smoke": Command(Where.CONTAINER, "compare each card's results with the CPU's"),
    "launch": Command(Where.CONTAINER, "run a script under torchrun, on one node or many"),
    "lock": Command(Where.CONTAINER, "record commits and package versions"),
    "status": Command(
        Where.ANYWHERE, "say whether it is ready, and show checkouts, disk and cards"
    ),
    "doctor": Command(Where.ANYWHERE, "name the causes of failures in a log or this container"),
}


def main(folder: Path, argv: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    args = _parser(folder, argv).parse_args(argv)
    if in_container():
        os.umask(0o022)  # openEuler's Docker sets 027, which would hide our files from their user
    try:
        box = Box(folder)
        speak(box.translations())
        _require_place(COMMANDS[args.subcommand].where, box, argv)
        return int(args.main(box, args))
    except Failure as error:
        failure = error
    except OSError as error:
        failure = system_failure(error)
    except KeyboardInterrupt:
        # Not 130: the Dev Containers CLI takes that for success.
        print(file=sys.stderr)
        failure = Failure(tr("interrupted. Run it again to go on."))
    print(redact(f"box {args.subcommand}: {failure}"), file=sys.stderr)
    return failure.status


def _parser(folder: Path, argv: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="box", description="Work with this dev container.")
    parser.add_argument("--version", action="version", version=version_line(folder))
    subparsers = parser.add_subparsers(dest="subcommand", required=True, metavar="COMMAND")
    for name, command in COMMANDS.items():
        summary = f"{command.where.value}: {command.summary}"
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:  # no bytecode is kept, so only what will run is compiled
            module = importlib.import_module(f".commands.{name}", __package__)
            module.arguments(subparser)
            subparser.set_defaults(main=module.main)
    return parser


def _require_place(where: Where, box: Box, argv: list[str]) -> None:
    typed, on_host = " ".join(map(shlex.quote, argv)), box.paths.host_command
    if where is Where.HOST and in_container():
        raise BadInput(
            tr(
                "This is the container, and that command is for the host. "
                "In a terminal of the host, in the repository, run: {on_host} {typed}",
                on_host=on_host,
                typed=typed,
            )
        )
    if where is Where.CONTAINER and not in_container():
        raise BadInput(
            tr(
                "This is the host, and that command is for the container. Reopen in Container, "
                "or open a shell there with `{on_host} run`. Then run: box {typed}",
                on_host=on_host,
                typed=typed,
            )
        )
