"""The `accelbox` command. Each subcommand is a module with `main(args)`."""

import importlib
import io
import sys
from argparse import REMAINDER, ArgumentParser, Namespace
from pathlib import Path
from typing import NoReturn

from hooks.support.errors import Failure, system_failure
from hooks.support.secrets import scrub
from hooks.support.version import VERSION

from .job import options as job_options
from .terminal import tell


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(scrub(message))  # it quotes what was typed


def _parser() -> ArgumentParser:
    parser = _Parser(prog="accelbox", description="Dev containers for accelerators.")
    parser.add_argument("--version", action="version", version=f"accelbox {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, module: str = "") -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(module=module or name)
        return added

    new = command("new", "give a repository a dev container")
    update = command("update", "change answers, or move to a newer template")
    detect = command("detect", "name this host's cards and driver")
    listing = command("list", "show vendors, version sets and presets", "listing")
    validate = command("validate", "check a repository's container files, for its CI")
    importer = command(
        "import", "turn a script, Compose file or devcontainer.json into answers", "importer"
    )
    plan = command("plan", "show what setup would install, without an engine or a card")
    image = command("image", "bake the repository, its checkouts and its packages into an image")
    bundle = command("bundle", "write one file for a host with no network")

    for each in (new, update, validate, image, bundle, plan):
        where = "the repository (default: here), or its .devcontainer[/NAME]"
        each.add_argument(
            "destination", metavar="DEST", type=Path, nargs="?", default=".", help=where
        )
    for each in (new, update):
        each.add_argument(
            "-d", "--data", action="append", default=[], metavar="NAME=VALUE", help="one answer"
        )
        each.add_argument(
            "--data-file", metavar="FILE", help="answers in YAML; - is standard input"
        )
        each.add_argument("--defaults", action="store_true", help="ask nothing")
    for each in (new, detect):
        pasted = "read pasted smi output instead of this host; - is standard input"
        each.add_argument("--from", dest="smi", metavar="FILE", help=pasted)
    for each in (detect, listing, validate, importer, plan):
        each.add_argument("--json", action="store_true", help="print JSON")
    new.add_argument("--overwrite", action="store_true", help="replace an existing container")
    update.add_argument("--dry-run", action="store_true", help="show what would change")
    update.add_argument("--template", metavar="URL", help="the template's Git address, to record")
    update.add_argument(
        "-r", "--vcs-ref", metavar="REF", help="its commit, or :current: (default: the newest tag)"
    )
    listing.add_argument("kind", nargs="?", choices=["vendors", "sets", "presets"])
    listing.add_argument("--vendor", help="only this vendor's")
    listing.add_argument("--chip", help="only this chip's")
    plan.add_argument(
        "--arch", choices=["x86_64", "aarch64"], help="the server's CPU (default: this machine's)"
    )
    image.add_argument("--tag", required=True, metavar="NAME", help="such as registry/team/model:1")
    bundle.add_argument("--output", required=True, type=Path, metavar="FILE", help="a tar file")
    for each in (image, bundle):
        each.add_argument(
            "--include",
            action="append",
            default=[],
            metavar="PATTERN",
            help="also take these files, though Git ignores them or they look like weights",
        )
    importer.add_argument(
        "--from", dest="source", default="-", metavar="FILE", help="default: standard input"
    )
    importer.add_argument("--service", metavar="NAME", help="which service of a Compose file")
    importer.add_argument("words", nargs=REMAINDER, help="the command itself, or a file")
    job_options.add(command("job", "print a job that runs a baked image", "job.command"))
    return parser


def _parse(argv: list[str]) -> Namespace:
    parser = _parser()
    if argv[:1] == ["job"] and "--" in argv:  # the rest is the script's, whatever it looks like
        end = argv.index("--")
        return parser.parse_args(argv[:end], Namespace(script=argv[end + 1 :]))
    args = parser.parse_args(argv)
    if args.command == "import" and args.words[1:] and args.words[1].startswith("--"):
        # The words may be a whole command, with flags of its own. Ours may follow a file too.
        first, *flags = args.words
        again, others = parser.parse_known_args([*argv[: -len(args.words)], *flags])
        if not again.words and not others and first != "--":
            again.words = [first]
            return again
    return args


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    args = _parse(sys.argv[1:] if argv is None else argv)
    try:
        # Copier is slow to load, and not every command needs it.
        return int(importlib.import_module(f"{__package__}.{args.module}").main(args))
    except (Failure, OSError) as error:
        failure = error if isinstance(error, Failure) else system_failure(error)
        tell(scrub(f"accelbox {args.command}: {failure}"), stderr=True)
        return failure.status
    except (KeyboardInterrupt, EOFError):
        tell(f"\naccelbox {args.command}: interrupted.", stderr=True)
        return 130
