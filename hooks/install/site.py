"""The one home of packages, which is the image's own interpreter, and removal from it."""

from __future__ import annotations

import contextlib
import os
import re
from pathlib import Path
from typing import Iterable, Mapping

from ..support import distributions
from ..support.distributions import Distribution
from ..support.errors import Failure
from ..support.language import tr
from ..support.owned import Owned
from .image import Image, container_files

TOP_MODULE = re.compile(r"^(\w+(?:/__init__)?\.py),", re.MULTILINE)


class Site:
    def __init__(self, image: Image) -> None:
        self.image = image
        self.folder = distributions.own_site()
        self.files = container_files()
        self.refresh()

    def refresh(self) -> None:
        self.path = distributions.import_path()
        self.copies = list(distributions.every_copy(self.path))
        self.installed = {copy.name: copy for copy in reversed(self.copies)}
        self.marks = {name: _mark(copy) for name, copy in self.installed.items()}

    @property
    def versions(self) -> dict[str, str]:
        return {name: copy.version for name, copy in self.installed.items()}

    def changed_since(self, marks: Mapping[str, str]) -> set[str]:
        """The packages that have been added, removed or installed again."""
        return {name for name in {*marks, *self.marks} if marks.get(name) != self.marks.get(name)}

    def built_from(self, folder: Path) -> Distribution | None:
        for copy in self.copies:
            source = copy.origin and copy.origin.path
            # `setup.py develop` names the folder of the code, which may be src.
            develops = copy.info.parent != copy.site
            if source and folder.resolve() in (source, source.parent if develops else None):
                return copy
        return None

    def is_foreign(self, copy: Distribution) -> bool:
        """Whether it lies in somebody's own folder, by the import path, a link or a mount."""
        provided = self.image.packages.get(copy.name)
        known = copy.site == self.folder or (provided and provided.site == str(copy.site))
        return not (known and self.files.holds(copy.site) and self._holds_files(copy))

    def _holds_files(self, copy: Distribution) -> bool:
        """An uninstall would follow a link or a mount in place of the package's folder."""
        folders = {os.path.dirname(file.path) for file in copy.files()}
        inside = (Path(folder) for folder in folders if folder.startswith(f"{copy.site}/"))
        site = Owned(copy.site)
        return all(site.holds(folder / "__init__.py") for folder in inside)

    def require_own(self, copy: Distribution) -> None:
        if self.is_foreign(copy):
            raise Failure(
                tr(
                    "{name} {version} in {site} is not the container's own, so it is left alone. "
                    "Remove it yourself, or take that folder off the import path.",
                    name=copy.name,
                    version=copy.version,
                    site=copy.site,
                )
            )

    def remove(self, copy: Distribution) -> None:
        """Uninstall one copy by its record. It does nothing where there is none."""
        self.require_own(copy)
        paths = [Path(file.path) for file in copy.files(bytecode=True)]
        for path in paths:
            # The record goes last, so that an interrupted removal can be finished.
            if copy.info not in path.parents and not path.is_dir() and self.files.holds(path):
                self.files.remove(path)
        if paths:
            self.files.remove(copy.info)
        folders = {
            folder for path in paths for folder in path.parents if copy.site in folder.parents
        }
        for folder in sorted(filter(self.files.holds, folders), reverse=True):
            self.files.remove(folder / "__pycache__")
            self.files.remove_if_empty(folder)

    def hiding_copies(self) -> list[Distribution]:
        """The image's copies that Python finds ahead of one that was installed later."""
        own = {copy.name for copy in self.copies if copy.site == self.folder}
        first = (self.installed[name] for name in own)
        return [copy for copy in first if copy.site != self.folder and not self.is_foreign(copy)]

    def gutted(self, names: Iterable[str]) -> list[Distribution]:
        """Those that have their metadata and have lost their code. Installers miss that."""
        found = []
        for copy in (self.installed[name] for name in names if name in self.installed):
            with contextlib.suppress(OSError):
                modules = TOP_MODULE.findall((copy.info / "RECORD").read_text("utf-8", "replace"))
                if not all((copy.site / module).exists() for module in modules):
                    found.append(copy)
        return found

    def clear_wreckage(
        self, settled: Mapping[str, str], protected: Iterable[str], after_a_kill: bool = False
    ) -> list[str]:
        """Drop what an installer left half there, so that it is installed again.

        A kill may also come during a removal, which leaves the package's record as it was.
        """
        self.refresh()
        spared, touched = set(protected), self.changed_since(settled)

        def is_wrecked(copy: Distribution) -> bool:
            if copy.name not in touched and not after_a_kill:
                return False
            provided = self.image.packages.get(copy.name)
            if provided and self.image.has(copy) and copy.record_digest == provided.build:
                return provided.is_whole and copy.is_incomplete()  # images patch and strip theirs
            return copy.is_incomplete() or (copy.name in touched and copy.is_altered())

        own = (copy for copy in self.copies if copy.site == self.folder and copy.name not in spared)
        broken = [copy for copy in own if is_wrecked(copy) and not self.is_foreign(copy)]
        for copy in broken:
            self.remove(copy)
        whole = {copy.info for copy in self.copies if copy not in broken}
        leftovers = {*self.folder.glob("*.dist-info"), *self.folder.glob("~*")} - whole
        for leftover in filter(self.files.holds, leftovers):
            self.files.remove(leftover)
        self.refresh()
        return [copy.name for copy in broken]


def _mark(copy: Distribution) -> str:
    """It changes whenever another copy is the one imported, even one of the same version."""
    record = copy.info / "RECORD"
    return f"{copy.version} {copy.site} {record.stat().st_mtime_ns if record.exists() else ''}"
