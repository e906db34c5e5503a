"""What the doctor found, as fields and as text."""

from __future__ import annotations

from dataclasses import dataclass

from ..support.language import tr
from .facts import Verdict


@dataclass(frozen=True)
class Cause:
    name: str
    kind: str
    text: str
    fix: str
    source: str
    line: str  # of the log
    verdict: Verdict | None = None

    @property
    def is_ruled_out(self) -> bool:
        return self.verdict is not None and self.verdict.holds is False

    def __str__(self) -> str:
        lines = [tr("Cause: {cause}", cause=self.text)]
        if self.verdict:
            lines.append(str(self.verdict))
        if self.is_ruled_out:
            lines.append(tr("Next: Try again here. Where it still fails: {fix}", fix=self.fix))
        else:
            lines.append(tr("Next: {fix}", fix=self.fix))
        return "\n".join([*lines, tr("See: {source}", source=self.source)])


@dataclass(frozen=True)
class Diagnosis:
    first_error: str | None = None
    rank: int | None = None  # the one that wrote the first error, in a log of several
    later_exception: str | None = None
    causes: tuple[Cause, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.first_error or self.causes)

    def __str__(self) -> str:
        return "\n".join(self.paragraphs)

    @property
    def paragraphs(self) -> list[str]:
        errors = []
        if self.first_error:
            rank = "" if self.rank is None else f" (rank {self.rank})"
            errors.append(tr("First error: {error}", error=self.first_error + rank))
        if self.later_exception:
            errors.append(tr("Later exception: {error}", error=self.later_exception))
        quoted = (self.first_error, self.later_exception)
        causes = []
        for cause in self.causes:
            found = [] if cause.line in quoted else [tr("Found: {line}", line=cause.line)]
            causes.append("\n".join([*found, str(cause)]))
        return ["\n".join(errors), *causes] if errors else causes
