"""The smoke test's tasks: what to import, and probe processes whose every ending is a result."""

from __future__ import annotations

import json
import re
import signal
import sys
import tempfile
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Callable, Mapping, NamedTuple, Sequence, TypeVar

from .. import Box
from ..doctor import explain
from ..process import Finished, capture
from ..report import Result
from . import steps

T = TypeVar("T")
PROBE = Path(__file__).with_name("probe.py")
NOT_THE_PACKAGE = re.compile(r"(test|doc|example|script|tool|benchmark|util)s?|build|src|python|ci")


class Task(NamedTuple):
    name: str
    function: str  # in probe.py
    arguments: dict[str, Any]
    vital: bool = False  # the tasks after it need it


class Probed(NamedTuple):
    finished: Finished
    stage: str  # the last one begun
    verdicts: list[tuple[str, str]]


def background(function: Callable[..., T], *arguments: Any) -> Future[T]:
    """Start a call on a daemon thread. Unlike an executor's, it does not hold up Ctrl-C."""
    future: Future[T] = Future()

    def call() -> None:
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return future


def probe(
    tasks: Sequence[Task],
    timeout: float,
    env: Mapping[str, str],
    cwd: Path | None = None,
    launcher: Sequence[str] = (),
) -> Probed:
    plan = json.dumps([[task.function, task.arguments] for task in tasks])
    # Vendors' compilers leave files in the working directory.
    with tempfile.TemporaryDirectory(prefix="accelbox-") as folder:
        report = Path(folder, "report")
        report.touch()
        command = [sys.executable, *launcher, str(PROBE), str(report), plan]
        finished = capture(command, timeout, env, cwd or Path(folder))
        lines = [json.loads(line) for line in report.read_text().splitlines()]
    stages = ["start-up"] + [detail for status, detail in lines if status == "stage"]
    return Probed(finished, stages[-1], [(a, b) for a, b in lines if a != "stage"])


def run(
    box: Box, tasks: Sequence[Task], timeout: float, env: Mapping[str, str], cwd: Path | None = None
) -> tuple[list[Result], str]:
    """One result for each task, and what the first process printed.

    Tasks share a process, so that torch is imported once. After a failure the rest get a new one.
    """
    finished, stage, verdicts = probe(tasks, timeout, env, cwd)
    if len(verdicts) < len(tasks) and all(status in ("pass", "skip") for status, _ in verdicts):
        verdicts.append(("error", ""))
    results = [
        Result(task.name, "fail", failure(box, finished, timeout, stage))
        if status == "error"
        else Result(task.name, status, detail)
        for task, (status, detail) in zip(tasks, verdicts)
    ]
    last, rest = tasks[len(results) - 1], tasks[len(results) :]
    if last.vital:
        results += [Result(task.name, "skip", f"needs {last.name}") for task in rest]
    elif rest:
        results += run(box, rest, timeout, env, cwd)[0]
    return results, finished.output + finished.errors


def failure(box: Box, finished: Finished, timeout: float, stage: str = "") -> str:
    """How a process went wrong, then the known causes or else its last words."""
    status, during = finished.status, f" during {stage}" if stage else ""
    if status is None:
        ending = f"hang{during}: no answer in {timeout:g} s"
    elif status < 0:
        ending = f"crash{during}: " + {s.value: s.name for s in signal.Signals}.get(-status, "?")
    else:
        ending = f"error{during}: exit status {status}"
    lines = f"{finished.output}\n{finished.errors}".splitlines()
    last_words = [line.strip()[:300] for line in lines if line.strip()][-5:]
    return "\n".join([ending, *(explain(box, lines).splitlines() or last_words)])


def framework_imports(box: Box, framework: str, locate: bool) -> tuple[list[Task], list[Task]]:
    """The tasks for the framework with its plugin, and those for its companions."""
    device, torch = box["device"], framework == "torch"

    def task(name: str, vital: bool) -> Task:
        pinned = any(f"{package}-".startswith(f"{name}-") for package in box["versions"])
        optional = not vital and (box["own_image"] or not pinned)
        arguments = {"name": name, "optional": optional, "locate": locate, "solid": True}
        return Task(name, "module", arguments, vital)

    core = [task(name, True) for name in (framework, torch and device["plugin"]) if name]
    return core, [task(name, False) for name in device["companions"] if torch]


def checkout_imports(box: Box, locate: bool) -> tuple[list[Task], list[Result]]:
    """A task for each source folder, or a result where there is nothing to try."""
    tasks, results = [], []
    for step in steps.load(box):
        folder = steps.source_folder(box, step)
        if not folder or step.get("install") == "none" or step.get("module") == "":
            continue
        name = f"checkout {step['name']}" if "checkout" in step else f"folder {step['folder']}"
        if not folder.is_dir():
            results.append(Result(name, "fail", f"{folder} does not exist. Run: box setup"))
            continue
        module = step.get("module") or guess_module(folder)
        if module:
            arguments = {"name": module, "within": str(folder), "locate": locate}
            tasks.append(Task(name, "module", arguments))
        else:
            reason = f'no package stands out in {folder}. Give its step a "module" in custom.json.'
            results.append(Result(name, "skip", reason))
    return tasks, results


def guess_module(folder: Path) -> str | None:
    """The module that is named like the folder, or else the folder's only package."""

    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name).lower()

    packages, alike = set(), set()
    for path in [*folder.glob("*"), *folder.glob("src/*"), *folder.glob("python/*")]:
        name = path.stem if path.suffix == ".py" else path.name
        if not name.isidentifier() or not plain(name) or NOT_THE_PACKAGE.fullmatch(name):
            continue
        if any(path.glob("__init__.py")):
            packages.add(name)
        if path.suffix == ".py" and plain(name) == plain(folder.name):
            alike.add(name)
        # Megatron-LM holds megatron, a namespace package.
        holds_code = name in packages or any(path.glob("*/__init__.py"))
        if holds_code and plain(folder.name).startswith(plain(name)):
            alike.add(name)
    if alike:
        return max(sorted(alike), key=len)
    return packages.pop() if len(packages) == 1 else None
