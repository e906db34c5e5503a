"""catalog/porting.yml, as it holds for one vendor and architecture."""

from __future__ import annotations

import platform
import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Mapping, Sequence

from ..support import parsers
from ..support.files import read_json
from ..support.language import translated
from ..support.records import typed


@dataclass(frozen=True)
class Swap:
    name: str
    same_versions: bool = False


@dataclass(frozen=True)
class CudaOnly:
    names: Sequence[str]  # patterns
    modules: Sequence[str]
    why: str
    advice: str  # the usual way round an import of it
    source: str
    swap: Swap | None = None  # None: it is dropped


@dataclass(frozen=True)
class Tie:
    """Which release of a package goes with which torch."""

    releases: Mapping[str, str]
    later: str | None = None
    first_torch: Mapping[str, str] = field(default_factory=dict)  # by architecture
    cuda_build_on: Sequence[str] = ()  # architectures

    def matching(self, torch: str, arch: str) -> str | None:
        """Specifiers for the release that goes with this torch, if there is one."""
        release = _release(torch)
        if release < _release(self.first_torch.get(arch, "0.0")):
            return None
        known = {_release(key): own for key, own in self.releases.items()}
        if release in known:
            return f"=={known[release]}.*"
        return f">={self.later}" if self.later and release > max(known) else None


@dataclass(frozen=True)
class SystemLibraries:
    modules: Sequence[str]  # importing one shows whether the libraries are there
    libraries: Sequence[str]  # the beginnings of file names
    apt: Sequence[str]
    dnf: Sequence[str]


class Catalog:
    def __init__(self, data: Mapping[str, Any], vendor: str, arch: str) -> None:
        self.arch = arch
        self.has_cuda: bool = vendor in data["cuda_vendors"]
        self.cuda_only = [
            typed(
                CudaOnly,
                entry,
                why=translated(entry["why"]),
                advice=translated(entry["advice"]),
                swap=typed(Swap, entry["swap"]) if "swap" in entry else None,
            )
            for entry in data["cuda_only"]
            if vendor in entry.get("vendors", [vendor])
            and arch in entry.get("arch", [arch])
            and (entry.get("everywhere") or not self.has_cuda)
        ]
        self.ties = {name: typed(Tie, tie) for name, tie in data["tied_to_torch"].items()}
        self.conda_names: Mapping[str, str] = data["conda"]["names"]
        self.slow_to_build: Sequence[str] = data["slow_to_build"]
        self.build_modules: Mapping[str, str] = data["build_modules"]
        self.system_libraries = [typed(SystemLibraries, each) for each in data["system_libraries"]]
        self._harmless: Sequence[str] = data["harmless"]
        self._not_python: Sequence[str] = data["conda"]["not_python"]
        self._cuda_indexes: list[str] = [entry["pattern"] for entry in data["cuda_indexes"]]
        self._brings = {entry["package"]: entry["versions"] for entry in data["brings"]}
        self._torch_requires: Mapping[str, Sequence[str]] = data["torch_requires"]["releases"]

    @classmethod
    def read(cls, folder: Path, vendor: str) -> Catalog:
        """From a generated folder, such as .devcontainer, for this machine."""
        return cls(read_json(folder / "hooks/porting.json"), vendor, platform.machine())

    def cuda_only_package(self, name: str) -> CudaOnly | None:
        if name in self._harmless:
            return None
        return next((entry for entry in self.cuda_only if matches(name, entry.names)), None)

    @property
    def cuda_only_names(self) -> list[str]:
        return without_patterns([name for entry in self.cuda_only for name in entry.names])

    def cuda_only_module(self, module: str) -> CudaOnly | None:
        return next((entry for entry in self.cuda_only if module in entry.modules), None)

    def system_libraries_with(self, file_name: str) -> SystemLibraries | None:
        groups = (g for g in self.system_libraries if file_name.startswith(tuple(g.libraries)))
        return next(groups, None)

    def is_cuda_index(self, address: str) -> bool:
        return any(re.search(pattern, address.lower()) for pattern in self._cuda_indexes)

    def is_python_in_conda(self, name: str) -> bool:
        return not name.startswith("-") and not matches(name, self._not_python)

    def brought_by(self, versions: Mapping[str, str]) -> dict[str, str]:
        """The packages that come into an image with these."""
        brought: dict[str, str] = {}
        for text, by_arch in self._brings.items():
            package = parsers.requirement(text)
            version = versions.get(package.name)
            if version and parsers.admits(package.specifier, version):
                brought.update(by_arch.get(self.arch, {}))
        return brought

    def required_by_torch(self, version: str) -> list[str]:
        ranges = self._torch_requires.items()
        fitting = (
            texts for key, texts in ranges if parsers.admits(parsers.specifiers(key), version)
        )
        return [text for texts in fitting for text in texts]


def matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def without_patterns(names: Sequence[str]) -> list[str]:
    return [name for name in names if set(name).isdisjoint("*[?")]


def _release(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:2]))
