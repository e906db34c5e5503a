"""Which accelbox made these files."""

from __future__ import annotations

import contextlib
import re
from pathlib import Path

from ..support.errors import Failure
from ..support.files import read_text
from ..support.version import VERSION
from .paths import Paths


def version_line(folder: Path) -> str:
    """The version, with the template's tag or commit where Copier has recorded one."""
    for place in (folder, Paths(folder).repository):
        with contextlib.suppress(Failure, OSError):
            answers = read_text(place / ".copier-answers.yml")
            commit = re.search(r"(?m)^_commit: ['\"]?([^\s'\"]+)", answers)
            if "accelbox_format:" in answers:  # the repository's may be another template's
                return f"accelbox {VERSION}" + (f" (template {commit[1]})" if commit else "")
    return f"accelbox {VERSION}"
