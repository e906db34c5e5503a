"""Run probe.py, and give each of its tasks an outcome, whether it answers, hangs or crashes."""

from __future__ import annotations

import json
import sys
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, Callable, Mapping, Sequence

from ..diagnose import Doctor
from ..support.language import spoken, tr
from ..support.owned import Owned
from ..support.process import Finished, capture
from ..support.records import typed
from ..support.results import Result
from .breakdown import Breakdown, printed_by

PROBE = Path(__file__).with_name("probe.py")


@dataclass(frozen=True, eq=False)
class Task:
    name: str  # of its result
    function: str  # in probe.py
    arguments: Mapping[str, Any]
    needs: Sequence[Task] = ()
    on_pass: Callable[[Any], None] | None = (
        None  # gets its value at once, while the process goes on
    )


@dataclass(frozen=True)
class Outcome:
    name: str
    status: str  # pass, fail or skip; in a report also error
    value: Any = None  # what the function returned, or else the reason
    missing: str | None = None  # the module that an import could not find
    frames: Sequence[tuple[str, int]] = ()  # an exception's files and lines, the innermost last
    seconds: Mapping[str, float] = field(default_factory=dict)  # of each stage but the imports
    breakdown: Breakdown | None = None
    printed: str = ""  # by its process

    @property
    def result(self) -> Result:
        return Result(self.name, self.status, str(self.breakdown or self.value))


class Report:
    """What a probe has written so far."""

    def __init__(self, file: IO[bytes], tasks: Sequence[Task]) -> None:
        self.stage = tr("start-up")
        self.outcomes: list[Outcome] = []
        self._file, self._tasks = file, tasks
        self._unread = b""
        self._seconds: dict[str, float] = {}
        self._began: float | None = None

    def read_on(self) -> bool:
        """Whether there was more."""
        *lines, self._unread = (self._unread + self._file.read()).split(b"\n")
        for line in lines:
            self._take(json.loads(line))
        return bool(lines)

    def _take(self, event: Mapping[str, Any]) -> None:
        if self._began is not None:
            self._seconds[self.stage] = event["time"] - self._began
        if "stage" in event:
            self.stage = event["stage"]
            self._began = None if event.get("imports") else event["time"]
            return
        task = self._tasks[
            len(self.outcomes) % len(self._tasks)
        ]  # each of torchrun's ranks reports
        outcome = typed(Outcome, event, name=task.name, seconds=self._seconds)
        self.outcomes.append(outcome)
        self._seconds, self._began = {}, None
        if task.on_pass and outcome.status == "pass":
            task.on_pass(outcome.value)


@dataclass(frozen=True)
class Prober:
    doctor: Doctor
    timeout: float  # for each stage
    env: Mapping[str, str] = field(default_factory=dict)
    cwd: Path | None = None  # by default a temporary one, since vendors' compilers leave files

    def run(self, tasks: Sequence[Task]) -> dict[Task, Outcome]:
        """Tasks share a process, so that torch is imported once. After a failure, a new one."""
        outcomes: dict[Task, Outcome] = {}
        while len(outcomes) < len(tasks):
            waiting = [task for task in tasks if task not in outcomes]
            outcomes.update(zip(waiting, self._until_a_failure(waiting)))
            failed = {task for task, outcome in outcomes.items() if outcome.status == "fail"}
            for task in waiting:
                unmet = [need.name for need in task.needs if need in failed]
                if unmet and task not in outcomes:
                    outcomes[task] = Outcome(
                        task.name, "skip", tr("needs {checks}", checks=unmet[0])
                    )
        return outcomes

    def run_one(self, task: Task) -> Outcome:
        return self.run([task])[task]

    def launch(
        self, tasks: Sequence[Task], launcher: Sequence[str] = ()
    ) -> tuple[Finished, Report]:
        """Under a launcher, whose ranks must meet, the time limit is for all stages together."""
        plan = json.dumps([[task.function, task.arguments] for task in tasks])
        scratch = tempfile.TemporaryDirectory(prefix="accelbox-")
        with scratch as folder, tempfile.NamedTemporaryFile(buffering=0, dir=folder) as file:
            report, translations = Report(file, tasks), Path(folder, "translations.json")
            Owned(Path(folder)).write(translations, json.dumps(spoken()))
            command = [sys.executable, *launcher, str(PROBE), file.name, str(translations), plan]
            advanced = None if launcher else report.read_on
            finished = capture(command, self.timeout, self.env, self.cwd or Path(folder), advanced)
            report.read_on()
        return finished, report

    def _until_a_failure(self, tasks: Sequence[Task]) -> list[Outcome]:
        finished, report = self.launch(tasks)
        outcomes = report.outcomes
        if len(outcomes) < len(tasks) and all(one.status in ("pass", "skip") for one in outcomes):
            outcomes.append(Outcome(tasks[len(outcomes)].name, "error"))
        if outcomes[-1].status == "error":
            breakdown = Breakdown.of(finished, self.timeout, self.doctor, report.stage)
            outcomes[-1] = replace(outcomes[-1], status="fail", breakdown=breakdown)
        printed = printed_by(finished)
        return [replace(outcome, printed=printed) for outcome in outcomes]
