"""A Volcano Job of one task, whose plugins `env` and `svc` tell each pod its place."""

from argparse import Namespace

from hooks.support.errors import BadInput

from . import pods
from .description import Job

TASK = "node"


def write(job: Job, args: Namespace) -> str:
    pods.require_short_host_names(job, f"{job.name}-{TASK}")
    labels, fields = _for_mindcluster(job, args) if args.mindcluster else ({}, {})
    marks = pods.marks(args, labels)
    template = pods.filled(metadata=marks, spec=pods.pod(job, args, {}, fields))
    spec = pods.filled(
        schedulerName="volcano",
        queue=pods.object_name("--queue", args.queue),
        minAvailable=job.nodes,
        plugins={"env": [], "svc": []},
        policies=[{"events": ["PodFailed", "PodEvicted"], "action": "TerminateJob"}],
        tasks=[{"name": TASK, "replicas": job.nodes, "template": template}],
    )
    metadata = pods.metadata(job, args) | marks
    return pods.as_yaml(
        {
            "apiVersion": "batch.volcano.sh/v1alpha1",
            "kind": "Job",
            "metadata": metadata,
            "spec": spec,
        }
    )


def _for_mindcluster(job: Job, args: Namespace) -> tuple[dict[str, str], dict[str, str]]:
    """Its scheduler chooses the devices. Under any other, this variable would hide them all."""
    facts = job.facts("mindcluster")
    if not facts:
        raise BadInput("--mindcluster is for jobs on Ascend's cards. Leave it out.")
    chosen = f"metadata.annotations['{pods.resource(job, args)}']"
    return facts["labels"], {facts["devices_variable"]: chosen}
