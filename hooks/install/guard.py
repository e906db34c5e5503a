"""The guard: no install replaces or shadows what the vendor built, unless allowed by name."""

from __future__ import annotations

import json
import re
from fnmatch import fnmatch
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Sequence

from ..model.paths import state_folder
from ..model.stack import GuardRules
from ..support import parsers
from ..support.distributions import Distribution
from ..support.errors import Failure
from ..support.language import tr
from ..support.owned import Owned
from ..support.parsers import canonical
from . import site_modules
from .image import Image
from .site import Site

VERSION = re.compile(r"\d+(\.\d+)*((a|b|rc)\d+)?(\.post\d+)?(\.dev\d+)?(?P<label>\+[\w.-]+)?")
# In the container's state folder:
CONSTRAINTS = "constraints.txt"
BUILD_CONSTRAINTS = "build-constraints.txt"
PROTECTED = "protected.txt"  # their metadata folders, for the guards of pip and uv


class Guard:
    def __init__(self, rules: GuardRules, image: Image, site: Site) -> None:
        self.rules, self.image, self.site = rules, image, site
        self.allowed = set(map(canonical, rules.allow))
        self._patterns = [canonical(pattern) for pattern in rules.protect]
        self.protected = {
            name: package.version
            for name, package in image.packages.items()
            if name not in self.allowed
            and ("+" in package.version or package.on_pythonpath or self._is_named(name))
        }

    @property
    def untouchable(self) -> set[str]:
        """A protected package that shares files with a rival may be reinstalled, as a repair."""
        return set(self.protected) - {*self.rules.overlaps, *self.rules.overlaps.values()}

    def _is_named(self, name: str) -> bool:
        return any(fnmatch(name, pattern) for pattern in self._patterns)

    @property
    def caps(self) -> list[str]:
        """Those that are not lifted, and that the image itself keeps to."""
        held = []
        for text in self.rules.caps:
            cap = parsers.requirement(text)
            version = self.image.versions.get(canonical(cap.name))
            if canonical(cap.name) not in self.allowed and (
                version is None or parsers.admits(cap.specifier, version)
            ):
                held.append(text)
        return held

    @property
    def constraints(self) -> list[str]:
        lines = self.caps + [f"{name}<0" for name in self._shipped_under_another_name()]
        for name, version in self.protected.items():
            parsed = VERSION.fullmatch(version)
            if parsed:  # `==2.7.1` would admit 2.7.1+cu126
                lines.append(f"{name}{'==' if parsed['label'] else '==='}{version}")
        return sorted(lines)

    @property
    def kept_from_builds(self) -> list[str]:
        """An isolated build would fetch another vendor's copy of these, gigabytes in size."""
        return sorted(filter(self._is_named, self.protected))

    def _shipped_under_another_name(self) -> list[str]:
        """A vendor may do that, as with the module vllm in the package vllm-musa."""
        sites = {Path(package.site) for package in self.image.packages.values()}
        taken = {*self.site.installed, *self.image.packages, *self.rules.overlaps.values()}
        return [
            name
            for name in set(self._patterns) - taken - self.allowed
            if any((site / name.replace("-", "_") / "__init__.py").exists() for site in sites)
        ]

    def enforce(self) -> None:
        """Make the guard hold for setup, and for pip and uv however they are started."""
        home = state_folder()
        owned, constraints = Owned(home), self.constraints
        for_builds = [f"{name}<0" for name in self.kept_from_builds]
        copies = [c for c in self.site.copies if c.name in self.untouchable and self.image.has(c)]
        for name, lines in {
            CONSTRAINTS: constraints,
            BUILD_CONSTRAINTS: for_builds,
            PROTECTED: [str(copy.info) for copy in copies],
        }.items():
            owned.write(home / name, "".join(line + "\n" for line in lines))
        images_own = home / "uv/image.toml"
        owned.write(
            home / "uv/uv.toml",
            f"constraint-dependencies = {json.dumps(constraints)}\n"
            f"build-constraint-dependencies = {json.dumps(for_builds)}\n"
            + (images_own.read_text("utf-8", "replace") if images_own.exists() else ""),
        )
        folders = {str(self.site.folder), *(each.site for each in self.image.packages.values())}
        site_modules.install("pip_guard", str(home), sorted(folders))

    def refusal(self, name: str, cause: Sequence[str], fix: str = "") -> Failure:
        version = self.image.versions.get(name)
        if version:
            heading = tr(
                "Refused, to protect the image's {name} {version}:", name=name, version=version
            )
        else:
            heading = tr("Refused, to protect {name}:", name=name)
        fix = fix or tr("Change that requirement.")
        fixes = tr(
            '{fix} To replace it on purpose, add "{name}" to "allow" in custom.json.',
            fix=fix,
            name=name,
        )
        return Failure("\n    ".join([heading, *cause]) + f"\n{fixes}")

    def violations(self) -> list[str]:
        rivals = self.rules.overlaps
        return self.replaced() + [
            tr(
                "{rival} has displaced {name}. `box setup` repairs it.",
                rival=rivals[package.name],
                name=package.name,
            )
            for package in self.overwritten()
        ]

    def overwritten(self) -> list[Distribution]:
        """Packages whose files a rival has hidden, written over or deleted; pip check misses it."""
        found = []
        for owner, rival in self.rules.overlaps.items():
            pair = [copy for copy in self.site.copies if copy.name in (owner, rival)]
            package = self.site.installed.get(owner)
            if package and (pair[0].site != package.site or _has_lost(package, pair)):
                found.append(package)
        return found

    def replaced(self) -> list[str]:
        """What has become of each protected package that is not as the image has it."""
        found = []
        for name, version in self.protected.items():
            copy = self.site.installed.get(name)
            hider = self._hider(name)
            fix = tr('Rebuild the container, or add "{name}" to "allow" in custom.json.', name=name)
            if hider:
                found.append(
                    tr(
                        "{hider} hides the image's {name} {version}. Rename or remove it, take "
                        'its folder off the import path, or add "{name}" to "allow" in '
                        "custom.json.",
                        hider=hider,
                        name=name,
                        version=version,
                    )
                )
            elif copy is None:
                found.append(
                    tr(
                        "{name} is gone, but the image has {version}. {fix}",
                        name=name,
                        version=version,
                        fix=fix,
                    )
                )
            elif copy.version != version:
                found.append(
                    tr(
                        "{name} is {now}, but the image has {original}. {fix}",
                        name=name,
                        now=copy.version,
                        original=version,
                        fix=fix,
                    )
                )
            elif name in self.untouchable and copy.record_digest != self.image.packages[name].build:
                found.append(
                    tr(
                        "{name} {version} is another build than the image's. {fix}",
                        name=name,
                        version=version,
                        fix=fix,
                    )
                )
        return found

    def _hider(self, name: str) -> Path | None:
        """A module that Python finds ahead of the package's own. It needs no metadata to do so."""
        home = Path(self.image.packages[name].site)
        ahead = []
        for folder in self.site.path:
            if Path(folder).resolve() == home:
                break
            ahead.append(folder)
        else:
            return None
        for module in {name.replace("-", "_"), name.partition("-")[0]}:
            spec = PathFinder.find_spec(module, ahead)
            owned_elsewhere = module != name and module in self.image.packages
            if spec and spec.loader and spec.has_location and spec.origin and not owned_elsewhere:
                found = Path(spec.origin)
                if self._is_named(canonical(module)) or canonical(module) == name:
                    return found.parent if found.stem == "__init__" else found
        return None


def _has_lost(package: Distribution, pair: list[Distribution]) -> bool:
    # With no rival whose files are intact, a difference is somebody's patch.
    rivals = [copy for copy in pair if copy.name != package.name and copy.site == package.site]
    shared = {file.path for rival in rivals for file in rival.files() if file.is_intact()}
    return package.is_incomplete() or any(
        file.path in shared and not file.is_intact() for file in package.files()
    )


def violations(rules: GuardRules) -> list[str] | None:
    """What has happened to protected packages here. None if the image's are not recorded."""
    image = Image.read()
    if image is None:
        return None
    return Guard(rules, image, Site(image)).violations()
