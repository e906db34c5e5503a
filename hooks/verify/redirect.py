"""Prove that code which says `cuda` runs on the card, or suggest the answer that makes it so."""

from __future__ import annotations

import re
from concurrent.futures import Future

from ..model.checks import CARDS
from ..support.language import tr
from ..support.results import Result
from .prober import Prober, Task
from .subject import Subject
from .tree import Tree

NAME = "cuda redirect"
SAYS_CUDA = re.compile(r"""\.cuda\(|["']cuda["':]""")


def prove(subject: Subject, prober: Prober, cards: Future[Result]) -> list[Result]:
    """In a process of its own, which imports nothing but torch, as the user's script might."""
    if not subject.cuda_redirect.enabled or "torch" not in subject.frameworks:
        return []
    if cards.result().status != "pass":
        return [Result(NAME, "skip", tr("needs {checks}", checks=CARDS))]
    kind = subject.device.type
    outcome = prober.run_one(Task(NAME, "cuda_lands", {"kind": kind}))
    if outcome.status != "pass":
        return [Result(NAME, "fail", f"{outcome.result.detail}\n{_next_step(subject)}")]
    ways = ", ".join(outcome.value["ways"])
    if outcome.value["available"]:
        detail = tr(
            "{ways} land on {kind}, and torch.cuda.is_available() is true", ways=ways, kind=kind
        )
        return [Result(NAME, "pass", detail)]
    doubt = tr(
        "{ways} land on {kind}, but torch.cuda.is_available() is false, so code that asks "
        "will take the CPU.",
        ways=ways,
        kind=kind,
    )
    return [Result(NAME, "warn", f"{doubt}\n{_next_step(subject)}")]


def suggest(subject: Subject, tree: Tree) -> list[Result]:
    redirect, kind = subject.cuda_redirect, subject.device.type
    if redirect.enabled or not redirect.available or "torch" not in subject.frameworks:
        return []
    says_kind = re.compile(f"{kind}(?![a-z])(?<![a-z]{kind})")  # in torch_npu, but not in input
    place = None
    for file in tree.own_files:
        text = tree.text(file)
        if says_kind.search(text) or (redirect.module and redirect.module in text):
            return []
        found = None if place or "cuda" not in text else SAYS_CUDA.search(text)
        if found:
            line = text.count("\n", 0, found.start()) + 1
            place = f"{file.relative_to(tree.root)}:{line}"
    if not place:
        return []
    detail = tr(
        "{place} says cuda, and the repository never says {kind}, which is this card's name.\n"
        "Next: to send cuda to the card, run this on the host and rebuild: {update} -d "
        "cuda_redirect=true",
        place=place,
        kind=kind,
        update=subject.paths.update_command,
    )
    return [Result(NAME, "warn", detail)]


def _next_step(subject: Subject) -> str:
    redirect = subject.cuda_redirect
    settings = [f"{name}={value}" for name, value in redirect.env.items()]
    needs = ", ".join([*([f"import {redirect.module}"] if redirect.module else []), *settings])
    if not needs:
        return tr("Next: run `box setup`, which turns the redirect on.")
    return tr("Next: run `box setup`, which turns the redirect on ({needs}).", needs=needs)
