"""What to do about a module or a system library that is missing."""

from __future__ import annotations

import re
import shlex
import shutil
from dataclasses import dataclass
from typing import Sequence

from ..model.paths import Paths
from ..porting.catalog import Catalog
from ..support.language import tr
from ..support.records import once

# The words of glibc's loader.
MISSING_LIBRARY = re.compile(r"([\w.+-]{1,100}\.so[\d.]{0,20}): cannot open shared object file")


def missing_library(error: str) -> str | None:
    found = MISSING_LIBRARY.search(error)
    return found[1] if found else None


@dataclass(frozen=True)
class Remedies:
    paths: Paths
    vendor: str
    system_packages: Sequence[str]  # today's answer, which a new one replaces

    @once
    def catalog(self) -> Catalog:
        return Catalog.read(self.paths.folder, self.vendor)

    def is_cuda_only(self, module: str) -> bool:
        return self.catalog.cuda_only_module(module) is not None

    def explain_missing(self, module: str, importing: str) -> str:
        """`importing` is a clause that says who imports it. A CUDA-only one gets its way round."""
        package = self.catalog.cuda_only_module(module)
        if package is None:
            return tr("{importing}, which is not installed.", importing=importing)
        if package.swap:
            return tr(
                "{importing}, which is not installed. Here it comes from {package}.",
                importing=importing,
                package=package.swap.name,
            )
        return tr(
            "{importing}, which is CUDA-only and left out here: {why}.\nNext: {advice}",
            importing=importing,
            why=package.why,
            advice=package.advice,
        )

    def for_modules(self) -> str:
        return tr(
            "Next: add each missing package to the repository's requirements and run `box setup`, "
            "or name the extra that has it in the answer `extras`."
        )

    def for_libraries(self, libraries: Sequence[str]) -> str:
        """One line adds them all, since each change of the answer costs a rebuild."""
        has_apt = not (shutil.which("dnf") or shutil.which("yum"))
        packages: list[str] = []
        lines = []
        for library in dict.fromkeys(libraries):
            group = self.catalog.system_libraries_with(library)
            if group:
                packages += group.apt if has_apt else group.dnf
            else:
                search = f"apt-file search {library}" if has_apt else f"dnf provides '*/{library}'"
                lines.append(
                    tr(
                        "Next: if `{search}` names a package, add it to the answer "
                        "`system_packages`.",
                        search=search,
                    )
                )
        if packages:
            names = ", ".join(dict.fromkeys([*self.system_packages, *packages]))
            answer = shlex.quote(f"system_packages=[{names}]")
            command = f"{self.paths.update_command} -d {answer}"
            lines.append(tr("Next: on the host, run this and rebuild: {command}", command=command))
        return "\n".join(lines)
