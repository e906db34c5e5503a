"""What Kubernetes' and Volcano's jobs share: the pod, the metadata and the YAML."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence

import yaml

from hooks.launch.place import NODE_VARIABLE
from hooks.model.mounts import Mount
from hooks.support.errors import BadInput

from ..catalog import Data
from . import values
from .description import Job, image_in_a_registry

LONGEST_HOST_NAME = 63
WORD = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
DOMAIN = rf"(?=[^/]{{1,253}}(/|$)){WORD}(\.{WORD})*"
LABEL = r"[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?"
# What Go's YAML takes for text too. It reads y, 1e3 and 0o17 otherwise than Python's does.
PLAIN = re.compile(r"(?a)(?:[A-Za-z/]|--[A-Za-z])[\w./=-]+")


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = None if PLAIN.fullmatch(text) else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_text)


def as_yaml(*documents: Data) -> str:
    text: str = yaml.dump_all(
        documents, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize
    )
    return f"# Written by `accelbox job`. Start it with: kubectl apply -f FILE\n{text}"


def filled(**fields: object) -> Data:
    """The fields that have a value."""
    return {name: value for name, value in fields.items() if value}


def object_name(flag: str, text: str | None, pattern: str = DOMAIN) -> str | None:
    advice = "a name of lower-case letters, digits and hyphens"
    return values.matching(flag, text, pattern, advice) if text else None


def require_short_host_names(job: Job, prefix: str) -> None:
    excess = len(f"{prefix}-{job.nodes - 1}") - LONGEST_HOST_NAME
    if excess > 0:
        raise BadInput(
            f"The pods' names would be over {LONGEST_HOST_NAME} characters. "
            f"Give a --name of at most {len(job.name) - excess}."
        )


def metadata(job: Job, args: Namespace) -> Data:
    return filled(name=job.name, namespace=object_name("--namespace", args.namespace, WORD))


def marks(args: Namespace, labels: dict[str, str]) -> Data:
    annotations = _keyed("--annotation", args.annotation)
    for key, value in annotations.items():
        if values.holds_a_secret("", value):
            raise BadInput(f"The annotation {key} looks like a secret. Leave it out.")
    return filled(labels=labels | _labels("--label", args.label), annotations=annotations)


def resource(job: Job, args: Namespace) -> str:
    name = args.resource or job.facts("kubernetes").get("resource")
    if not name:
        raise BadInput(
            f"No source says what Kubernetes calls the cards of {job.layer['title']}. "
            "Find it in `kubectl describe node`, and give --resource NAME."
        )
    return values.matching("--resource", name, f"{DOMAIN}/{LABEL}", "a name such as vendor.com/gpu")


def pod(job: Job, args: Namespace, place: dict[str, str], fields: dict[str, str]) -> Data:
    """`place` has variables with values, and `fields` those that take a field of the pod."""
    network = job.facts("network")
    fields = {NODE_VARIABLE: "spec.nodeName", **fields}
    if args.host_network and "host_address_variable" in network:
        fields[network["host_address_variable"]] = "status.hostIP"
    env = place | job.env(None if args.host_network else network.get("pod_interface"))
    if job.passed_env:
        raise BadInput(
            f"A pod cannot take {job.passed_env[0]} from this shell. Give it a value, "
            "or keep it in a Secret and give its name to --secret."
        )
    limits = filled(cpu=job.cpus and str(job.cpus), memory=job.memory and f"{job.memory}Mi")
    limits |= {resource(job, args): job.devices} if job.devices else {}
    volumes = dict(_volumes(job))
    container = filled(
        name="main",
        image=image_in_a_registry(args.image),
        command=[_literal(word) for word in job.command],
        env=[{"name": name, "value": _literal(value)} for name, value in env.items()]
        + [_from_field(name, path) for name, path in fields.items() if name not in env],
        envFrom=[{"secretRef": {"name": object_name("A Secret", one)}} for one in args.secret],
        resources=filled(requests=limits, limits=limits),
        volumeMounts=[
            filled(name=f"volume-{number}", mountPath=mount.target, readOnly=mount.read_only)
            for number, mount in enumerate(volumes)
        ],
        terminationMessagePolicy="FallbackToLogsOnError",
    )
    # A Service named "master" would otherwise set MASTER_PORT to its own address.
    return {"restartPolicy": "Never", "enableServiceLinks": False} | filled(
        runtimeClassName=object_name("--runtime-class", args.runtime_class),
        nodeSelector=_labels("--node-selector", args.node_selector),
        hostNetwork=args.host_network,
        dnsPolicy=args.host_network and "ClusterFirstWithHostNet",
        imagePullSecrets=[{"name": object_name("A Secret", one)} for one in args.pull_secret],
        containers=[container],
        volumes=[{"name": f"volume-{n}", **source} for n, source in enumerate(volumes.values())],
    )


def _volumes(job: Job) -> Iterator[tuple[Mount, Data]]:
    mounts = job.volumes(job.facts("kubernetes").get("driver_paths", []))
    if all(mount.target != "/dev/shm" for mount in mounts):  # a pod gets only 64 MB of it
        memory = {"medium": "Memory", "sizeLimit": f"{job.shared_memory}Mi"}
        yield Mount("", "/dev/shm"), {"emptyDir": memory}
    for mount in mounts:
        if mount.type == "bind":
            yield mount, {"hostPath": {"path": mount.source}}
        else:
            claim = object_name("A claim in --volume", mount.source)
            yield mount, {"persistentVolumeClaim": {"claimName": claim}}


def _literal(text: str) -> str:
    """Kubernetes expands $(NAME) and shortens $$, in commands and in variables."""
    return re.sub(r"\$(?=[$(])", "$$", text)


def _from_field(name: str, path: str) -> Data:
    return {"name": name, "valueFrom": {"fieldRef": {"fieldPath": path}}}


def _keyed(flag: str, texts: Sequence[str]) -> dict[str, str]:
    found = values.pairs(flag, texts)
    for key in found:
        values.matching(f"A key of {flag}", key, f"({DOMAIN}/)?{LABEL}", "one such as team.io/pool")
    return found


def _labels(flag: str, texts: Sequence[str]) -> dict[str, str]:
    found = _keyed(flag, texts)
    for value in found.values():
        values.matching(f"A value of {flag}", value, f"({LABEL})?", "up to 63 letters and digits")
    return found
