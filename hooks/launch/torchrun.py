"""`torchrun.py python|module NAME ARGUMENT...`: torchrun, placed by its PET_ variables.

torchrun's own command reads some of a script's arguments, exits with 1 whatever a rank's status
was, and dies of the signals that ask for a checkpoint. This script has no import of ours.
"""

from __future__ import annotations

import contextlib
import importlib
import os
import signal
import sys
from pathlib import Path
from typing import Any


def tell_ranks(number: int, _frame: object) -> None:
    for status in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            if b"\nPPid:\t%d\n" % os.getpid() in status.read_bytes():
                os.kill(int(status.parent.name), number)


def status_of(failures: list[Any]) -> int:
    """Once a rank has failed, torchrun ends the others, unless a broken connection has."""
    first = min(
        failures,
        key=lambda one: (one.exitcode == -signal.SIGTERM, one.exitcode == 1, one.timestamp),
    )
    return int(first.exitcode if first.exitcode > 0 else 128 - first.exitcode)


def main(kind: str, *words: str) -> int:
    for number in (signal.SIGUSR1, signal.SIGUSR2):
        signal.signal(number, tell_ranks)
    torchrun = importlib.import_module("torch.distributed.run")
    processes = importlib.import_module("torch.distributed.elastic.multiprocessing.api")
    errors = importlib.import_module("torch.distributed.elastic.multiprocessing.errors")

    name, *arguments = (word.replace("$", "$$") for word in words)  # it fills in $local_rank
    options = torchrun.parse_args(["--module", name] if kind == "module" else [name])
    options.training_script_args = arguments
    try:
        torchrun.run(options)
    except errors.ChildFailedError as error:
        print(error, file=sys.stderr)
        return status_of(list(error.failures.values()))
    except processes.SignalException as error:
        return 128 + int(error.sigval)
    return 0


if __name__ == "__main__":
    HERE = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != HERE]
    sys.exit(main(*sys.argv[1:]))
