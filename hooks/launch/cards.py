"""How many cards this node trains on, and a short check of each."""

from __future__ import annotations

import os
from concurrent.futures import Future
from dataclasses import asdict
from typing import NamedTuple, Sequence

from ..model.box import Box
from ..support.language import tr
from ..support.process import background
from ..support.results import Result
from ..verify.driver import explain_closed_nodes
from ..verify.prober import Outcome, Prober, Task
from ..verify.subject import DEVICES_VARIABLE, Subject


class Found(NamedTuple):
    devices: int  # to use. With none, one process runs on the CPU
    results: Sequence[Result] = ()


def find(box: Box, prober: Prober, wanted: int | None, check: bool) -> Found:
    """`wanted` is the job's number of devices. Without one, every visible device is used."""
    if box.device.type == "cpu":
        return Found(0)
    if wanted is None and os.environ.get(DEVICES_VARIABLE):
        asked = Subject.of(box).asked
        narrowed = (box.device.variable or "") in os.environ
        wanted = None if asked is None or (asked and narrowed) else len(asked)
    if wanted == 0 or (wanted and not check):
        return Found(wanted)

    counted, computed = _probe(box, prober, wanted, check)
    visible = counted.value if counted.status == "pass" else 0
    has_signs = wanted or os.environ.get(DEVICES_VARIABLE) or box.host.card_nodes()
    hidden_on_purpose = not wanted and os.environ.get(box.device.variable or "") in ("", "-1")
    if not visible and (hidden_on_purpose or not has_signs):
        detail = tr("none is visible, so one process runs on the CPU")
        return Found(0, [Result("cards", "warn", f"{detail}\n{counted.breakdown or ''}".strip())])
    count = _judge(box, visible, wanted) if counted.status == "pass" else counted.result
    return Found(wanted or visible, [count, *(one.result for one in computed if visible)])


def _probe(
    box: Box, prober: Prober, wanted: int | None, check: bool
) -> tuple[Outcome, list[Outcome]]:
    """Only the job's own cards are touched: the others may be a colleague's."""
    framework = "torch" if "torch" in box.frameworks else box.frameworks[0]
    device = asdict(box.device)
    shares = check and framework == "torch"  # MindSpore chooses its device only once in a process
    apart: list[Future[Outcome]] = []

    def compute(index: int, *needs: Task) -> Task:
        arguments = {"device": device, "index": index}
        return Task(f"card {index}", f"compute_{framework}", arguments, needs)

    def start(visible: int) -> None:
        for index in range(int(shares), min(visible, wanted or visible)):
            apart.append(background(prober.run_one, compute(index)))

    count = Task("cards", f"count_{framework}", {"device": device}, (), start if check else None)
    shared = [compute(0, count)] if shares else []
    outcomes = prober.run([count, *shared])
    return outcomes[count], [*(outcomes[task] for task in shared), *(one.result() for one in apart)]


def _judge(box: Box, visible: int, wanted: int | None) -> Result:
    variable = box.device.variable or ""
    if visible and wanted in (None, visible):
        return Result("cards", "pass", tr("{visible} visible", visible=visible))
    if wanted and visible > wanted:
        detail = tr(
            "{visible} visible; the job takes the first {wanted}, which nothing reserves for it.\n"
            "To choose others, set {variable}.",
            visible=visible,
            wanted=wanted,
            variable=variable,
        )
        return Result("cards", "warn", detail)
    value = os.environ.get(variable)
    lines = [
        tr(
            "{visible} visible, but the job needs {wanted}",
            visible=visible,
            wanted=wanted or tr("at least 1"),
        ),
        "" if value is None else tr("{name}={value} hides cards.", name=variable, value=value),
        explain_closed_nodes(box.host, box.paths),
    ]
    return Result("cards", "fail", "\n".join(filter(None, lines)))
