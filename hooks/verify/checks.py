"""Run the project's own checks, from its preset and custom.json."""

from __future__ import annotations

import os
import re
import shlex
import sys
import threading
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Sequence

from ..model.checks import CARDS, Check
from ..model.paths import Paths
from ..model.stack import Device
from ..model.variables import extended
from ..support.errors import BadInput, nearest
from ..support.language import tr
from ..support.process import background, capture
from ..support.results import Result
from .breakdown import Breakdown
from .prober import Prober, Task


def request(checks: Sequence[Check], names: Sequence[str]) -> list[Check]:
    """The checks, with those named and all that they need no longer waiting for a request."""
    known = [check.name for check in checks]
    for name in names:
        if name not in known:
            advice = nearest(name, known) if known else tr("Add it to custom.json.")
            raise BadInput(tr('No check is named "{name}". {advice}', name=name, advice=advice))
    wanted = set(names)
    for check in reversed(checks):
        if check.name in wanted:
            wanted.update(check.needs)
    return [replace(one, on_request=False) if one.name in wanted else one for one in checks]


@dataclass(frozen=True)
class Checker:
    paths: Paths
    device: Device
    prober: Prober

    def run(self, checks: Sequence[Check], cards: Future[Result]) -> list[Result]:
        """Start each check as soon as what it needs is known."""
        slots = threading.Semaphore(min(max(os.cpu_count() or 1, 2), 8))
        futures = {CARDS: cards}

        def settle(check: Check) -> Result:
            if check.on_request:
                asking = f"box smoke --also {shlex.quote(check.name)}"
                return Result(check.name, "skip", tr("on request: {command}", command=asking))
            needs = [futures[need].result() for need in check.needs]
            unmet = ", ".join(need.name for need in needs if need.status != "pass")
            if check.is_group:
                result = _sum_up(check.name, needs, unmet)
            elif unmet:
                result = Result(check.name, "skip", tr("needs {checks}", checks=unmet))
            else:
                with slots:
                    result = self._execute(check)
            forgiven = result.status == "fail" and not check.required
            return result._replace(status="warn") if forgiven else result

        for check in checks:
            futures[check.name] = background(settle, check)
        return [futures[check.name].result() for check in checks]

    def _execute(self, check: Check) -> Result:
        env, repository = self._variables(check), self.paths.repository
        timeout = check.timeout or self.prober.timeout
        if check.module:
            prober = replace(self.prober, timeout=timeout, env=env, cwd=repository)
            wanted = {"name": check.module, "attributes": check.attributes}
            return prober.run_one(Task(check.name, "module", wanted)).result

        command = check.command or []
        if check.python:
            file = re.sub(r"\$\{(\w+)\}", lambda name: env.get(name[1], name[0]), check.python)
            command = [sys.executable, str(repository / file), *check.arguments]
        finished = capture(command, timeout, env, repository)
        if finished.status != 0:
            breakdown = Breakdown.of(finished, timeout, self.prober.doctor)
            return Result(check.name, "fail", str(breakdown))
        worded = (line for line in reversed(finished.output.split("\n")) if re.search(r"\w", line))
        last_line = next(worded, "").strip()  # not the rule that closes a banner
        return Result(check.name, "pass", last_line[:200] or tr("exit status {status}", status=0))

    def _variables(self, check: Check) -> dict[str, str]:
        env = {
            **os.environ,
            **self.prober.env,
            "ACCELBOX_FOLDER": str(self.paths.folder),
            "ACCELBOX_DEVICE": self.device.type,
            "ACCELBOX_PLUGIN": self.device.plugin or "",
            "ACCELBOX_DTYPES": ",".join(self.device.dtypes),
            **extended(check.env),
        }
        # As with `python -c "import ..."`, an import sees the repository.
        folders = [*check.path, *(["."] if check.module else [])]
        entries = [*(str(self.paths.repository / one) for one in folders), env.get("PYTHONPATH")]
        return {**env, "PYTHONPATH": os.pathsep.join(filter(None, entries))}


def _sum_up(name: str, members: Sequence[Result], unmet: str) -> Result:
    statuses = [member.status for member in members]
    if {"fail", "warn"} & set(statuses):  # a member that only warns has failed all the same
        status = "fail"
    else:
        status = "pass" if members and not unmet else "skip"
    passed, total = statuses.count("pass"), len(members)
    if unmet:
        detail = tr(
            "{passed} of {total} passed; not {unmet}", passed=passed, total=total, unmet=unmet
        )
    else:
        detail = tr("{passed} of {total} passed", passed=passed, total=total)
    return Result(name, status, detail)
