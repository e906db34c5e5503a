"""An installer's failure, explained: the cause, the line at fault, and a fix that helps."""

from __future__ import annotations

import re
from typing import Sequence

from ..model.requirements import Line
from ..support import parsers
from ..support.errors import Failure
from ..support.language import tr
from ..support.parsers import canonical
from .guard import Guard
from .jobs import InstallFailed, Job, Trouble


def explain(
    failure: InstallFailed, job: Job, lines: Sequence[Line], guard: Guard, update_command: str
) -> Failure:
    if failure.trouble is Trouble.REFUSED and failure.packages:
        return guard.refusal(
            failure.packages[0], _asking_for(failure.packages[:1], lines) or failure.evidence[:1]
        )
    if failure.trouble is Trouble.UNSATISFIABLE:
        return _refusal(failure, lines, guard) or _conflict(failure, lines)
    if failure.trouble is Trouble.INDEX:
        return _worded(
            tr(
                "An index refuses or does not answer ({indexes}):",
                indexes=", ".join(job.settings.indexes),
            ),
            failure.evidence,
            tr(
                "Check your proxy and your login there, and try again. For another index, run "
                "this on "
                "the host and rebuild: {update} -d mirror=NAME, or -d 'addresses={addresses}'",
                update=update_command,
                addresses="{pip: URL}",
            ),
        )
    if failure.trouble is Trouble.DISK:
        fix = tr("See which with `df -h / /tmp /workspace`, and free some space.")
        return _worded(tr("A disk is full:"), failure.evidence, fix)
    if failure.trouble in (Trouble.BUILD, Trouble.BUILD_REQUIREMENTS):
        return _build(failure, job, lines)
    return _worded(tr("The installer stopped:"), failure.evidence)


def _worded(cause: str, evidence: Sequence[str], *fix: str) -> Failure:
    return Failure("\n".join(["\n    ".join([cause, *evidence]), *fix]))


def _asking_for(names: Sequence[str], lines: Sequence[Line]) -> list[str]:
    found = (line for line in lines if line.name in names)
    return [
        tr("{place} asks for {subject}", place=line.place, subject=line.subject)
        if line.file
        else tr("the step asks for {subject}", subject=line.subject)
        for line in found
    ]


def _refusal(failure: InstallFailed, lines: Sequence[Line], guard: Guard) -> Failure | None:
    """If the conflict is with the guard, the guard's own words."""
    held = {canonical(parsers.requirement(text).name) for text in guard.constraints}
    for name in filter(held.__contains__, failure.packages):
        version = guard.image.versions.get(name)
        direct = [line for line in lines if line.name == name and not _admits(line, version)]
        if direct:  # no_deps would not help, since the line itself is the conflict
            return guard.refusal(
                name, _asking_for([name], direct), tr("Loosen or remove that line.")
            )
        needs = re.compile(rf"(\S+) (?:\S+ )?depends on {re.escape(name)}(?![\w.-])\S*", re.I)
        causes = [found for found in map(needs.match, failure.evidence) if found]
        if causes:
            package = causes[0][1]
            fix = tr(
                "Ask for a release of {package} that accepts it, or install the step without "
                'dependencies ("no_deps": true) and list those that it does need.',
                package=package,
            )
            return guard.refusal(name, [cause[0] for cause in causes[:5]], fix)
    return None


def _admits(line: Line, version: str | None) -> bool:
    wanted = line.requirement
    return bool(wanted and version and not wanted.url and parsers.admits(wanted.specifier, version))


def _conflict(failure: InstallFailed, lines: Sequence[Line]) -> Failure:
    at_fault = _asking_for(failure.packages, lines)[:5]
    if at_fault:
        fix = tr("Correct the name or loosen the version there.")
    else:
        fix = tr("Loosen one of them.")
    return _worded(tr("No versions meet these requirements:"), [*failure.evidence, *at_fault], fix)


def _build(failure: InstallFailed, job: Job, lines: Sequence[Line]) -> Failure:
    subject = job.project[-1] if job.project else failure.building or tr("a package")
    if failure.trouble is Trouble.BUILD_REQUIREMENTS:
        fix = tr('Install those in an earlier step, and give this one "no_build_isolation": true.')
        return _worded(
            tr("The tools that build {subject} cannot be installed:", subject=subject),
            failure.evidence,
            fix,
        )
    if failure.packages and job.isolated:
        fix = tr(
            "Install what provides {module} in an earlier step, and give this one "
            '"no_build_isolation": true.',
            module=failure.packages[0],
        )
    elif failure.packages:
        fix = tr("Install what provides {module} in an earlier step.", module=failure.packages[0])
    elif job.project:
        fix = tr(
            "The log has all of its output. The `system_packages` answer adds headers and tools."
        )
    else:
        fix = tr(
            "Ask for a release that has a wheel for this Python, or add the headers and tools "
            "that it needs with the `system_packages` answer."
        )
    evidence = [*failure.evidence, *_asking_for([failure.building], lines)]
    return _worded(tr("The build of {subject} failed:", subject=subject), evidence, fix)
