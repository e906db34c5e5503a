"""The sets of versions that this repository could move to, and the commands that move it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Mapping, Sequence

from ..model.box import Box
from ..model.smi import is_older
from ..support.files import read_json
from ..support.language import tr
from ..support.records import typed
from .facts import same_release, torch_family

MOST_LISTED = 4


@dataclass(frozen=True)
class VersionSet:
    answers: Mapping[str, str]
    sdk: str
    packages: Mapping[str, str]
    minimum_driver: str | None = None


@dataclass(frozen=True)
class Releases:
    sets: Sequence[VersionSet]  # oldest first
    question: str  # the one that chooses the SDK's version
    sdk: str  # the version in use
    pinned: Mapping[str, str]
    update_command: str

    @classmethod
    def of(cls, box: Box) -> Releases:
        path = box.paths.folder / "hooks/releases.json"
        data = read_json(path) if path.exists() else {}
        sets = [typed(VersionSet, one) for one in data.get("sets", [])]
        question = data.get("question") or "sdk_version"
        return cls(sets, question, box.sdk.version, box.versions, box.paths.update_command)

    def in_use(self) -> str:
        versions = [f"{name} {self.pinned[name]}" for name in torch_family(self.pinned)]
        if len(versions) > 1:
            return tr("{torch} with {plugin}", torch=versions[0], plugin=versions[1])
        return versions[0] if versions else tr("the image's versions")

    def advice_for_packages(self, wanted: Mapping[str, str]) -> str:
        """A sentence that names the set with these versions. It keeps the SDK if it can."""

        def shared(one: VersionSet) -> list[str]:
            names = (name for name in wanted if name in one.packages)
            return [
                name
                for name in names
                if same_release(wanted[name], one.packages[name].partition("+")[0])
            ]

        fitting = [one for one in reversed(self.sets) if shared(one)]
        if fitting:
            best = max(fitting, key=lambda one: (len(shared(one)), one.sdk == self.sdk))
            name = shared(best)[0]
            package, command = f"{name} {best.packages[name]}", self._command(best)
            return tr("For {package}, run {command} on the host.", package=package, command=command)
        others = [one for one in self.sets if one.packages.get("torch") != self.pinned.get("torch")]
        if wanted or not others:
            return ""
        example = max(reversed(others), key=lambda one: one.sdk == self.sdk)
        command = self._command(example)
        return tr("For another torch, move the whole set, as in {command}.", command=command)

    def command_for_driver(self, driver: str | None) -> str:
        """The newest set that a driver allows, if it is too old for the one in use."""
        refused = {one.sdk for one in self.sets if is_older(driver, one.minimum_driver)}
        allowed = [one for one in self.sets if one.sdk not in refused]
        if self.sdk in refused and allowed:
            return self._command(allowed[-1])
        others = list(dict.fromkeys(one.sdk for one in self.sets if one.sdk != self.sdk))
        command = f"`{self.update_command} -d {self.question}=VERSION`"
        if not others:
            return command
        return tr(
            "{command} (now {now}; others are {others})",
            command=command,
            now=self.sdk,
            others=", ".join(others[-MOST_LISTED:]),
        )

    def _command(self, chosen: VersionSet) -> str:
        options = (f"-d {name}={value}" for name, value in chosen.answers.items())
        return f"`{self.update_command} {' '.join(options)}`"
