"""Patches that steps apply. Each is kept, to be undone when its step changes or goes."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import Iterable, NamedTuple

from ..model.paths import Paths
from ..model.steps import PatchStep
from ..support.errors import Failure
from ..support.files import read_text
from ..support.language import tr
from ..support.owned import Owned
from ..support.parsers import canonical
from .site import Site
from .state import read_state, write_state


class Patch(NamedTuple):
    name: str
    folder: str
    text: str

    def apply(self, *options: str) -> str | None:
        """Git's complaint, if any. It changes all the files or none."""
        # With no repository around it, Git takes the patch's paths from this very folder.
        env = {**os.environ, "GIT_DIR": os.devnull, "LC_ALL": "C"}
        command = ["git", "-C", self.folder, "apply", "--ignore-whitespace", *options]
        ended = subprocess.run(command, input=self.text.encode(), capture_output=True, env=env)
        return os.fsdecode(ended.stderr).strip() if ended.returncode else None

    @property
    def is_there(self) -> bool:
        return self.apply("--reverse", "--check") is None


class Patches:
    def __init__(self, paths: Paths, site: Site) -> None:
        self._site, self._kept, self._record = site, Owned(paths.kept), paths.kept / "patches.json"
        self._applied = [Patch(*fields) for fields in read_state(self._record) or []]

    def is_applied(self, step: PatchStep) -> bool:
        patch = self._patch_of(step)
        if patch is None:
            return False
        # A later patch may have changed the same lines again.
        later = self._applied[self._applied.index(patch) :] if patch in self._applied else [patch]
        return any(
            other.folder == patch.folder and other.is_there
            for other in later
            if _overlap(patch, other)
        )

    def apply(self, step: PatchStep) -> None:
        patch = self._patch_of(step)
        if patch is None:
            absent = step.package if step.patch.is_file() else step.patch
            raise Failure(
                tr(
                    "{absent} is not there. Correct the step, or move it to a later place.",
                    absent=absent,
                )
            )
        complaint = patch.apply("--check")
        if complaint:
            raise Failure(
                tr(
                    "{patch} does not apply in {folder}, and nothing was changed:\n"
                    "    {complaint}\nMake the patch again for this version, with `git diff`.",
                    patch=step.patch,
                    folder=patch.folder,
                    complaint=complaint,
                )
            )
        self._save([*(other for other in self._applied if other != patch), patch])
        complaint = patch.apply()
        if complaint:
            raise Failure(
                tr(
                    "{patch} could not be applied: {complaint}",
                    patch=step.patch,
                    complaint=complaint,
                )
            )

    def stale(self, steps: Iterable[PatchStep], moving: Iterable[Path] = ()) -> list[Patch]:
        """Those that no step asks for now or that lie in a checkout about to move, latest first."""
        wanted = {(step.name, read_text(step.patch)) for step in steps if step.patch.is_file()}
        roots, folders, found = set(moving), set(), []
        for patch in self._applied:
            folder = Path(patch.folder)
            if (patch.name, patch.text) not in wanted or roots & {folder, *folder.parents}:
                folders.add(folder)
            if folder in folders:  # with those that were applied on top of it
                found.append(patch)
        return found[::-1]

    def undo(self, patch: Patch) -> None:
        is_gone = not os.path.isdir(patch.folder) or patch.apply("--check") is None
        in_packages = Path(patch.folder) == self._site.folder
        complaint = patch.apply("--reverse")
        self._save([other for other in self._applied if other != patch])
        if complaint and not is_gone and not in_packages:
            raise Failure(
                tr(
                    "The patch {name} cannot be undone in {folder}, since its lines have been "
                    "edited:\n    {complaint}\nUndo it by hand. Setup now forgets it.",
                    name=patch.name,
                    folder=patch.folder,
                    complaint=complaint,
                )
            )

    def _patch_of(self, step: PatchStep) -> Patch | None:
        copy = self._site.installed.get(canonical(step.package or ""))
        if not step.patch.is_file() or (step.package and copy is None):
            return None
        return Patch(step.name, str(copy.site if copy else step.cwd), read_text(step.patch))

    def _save(self, applied: list[Patch]) -> None:
        self._applied = applied
        write_state(self._kept, self._record, applied)


def _overlap(one: Patch, other: Patch) -> bool:
    def files(patch: Patch) -> set[str]:
        return {line.split()[1] for line in patch.text.splitlines() if line.startswith("+++ ")}

    return one == other or bool(files(one) & files(other))
