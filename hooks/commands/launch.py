"""`box launch`: check this node, meet the others, and run a script under torchrun."""

from __future__ import annotations

import argparse
import contextlib
import functools
import os
import sys
import tempfile
from dataclasses import replace
from typing import Sequence

from ..diagnose import Doctor
from ..launch import cards, meeting, supervise
from ..launch.place import Place
from ..launch.script import Script
from ..model.box import Box
from ..support.errors import BadInput, Failure
from ..support.language import tr
from ..support.results import Result, say, show
from ..support.secrets import redact
from ..verify import collective, facts, smoke
from ..verify.prober import Prober

DEFAULT_WAIT = 1800  # an image of tens of gigabytes reaches some nodes long after others
WAIT_FOR_A_NAME = 30  # with no roll call; torchrun then goes on trying
# With any of these, torchrun would ignore the node's place.
OVERRULING = ("PET_STANDALONE", "PET_RDZV_BACKEND", "PET_RDZV_ENDPOINT")
NO_PLUGIN = {"TORCH_DEVICE_BACKEND_AUTOLOAD": "0"}  # with no driver, it cannot be imported


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION...] -- SCRIPT [ARG...]"
    parser.add_argument("--cards", type=int, metavar="N", help="how many (default: all visible)")
    checks = parser.add_mutually_exclusive_group()
    checks.add_argument("--no-check", action="store_true", help="start without any check")
    checks.add_argument(
        "--collective", action="store_true", help="check an all-reduce across the nodes too"
    )
    parser.add_argument(
        "--wait",
        type=int,
        default=DEFAULT_WAIT,
        metavar="SECONDS",
        help=f"for the other nodes (default: {DEFAULT_WAIT})",
    )
    parser.add_argument("-m", dest="module", action="store_true", help="SCRIPT is a module")
    parser.add_argument(
        "words", nargs=argparse.REMAINDER, metavar="SCRIPT", help="Python, or a shell script"
    )


def main(box: Box, args: argparse.Namespace) -> int:
    if (args.cards or 0) < 0 or args.wait < 1:
        raise BadInput(tr("--cards is a count from 0, and --wait is seconds from 1."))
    words = args.words[1:] if args.words[:1] == ["--"] else args.words
    script = Script.parse(["-m", *words] if args.module else words)
    place = Place.read(os.environ)
    if script.kind != "shell" and "torch" not in box.frameworks:
        raise BadInput(tr("torchrun needs torch. Give a shell script that starts msrun instead."))
    try:
        with supervise.stoppable(), contextlib.redirect_stdout(sys.stderr):
            return _launch(box, script, place, args)
    except supervise.Stopped as stopped:
        return stopped.status


def _launch(box: Box, script: Script, place: Place, args: argparse.Namespace) -> int:
    script.require_runnable()
    for name in OVERRULING:
        os.environ.pop(name, None)
    doctor = Doctor.of(box, functools.partial(facts.gather, box))
    with tempfile.TemporaryDirectory(prefix="accelbox-") as scratch:
        os.environ.update(_writable_caches(box, scratch))
        prober = Prober(doctor, smoke.time_limit(None), {"OMP_NUM_THREADS": "1"})
        processes = _prepare(box, script, place, prober, args)
        for warning in script.warnings(place.nodes, processes, place.master):
            say(tr("warning: {line}", line=warning))
        counted = tr("1 process") if processes == 1 else tr("{count} processes", count=processes)
        say(
            tr(
                "Starting {script} on {node} of {nodes}, with {processes}.",
                script=script.name,
                node=place.title,
                nodes=place.nodes,
                processes=counted,
            )
        )
        env = {"PYTHONUNBUFFERED": "1", **os.environ, **place.variables(processes)}
        ending = supervise.run(script.command, env, whole_group=script.kind == "shell")

    if ending.status and not ending.was_stopped:
        failure = tr(
            "{script} failed on {node} with status {status}.",
            script=script.name,
            node=place.title,
            status=ending.status,
        )
        say(f"\nbox launch: {failure}")
        diagnosis = doctor.explain(ending.lines)
        unknown = [] if diagnosis.causes else [tr("No known cause matches.")]
        say("\n\n".join([*diagnosis.paragraphs, *unknown]))
    return ending.status


def _prepare(
    box: Box, script: Script, place: Place, prober: Prober, args: argparse.Namespace
) -> int:
    """Returns the number of processes, once the job may start."""
    wanted = place.processes if args.cards is None else args.cards * box.host.dies
    devices, results = cards.find(box, prober, wanted, check=not args.no_check)
    processes, device = devices or place.processes or 1, box.device
    if not devices:
        os.environ.update(NO_PLUGIN)
        device = replace(device, type="cpu", plugin=None, backend="gloo")

    # A shell script may meet the others in a way and at a port of its own.
    meets = place.nodes > 1 and not args.no_check and (script.kind != "shell" or args.collective)
    _require_fit(place, processes, results, args.wait if meets else None)
    if args.collective:
        result = Result(collective.NAME, "skip", tr("needs torch, and a collective back end"))
        if device.backend and "torch" in box.frameworks:
            torchrun = collective.Torchrun(
                processes, place.nodes, place.rank, place.master, place.port
            )
            result = collective.all_reduce(device, processes, torchrun, prober, have_met=True)
        _require_fit(place, processes, [result], args.wait if meets else None)
    if not meets and not meeting.await_name(place, min(args.wait, WAIT_FOR_A_NAME)):
        say(tr("warning: the name {name} does not resolve yet.", name=place.master))
    return processes


def _require_fit(
    place: Place, processes: int, results: Sequence[Result], wait: float | None
) -> None:
    """With a time to `wait`, the other nodes must be fit too."""
    if results:
        say(tr("Checking {node}:", node=place.title))
        show(results)
    failed = [f"{one.name}: {one.detail}" for one in results if one.status == "fail"]
    fault = redact("; ".join(text.partition("\n")[0][:200] for text in failed))
    if wait:
        problems = meeting.meet(place, processes, fault, wait)
    else:
        problems = meeting.fault_of(place.title, fault)
    if problems:
        advice = tr(
            "Next: read the log of each node named, and correct it or run the job without it. "
            "--wait gives slow nodes more time, and --no-check starts without these checks."
        )
        raise Failure("\n".join([tr("the job was not started."), *problems, advice]))


def _writable_caches(box: Box, scratch: str) -> dict[str, str]:
    """Kernels compile while training, and an image may be read-only or another user's."""
    kept = f"{box.paths.kept}/"
    folders = {name: os.environ.get(name, "") for name in box.kept.compiled}
    return {
        name: tempfile.mkdtemp(dir=scratch)
        for name, folder in folders.items()
        if folder.startswith(kept) and not os.access(folder, os.W_OK)
    }
