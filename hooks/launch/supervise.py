"""Run the script: pass on its output, signals and exit status, and keep some output to diagnose."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import subprocess
import time
from typing import IO, Callable, Iterator, Mapping, NamedTuple, Sequence

STOPS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
NOTICES = (signal.SIGUSR1, signal.SIGUSR2)  # such as Slurm's warning before the time limit
KEPT_BYTES = 1 << 20  # of each end of each stream
# Seconds for what the script started to close its output, once the script itself has ended.
AFTER_AN_EXIT = 2
AFTER_A_STOP = 60  # bash dies at once, while the ranks below it may be saving a checkpoint


class Stopped(BaseException):
    """A signal came while no script was running."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number


class Ending(NamedTuple):
    status: int  # as a shell gives it: 128 + n for signal n
    was_stopped: bool
    lines: Sequence[str]


class Transcript:
    """Copies a stream to a descriptor of ours, and remembers how it began and ended."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._head, self._tail = bytearray(), bytearray()
        self._has_gap = False

    def take(self, data: bytes) -> None:
        room = KEPT_BYTES - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        self._has_gap |= len(self._tail) > KEPT_BYTES
        del self._tail[:-KEPT_BYTES]
        with contextlib.suppress(OSError):  # a closed terminal or a full log must not end training
            while data:
                select.select([], [self._descriptor], [])
                data = data[os.write(self._descriptor, data) :]

    @property
    def lines(self) -> list[str]:
        head, tail = self._head, self._tail
        if self._has_gap:  # half a line could hold half a secret
            head, tail = head[: head.rfind(b"\n") + 1], tail.partition(b"\n")[2]
        return (head + tail).decode("utf-8", "replace").splitlines()


@contextlib.contextmanager
def stoppable() -> Iterator[None]:
    """As a container's first process, we would otherwise ignore every signal."""

    def stop(number: int) -> None:
        if number in STOPS:
            raise Stopped(number)

    with _handling(stop):
        yield


def run(command: Sequence[str], env: Mapping[str, str], whole_group: bool) -> Ending:
    """With `whole_group`, stops also go to what the command started, as bash passes none on."""
    waiting: list[int] = []
    with _handling(waiting.append):
        child = subprocess.Popen(
            command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
        )
        assert child.stdout and child.stderr
        errors, output = Transcript(2), Transcript(1)
        streams = {child.stderr: errors, child.stdout: output}
        was_stopped, ended = False, None
        while streams or child.poll() is None:
            while waiting:
                number = waiting.pop(0)
                was_stopped |= number in STOPS
                send = os.killpg if whole_group and number in STOPS else os.kill
                with contextlib.suppress(ProcessLookupError):
                    send(child.pid, number)
            _relay(streams)
            if child.poll() is not None:
                ended = ended or time.monotonic()
                if time.monotonic() - ended > (AFTER_A_STOP if was_stopped else AFTER_AN_EXIT):
                    break
    status = child.wait()
    return Ending(status if status >= 0 else 128 - status, was_stopped, errors.lines + output.lines)


def _relay(streams: dict[IO[bytes], Transcript]) -> None:
    """What is there now, or comes within a moment. A stream that has ended is removed."""
    for stream in select.select(list(streams), [], [], 0.1)[0]:
        data = os.read(stream.fileno(), KEPT_BYTES)
        if data:
            streams[stream].take(data)
        else:
            del streams[stream]
            stream.close()


@contextlib.contextmanager
def _handling(handler: Callable[[int], None]) -> Iterator[None]:
    under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    numbers = [one for one in (*STOPS, *NOTICES) if not (under_nohup and one is signal.SIGHUP)]
    before = {one: signal.signal(one, lambda number, _: handler(number)) for one in numbers}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
