"""A checked all-reduce across cards and machines, through torchrun."""

from __future__ import annotations

import socket
import time
from dataclasses import asdict, dataclass, replace

from ..model.stack import Device
from ..support.errors import BadInput
from ..support.language import tr
from ..support.results import Result
from .breakdown import Breakdown
from .prober import Prober, Task

NAME = "collective"


@dataclass(frozen=True)
class Torchrun:
    """Its options, by their own names."""

    nproc_per_node: int | None = None
    nnodes: int | None = None
    node_rank: int | None = None
    master_addr: str | None = None
    master_port: int | None = None
    rdzv_backend: str | None = None
    rdzv_endpoint: str | None = None
    rdzv_id: str | None = None

    @property
    def machines(self) -> int:
        return 1 if self.nnodes is None else self.nnodes

    @property
    def flags(self) -> list[str]:
        return [f"--{name}={value}" for name, value in asdict(self).items() if value is not None]

    def validate(self) -> None:
        has_processes = self.nproc_per_node is None or self.nproc_per_node > 0
        if not has_processes or not 0 <= (self.node_rank or 0) < self.machines:
            raise BadInput(
                tr("--nnodes and --nproc-per-node start at 1, and --node-rank is below --nnodes.")
            )
        has_master = self.master_addr is not None and self.node_rank is not None
        if self.machines > 1 and not (has_master or self.rdzv_endpoint):
            raise BadInput(
                tr("Several machines need --master-addr and --node-rank, or --rdzv-endpoint.")
            )


def all_reduce(
    device: Device, cards: int, torchrun: Torchrun, prober: Prober, have_met: bool = False
) -> Result:
    processes = torchrun.nproc_per_node or (2 if device.type == "cpu" else cards)
    if processes * torchrun.machines == 1:
        return Result(NAME, "skip", tr("needs two cards, or two machines"))
    torchrun = replace(torchrun, nproc_per_node=processes)
    if torchrun.machines == 1 and torchrun.master_port is None:
        torchrun = replace(torchrun, master_port=free_port())  # a colleague may hold the usual one

    arguments = {"device": asdict(device), "deadline": time.time() + prober.timeout}
    launcher = ["-m", "torch.distributed.run", *torchrun.flags]
    finished, report = prober.launch([Task(NAME, "all_reduce", arguments)], launcher)
    ranks = report.outcomes
    if finished.status == 0 and [rank.status for rank in ranks] == ["pass"] * processes:
        detail = tr(
            "all-reduce on {backend} is right across {ranks} ranks",
            backend=device.backend,
            ranks=ranks[0].value,
        )
        return Result(NAME, "pass", detail)

    wrong = [rank.value for rank in ranks if rank.status == "fail"]
    lines = wrong or [str(Breakdown.of(finished, prober.timeout, prober.doctor, report.stage))]
    if torchrun.machines > 1 and not (wrong or have_met):
        lines.append(
            tr(
                "Next: start this command on all {machines} machines within {timeout:g} s, "
                "each with its own --node-rank, and see that they can reach machine 0's "
                "address and port.",
                machines=torchrun.machines,
                timeout=prober.timeout,
            )
        )
    elif device.variable:
        command = f"{device.variable}=0,1 box smoke --collective"
        lines.append(tr("Next: try pairs of cards: {command}", command=command))
    return Result(NAME, "fail", "\n".join(lines))


def free_port() -> int:
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return int(free.getsockname()[1])
