"""A batch script that starts one container on each node, under Apptainer or Pyxis."""

import re
from argparse import Namespace

from hooks.model.mounts import Mount
from hooks.support.errors import BadInput

from . import values
from .description import IMAGE, Job, image_in_a_registry
from .scripts import continued, join, quote, required

IMAGE_FILE = re.compile(r"\.{0,2}/.*|[^:]*\.(sif|sqsh)")
APPTAINER = ("apptainer", "exec", "--no-eval")  # or it would run a $(...) in a variable
PLACE = """\
# The image has no scontrol. Jobs that share a node need a port each.
hosts=$(scontrol show hostnames "$SLURM_JOB_NODELIST")
export MASTER_ADDR=${hosts%%$'\\n'*} MASTER_PORT=$((20000 + SLURM_JOB_ID % 10000))
# This shell's Python and home folder must not hide the image's packages.
unset PYTHONPATH PYTHONHOME
export PYTHONNOUSERSITE=1"""


def write(job: Job, args: Namespace) -> str:
    cpus = job.cpus or job.devices or 1  # Slurm's default is one, for all of a node's ranks
    if args.queue:
        values.matching("--queue", args.queue, r"[\w.,-]+", "a partition's name")
    directives = {
        "job-name": job.name,
        "nodes": job.nodes,
        "ntasks-per-node": 1,
        "cpus-per-task": cpus,
        "mem": job.memory and f"{job.memory}M",
        "gres": _gres(job, args.gres),
        "partition": args.queue,
    }
    mounts = _mounts(job)
    preparation, container = (_pyxis if args.pyxis else _apptainer)(job, args.image, mounts)
    # srun takes a lone colon for the start of another program.
    command = ["bash", "-c", f"exec {join(job.command)}"] if ":" in job.command else job.command
    srun = 'srun --kill-on-bad-exit --label --cpus-per-task="$SLURM_CPUS_PER_TASK"'
    lines = [
        "#!/bin/bash",
        "# Written by `accelbox job`. Start it with: sbatch FILE",
        *(f"#SBATCH --{name}={value}" for name, value in directives.items() if value),
        "set -euo pipefail",
        *required(job.passed_env),
        PLACE,
        *preparation,
        continued(f"exec {srun}", *container, join(command)),
    ]
    return "\n".join(lines) + "\n"


def _gres(job: Job, typed: str | None) -> str | None:
    if typed == "none" or not job.devices:
        return None
    name = typed or job.facts("slurm").get("gres")
    if not name:
        raise BadInput(
            f"No source says what Slurm calls the cards of {job.layer['title']}. Find it in "
            "`sinfo -o %G` and give --gres NAME, or --gres none if the cluster counts no cards."
        )
    name = name.removesuffix(f":{job.devices}")
    advice = "a name such as npu or gpu:a100; the count comes from --cards"
    values.matching("--gres", name, r"[A-Za-z][\w-]*(:(?!\d+$)[\w.-]+)?", advice)
    return f"{name}:{job.devices}"


def _mounts(job: Job) -> list[str]:
    """No vendor's runtime works here, so the driver comes as on the route `devices`."""
    driver_paths = []
    if job.devices and "apptainer_flag" not in job.facts("slurm"):
        route = job.layer["routes"]["devices"]
        needs = job.box.host.route.driver_paths if job.box.access == "devices" else None
        needs = needs or route.get("driver_paths", {})
        driver_paths = [path for path, need in needs.items() if need == "required"]
        if job.layer["access"] == "runtime":
            job.warnings.append(
                "Under Slurm, the vendor's runtime does not bring the driver. "
                "Mount its libraries with --volume, unless the image has them."
            )
    return [_short(mount) for mount in job.volumes(driver_paths)]


def _short(mount: Mount) -> str:
    if mount.type != "bind":
        raise BadInput(f"Slurm has no volume named {mount.source}. Give --volume a whole path.")
    return f"{mount.source}:{mount.target}{':ro' if mount.read_only else ''}"


def _apptainer(job: Job, image: str, mounts: list[str]) -> tuple[list[str], list[str]]:
    """Lines to run first, and the words between srun and the command."""
    if not IMAGE_FILE.fullmatch(image):
        scheme, _, name = image.rpartition("://")
        values.matching("--image", image, rf"([a-z-]+://)?{IMAGE}", "a name with no login")
        image = f"{scheme or 'docker'}://{name}"
    # With this prefix, a variable overrules the image's own.
    lines = [f"export APPTAINERENV_{name}={quote(value)}" for name, value in job.env().items()]
    lines += [f'export APPTAINERENV_{name}="${name}"' for name in job.passed_env]
    if job.nodes > 1 and "://" in image:
        lines += ["# Convert the image once, into the cache, rather than on all nodes at once."]
        lines += [join([*APPTAINER, image, "true"])]
    driver = filter(None, [job.facts("slurm").get("apptainer_flag")])
    start = join([*APPTAINER, *driver, "--pwd", job.workdir])
    # Apptainer shortens these line ends in a variable, but not in an argument.
    again = [f"{name}={value}" for name, value in job.env().items() if "\r\n" in value]
    inside = [image, "env", *again] if again else [image]
    return lines, [start, *(join(["--bind", mount]) for mount in mounts), join(inside)]


def _pyxis(job: Job, image: str, mounts: list[str]) -> tuple[list[str], list[str]]:
    if not IMAGE_FILE.fullmatch(image):
        registry, slash, rest = image_in_a_registry(image).partition("/")
        if slash and (registry == "localhost" or re.search("[.:]", registry)):
            image = f"{registry}#{rest}"
    env = job.env()
    flags = {
        "image": image,
        "workdir": job.workdir,
        "mounts": ",".join(mounts),
        "env": ",".join([*env, *job.passed_env]),  # or the image's own would win
    }
    lines = [f"export {name}={quote(value)}" for name, value in env.items()]
    return lines, [quote(f"--container-{name}={value}") for name, value in flags.items() if value]
