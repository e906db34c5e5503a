"""Resolve, and after each failure change the least that could help, until the lines hold."""

from __future__ import annotations

from dataclasses import replace
from typing import Sequence

from ..model.requirements import Line
from ..support import parsers
from ..support.errors import Failure
from ..support.language import tr
from ..support.process import background
from . import blame, ranges
from .lines import location_of
from .result import Action, Change
from .stand_ins import StandIns
from .uv import BuildFailed, Conflict, Pick, Problem, is_regular
from .wants import Want

MAX_ROUNDS = 200


class Settlement:
    def __init__(
        self,
        wants: Sequence[Want],
        stand_ins: StandIns,
        optional: Sequence[Line] = (),
        has_other_indexes: bool = False,
    ) -> None:
        """The index may lack `optional` lines; where others are not asked, it may lack any."""
        self.wants = list(wants)
        self.stand_ins, self.resolver, self.target = stand_ins, stand_ins.resolver, stand_ins.target
        self._optional, self._has_other_indexes = optional, has_other_indexes
        self.picks: dict[str, Pick] = {}
        self.lacking: list[Want] = []  # not on the index
        self.later: dict[str, Line] = {}  # they cannot be read without the image's torch
        self._wheels_only = self._not_to_build()
        self._vetted: set[str] = set()  # a later release has a compiled wheel, or none has
        self._conflicts: list[Conflict] = []
        self._installed = [name for name in self.target.from_source if self._may_stay(name)]

    def run(self) -> None:
        with_deps = True
        for _ in range(MAX_ROUNDS):
            try:
                self.picks = self.resolver.solve(replace(self._problem(), with_deps=with_deps))
            except Conflict as conflict:
                # One old pin means more, and those are found sooner by looking at the lines alone.
                with_deps = with_deps and bool(self._conflicts)
                self._after_conflict(conflict)
            except BuildFailed as build:
                self._after_failed_build(build)
            else:
                if not with_deps:
                    with_deps = True
                elif not self.stand_ins.take(self.picks) and not self._avoids_compiling():
                    self._take_back_needless_changes()
                    return
        raise Failure(
            tr(
                "The requirements still conflict after {rounds} changes. List only the packages "
                "that the code imports in a file, and answer requirements_file=FILE.",
                rounds=MAX_ROUNDS,
            )
        )

    @property
    def wheel_pins(self) -> list[str]:
        """Left to itself, an installer could take a later release that must be compiled."""
        versions = {name: self.picks[name].version for name in self._wheels_only & set(self.picks)}
        return [f"{name}=={version}" for name, version in sorted(versions.items()) if version]

    @property
    def changes(self) -> list[Change]:
        loosened = [
            Change(w.name, w.line.subject, w.line.place, Action.UNPINNED, w.why, w.text)
            for w in self.wants
            if w.tried
        ]
        return loosened + self.stand_ins.changes(self.picks)

    def _problem(self) -> Problem:
        own = [want.text for want in self.wants if want.line.is_constraint]
        limits = [str(limit.requirement) for limit in self.target.limits.values()]
        stubs = [
            self.resolver.stub(name, self.target.installed[name])
            for name in self._installed
            if name not in self.stand_ins.overrides
        ]
        return Problem(
            lines=[want.text for want in self.wants if not want.line.is_constraint],
            constraints=[*own, *self.stand_ins.rules.ties, *limits, *stubs],
            overrides=list(self.stand_ins.overrides.values()),
            wheels_only=sorted(self._wheels_only),
        )

    def _after_conflict(self, conflict: Conflict) -> None:
        self._conflicts.append(conflict)
        blamed = self._blamed(conflict)
        remedies = (
            self._use_installed,
            self._allow_source,
            self._pass_over_unknown,
            self._loosen,
            self._compile_after_all,
        )
        if not any(remedy(conflict, blamed) for remedy in remedies):
            first = next(each for each in self._conflicts if self._blamed(each) == blamed)
            raise blame.unmet([want.written for want in blamed], first, self.target)

    def _blamed(self, conflict: Conflict) -> list[Want]:
        """Those that others depend on come first, since they matter less to the repository."""
        asked = [w for w in self.wants if w.name in conflict.required and not w.line.is_constraint]
        named = {*conflict.required, *conflict.depended_on}
        limiting = [w for w in self.wants if w.name in named and w.line.is_constraint]
        return sorted(limiting + asked, key=lambda want: want.name not in conflict.depended_on)

    def _use_installed(self, conflict: Conflict, blamed: Sequence[Want]) -> bool:
        """An installer is content with what is there, although no index has it."""
        absent = {*conflict.unknown, *conflict.no_such_version, *conflict.for_other_platforms}
        found = [name for name in absent.difference(self._installed) if self._may_stay(name)]
        self._installed += found
        return bool(found)

    def _allow_source(self, conflict: Conflict, blamed: Sequence[Want]) -> bool:
        """Where no later release has a compiled wheel, building is quick or cannot be helped."""
        for name in self._wheels_only.intersection(conflict.source_only) - self._vetted:
            self._vetted.add(name)
            if self.target.catalog.cuda_only_package(name):
                self._put_off(name, name)
                return True
            wanted = [w.line.requirement for w in blamed if w.name == name and w.line.requirement]
            floor = ranges.floor(wanted[0].specifier) if wanted else ""
            if not self.resolver.has_compiled_wheel(name, floor):
                self._wheels_only.remove(name)
                return True
        return False

    def _pass_over_unknown(self, conflict: Conflict, blamed: Sequence[Want]) -> bool:
        absent = [*conflict.unknown, *(conflict.no_such_version if self._has_other_indexes else [])]
        found = [
            want
            for want in blamed
            if want.name in absent and (self._has_other_indexes or want.written in self._optional)
        ]
        self.lacking += found
        self.wants = [want for want in self.wants if want not in found]
        return bool(found)

    def _loosen(self, conflict: Conflict, blamed: Sequence[Want]) -> bool:
        """A lower bound goes only where this Python or a cap is too old for the release."""
        is_too_new = conflict.needs_newer_python or blame.limit_in(conflict, self.target)
        directions = [False]
        if is_too_new and not blame.held_in(conflict, self.target):
            directions = [True, False] if len(blamed) == 1 else [False, True]
        for downward in directions:
            for want in blamed:
                if want.name not in conflict.unknown and want.untried(downward):
                    want.why = want.why or blame.reason(want.name, conflict, self.target)
                    want.shared_blame |= len(blamed) > 1
                    want.tried.append(want.untried(downward)[0])
                    return True
        return False

    def _compile_after_all(self, conflict: Conflict, blamed: Sequence[Want]) -> bool:
        names = self._wheels_only.intersection(
            [*conflict.source_only, *conflict.for_other_platforms]
        )
        names = {name for name in names if not self.target.catalog.cuda_only_package(name)}
        self._wheels_only -= names
        self._vetted |= names
        for want in blamed if names else ():
            want.tried, want.why = [], ""
        return bool(names)

    def _after_failed_build(self, build: BuildFailed) -> None:
        if self.stand_ins.take([build.name]):
            return
        if build.wants_torch and build.name not in self.later:
            self._put_off(build.name, build.requirement)
            return
        chain = [build.name, *map(parsers.canonical, build.needed_by)]
        blamed = [want for name in chain for want in self.wants if want.name == name]
        if build.name not in self._vetted and not self._user_decides(build.name):
            self._vetted.add(build.name)
            if build.version and self.resolver.has_compiled_wheel(build.name, f">={build.version}"):
                self._wheels_only.add(build.name)
                return
        for want in blamed:
            if want.untried(downward=False):
                want.why = want.why or tr(
                    "{requirement} has no wheel, and does not build", requirement=build.requirement
                )
                want.tried.append(want.untried(downward=False)[0])
                return
        raise blame.unbuilt([want.written for want in blamed], build)

    def _put_off(self, name: str, requirement: str) -> None:
        own = [want for want in self.wants if want.name == name and not want.line.is_constraint]
        self.later[name] = own[0].for_installer if own else Line(requirement)
        self.wants = [want for want in self.wants if want.name != name]
        self.stand_ins.omit([name])

    def _avoids_compiling(self) -> bool:
        """Whether a source release was picked although later ones have compiled wheels."""
        new = {
            name: pick.version
            for name, pick in self.picks.items()
            if pick.version not in ("", self.target.installed.get(name))
            and name not in self._wheels_only | self._vetted
            and not self._user_decides(name)
        }
        sources = self.resolver.without_wheels(new)
        self._vetted.update(sources)
        probe = self.resolver.has_compiled_wheel
        answers = {name: background(probe, name, f">={new[name]}") for name in sources}
        compiled = {name for name, answer in answers.items() if answer.result()}
        self._wheels_only |= compiled
        return bool(compiled)

    def _take_back_needless_changes(self) -> None:
        loosened = [want for want in self.wants if want.tried]
        for want in loosened:
            assert want.line.requirement
            pick = self.picks.get(want.name)
            if pick is None or parsers.admits(want.line.requirement.specifier, pick.version):
                want.tried = []
            elif want.shared_blame and len(loosened) > 1:
                tried, want.tried = want.tried, []
                try:
                    self.picks = self.resolver.solve(self._problem())
                except (Conflict, BuildFailed):
                    want.tried = tried

    def _not_to_build(self) -> set[str]:
        """An old pin could compile for minutes, and a CUDA-only build may download anything."""
        catalog = self.target.catalog
        named = {want.name for want in self.wants}
        for_cuda = {*catalog.cuda_only_names, *filter(catalog.cuda_only_package, named)}
        slow = {*catalog.slow_to_build, *(want.name for want in self.wants if want.is_exact)}
        slow = {name for name in slow if not (self._user_decides(name) or self._may_stay(name))}
        located = {want.name for want in self.wants if location_of(want.line)}
        return (for_cuda | slow) - located - set(self.stand_ins.overrides)

    def _may_stay(self, name: str) -> bool:
        """Whether it is installed at a version that no line objects to."""
        version = self.target.installed.get(name, "")
        asked = [want.line.requirement for want in self.wants if want.name == name]
        suits = all(e and not e.url and parsers.admits(e.specifier, version) for e in asked)
        return suits and is_regular(version) and name not in self.target.held

    def _user_decides(self, name: str) -> bool:
        policy = self.stand_ins.rules.policy
        return policy.keeps(name) or name in policy.replace
