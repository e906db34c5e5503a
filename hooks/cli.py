"""The `box` command. A subcommand's module has `NAME_arguments` and `NAME_command`."""

from __future__ import annotations

import argparse
import importlib
import io
import sys
from pathlib import Path

from . import Box
from .report import Failure, redact

COMMANDS = {
    "check": ("host.check", "on the host: list what it lacks for this container"),
    "cards": ("host.personal", "on the host: write your personal configuration"),
    "build": ("host.lifecycle", "on the host: build the image and check its stack"),
    "run": ("host.lifecycle", "on the host: open a shell or run a command, without an editor"),
    "stop": ("host.lifecycle", "on the host: stop the container, which frees its cards"),
    "setup": ("container.setup", "in the container: install, run pip check and the smoke test"),
    "smoke": ("container.smoke", "in the container: compare each card's results with the CPU's"),
    "lock": ("container.lock", "in the container: record commits and package versions"),
    "doctor": ("doctor", "anywhere: name the causes of failures in a log or this container"),
}


def main(folder: Path, argv: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    parser = argparse.ArgumentParser(prog="box", description="Work with this dev container.")
    commands = parser.add_subparsers(dest="subcommand", required=True, metavar="COMMAND")
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:  # nothing is byte-compiled, so load only what will run
            module = importlib.import_module(f"{__package__}.{module_name}")
            getattr(module, f"{name}_arguments")(command)
    args = parser.parse_args(argv)
    try:
        return int(getattr(module, f"{args.subcommand}_command")(Box(folder), args))
    except Failure as failure:
        print(redact(f"box {args.subcommand}: {failure}"), file=sys.stderr)
        return failure.status
    except OSError as error:
        print(redact(f"box {args.subcommand}: {error}"), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        # Not 130: the Dev Containers CLI takes that for success.
        print(f"\nbox {args.subcommand}: interrupted. Run it again to go on.", file=sys.stderr)
        return 1
