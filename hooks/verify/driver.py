"""What the host has lent the container: the smi tool, the device nodes and so the cards."""

from __future__ import annotations

import os
from pathlib import Path

from ..model import smi
from ..model.hardware import Host
from ..model.paths import Paths
from ..support.language import later, tr
from ..support.results import Result
from .breakdown import Breakdown, printed_by
from .subject import Subject

SMI_TIMEOUT = 30
NO_CARDS = later("no card was asked for")


def check_smi(subject: Subject, timeout: float) -> list[Result]:
    tool, timeout = subject.host.smi, min(timeout, SMI_TIMEOUT)
    if tool is None:
        return []
    name, next_step = tool.command[0], _check_the_host(subject.paths)
    if not subject.can_compute:
        return [Result(name, "skip", NO_CARDS())]
    path = smi.locate(tool)
    if not path:
        empty = smi.locate(tool, even_empty=True)
        if empty:
            detail = tr(
                "{path} is an empty file: the host's copy did not arrive. {next_step}",
                path=empty,
                next_step=next_step,
            )
        else:
            detail = tr(
                "not found: the host's copy did not arrive. {next_step}", next_step=next_step
            )
        return [Result(name, "warn", detail)]

    finished = smi.run(tool, path, timeout)
    if finished.status != 0:
        breakdown = Breakdown.of(finished, timeout, subject.doctor)
        closed = explain_closed_nodes(subject.host, subject.paths)
        return [Result(name, "fail", _lines(closed, str(breakdown), next_step))]
    text = printed_by(finished)
    if not text.strip():
        return [Result(name, "warn", tr("it printed nothing. {next_step}", next_step=next_step))]
    reading = smi.read(text, subject.host)
    causes = subject.doctor.explain(text.splitlines()).causes
    doubts = _lines(*reading.warnings, *map(str, causes))
    if doubts:
        return [Result(name, "warn", doubts)]
    detail = tr("driver {driver}", driver=reading.driver) if reading.driver else tr("it answers")
    return [Result(name, "pass", detail)]


def closed_nodes(host: Host) -> list[Path]:
    """The device nodes that this user may not open."""
    nodes = map(Path, [*host.card_nodes().values(), *host.route.nodes])
    present = (node for node in nodes if node.exists() and not node.is_dir())
    return [node for node in present if not os.access(node, os.W_OK)]


def explain_closed_nodes(host: Host, paths: Paths) -> str:
    """Empty when there are none."""
    closed = closed_nodes(host)
    if not closed:
        return ""
    return tr(
        "User {uid} may not open {nodes} (group {gid}).\n"
        "On the host, `{box} cards LIST` adds that group. Then rebuild the container.",
        uid=os.getuid(),
        nodes=", ".join(map(str, closed)),
        gid=closed[0].stat().st_gid,
        box=paths.host_command,
    )


def judge_count(subject: Subject, name: str, count: int, printed: str = "") -> Result:
    """The cards that a framework sees, against those asked for."""
    asked, variable = subject.asked, subject.device.variable or ""
    expected = len(subject.host.card_nodes() if asked is None else asked)
    value = os.environ.get(variable)
    setting = f"{variable}={value}"
    if asked and count == expected:
        pairs = ", ".join(
            tr("card {index} is {number}", index=index, number=number)
            for index, number in enumerate(asked)
        )
        detail = tr("{count} visible, as asked for; on the host, {pairs}", count=count, pairs=pairs)
        return Result(name, "pass", detail)
    if count and asked is None and count >= expected:
        narrowed = tr("{count} visible with {setting}", count=count, setting=setting)
        return Result(name, "pass", _seen(count) if value is None else narrowed)
    if value and 0 < count == len(value.split(",")) < expected:
        detail = tr(
            "{seen}, since {setting}. To check all, run: env -u {variable} box smoke",
            seen=_seen(count, expected),
            setting=setting,
            variable=variable,
        )
        return Result(name, "warn", detail)

    hidden = tr("{setting} hides cards. It counts this container's cards from 0.", setting=setting)
    detail = _lines(
        _too_many(count, expected) if count > expected else _seen(count, expected),
        str(subject.doctor.explain(printed.splitlines())),
        explain_closed_nodes(subject.host, subject.paths),
        "" if value is None else hidden,
        _check_the_host(subject.paths),
    )
    return Result(name, "warn" if count and not asked else "fail", detail)


def _seen(count: int, expected: int = 0) -> str:
    if not expected:
        return tr("{count} visible", count=count) if count else tr("no card visible")
    if not count:
        return tr("no card visible of {expected}", expected=expected)
    return tr("{count} visible of {expected}", count=count, expected=expected)


def _too_many(count: int, expected: int) -> str:
    return tr(
        "{count} visible, but only {expected} asked for: jobs may land on others' cards",
        count=count,
        expected=expected,
    )


def _check_the_host(paths: Paths) -> str:
    return tr("On the host, run: {box} check", box=paths.host_command)


def _lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))
