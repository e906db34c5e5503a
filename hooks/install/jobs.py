"""What an installer is asked to do, and the ways in which it fails."""

from __future__ import annotations

import enum
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Mapping, Sequence

from ..support.errors import Failure
from ..support.indexes import PipSettings

# Unless pip's configuration says otherwise: an index that hangs is given up after a minute.
TIMEOUT, RETRIES = "20", "2"
DISK_FULL = re.compile(r"No space left on device|Disk quota exceeded")
# The installers sum up a failed build in words like these, and pip also with a hyphenated code.
SUMMARY = r"Failed (to|building)|Could not build|Command errored|The build backend|(\w+-)+\w+$"
# A compiler's error says more than the exception that reports it, so the order matters.
BUILD_ERRORS = (
    re.compile(r"\S+:\d+(:\d+)?: (fatal )?error\b.*|CMake Error.*|\S+: command not found"),
    re.compile(r"\b(?!CalledProcess)(\w+\.)*[A-Z]\w*(Error|Exception): .*"),
    re.compile(rf"\berror: (?!{SUMMARY}).*", re.I),
)
MISSING_MODULE = re.compile(r"No module named '(\w+)'")
# A setup.py may catch that error, and raise one in its own words.
REWORDED = re.compile(rf"{MISSING_MODULE.pattern}\s+(?:The above exception|During handling)")


@dataclass(frozen=True)
class Job:
    lines: Sequence[str]  # of a requirements file
    settings: PipSettings
    cwd: Path
    env: Mapping[str, str] = field(default_factory=dict)
    constraints: Sequence[str] = ()
    build_constraints: Sequence[str] = ()
    project: Sequence[str] = ()  # the arguments that name a local folder to build
    no_deps: bool = False
    reinstall: bool = False
    isolated: bool = True
    unisolated: Sequence[str] = ()  # packages that are built without isolation all the same
    any_python: bool = False  # ignore requires-python
    offline: bool = False
    cache: Path | None = None


class Trouble(enum.Enum):
    UNSATISFIABLE = "no versions fit"
    INDEX = "an index refused, or did not answer"
    BUILD_REQUIREMENTS = "what a build needs could not be installed"
    BUILD = "a build failed"
    DISK = "a disk is full"
    REFUSED = "the guard stopped it"
    OTHER = "something else"


class InstallFailed(Failure):
    """An installer's report, read. `packages` are those that its explanation turns on."""

    def __init__(
        self,
        trouble: Trouble,
        evidence: Sequence[str],
        packages: Sequence[str] = (),
        building: str = "",
    ) -> None:
        self.trouble, self.packages, self.building = trouble, packages, building
        self.evidence = [line.strip()[:400] for line in evidence]
        super().__init__("\n    ".join(self.evidence))


def failed_build(building: str, lines: Sequence[str]) -> InstallFailed:
    """With the line of the build's output that matters."""
    for pattern in BUILD_ERRORS:
        found = [match[0] for match in map(pattern.search, lines) if match]
        if found:
            line = found[0] if pattern is BUILD_ERRORS[0] else found[-1]
            missing = MISSING_MODULE.findall(line) or REWORDED.findall("\n".join(lines))[-1:]
            return InstallFailed(Trouble.BUILD, [line], missing, building)
    return InstallFailed(Trouble.BUILD, lines[-12:], (), building)
