"""The packages that a resolver must not fetch when another package asks for them."""

from __future__ import annotations

from dataclasses import replace
from typing import Iterable, Mapping

from ..model.requirements import Line
from ..support.language import tr
from .catalog import without_patterns
from .lines import name_of
from .result import Action, Change
from .rules import Rules, Verdict
from .uv import Pick, Resolver, is_regular


class StandIns:
    """Each is an empty wheel that meets any requirement, and that may bring a replacement."""

    def __init__(self, rules: Rules, resolver: Resolver, projects: Iterable[str]) -> None:
        self.rules, self.target, self.resolver = rules, rules.target, resolver
        self.overrides: dict[str, str] = {}
        self._verdicts: dict[str, Verdict] = {}
        self.omit(name for name in projects if name)
        known = [*self.target.catalog.cuda_only_names, *without_patterns(self.target.assumed)]
        self.take([*rules.policy.replace, *self.target.held, *self.target.ties, *known])

    def omit(self, names: Iterable[str]) -> None:
        self.overrides.update({name: self.resolver.stub(name) for name in names})

    def take(self, names: Iterable[str]) -> bool:
        """Stand in for those that the rules keep out. Returns whether any is new."""
        before = len(self.overrides)
        for name in names:
            if name not in self.overrides:
                self._consider(name)
        return len(self.overrides) > before

    def changes(self, picks: Mapping[str, Pick]) -> list[Change]:
        return [
            replace(
                verdict.on(
                    name,
                    name,
                    tr("needed by {packages}", packages=", ".join(picks[name].needed_by)),
                ),
                indirect=True,
            )
            for name, verdict in self._verdicts.items()
            if name in picks and picks[name].needed_by
        ]

    def _consider(self, name: str) -> None:
        verdict = self.rules.for_package(name)
        if verdict and not verdict.requested and not self.target.provides("torch"):
            return  # the index's torch cannot be imported without CUDA's libraries
        if verdict:
            self._verdicts[name] = verdict
            is_itself = verdict.action is Action.SWAPPED and name_of(Line(verdict.becomes)) == name
            stub = self.resolver.stub(name, requires="" if is_itself else verdict.becomes)
            self.overrides[name] = verdict.becomes if is_itself else stub
        elif (
            self.target.provides(name) and not is_regular(self.target.held.get(name) or "")
        ) or self._is_ported_already(name):
            self.omit([name])

    def _is_ported_already(self, name: str) -> bool:
        """The image or an earlier step has a build for this card, and the guard is unaware."""
        is_there = name in self.target.installed and name not in self.target.held
        return is_there and bool(self.target.catalog.cuda_only_package(name))
