"""One run of setup: its turn at the shared folders, its log, and the programs that it starts."""

from __future__ import annotations

import atexit
import contextlib
import fcntl
import itertools
import os
import select
import shlex
import signal
import subprocess
import threading
import time
from collections import deque
from concurrent.futures import Future, wait
from pathlib import Path
from typing import IO, Iterator, Mapping, Sequence, TypeVar

from ..model.paths import Paths
from ..support.errors import Failure
from ..support.language import tr
from ..support.owned import Owned
from ..support.results import say
from ..support.secrets import redact

T = TypeVar("T")
PROGRESS_SECONDS = 10
LONGEST_LINE = 1 << 16
LINES_KEPT = 1500
ERRORS_KEPT = 20


class CommandFailed(Failure):
    """`exit_status` is None when the program ran out of time."""

    def __init__(self, program: str, status: int | None, lines: list[str]) -> None:
        self.exit_status, self.lines = status, lines
        if status is None:
            ending = tr("{program} ran out of time:", program=program)
        else:
            ending = tr("{program} exited with status {status}:", program=program, status=status)
        super().__init__("\n    ".join([ending, *lines[-15:]]))


class Session:
    def __init__(self, paths: Paths) -> None:
        self.paths = paths
        self.kept = Owned(paths.kept)
        self.has_waited = False
        self._log: IO[bytes] | None = None
        self._logging = threading.Lock()

    def take_turn(self) -> None:
        """Containers of one repository share its checkouts, so their setups run one at a time."""
        self._turn = self.kept.open(self.paths.kept / "setup.lock", "ab")
        try:
            fcntl.flock(self._turn, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(tr("Another setup is running for this repository. Waiting for it to end."))
            fcntl.flock(self._turn, fcntl.LOCK_EX)
            self.has_waited = True
        # At an orderly end, a daemon that Git has started must not keep the turn.
        atexit.register(fcntl.flock, self._turn, fcntl.LOCK_UN)

    @property
    def turn(self) -> int:
        """A program that is given this makes the next setup wait, even if this one is killed."""
        return self._turn.fileno()

    def log(self, text: str) -> None:
        with self._logging:
            try:
                self._log = self._log or self.kept.open(self.paths.log, "wb")
                os.write(self._log.fileno(), redact(text + "\n").encode("utf-8", "replace"))
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(self.paths.log)) from None

    def say(self, text: str) -> None:
        say(text)
        self.log(text)

    def wait_for(self, work: Future[T], title: str) -> T:
        started = time.monotonic()
        while wait([work], PROGRESS_SECONDS).not_done:
            _show_progress(started, title)
        return work.result()

    def run(
        self,
        command: Sequence[str | Path],
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        holding: Sequence[int] = (),
        timeout: float | None = None,
    ) -> list[str]:
        """Run a program with its output in the log, and return its first errors and last lines.

        It inherits the locks in `holding`. With a `timeout` it gets no terminal to prompt on.
        """
        words = [str(word) for word in command]
        self.log(redact("$ " + " ".join(map(shlex.quote, words)), env))
        output = _Output()
        started = shown = time.monotonic()
        with _started(words, env or {}, cwd or self.paths.repository, holding, timeout) as child:
            for text in _texts(child):
                if text.strip():
                    hidden = redact(text, env)
                    self.log(hidden)
                    output.add(hidden)
                if timeout and time.monotonic() - started > timeout:
                    raise CommandFailed(_program(words), None, output.lines)
                if time.monotonic() - shown > PROGRESS_SECONDS:
                    shown = time.monotonic()
                    _show_progress(started, output.latest or _program(words))
            if child.wait():
                raise CommandFailed(_program(words), child.returncode, output.lines)
        return output.lines


class _Output:
    """What is worth keeping of any amount of output.

    A build's first error may be far back, and so may the installer's own line that names the build.
    """

    def __init__(self) -> None:
        self._errors: list[tuple[int, str]] = []
        self._headings: deque[tuple[int, str]] = deque(maxlen=LINES_KEPT)
        self._recent: deque[tuple[int, str]] = deque(maxlen=LINES_KEPT)
        self._numbers = itertools.count()

    def add(self, text: str) -> None:
        for line in filter(str.strip, text.split("\n")):
            numbered = (next(self._numbers), line[:2000])
            self._recent.append(numbered)
            if not line.startswith("   "):
                self._headings.append(numbered)
            if len(self._errors) < ERRORS_KEPT and "error:" in numbered[1].lower():
                self._errors.append(numbered)

    @property
    def latest(self) -> str:
        return self._recent[-1][1] if self._recent else ""

    @property
    def lines(self) -> list[str]:
        return [line for _, line in sorted({*self._errors, *self._headings, *self._recent})]


def _show_progress(started: float, latest: str) -> None:
    say(f"      {time.monotonic() - started:.0f} s  {latest.strip()[:70]}")


def _program(words: list[str]) -> str:
    return words[2] if words[1:2] == ["-m"] else Path(words[0]).name


@contextlib.contextmanager
def _started(
    words: list[str],
    env: Mapping[str, str],
    cwd: Path,
    holding: Sequence[int],
    timeout: float | None,
) -> Iterator[subprocess.Popen[bytes]]:
    try:
        child = subprocess.Popen(
            words,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, **env},
            cwd=cwd,
            pass_fds=holding,
            start_new_session=bool(timeout),
        )
    except OSError as error:
        raise Failure(
            tr(
                "Cannot start {program}: {strerror}: {filename}",
                program=words[0],
                strerror=error.strerror,
                filename=error.filename,
            )
        ) from None

    def end() -> None:
        if child.poll() is None:
            (os.killpg if timeout else os.kill)(child.pid, signal.SIGTERM)

    atexit.register(end)  # for a program that a background thread waits for
    with child:
        try:
            yield child
        finally:
            end()
            atexit.unregister(end)


def _texts(child: subprocess.Popen[bytes]) -> Iterator[str]:
    """The child's output in whole lines, and an empty text now and then while it is silent."""
    assert child.stdout
    unfinished = b""
    while True:
        if not select.select([child.stdout], [], [], 0.5)[0]:
            if child.poll() is not None:
                break  # a daemon that it started still holds the pipe
            yield ""
            continue
        chunk = os.read(child.stdout.fileno(), LONGEST_LINE)
        if not chunk:
            break
        whole, _, unfinished = (unfinished + chunk).replace(b"\r", b"\n").rpartition(b"\n")
        if len(unfinished) > LONGEST_LINE:
            whole, unfinished = whole + b"\n" + unfinished, b""
        yield whole.decode("utf-8", "replace")
    yield unfinished.decode("utf-8", "replace")
