"""Read a log, choose the causes that it shows, and word them for this container."""

from __future__ import annotations

import io
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, Mapping

from ..model.box import Box
from ..support.files import read_text
from ..support.language import in_english, tr, translated
from ..support.records import typed
from ..support.secrets import scrub
from .diagnosis import Cause, Diagnosis
from .facts import Facts, judge
from .first_error import Error, ErrorSearch
from .known import Finding, Known, KnownSearch
from .log import Page, pages_of_file, pages_of_lines
from .releases import Releases

MOST_CAUSES = 2
MOST_CHARACTERS = 900


@dataclass(frozen=True)
class Doctor:
    catalog: Path
    vendor: str
    words: Mapping[str, str]  # what {box}, {sdk} and the like stand for; empty where not known
    releases: Releases
    gather: Callable[[], Facts] = Facts  # called only once there is a cause to check

    @classmethod
    def of(cls, box: Box, gather: Callable[[], Facts] = Facts) -> Doctor:
        device, smi = box.device, box.host.smi
        words = {
            "box": box.paths.host_command,
            "update": box.paths.update_command,
            "sdk": box.sdk.name,
            "smi": " ".join(smi.command) if smi else "nvidia-smi",
            "device": device.type if device.type != "cpu" else "cuda",
            "plugin": device.plugin or "",
            "variable": device.variable or "CUDA_VISIBLE_DEVICES",
            "backend": (device.backend if device.type != "cpu" else None) or "nccl",
        }
        words["BACKEND"] = words["backend"].upper()
        catalog = box.paths.folder / "hooks/errors.json"
        return cls(catalog, box.vendor, words, Releases.of(box), gather)

    def explain(self, lines: Iterable[str]) -> Diagnosis:
        return self._diagnose(pages_of_lines(lines))

    def read(self, stream: io.BufferedReader) -> Diagnosis:
        return self._diagnose(pages_of_file(stream))

    def _diagnose(self, pages: Iterable[Page]) -> Diagnosis:
        entries = (typed(Known, entry) for entry in json.loads(read_text(self.catalog)))
        catalog = [known for known in entries if not known.vendors or self.vendor in known.vendors]
        errors, failures = ErrorSearch(), KnownSearch(catalog)
        for page in pages:
            errors.read(page)
            failures.read(page)
        first, later = errors.first, errors.later
        return Diagnosis(
            first_error=_printable(first.text) if first else None,
            rank=first.rank if first else None,
            later_exception=_printable(later) if later else None,
            causes=self._causes(_credible(failures.findings, first)),
        )

    def _causes(self, findings: list[Finding]) -> tuple[Cause, ...]:
        facts = self.gather() if findings else Facts()
        with in_english():  # length takes part in the choice, which no language may change
            chosen = self._choose(findings, facts)
        return tuple(self._cause(finding, facts) for finding in chosen)

    def _choose(self, findings: list[Finding], facts: Facts) -> list[Finding]:
        suspects = {self._cause(finding, facts): finding for finding in findings}
        standing = [cause for cause in suspects if not cause.is_ruled_out] or list(suspects)
        chosen: list[Cause] = []
        for cause in standing:
            length = sum(len(str(one)) for one in [*chosen, cause])
            is_new = cause.kind not in (one.kind for one in chosen)
            if not chosen or (is_new and length <= MOST_CHARACTERS):
                chosen.append(cause)
        return [suspects[cause] for cause in chosen[:MOST_CAUSES]]

    def _cause(self, finding: Finding, facts: Facts) -> Cause:
        known, asked_for = finding.known, finding.values.get("torch")
        wanted = {"torch": asked_for} if asked_for else facts.strays
        words = {
            **self.words,
            "sdk": self.words["sdk"] or tr("the SDK"),
            "plugin": self.words["plugin"] or tr("torch's plugin"),
            "set": self.releases.in_use(),
            "other_set": self.releases.advice_for_packages(wanted),
            "choose_sdk": self.releases.command_for_driver(facts.driver),
            **{name: _printable(value) for name, value in finding.values.items()},
        }

        def filled(text: str) -> str:
            return re.sub(r"\{(\w+)\}", lambda name: words.get(name[1], name[0]), text).strip()

        return Cause(
            name=known.name,
            kind=known.kind or known.name,
            text=filled(translated(known.cause)),
            fix=filled(translated(known.fix)),
            source=known.source,
            line=_printable(finding.line),
            verdict=judge(known.check, facts, finding.values),
        )


def _credible(findings: list[Finding], first: Error | None) -> list[Finding]:
    """A wrong cause is worse than none, so weak evidence counts only where there is no other."""
    if first and first.is_programs_own:  # that explains the echoes, and no warning explains it
        findings = [one for one in findings if not (one.known.echo or one.in_warning)]
    specific = [one for one in findings if not (one.known.echo or one.known.fallback)]
    specific.sort(key=lambda one: (first is None or one.line != first.text, one.in_warning))
    echoes = [one for one in findings if one.known.echo]
    return specific or echoes[:1] or findings[:1]


def _printable(text: str) -> str:
    return scrub(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).strip())
