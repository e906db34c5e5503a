"""Print the job on standard output, and what its user should know on standard error."""

import sys
from argparse import Namespace

from hooks import Box

from ..stage import containers
from ..terminal import tell
from . import docker, kubernetes, options, slurm, volcano
from .description import Job

WRITERS = {
    "kubernetes": kubernetes.write,
    "volcano": volcano.write,
    "slurm": slurm.write,
    "docker": docker.write,
}


def main(args: Namespace) -> int:
    options.refuse_those_of_other_schedulers(args)
    job = Job.of(Box(containers(args.destination)[0].folder), args)
    text = WRITERS[args.on](job, args)
    for warning in job.warnings:
        tell(f"warning: {warning}", stderr=True)
    sys.stdout.buffer.write(text.encode())  # for a Linux cluster, whatever this terminal is
    return 0
