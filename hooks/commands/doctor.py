"""`box doctor`: name the causes of the failures in a log of any size, or in this container."""

from __future__ import annotations

import argparse
import contextlib
import functools
import io
import os
import shutil
import sys
import zlib

from ..diagnose import Doctor
from ..diagnose.facts import LITTLE_SHARED_MEMORY, MIB
from ..diagnose.report import bug_report, settings_of
from ..model.box import Box
from ..model.paths import in_container
from ..support.errors import BadInput
from ..support.language import tr
from ..support.results import Result, show
from ..support.secrets import scrub
from ..verify import driver, facts, smoke


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", nargs="?", metavar="LOG", help="any log; - is standard input")
    parser.add_argument("--report", action="store_true", help="print Markdown for a bug report")


def main(box: Box, args: argparse.Namespace) -> int:
    results = [] if args.log else _examine_container(box)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        status = show(results) if results else 0
        if args.log:
            print(_examine_log(box, args.log, args.report))
        elif box.paths.log.is_file():
            print("\n" + tr("The last setup, in {log}:", log=box.paths.log))
            print(_examine_log(box, str(box.paths.log), args.report))
    findings = printed.getvalue()
    print(scrub(bug_report(settings_of(box), findings) if args.report else findings), end="")
    return 0 if args.report else status


def _examine_log(box: Box, log: str, reporting: bool) -> str:
    gather = functools.partial(facts.gather, box)
    doctor = Doctor.of(box, gather) if in_container() else Doctor.of(box)
    try:
        with open(sys.stdin.fileno() if log == "-" else log, "rb", closefd=log != "-") as stream:
            diagnosis = doctor.read(stream)
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(
            tr(
                "Cannot read {log}: {reason}. Give a log, or - for standard input.",
                log=log,
                reason=reason,
            )
        ) from None
    paragraphs = diagnosis.paragraphs
    if not diagnosis.causes and reporting:
        paragraphs.append(tr("No known cause matches."))
    elif not diagnosis.causes:
        paragraphs.append(tr("No known cause matches. `box doctor --report` writes a bug report."))
    return "\n\n".join(paragraphs)


def _examine_container(box: Box) -> list[Result]:
    results = []
    if not in_container():
        detail = tr(
            "this is not the dev container. On the host, run: {box} check",
            box=box.paths.host_command,
        )
        results.append(Result("container", "warn", detail))
    if facts.SHARED_MEMORY.is_dir():
        results.append(_shared_memory(box.paths.update_command))
    if box.host.card_nodes():
        closed = driver.explain_closed_nodes(box.host, box.paths)
        detail = closed or tr("user {uid} may open them", uid=os.getuid())
        results.append(Result("device nodes", "fail" if closed else "pass", detail))
    return results + smoke.run(smoke.Subject.of(box))


def _shared_memory(update_command: str) -> Result:
    total, _, free = shutil.disk_usage(facts.SHARED_MEMORY)
    room = tr(
        "{folder} has {total} MiB, {free} MiB of it free",
        folder=facts.SHARED_MEMORY,
        total=total // MIB,
        free=free // MIB,
    )
    if free >= LITTLE_SHARED_MEMORY:
        return Result("shared memory", "pass", room)
    detail = tr(
        "{room}: too little for data loaders.\n"
        "On the host, run `{update} -d shm_size=16g`, then rebuild.",
        room=room,
        update=update_command,
    )
    return Result("shared memory", "warn", detail)
