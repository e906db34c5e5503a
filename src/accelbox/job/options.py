"""The flags of `accelbox job`, and the schedulers that each one is for."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import NamedTuple

from hooks.support.errors import BadInput

PODS = ("kubernetes", "volcano")
SCHEDULERS = (*PODS, "slurm", "docker")


class Option(NamedTuple):
    flag: str
    value: str  # its name in the help; empty for a switch
    summary: str
    on: tuple[str, ...] = SCHEDULERS
    repeats: bool = False


OPTIONS = [
    Option("--name", "NAME", "the job's (default: the repository's)"),
    Option("--volume", "SOURCE:/TARGET[:ro]", "a node's path, or a claim's name", repeats=True),
    Option("--no-default-volumes", "", "mount neither the driver nor data_dir"),
    Option("--env", "NAME[=VALUE]", "without a value, taken from where it starts", repeats=True),
    Option("--interface", "NAME", "the network interface between the nodes"),
    Option("--cpus", "N", "for each node"),
    Option("--memory", "SIZE", "for each node, such as 512G"),
    Option("--no-check", "", "start without checking the cards"),
    Option("--collective", "", "check an all-reduce across the nodes first"),
    Option("--wait", "SECONDS", "how long the nodes wait for each other"),
    Option("--queue", "NAME", "Kueue's or Volcano's queue, or a partition", (*PODS, "slurm")),
    Option("--shm-size", "SIZE", "of /dev/shm (default: the dev container's)", (*PODS, "docker")),
    Option("--resource", "NAME", "the cluster's name for a card", PODS),
    Option("--namespace", "NAME", "where the job goes", PODS),
    Option("--runtime-class", "NAME", "where the vendor's runtime is not the default", PODS),
    Option("--node-selector", "KEY=VALUE", "a label that the nodes must have", PODS, True),
    Option("--label", "KEY=VALUE", "for the job and its pods", PODS, True),
    Option("--annotation", "KEY=VALUE", "for the job and its pods", PODS, True),
    Option("--secret", "NAME", "a Secret whose keys become variables", PODS, True),
    Option("--pull-secret", "NAME", "the registry's login", PODS, True),
    Option("--host-network", "", "use the nodes' own network", PODS),
    Option("--mindcluster", "", "for Ascend's build of Volcano", ("volcano",)),
    Option("--gres", "NAME[:TYPE]", "the cluster's name for a card, or none", ("slurm",)),
    Option("--pyxis", "", "use Pyxis instead of Apptainer", ("slurm",)),
]


def add(parser: ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s [DEST] --on SCHEDULER --image NAME --nodes N --cards N [OPTION...] "
        "-- SCRIPT [ARG...]"
    )
    where = "the repository (default: here), or its .devcontainer[/NAME]"
    parser.add_argument(
        "destination", metavar="DEST", type=Path, nargs="?", default=".", help=where
    )
    parser.add_argument("--on", required=True, choices=SCHEDULERS, help="the scheduler")
    parser.add_argument("--image", required=True, metavar="NAME", help="from `accelbox image`")
    parser.add_argument("--nodes", default="1", metavar="N", help="how many (default: 1)")
    parser.add_argument("--cards", metavar="N", help="how many on each node")
    groups = {
        on: parser.add_argument_group("for all" if on == SCHEDULERS else f"for {', '.join(on)}")
        for on in dict.fromkeys(option.on for option in OPTIONS)
    }
    for flag, value, summary, on, repeats in OPTIONS:
        if repeats:
            groups[on].add_argument(flag, metavar=value, help=summary, action="append", default=[])
        elif value:
            groups[on].add_argument(flag, metavar=value, help=summary)
        else:
            groups[on].add_argument(flag, help=summary, action="store_true")


def refuse_those_of_other_schedulers(args: Namespace) -> None:
    for option in OPTIONS:
        if args.on not in option.on and vars(args)[option.flag[2:].replace("-", "_")]:
            raise BadInput(f"Only {' or '.join(option.on)} takes {option.flag}. Leave it out.")
