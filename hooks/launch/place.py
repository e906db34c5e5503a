"""This node's place in a job, read from a scheduler's variables.

torchrun ignores them, and would train alone. So every variable that speaks of a rank or a number
of nodes is heard, and they must agree and leave nothing out.
"""

from __future__ import annotations

import re
import socket
from dataclasses import dataclass
from typing import Dict, Mapping

from ..support.errors import BadInput
from ..support.language import tr
from ..verify.collective import free_port

DEFAULT_PORT = 29500
NODE_VARIABLE = "ACCELBOX_NODE"  # the machine's name, where the host name is a pod's
RANKS = ("NODE_RANK", "PET_NODE_RANK", "JOB_COMPLETION_INDEX", "RANK")
COUNTS = ("NNODES", "PET_NNODES")
THIS_MACHINE = r"localhost|127\.[\d.]+|::1"
ADDRESS = r"(?a)[\w-]{1,63}(?:\.[\w-]{1,63})*\.?|(?:[0-9A-Fa-f]{0,4}:){2,7}[\w.%]*"
Claims = Dict[str, int]  # by the variables that make them


@dataclass(frozen=True)
class Place:
    rank: int
    nodes: int
    master: str
    port: int
    machine: str
    processes: int | None = None  # on this node, where the scheduler says

    @classmethod
    def read(cls, env: Mapping[str, str]) -> Place:
        if "TORCHELASTIC_RUN_ID" in env:
            raise BadInput(
                tr("This is already a process of torchrun. Start `box launch` in its place.")
            )
        ranks, counts = _numbers(env, *RANKS), _numbers(env, *COUNTS, least=1)
        masters = [env.get(name, "").strip() for name in ("MASTER_ADDR", "PET_MASTER_ADDR")]
        for hear in (_hear_slurm, _hear_volcano):
            masters.append(hear(env, ranks, counts))
        _hear_world_size(env, counts)
        master = next(filter(None, masters), "")
        rank = _agreed(ranks, tr("this node's rank"))
        nodes = _agreed(counts, tr("the number of nodes"))
        _require_whole(ranks, counts, master)

        ports = _numbers(env, "MASTER_PORT", "PET_MASTER_PORT", least=1, most=65535)
        processes = _numbers(env, "NPROC_PER_NODE", "LOCAL_WORLD_SIZE", least=1, most=1024)
        alone = (nodes or 1) == 1
        return cls(
            rank=rank or 0,
            nodes=nodes or 1,
            master="127.0.0.1" if alone else master,
            port=_agreed(ports, tr("the port")) or (free_port() if alone else DEFAULT_PORT),
            machine=env.get(NODE_VARIABLE) or env.get("SLURMD_NODENAME") or socket.gethostname(),
            processes=_agreed(processes, tr("the number of processes")),
        )

    @property
    def title(self) -> str:
        return tr("node {rank} ({machine})", rank=self.rank, machine=self.machine)

    def variables(self, processes: int) -> dict[str, str]:
        """Under the names that scripts use, and those that torchrun takes for its flags."""
        values = {
            "NNODES": self.nodes,
            "NODE_RANK": self.rank,
            "MASTER_ADDR": self.master,
            "MASTER_PORT": self.port,
            "NPROC_PER_NODE": processes,
        }
        values.update({f"PET_{name}": value for name, value in values.items()})
        values.update(GPUS_PER_NODE=processes, NPUS_PER_NODE=processes)
        return {name: str(value) for name, value in values.items()}


def _numbers(env: Mapping[str, str], *names: str, least: int = 0, most: int = 999_999) -> Claims:
    found = {name: env[name].strip() for name in names if name in env}
    for name, text in found.items():
        if not re.fullmatch("[0-9]{1,6}", text) or not least <= int(text) <= most:
            raise BadInput(
                tr(
                    '{name} is "{text}". '
                    "Set it to a whole number from {least} to {most}, or unset it.",
                    name=name,
                    text=text[:60],
                    least=least,
                    most=most,
                )
            )
    return {name: int(text) for name, text in found.items()}


def _agreed(claims: Claims, subject: str) -> int | None:
    if len(set(claims.values())) > 1:
        raise BadInput(
            tr(
                "The variables disagree on {subject}: {said}. Unset the wrong one.",
                subject=subject,
                said=_said(claims),
            )
        )
    return next(iter(claims.values()), None)


def _said(claims: Claims) -> str:
    return ", ".join(
        tr("{name} says {value}", name=name, value=value) for name, value in claims.items()
    )


def _require_whole(ranks: Claims, counts: Claims, master: str) -> None:
    if not counts:
        if ranks or (master and not re.fullmatch(THIS_MACHINE, master)):
            said = _said(ranks) or tr("MASTER_ADDR is {master}", master=master)
            raise BadInput(
                tr(
                    "{said}, but nothing gives the number of nodes, so this one would train alone. "
                    "Set NNODES, to 1 if it should.",
                    said=said,
                )
            )
        return
    nodes = max(counts.values())
    if max(ranks.values(), default=0) >= nodes:
        raise BadInput(
            tr(
                "{ranks}, but {counts}. Ranks go from 0 to {last}: correct either.",
                ranks=_said(ranks),
                counts=_said(counts),
                last=nodes - 1,
            )
        )
    missing = [name for name, has in (("NODE_RANK", ranks), ("MASTER_ADDR", master)) if not has]
    if nodes > 1 and missing:
        raise BadInput(
            tr(
                "{said}, so set {missing} too. "
                "NODE_RANK counts the nodes from 0, and MASTER_ADDR is the address of node 0.",
                said=_said(counts),
                missing=tr(" and ").join(missing),
            )
        )
    if nodes > 1 and not re.fullmatch(ADDRESS, master):
        raise BadInput(
            tr(
                'MASTER_ADDR is "{master}". '
                "Give one host name or IP address, and the port in MASTER_PORT.",
                master=master[:60],
            )
        )


def _hear_world_size(env: Mapping[str, str], counts: Claims) -> None:
    """It counts pods under Volcano's pytorch plugin, and devices in an AscendJob or a script."""
    for world in _numbers(env, "WORLD_SIZE", least=1).values():
        each = _numbers(env, "LOCAL_WORLD_SIZE", least=1).get("LOCAL_WORLD_SIZE")
        if each and world % each:
            raise BadInput(
                tr(
                    "WORLD_SIZE={world} is no multiple of LOCAL_WORLD_SIZE={each}. Correct either.",
                    world=world,
                    each=each,
                )
            )
        if each:
            counts["WORLD_SIZE / LOCAL_WORLD_SIZE"] = world // each
        elif "RANK" in env or not counts or any(world % nodes for nodes in counts.values()):
            counts["WORLD_SIZE"] = world


def _hear_slurm(env: Mapping[str, str], ranks: Claims, counts: Claims) -> str:
    """Adds its claims, and returns the first host."""
    if not any(name.startswith("SLURM_STEP_") for name in env):
        allocated = _numbers(env, "SLURM_NNODES", "SLURM_JOB_NUM_NODES")
        if not counts and max(allocated.values(), default=0) > 1:
            raise BadInput(
                tr(
                    "{said}, but this is only the first of those nodes. "
                    "Start it on all of them: srun --ntasks-per-node=1 ... box launch",
                    said=_said(allocated),
                )
            )
        return ""
    step = _numbers(env, "SLURM_STEP_NUM_NODES", least=1) or _numbers(env, "SLURM_NNODES", least=1)
    tasks = _numbers(env, "SLURM_STEP_NUM_TASKS")
    if step and max(tasks.values(), default=0) > max(step.values()):
        raise BadInput(
            tr(
                "{said}. `box launch` starts a process for each card itself, "
                "so give srun --ntasks-per-node=1.",
                said=_said({**tasks, **step}),
            )
        )
    if counts and ranks and set(step.values()) == {1}:
        return ""  # a step for each node, placed by hand
    ranks.update(_numbers(env, "SLURM_NODEID"))
    counts.update(step)
    hosts = env.get("SLURM_STEP_NODELIST") or env.get("SLURM_JOB_NODELIST", "")
    return re.sub(r"\[(\d+)[^\]]*\]", r"\1", hosts).partition(",")[0]


def _hear_volcano(env: Mapping[str, str], ranks: Claims, counts: Claims) -> str:
    """Its env and svc plugins. Adds their claims, and returns the first host."""
    if "RANK" in env:  # the pytorch plugin, which knows the tasks that train
        return ""
    lists = [name for name in env if re.fullmatch(r"VC_\w+_HOSTS", name) and env[name]]
    lists.sort(key=lambda name: (name != "VC_MASTER_HOSTS", name))
    hosts = [host for name in lists for host in env[name].split(",")]
    if len(lists) > 1:  # VC_TASK_INDEX counts within a task, so only its name places this pod
        pods, pod = [host.partition(".")[0] for host in hosts], env.get("HOSTNAME", "")
        if pod not in pods:
            raise BadInput(
                tr(
                    'The pod "{pod}" is in none of {lists}, so its rank is unknown. '
                    "Give the job one task, or Volcano's pytorch plugin.",
                    pod=pod,
                    lists=", ".join(lists),
                )
            )
        ranks["HOSTNAME"], counts[" + ".join(lists)] = pods.index(pod), len(hosts)
    else:
        ranks.update(_numbers(env, "VC_TASK_INDEX"))
        for name in lists:
            counts[name] = len(hosts)
            counts.update(_numbers(env, name[: -len("HOSTS")] + "NUM", least=1))
    return hosts[0] if hosts else ""
