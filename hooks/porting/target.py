"""The stack that requirements must fit, and how far they may be changed to fit it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Mapping, Sequence

from ..model.custom import Custom
from ..model.stack import GuardRules
from ..support import parsers
from ..support.language import tr
from ..support.records import once
from .catalog import Catalog, matches

if TYPE_CHECKING:
    from packaging.requirements import Requirement

NEWEST_PATCH = 99  # stands for a patch release that is not known


@dataclass(frozen=True)
class Limit:
    requirement: Requirement
    why: str


@dataclass(frozen=True)
class Target:
    """Setup reads it from the live image, and `accelbox plan` from box.json."""

    catalog: Catalog
    python: str
    held: Mapping[str, str | None] = field(default_factory=dict)  # None: it suits any requirement
    assumed: Sequence[str] = ()  # patterns of what an image that nobody has pulled may hold
    caps: Sequence[str] = ()
    build_caps: Sequence[str] = ()
    torch_requires: Sequence[str] = ()
    installed: Mapping[str, str] = field(default_factory=dict)  # these stay where they suit
    from_source: Sequence[str] = ()  # those of them that no index has in this form
    locked: Mapping[str, str] = field(default_factory=dict)
    platform: str | None = None  # in uv's words. None is this interpreter's

    @property
    def arch(self) -> str:
        return self.catalog.arch

    @property
    def full_python(self) -> str:
        return self.python if self.python.count(".") > 1 else f"{self.python}.{NEWEST_PATCH}"

    @property
    def short_python(self) -> str:
        return ".".join(self.python.split(".")[:2])

    def provides(self, name: str) -> bool:
        return name in self.held or matches(name, self.assumed)

    def applies(self, requirement: Requirement, extra: str = "") -> bool:
        """Whether its marker holds there, wherever this code runs."""
        environment = {
            "extra": extra,
            "os_name": "posix",
            "sys_platform": "linux",
            "platform_system": "Linux",
            "platform_machine": self.arch,
            "python_version": self.short_python,
            "python_full_version": self.full_python,
        }
        return requirement.marker is None or requirement.marker.evaluate(environment)

    @once
    def limits(self) -> dict[str, Limit]:
        """The ranges within which the image's torch keeps working."""
        found: dict[str, Limit] = {}
        for text in [*self.torch_requires, *self.caps]:
            wanted = parsers.requirement(text)
            name = parsers.canonical(wanted.name)
            if wanted.specifier and self.applies(wanted) and name not in self.held:
                wanted.marker = None
                wanted.specifier &= found[name].requirement.specifier if name in found else ""
                needed = f"{name}{wanted.specifier}"
                if text in self.caps:
                    why = tr("this stack needs {needed}", needed=needed)
                else:
                    why = tr("the image's torch needs {needed}", needed=needed)
                found[name] = Limit(wanted, why)
        return found

    @once
    def ties(self) -> dict[str, str | None]:
        """For each package that goes with one torch, its specifiers. None: no release does."""
        torch = self.held.get("torch")
        return {
            name: tie.matching(torch, self.arch)
            for name, tie in self.catalog.ties.items()
            if torch and not self.provides(name) and name not in self.from_source
        }


@dataclass(frozen=True)
class Policy:
    adapt: bool | None = True  # False refuses what True would change. None does not look
    keep: Sequence[str] = ()
    replace: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, adapt: bool | None, custom: Custom, guard: GuardRules) -> Policy:
        """What the guard allows to be replaced, the user wants as it is written."""
        return cls(adapt, [*custom.keep, *map(parsers.canonical, guard.allow)], custom.replace)

    def keeps(self, name: str) -> bool:
        return self.adapt is None or name in self.keep
