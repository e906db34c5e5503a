"""An Indexed Job, with the headless Service that gives its first pod a name."""

from argparse import Namespace

from . import pods
from .description import Job


def write(job: Job, args: Namespace) -> str:
    pods.require_short_host_names(job, job.name)
    service = {
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": pods.metadata(job, args),
        "spec": {
            "clusterIP": "None",
            "publishNotReadyAddresses": True,
            "selector": {"job-name": job.name},
        },
    }
    # Kubernetes gives each pod its JOB_COMPLETION_INDEX, and nothing else.
    place = {"NNODES": str(job.nodes), "MASTER_ADDR": f"{job.name}-0.{job.name}"}
    pod = {"subdomain": job.name} | pods.pod(job, args, place, {})
    queue = pods.object_name("--queue", args.queue, pods.WORD)
    labels = {"kueue.x-k8s.io/queue-name": queue} if queue else {}
    indexed_job = {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": pods.metadata(job, args) | pods.marks(args, labels),
        "spec": {
            "completionMode": "Indexed",
            "completions": job.nodes,
            "parallelism": job.nodes,
            "backoffLimit": 0,  # a rank that starts again would find the others gone
            "template": pods.filled(metadata=pods.marks(args, {}), spec=pod),
        },
    }
    return pods.as_yaml(service, indexed_job)
