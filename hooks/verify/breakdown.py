"""How a process went wrong, and what its output says about why."""

from __future__ import annotations

import enum
import signal
from dataclasses import dataclass
from typing import Sequence

from ..diagnose import Diagnosis, Doctor
from ..support.language import tr
from ..support.process import Finished

LAST_WORDS = 5
WIDEST_LINE = 300


class Kind(enum.Enum):
    HANG = "hang"
    CRASH = "crash"
    ERROR = "error"


@dataclass(frozen=True)
class Breakdown:
    kind: Kind
    stage: str  # the last one begun, if the process names them
    ending: str
    diagnosis: Diagnosis
    last_words: Sequence[str]

    @classmethod
    def of(cls, finished: Finished, timeout: float, doctor: Doctor, stage: str = "") -> Breakdown:
        if finished.status is None:
            kind, ending = Kind.HANG, tr("no answer in {timeout:g} s", timeout=timeout)
        elif finished.status < 0:
            names = {known.value: known.name for known in signal.Signals}
            number = -finished.status
            kind, ending = Kind.CRASH, names.get(number) or tr("signal {number}", number=number)
        else:
            kind, ending = Kind.ERROR, tr("exit status {status}", status=finished.status)
        lines = printed_by(finished).splitlines()
        last_words = [line.strip()[:WIDEST_LINE] for line in lines if line.strip()][-LAST_WORDS:]
        return cls(kind, stage, ending, doctor.explain(lines), last_words)

    def __str__(self) -> str:
        kinds = {Kind.HANG: tr("hang"), Kind.CRASH: tr("crash"), Kind.ERROR: tr("error")}
        kind, stage, ending = kinds[self.kind], self.stage, self.ending
        if stage:
            heading = tr("{kind} during {stage}: {ending}", kind=kind, stage=stage, ending=ending)
        else:
            heading = tr("{kind}: {ending}", kind=kind, ending=ending)
        reasons = [str(self.diagnosis)] if self.diagnosis else self.last_words
        return "\n".join([heading, *reasons])


def printed_by(finished: Finished) -> str:
    return f"{finished.output}\n{finished.errors}"
