"""The smoke test: from the vendor's environment to a training step on each card, and across."""

from __future__ import annotations

import os
import re
from typing import Sequence

from ..install import guard
from ..model.checks import CARDS
from ..support.errors import BadInput
from ..support.language import tr
from ..support.process import background
from ..support.results import Result
from . import checks, collective, driver, redirect, repository
from .frameworks import Framework, Tried
from .prober import Prober, Task
from .sources import Sources
from .subject import Subject
from .tree import Tree

__all__ = ["DEFAULT_TIMEOUT", "Subject", "run", "time_limit"]

DEFAULT_TIMEOUT = "120"


def run(
    subject: Subject,
    also: Sequence[str] = (),
    timeout: str | None = None,
    torchrun: collective.Torchrun | None = None,
) -> list[Result]:
    """`also` names on-request checks, and `torchrun` adds the all-reduce."""
    env = {} if subject.can_compute else {"TORCH_DEVICE_BACKEND_AUTOLOAD": "0"}
    prober = Prober(subject.doctor, time_limit(timeout), env)
    project_checks = checks.request(subject.checks, also)
    sources = Sources.find(subject, prober)

    frameworks = background(_try_frameworks, subject, prober, sources.tasks)
    cards = background(lambda: _sum_up_cards(frameworks.result()))
    checker = checks.Checker(subject.paths, subject.device, prober)
    later = [
        background(redirect.prove, subject, prober, cards),
        background(_read_repository, subject, prober, sources.entry_modules),
        background(checker.run, project_checks, cards),
    ]

    results = [*_scripts(subject), *driver.check_smi(subject, prober.timeout), _protected(subject)]
    for tried in frameworks.result():
        results += [*tried.imports, *sources.judge(tried.guests), *tried.count, *tried.cards]
    results += [*sources.untried, *(result for part in later for result in part.result())]
    if torchrun:
        results.append(_all_reduce(subject, frameworks.result(), torchrun, prober))
    return results


def time_limit(given: str | None) -> float:
    text = given or os.environ.get("ACCELBOX_SMOKE_TIMEOUT") or DEFAULT_TIMEOUT
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", text) or not float(text):
        raise BadInput(
            tr("The time limit {text} is not valid. Give seconds, such as 300.", text=text)
        )
    return float(text)


def _try_frameworks(subject: Subject, prober: Prober, guests: Sequence[Task]) -> list[Tried]:
    """In turn, since both may not fit on a busy card."""
    first, *others = (Framework(name, subject, prober) for name in subject.frameworks)
    return [first.try_out(guests), *(other.try_out() for other in others)]


def _sum_up_cards(frameworks: Sequence[Tried]) -> Result:
    return Result(CARDS, "pass" if all(tried.cards_work for tried in frameworks) else "skip", "")


def _read_repository(subject: Subject, prober: Prober, modules: Sequence[str]) -> list[Result]:
    root = subject.paths.repository
    if any(step.folder == root and step.module == "" for step in subject.sources):
        return []
    tree = Tree(root)
    imports = repository.check_imports(subject, prober, tree, modules)
    return [*redirect.suggest(subject, tree), *imports]


def _scripts(subject: Subject) -> list[Result]:
    present = [script for script in subject.scripts if os.path.isfile(script)]
    if present:
        return [Result("environment", "pass", "\n".join(present))]
    detail = tr(
        "none of the vendor's scripts is in this image: {scripts}",
        scripts=", ".join(subject.scripts),
    )
    return [Result("environment", "warn", detail)] if subject.scripts else []


def _protected(subject: Subject) -> Result:
    name, violations = "protected packages", guard.violations(subject.guard)
    if violations is None:
        return Result(name, "skip", tr("`box setup` has not recorded them yet"))
    if violations:
        return Result(name, "fail", "\n".join(violations))
    return Result(name, "pass", tr("as the image has them"))


def _all_reduce(
    subject: Subject, frameworks: Sequence[Tried], torchrun: collective.Torchrun, prober: Prober
) -> Result:
    torch = dict(zip(subject.frameworks, frameworks)).get("torch")
    if not torch or not subject.device.backend:
        reason = tr("needs torch, and a chip that has a collective back end")
        return Result(collective.NAME, "skip", reason)
    if {card.status for card in torch.cards} != {"pass"}:
        return Result(collective.NAME, "skip", tr("needs {checks}", checks=CARDS))
    return collective.all_reduce(subject.device, len(torch.cards), torchrun, prober)
