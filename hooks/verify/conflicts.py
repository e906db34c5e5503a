"""pip check, with the conflicts that are new set apart from the image's and the expected ones."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass, field
from fnmatch import fnmatch
from typing import Sequence

from ..install.site import Site
from ..install.state import read_state, write_state
from ..model.custom import ExpectedConflict
from ..model.paths import state_folder
from ..support.errors import Failure
from ..support.files import digest
from ..support.language import tr, translated
from ..support.owned import Owned
from ..support.parsers import canonical
from ..support.process import capture

COMPLAINT = re.compile(r"(\S+) \S+ (?:(?:requires|has requirement) ([\w.-]+)|is not supported)")


@dataclass(frozen=True)
class Conflicts:
    new: list[str] = field(default_factory=list)
    expected: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)


def find(site: Site, expected: Sequence[ExpectedConflict]) -> Conflicts:
    image, now = site.image.versions, site.versions
    complaints = filter(None, map(COMPLAINT.match, _report(site)))
    conflicts = Conflicts()
    for complaint in complaints:
        line, (package, required) = complaint.string, map(canonical, complaint.groups(""))
        reasons = [
            entry.reason
            for entry in expected
            if fnmatch(package, canonical(entry.package))
            and fnmatch(required, canonical(entry.requires))
        ]
        if all(image.get(name) == now.get(name) for name in (package, required)):
            conflicts.images.append(line)
        elif reasons:
            conflicts.expected.append(f"{line} ({translated(reasons[0])})")
        else:
            conflicts.new.append(line)
    return conflicts


def _report(site: Site) -> list[str]:
    """pip takes a second, so its report is used again while all that it reads is the same."""
    path = state_folder() / "pip-check.json"
    inputs = digest(site.marks, [copy.metadata for copy in site.copies])
    saved = read_state(path)
    if saved and saved["inputs"] == inputs:
        return list(saved["lines"])
    ended = capture([sys.executable, "-m", "pip", "check"], 300)
    lines = list(filter(COMPLAINT.match, ended.output.splitlines()))
    if ended.status != 0 and not lines:
        raise Failure(tr("pip check could not run: {errors}", errors=ended.errors.strip()[-500:]))
    write_state(Owned(state_folder()), path, {"inputs": inputs, "lines": lines})
    return lines
