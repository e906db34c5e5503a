"""A script to run on each node, for servers that have no scheduler."""

import re
from argparse import Namespace
from collections.abc import Iterator

from hooks.model.cards import listed

from .description import Job, image_in_a_registry
from .scripts import continued, join, quote, required

PLACE = """\
# Written by `accelbox job`. On each node, run: bash FILE RANK ADDRESS
# RANK counts the nodes from 0, and ADDRESS is that of node 0.
set -euo pipefail
export NODE_RANK=${1:-${NODE_RANK:?give the rank of this node, and the address of node 0}}
export MASTER_ADDR=${2:-${MASTER_ADDR:?give the address of node 0 after the rank}}"""
ALONE = """\
# Written by `accelbox job`. Start it with: bash FILE
set -euo pipefail
export NODE_RANK=0"""
IN_THE_SHELL = {"{n}": '"$device"', "{list}": '"$devices"'}


def write(job: Job, args: Namespace) -> str:
    route = job.box.host.route
    driver_paths = [path for path, need in route.driver_paths.items() if need == "required"]
    host_ipc = job.devices and "--ipc=host" in route.run_args
    limits = {
        "shm-size": not host_ipc and f"{job.shared_memory}m",
        "cpus": job.cpus,
        "memory": job.memory and f"{job.memory}m",
    }
    program, *arguments = job.command
    lines = [
        "#!/bin/bash",
        PLACE if job.nodes > 1 else ALONE,
        *required(job.passed_env),
        *(_choose_devices(job) if job.devices else []),
        continued(
            f'exec docker run --rm --name="{job.name}-$(id -u)-$NODE_RANK" --network=host',
            join(f"--{name}={value}" for name, value in limits.items() if value),
            '"${cards[@]}"' if job.devices else "",
            *(quote(f"--mount={mount.long}") for mount in job.volumes(driver_paths)),
            f"--env=NNODES={job.nodes} --env=NODE_RANK --env=MASTER_ADDR --env=MASTER_PORT",
            *(quote(f"--env={name}={value}") for name, value in job.env().items()),
            join(f"--env={name}" for name in job.passed_env),
            join([f"--entrypoint={program}", image_in_a_registry(args.image)]),
            join(arguments),
        ),
    ]
    return "\n".join(lines) + "\n"


def _choose_devices(job: Job) -> Iterator[str]:
    """Lines that fill the array `cards` on the node, by the dev container's own route."""
    route = job.box.host.route
    yield "# Where these are taken, name as many others in DEVICES."
    yield f"devices=${{DEVICES:-{listed(range(job.devices))}}}"
    fixed = [f"--runtime={route.runtime}"] if route.runtime else []
    nodes = [f"--device={node}" for node, need in route.nodes.items() if need == "required"]
    yield f"cards=({join([*fixed, *route.run_args, *nodes])})"
    if route.select:
        parts = filter(None, re.split(r"(\{n\}|\{list\})", route.select.arg))
        add = f"cards+=({''.join(IN_THE_SHELL.get(part) or quote(part) for part in parts)})"
        each = "{n}" in route.select.arg
        yield f"for device in ${{devices//,/ }}; do {add}; done" if each else add
    optional = {
        node: f"--device={node}" for node, need in route.nodes.items() if need == "optional"
    }
    for path, need in route.driver_paths.items():
        is_ours = job.default_volumes and all(path != own.target for own in job.own_volumes)
        if need == "optional" and is_ours:
            optional[path] = f"--volume={path}:{path}:ro"
    for path, flag in optional.items():
        yield f"if [ -e {quote(path)} ]; then cards+=({quote(flag)}); fi"
