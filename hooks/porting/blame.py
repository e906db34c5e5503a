"""Words for a conflict: why a line gives way, or what to do when none can."""

from __future__ import annotations

import json
from typing import Sequence

from ..model.requirements import Line
from ..support.errors import Failure
from ..support.language import tr
from ..support.secrets import redact
from .lines import name_of
from .target import Target
from .tools import quoted
from .uv import BuildFailed, Conflict


def held_in(conflict: Conflict, target: Target) -> str | None:
    """The package of the image that the conflict is about, torch before its companions."""
    names = sorted(name for name in conflict.depended_on if name in target.held)
    return "torch" if "torch" in names else next(iter(names), None)


def limit_in(conflict: Conflict, target: Target) -> str | None:
    names = (name for name in conflict.depended_on if name not in conflict.required)
    return next((name for name in names if name in target.limits), None)


def reason(name: str, conflict: Conflict, target: Target) -> str:
    held, limited = held_in(conflict, target), limit_in(conflict, target)
    unbuilt = [*conflict.source_only, *conflict.for_other_platforms]
    others = [other for other in conflict.required if other != name]
    if name in conflict.unknown:
        return tr("the index has no such package")
    if held and not others:
        return tr(
            "it needs {held}{versions}, and the image has {version}",
            held=held,
            versions=conflict.depended_on[held],
            version=target.held[held],
        )
    if unbuilt and not others:
        python, arch = target.short_python, target.arch
        if name in unbuilt:
            return tr("it has no wheel for Python {python} on {arch}", python=python, arch=arch)
        return tr(
            "the {name} that it needs has no wheel for Python {python} on {arch}",
            name=unbuilt[0],
            python=python,
            arch=arch,
        )
    if conflict.needs_newer_python and not others:
        return tr("it needs a newer Python than {python}", python=target.short_python)
    if others:
        return tr("it cannot be installed together with {others}", others=", ".join(others))
    if limited:
        return tr(
            "it needs {limited}{versions}, but {why}",
            limited=limited,
            versions=conflict.depended_on[limited],
            why=target.limits[limited].why,
        )
    if name in conflict.no_such_version:
        return tr("the index has no such version")
    if conflict.unknown:
        return tr("it needs {name}, which the index lacks", name=conflict.unknown[0])
    return tr("no release in that range can be installed here")


def unmet(lines: Sequence[Line], conflict: Conflict, target: Target) -> Failure:
    reasons = {line: reason(name_of(line), conflict, target) for line in lines}
    faults = [_fault(line, tr("{reason}.", reason=reasons[line])) for line in lines]
    heading = faults or [tr("The requirements cannot be met.")]
    fixes = [_leave_out(lines)] if lines else [tr('Correct "replace" or "keep" in custom.json.')]
    held = held_in(conflict, target)
    if held:
        version = target.held[held]
        heading.insert(
            0, tr("Refused, to protect the image's {name} {version}:", name=held, version=version)
        )
        fixes.append(
            tr(
                "To install it beside that {held} all the same, use {entry}. To replace {held} on "
                'purpose, add "{held}" to "allow" there.',
                held=held,
                entry=replacing(held, held),
            )
        )
    elif conflict.needs_newer_python:
        fixes.append(tr("Or choose an image with a newer Python, with the answer python_version."))
    return Failure("\n".join([*heading, quoted(conflict.proof), *fixes]))


def unbuilt(lines: Sequence[Line], build: BuildFailed) -> Failure:
    cause = tr(
        "{requirement} has no wheel, and its build failed:\n"
        "{output}\nIf it lacks a program or headers, add them with the answer system_packages. Or "
        "leave it out, with {entry} in custom.json.",
        requirement=build.requirement,
        output=quoted(build.output),
        entry=replacing(build.name, ""),
    )
    return Failure(_fault(lines[0], cause) if lines else cause)


def _fault(line: Line, why: str) -> str:
    text = redact(line.subject if line.requirement and not line.requirement.url else line.text)
    if line.file:
        return tr("{place} asks for {text}: {why}", place=line.place, text=text, why=why)
    return tr("The step asks for {text}: {why}", text=text, why=why)


def _leave_out(lines: Sequence[Line]) -> str:
    entry = replacing(name_of(lines[0]), "")
    if len(lines) == 1:
        return tr("Change that line, or leave it out with {entry} in custom.json.", entry=entry)
    return tr(
        "Change one of these lines, or leave it out with {entry} in custom.json.", entry=entry
    )


def replacing(name: str, line: str) -> str:
    return f'"replace": {json.dumps({name: line})}'
