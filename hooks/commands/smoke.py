"""`box smoke`: compare each card's results with the CPU's, and run the project's checks."""

from __future__ import annotations

import argparse

from ..model.box import Box
from ..support.errors import BadInput
from ..support.language import tr
from ..support.records import typed
from ..support.results import show
from ..verify import smoke
from ..verify.collective import Torchrun

TORCHRUN_OPTIONS = {
    "nproc_per_node": (int, "processes here (default: one for each card)"),
    "nnodes": (int, "the number of machines"),
    "node_rank": (int, "this machine's number, from 0"),
    "master_addr": (str, "the address of machine 0"),
    "master_port": (int, "a free port on machine 0"),
    "rdzv_backend": (str, "such as c10d, in place of the three above"),
    "rdzv_endpoint": (str, "its HOST:PORT"),
    "rdzv_id": (str, "a name for this run"),
}


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.add_argument(
        "--also", action="append", default=[], metavar="NAME", help="run an on-request check too"
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        help=f"for each stage (default: ACCELBOX_SMOKE_TIMEOUT, or {smoke.DEFAULT_TIMEOUT})",
    )
    group = parser.add_argument_group("several cards or machines; the options are torchrun's")
    group.add_argument("--collective", action="store_true", help="check an all-reduce too")
    for name, (kind, summary) in TORCHRUN_OPTIONS.items():
        flags = dict.fromkeys([f"--{name.replace('_', '-')}", f"--{name}"])
        group.add_argument(*flags, type=kind, metavar="N" if kind is int else "TEXT", help=summary)


def main(box: Box, args: argparse.Namespace) -> int:
    torchrun = typed(Torchrun, vars(args))
    if torchrun.flags and not args.collective:
        raise BadInput(tr("torchrun's options apply to the all-reduce. Add --collective."))
    torchrun.validate()
    subject = smoke.Subject.of(box)
    results = smoke.run(subject, args.also, args.timeout, torchrun if args.collective else None)
    return show(results, args.json)
