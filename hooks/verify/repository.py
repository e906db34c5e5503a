"""Whether the repository's scripts will find what they import. At worst, this warns."""

from __future__ import annotations

import glob
import os
from dataclasses import dataclass, replace
from typing import Mapping, Sequence

from ..support.language import tr
from ..support.results import Result
from .prober import Prober, Task
from .remedies import missing_library
from .scripts import Imports
from .subject import Subject
from .tree import Tree

NAME = "repository imports"
MAX_SOUGHT = 1_000
MAX_TRIED = 20
IMPORT_TIMEOUT = 30
SHOWN_WITH_PLACE = 6
SHOWN_BY_NAME = 12


def check_imports(
    subject: Subject, prober: Prober, tree: Tree, entry_modules: Sequence[str]
) -> list[Result]:
    imports = Imports(tree, entry_modules)
    if not imports.scripts:
        return []
    groups = subject.remedies.catalog.system_libraries
    usual_suspects = [module for group in groups for module in group.modules]
    # The frameworks have results of their own.
    sought = [name for name in imports.outside if name not in subject.stack][:MAX_SOUGHT]
    located = prober.run_one(Task(NAME, "locate", {"names": [*sought, *usual_suspects]}))
    if located.status != "pass":
        return [located.result._replace(status="warn")]

    findings = Findings(subject, tree, imports, sought, located.value)
    lines = [
        *findings.libraries(prober, usual_suspects),
        *findings.cuda_only(),
        *findings.missing(),
    ]
    status = "warn" if lines else "pass"
    if not lines:
        count = len(imports.scripts)
        scripts = tr("1 entry script") if count == 1 else tr("{count} entry scripts", count=count)
        lines = [tr("nothing is missing at the top of {scripts}", scripts=scripts)]
    if not tree.is_whole:
        lines.append(tr("The repository is large, so only part of it was read."))
    return [Result(NAME, status, "\n".join(lines))]


@dataclass(frozen=True)
class Findings:
    """Each kind, as lines that end with the remedy."""

    subject: Subject
    tree: Tree
    imports: Imports
    sought: Sequence[str]
    found: Mapping[str, Sequence[str]]  # and where

    def cuda_only(self) -> list[str]:
        absent = [name for name in self._absent() if name not in self.tree.top_names]
        remedies = self.subject.remedies
        cuda_only = (name for name in absent if remedies.is_cuda_only(name))
        named = [name for name in cuda_only if self.imports.first_place(name)]
        return [remedies.explain_missing(name, self._where(name)) for name in named]

    def missing(self) -> list[str]:
        remedies = self.subject.remedies
        absent = (name for name in self._absent() if not remedies.is_cuda_only(name))
        foreign = (name for name in absent if not self.imports.may_be_own(name))
        names = [name for name in foreign if self.imports.first_place(name)]
        if not names:
            return []
        placed, rest = names[:SHOWN_WITH_PLACE], names[SHOWN_WITH_PLACE:]
        lines = [remedies.explain_missing(name, self._where(name)) for name in placed]
        modules, more = ", ".join(rest[:SHOWN_BY_NAME]), len(rest[SHOWN_BY_NAME:])
        if more:
            lines.append(tr("Also missing: {modules} and {more} more.", modules=modules, more=more))
        elif rest:
            lines.append(tr("Also missing: {modules}.", modules=modules))
        return [*lines, remedies.for_modules()]

    def libraries(self, prober: Prober, usual_suspects: Sequence[str]) -> list[str]:
        """Only an import shows what the loader finds, so compiled packages are imported."""
        installed = [name for name in self.sought if name in self.found]
        # What those import in turn is not read, so the usual suspects are tried unasked.
        suspects = [name for name in usual_suspects if installed and name in self.found]
        # The rest do without torch, which would take seconds.
        with_torch = [name for name in suspects if name in installed and self.subject.can_compute]
        compiled = [name for name in installed if _is_compiled(self.found[name])]
        tasks = [
            Task(name, "import_error", {"name": name, "with_torch": name in with_torch})
            for name in dict.fromkeys([*with_torch, *suspects, *compiled])
        ]
        prober = replace(prober, timeout=min(prober.timeout, IMPORT_TIMEOUT))
        lines, libraries = [], []
        for outcome in prober.run(tasks[:MAX_TRIED]).values():
            library = missing_library(outcome.value or "")
            if library:
                libraries.append(library)
                importing = self._where(outcome.name)
                lines.append(
                    tr(
                        "{importing}, which needs the system library {library}.",
                        importing=importing,
                        library=library,
                    )
                )
        return [*lines, self.subject.remedies.for_libraries(libraries)] if lines else []

    def _absent(self) -> list[str]:
        return [name for name in self.sought if name not in self.found]

    def _where(self, module: str) -> str:
        place = self.imports.first_place(module)
        if place is None:
            return tr("Installed packages may import {module}", module=module)
        line = f"{place.file.relative_to(self.tree.root)}:{place.line}"
        others = self.imports.count_files(module) - 1
        if not others:
            return tr("{place} imports {module}", place=line, module=module)
        more = tr("1 more file") if others == 1 else tr("{count} more files", count=others)
        return tr("{place} (and {more}) imports {module}", place=line, more=more, module=module)


def _is_compiled(places: Sequence[str]) -> bool:
    """Whether a module is compiled, or has a compiled part at its top."""
    tops = [os.path.dirname(place) for place in places if place.endswith("/__init__.py")]
    has_part = any(glob.glob(f"{glob.escape(top)}/*.so") for top in tops)
    return has_part or any(place.endswith(".so") for place in places)
