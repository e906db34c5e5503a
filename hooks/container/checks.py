"""The project's own checks, from its preset and custom.json."""

from __future__ import annotations

import os
import re
import shlex
import sys
import threading
from concurrent.futures import Future
from typing import Any, Dict, Mapping, Sequence

from .. import Box
from ..process import capture
from ..report import BadInput, Result, nearest
from . import steps, tasks
from .environment import extended

Check = Dict[str, Any]
CARDS = "cards"  # in `needs`, the card checks


def load(box: Box, also: Sequence[str] = ()) -> list[Check]:
    """The checks that apply here, each after those that it needs. `also` requests some."""
    given = box["checks"] + box.custom().get("checks", [])
    known = dict.fromkeys([CARDS, *(check["name"] for check in given)])
    applying = {check["name"]: check for check in given if steps.applies(box, check)}
    if CARDS in applying:
        raise BadInput(f'custom.json: "{CARDS}" stands for the card checks. Rename your check.')
    ordered: dict[str, Check] = {}

    def add(name: str, chain: list[str]) -> None:
        if name not in known:
            missing = f'custom.json: the check "{chain[-1]}" needs "{name}", which does not exist.'
            raise BadInput(f"{missing} {nearest(name, known)}")
        if name in chain:
            circle = " needs ".join([*chain[chain.index(name) :], name])
            raise BadInput(f"custom.json: checks need each other: {circle}. Remove one need.")
        if name in applying and name not in ordered:
            needs = dict.fromkeys(applying[name].get("needs", []))
            for need in needs:
                add(need, [*chain, name])
            ordered[name] = dict(applying[name], needs=[n for n in needs if n in (CARDS, *ordered)])

    for name in applying:
        add(name, [])
    for name in also:
        if name not in ordered:
            advice = nearest(name, ordered) if ordered else "Add it to custom.json."
            raise BadInput(f'No check is named "{name}". {advice}')
    requested = set(also)
    for name, check in reversed(list(ordered.items())):
        if name in requested:
            check["on_request"] = False
            requested.update(check["needs"])
    return list(ordered.values())


def run(
    box: Box, checks: list[Check], cards: Future[Result], timeout: float, env: Mapping[str, str]
) -> list[Result]:
    """Start each check as soon as what it needs is known."""
    slots = threading.Semaphore(min(max(os.cpu_count() or 1, 2), 8))
    futures = {CARDS: cards}

    def settle(check: Check) -> Result:
        name, needs = check["name"], [futures[need].result() for need in check["needs"]]
        unmet = ", ".join(need.name for need in needs if need.status != "pass")
        if check.get("on_request"):
            return Result(name, "skip", f"on request: box smoke --also {shlex.quote(name)}")
        if not check.keys() & {"import", "command", "python"}:
            status, detail = _group(needs, unmet)
        elif unmet:
            status, detail = "skip", f"needs {unmet}"
        else:
            with slots:
                status, detail = _execute(box, check, check.get("timeout", timeout), env)
        optional = status == "fail" and not check.get("required", True)
        return Result(name, "warn" if optional else status, detail)

    for check in checks:
        futures[check["name"]] = tasks.background(settle, check)
    return [futures[check["name"]].result() for check in checks]


def _group(members: list[Result], unmet: str) -> tuple[str, str]:
    statuses = [member.status for member in members]
    # A member that only warns has failed all the same.
    status = "fail" if {"fail", "warn"} & set(statuses) else "pass"
    if status == "pass" and (unmet or not members):
        status = "skip"
    detail = f"{statuses.count('pass')} of {len(members)} passed"
    return status, detail + (f"; not {unmet}" if unmet else "")


def _execute(box: Box, check: Check, timeout: float, base: Mapping[str, str]) -> tuple[str, str]:
    env = {
        **os.environ,
        **base,
        "ACCELBOX_FOLDER": str(box.folder),
        "ACCELBOX_DEVICE": box["device"]["type"],
        "ACCELBOX_PLUGIN": box["device"]["plugin"] or "",
        "ACCELBOX_DTYPES": ",".join(box["device"]["dtypes"]),
        **extended(check.get("env", {})),
    }
    # As with `python -c "import ..."`, an import sees the repository.
    folders = [*check.get("path", []), *(["."] if "import" in check else [])]
    entries = [*(str(box.repository / folder) for folder in folders), env.get("PYTHONPATH")]
    env["PYTHONPATH"] = os.pathsep.join(filter(None, entries))

    if "import" in check:
        wanted = {"name": check["import"], "attributes": check.get("attributes", [])}
        task = tasks.Task(check["name"], "module", wanted)
        (result,), _ = tasks.run(box, [task], timeout, env, box.repository)
        return result.status, result.detail
    command = check.get("command")
    if command is None:
        file = re.sub(r"\$\{(\w+)\}", lambda name: env.get(name[1], name[0]), check["python"])
        command = [sys.executable, box.repository / file, *check.get("arguments", [])]
    else:
        command = steps.command_words(command)
    finished = capture(command, timeout, env, box.repository)
    if finished.status != 0:
        return "fail", tasks.failure(box, finished, timeout)
    return "pass", finished.output.strip().rpartition("\n")[2].strip()[:200] or "exit status 0"
