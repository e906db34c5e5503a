"""Which of a package's modules a program is likely to load. A wrong guess costs only time.

Most of a large package is never imported, such as all but one of transformers' models, and each
file that a container holds makes it slower to fill and to remove.
"""

from __future__ import annotations

import contextlib
import re
from pathlib import Path
from typing import Iterator

from ..support.distributions import Distribution

# Unindented, so that it runs whenever its module is imported.
IMPORT = re.compile(r"^(?:from (\.*)([\w.]*) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
INIT = "/__init__.py"


class Modules:
    def __init__(self, copy: Distribution) -> None:
        site = f"{copy.site}/"
        inside = {
            file.path[len(site) :]: file for file in copy.files() if file.path.startswith(site)
        }
        # Nobody imports a package's own tests.
        sources = {
            re.sub(r"(/__init__)?\.py$", "", name).replace("/", "."): file
            for name, file in inside.items()
            if name.endswith(".py") and "/tests/" not in name and file.size.isdigit()
        }
        self._paths = {name: file.path for name, file in sources.items()}
        self.every = list(self._paths.values())
        self.size = sum(int(file.size) for file in sources.values())

    def loaded_by(self, depth: int) -> list[str]:
        """The files that importing the top modules loads; with depth 1, also their children."""
        top = min((name.count(".") for name in self._paths), default=0)  # 1 within a namespace
        waiting = [name for name in self._paths if name.count(".") <= top + depth]
        found: dict[str, str] = {}
        while waiting:
            name = waiting.pop()
            if name in self._paths and name not in found:
                found[name] = self._paths[name]
                waiting += [name.rpartition(".")[0], *self._imported_by(name)]
        return list(found.values())

    def _imported_by(self, name: str) -> Iterator[str]:
        path = self._paths[name]
        package = name if path.endswith(INIT) else name.rpartition(".")[0]
        with contextlib.suppress(OSError):
            for dots, module, members, plain in IMPORT.findall(Path(path).read_text("latin-1")):
                above = package.rsplit(".", len(dots) - 1)[0] if dots else ""
                source = ".".join(filter(None, [above, module or plain]))
                yield source
                yield from (f"{source}.{member}" for member in re.findall(r"\w+", members))
