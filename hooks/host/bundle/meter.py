"""Show how far a long copy has come: on one line of a terminal, and now and then in a log."""

from __future__ import annotations

import sys
import time

from ...support.language import tr
from ...support.sizes import Size

SECONDS_IN_A_TERMINAL = 0.5
SECONDS_IN_A_LOG = 10


class Meter:
    def __init__(self, title: str, total: int) -> None:
        self.done = 0
        self._title, self._total = title, total
        self._in_terminal = sys.stderr.isatty()
        self._show()

    def __enter__(self) -> Meter:
        return self

    def __exit__(self, *error: object) -> None:
        if self._in_terminal:
            self._show()
            print(file=sys.stderr)

    def add(self, count: int) -> None:
        self.done += count
        pause = SECONDS_IN_A_TERMINAL if self._in_terminal else SECONDS_IN_A_LOG
        if time.monotonic() - self._shown >= pause:
            self._show()

    def _show(self) -> None:
        self._shown = time.monotonic()
        share = min(100, 100 * self.done // max(self._total, 1))
        line = tr(
            "{title}: {share}% of {total}", title=self._title, share=share, total=Size(self._total)
        )
        print(line, end="\r" if self._in_terminal else "\n", file=sys.stderr, flush=True)
