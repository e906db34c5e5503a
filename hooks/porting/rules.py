"""The changes that follow from the catalog and the image alone, with no index asked."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from ..model.requirements import Kind, Line
from ..support import parsers
from ..support.errors import BadInput, Failure
from ..support.language import tr
from ..support.secrets import redact
from . import ranges
from .lines import is_remote, local_path, location_of, name_of, option_of
from .result import Action, Change
from .target import Policy, Target

INDEXES = ("--index-url", "--extra-index-url", "--find-links")


@dataclass(frozen=True)
class Verdict:
    action: Action
    why: str
    becomes: str = ""
    requested: bool = False

    def on(self, name: str, requirement: str, place: str) -> Change:
        shown = redact(requirement)
        return Change(name, shown, place, self.action, self.why, self.becomes, self.requested)


class Rules:
    def __init__(self, target: Target, policy: Policy) -> None:
        self.target, self.policy = target, policy
        for name, text in policy.replace.items():
            if text and Line(text).requirement is None:
                raise BadInput(
                    tr(
                        'custom.json: "replace" gives {name} `{text}`, which is not a '
                        'requirement. Write NAME, NAME==1.2 or NAME @ URL, or "" to drop it.',
                        name=name,
                        text=redact(text),
                    )
                )

    def adapt(self, line: Line) -> tuple[Line | None, Change | None]:
        """What is left of the line for an installer, and the change if that is one."""
        name = name_of(line)
        verdict = self._for_option(line) if line.kind is Kind.OPTION else self._for(name, line)
        adapted: Line | None = line
        if verdict:
            adapted = replace(line, text=verdict.becomes) if verdict.becomes else None
        if adapted and self.target.provides(name_of(adapted)):
            self._refuse_if_contradicted(adapted)
            adapted = None
        written = line.subject if line.requirement and not line.requirement.url else line.text
        return adapted, verdict.on(name, written, line.place) if verdict else None

    def for_python(self, line: Line) -> Change | None:
        assert line.requirement
        if self.policy.adapt is None or self._admits(line, self.target.full_python):
            return None
        why = tr(
            "the image has Python {python}. If the code needs another, choose an image that has "
            "it with the answer python_version",
            python=self.target.python,
        )
        return Verdict(Action.UNPINNED, why).on("python", line.text, line.place)

    def for_package(self, name: str) -> Verdict | None:
        """What becomes of a package at any version, whoever asks for it."""
        if name in self.policy.replace:
            becomes = self.policy.replace[name]
            action = Action.SWAPPED if becomes else Action.DROPPED
            return Verdict(action, tr('"replace" in custom.json says so'), becomes, requested=True)
        if self.policy.keeps(name) or self.target.provides(name) or name in self.target.installed:
            return None
        entry = self.target.catalog.cuda_only_package(name)
        if entry:
            action = Action.SWAPPED if entry.swap else Action.DROPPED
            return Verdict(action, entry.why, entry.swap.name if entry.swap else "")
        if self.target.ties.get(name, "") is None:
            torch, arch = self.target.held["torch"], self.target.arch
            return Verdict(
                Action.DROPPED,
                tr("it has no release for torch {torch} on {arch}", torch=torch, arch=arch),
            )
        return None

    @property
    def ties(self) -> list[str]:
        """Constraints on the packages that go with one torch, unless the user decides."""
        ties = {name: tie for name, tie in self.target.ties.items() if not self.policy.keeps(name)}
        return [name + tie for name, tie in ties.items() if tie and name not in self.policy.replace]

    def _for_option(self, line: Line) -> Verdict | None:
        option, address = option_of(line)
        catalog = self.target.catalog
        if option not in INDEXES or self.policy.keeps("torch") or catalog.has_cuda:
            return None
        if is_remote(address) and catalog.is_cuda_index(address):
            return Verdict(Action.DROPPED, tr("it serves builds for CUDA"))
        return None

    def _for(self, name: str, line: Line) -> Verdict | None:
        verdict = self.for_package(name)
        if verdict:
            return self._with_versions(verdict, line)
        if self.policy.keeps(name):
            return None
        if self.target.provides(name):
            version = self.target.held.get(name)
            if self._admits(line, version):
                return None
            if version:
                why = tr("the image has {name} {version}", name=name, version=version)
            else:
                why = tr("the image has its own {name}", name=name)
            return Verdict(Action.UNPINNED, why, name)
        if line.requirement is None:
            return None
        if name in self.target.installed and self.target.catalog.cuda_only_package(name):
            version = self.target.installed[name]
            if not self._admits(line, version):
                return Verdict(
                    Action.UNPINNED,
                    tr("the build for this card is {version}", version=version),
                    name,
                )
        return self._for_versions(name, line)

    def _for_versions(self, name: str, line: Line) -> Verdict | None:
        assert line.requirement
        wanted, address = line.requirement.specifier, line.requirement.url

        def unpinned(specifiers: str, why: str) -> Verdict:
            assert line.requirement
            return Verdict(Action.UNPINNED, why, ranges.with_range(line.requirement, specifiers))

        if address:
            is_gone = not is_remote(address) and not local_path(address, Path("/"))[0].exists()
            return unpinned("", tr("that path is not on this machine")) if is_gone else None
        tie = self.target.ties.get(name)
        if tie and not ranges.overlap(wanted, parsers.specifiers(tie)):
            torch, arch = self.target.held["torch"], self.target.arch
            return unpinned(
                tie, tr("that release goes with torch {torch} on {arch}", torch=torch, arch=arch)
            )
        limit = self.target.limits.get(name)
        if limit and not ranges.overlap(wanted, limit.requirement.specifier):
            floor = ranges.floor(wanted)
            fits = ranges.overlap(parsers.specifiers(floor), limit.requirement.specifier)
            return unpinned(floor if fits else str(limit.requirement.specifier), limit.why)
        labels = [each.version.partition("+")[2] for each in wanted]
        if not self.target.catalog.has_cuda and any("cu1" in label for label in labels):
            return unpinned(f"=={ranges.lowest(wanted)}", tr("its label names a build for CUDA"))
        return None

    def _with_versions(self, verdict: Verdict, line: Line) -> Verdict:
        entry = self.target.catalog.cuda_only_package(name_of(line))
        if line.requirement and entry and entry.swap and not verdict.requested:
            same = str(line.requirement.specifier) if entry.swap.same_versions else ""
            if "+" not in same and not self.target.provides(entry.swap.name):
                return replace(verdict, becomes=verdict.becomes + same)
        return verdict

    @staticmethod
    def _admits(line: Line, version: str | None) -> bool:
        if line.requirement is None or location_of(line):
            return False
        return version is None or parsers.admits(line.requirement.specifier, version)

    def _refuse_if_contradicted(self, line: Line) -> None:
        name = name_of(line)
        if not self._admits(line, self.target.held.get(name)):
            have = f"{name} {self.target.held.get(name) or ''}".strip()
            if self.policy.adapt is None:
                fix = tr("Change that line to `{name}`, or answer adapt=true.", name=name)
            else:
                fix = tr("Change that line to `{name}`, or let custom.json leave it be.", name=name)
            raise Failure(
                tr(
                    "Refused, to protect the image's {have}:\n"
                    '    {place} asks for {line}\n{fix} To replace it on purpose, add "{name}" to '
                    '"allow" in custom.json.',
                    have=have,
                    place=line.place,
                    line=redact(line.text),
                    fix=fix,
                    name=name,
                )
            )
