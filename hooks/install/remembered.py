"""The versions that each step chose last time, so that a rebuild changes none of them."""

from __future__ import annotations

from typing import Mapping, Sequence

from ..model.requirements import Line
from ..support.files import digest
from .cache import Cache
from .jobs import Job


class Remembered:
    def __init__(self, cache: Cache, step_name: str, job: Job, asked: Sequence[Line]) -> None:
        self._cache, self._env, self._step = cache, job.env, digest(step_name)
        self._file = f"versions/{digest(job.settings)}"
        self._lines = {digest(line.text): line for line in asked}  # a line may hold a token
        self._steps = cache.read(job.env, self._file) or {}
        last = self._steps.get(self._step) or max(
            self._steps.values(),  # a step with no name of its own is named for its lines
            key=lambda other: len(self._lines.keys() & other["lines"]),
            default=None,
        )
        known = self._lines.keys() & (last["lines"] if last else [])
        new = {line.name for key, line in self._lines.items() if key not in known}
        versions = last["versions"] if last and known else {}
        self.versions: dict[str, str] = {n: versions[n] for n in versions if n not in new}
        self.covers_every_line = not new
        self.known = [line.text for key, line in self._lines.items() if key in known]

    def keep(self, installed: Mapping[str, str]) -> None:
        entry = {"lines": list(self._lines), "versions": {**self.versions, **installed}}
        self._cache.write(self._env, self._file, {**self._steps, self._step: entry})
