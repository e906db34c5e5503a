"""From what a repository declares to what an installer is asked for. Setup and plan share this."""

from __future__ import annotations

from dataclasses import replace
from typing import Mapping, Sequence
from urllib.parse import urlparse

from ..model.requirements import Kind, Line
from ..support.errors import Failure
from ..support.language import tr
from ..support.secrets import redact
from . import blame
from .declaration import Declaration
from .lines import is_remote, location_of, name_of, option_of, without_hashes
from .result import Action, Change, Ported
from .rules import INDEXES, Rules
from .settle import Settlement
from .stand_ins import StandIns
from .target import Target
from .tools import Tools
from .uv import Resolver
from .wants import Want


def port(declaration: Declaration, rules: Rules, tools: Tools, with_deps: bool = True) -> Ported:
    """Raises Failure, with the line at fault, where the requirements cannot be met."""
    wants, options, changes = _adapted(declaration, rules)
    if rules.policy.adapt is False:
        _refuse(changes)
    asked = [want for want in wants if not want.line.is_constraint]
    names = {name_of(line) for line in declaration.lines}
    ported = Ported(
        lines=_with_or_without_hashes([*options, *(want.line for want in wants)], not changes),
        projects=declaration.projects,
        sources=list(dict.fromkeys(declaration.sources)),
        changes=changes,
        notes=declaration.notes,
        unchecked=[
            f"{name}: the image's own build is used, if it has one"
            for name in sorted(names.difference(rules.target.held))
            if rules.target.provides(name)
        ],
    )
    private = _private_index(options, tools)
    if asked and private:  # no other index may be asked for its names
        why = f"only {redact(private)} serves it, and that is not asked"
        unasked = [f"{redact(want.line.text)} ({want.line.place}): {why}" for want in asked]
        ported = replace(ported, unchecked=[*ported.unchecked, *unasked])
    elif asked and tools.uv and with_deps:
        ported = _resolved(ported, declaration, wants, options, rules, tools)
    elif asked:
        ties = [Line(text, is_constraint=True) for text in rules.ties]
        note = tr(
            "uv is not used here, so only the lines themselves are adapted, not what they need"
        )
        notes = [note] if with_deps and rules.policy.adapt else []
        ported = replace(ported, lines=[*ported.lines, *ties], notes=[*ported.notes, *notes])
    if rules.policy.adapt is False:
        _refuse(ported.changes)
    return ported


def _adapted(declared: Declaration, rules: Rules) -> tuple[list[Want], list[Line], list[Change]]:
    wants: list[Want] = []
    options: list[Line] = []
    changes = list(filter(None, map(rules.for_python, declared.pythons)))
    seen = set()
    for written in declared.lines:
        identity = _identity(written)
        if identity in seen:  # a setup.py often repeats the requirements file
            continue
        seen.add(identity)
        line, change = rules.adapt(written)
        changes += [change] if change else []
        if line and line.kind is Kind.OPTION:
            options.append(line)
        elif line:
            is_fixed = rules.policy.keeps(name_of(written)) or bool(change and change.requested)
            wants.append(Want(written, line, is_fixed))
    for line in declared.not_python:
        why = tr(
            "it is not a Python package; the image or the answer system_packages provides such"
        )
        changes.append(Change("", line.text, line.place, Action.DROPPED, why, requested=True))
    return wants, options, changes


def _resolved(
    ported: Ported,
    declaration: Declaration,
    wants: Sequence[Want],
    options: Sequence[Line],
    rules: Rules,
    tools: Tools,
) -> Ported:
    def is_followed(line: Line) -> bool:
        return tools.follows_addresses or not _names_an_address(line)

    resolver = Resolver(rules.target, tools, list(filter(is_followed, options)))
    stand_ins = StandIns(rules, resolver, [project.name for project in declaration.projects])
    elsewhere = [want for want in wants if not is_followed(want.line)]
    stand_ins.omit(filter(None, (want.name for want in elsewhere)))
    settlement = Settlement(
        [want for want in wants if want not in elsewhere],
        stand_ins,
        optional=declaration.from_conda,
        has_other_indexes=not all(map(is_followed, options)),
    )
    settlement.run()

    picks = settlement.picks
    changes = [*ported.changes, *settlement.changes]
    unfollowed = [line for line in [*options, *(w.line for w in wants)] if not is_followed(line)]
    unchecked = [f"{redact(line.text)} ({line.place}): not fetched" for line in unfollowed]
    for want in settlement.lacking:
        line, why = want.written, tr("the package index lacks it")
        if line in declaration.from_conda:
            changes.append(Change(want.name, line.text, line.place, Action.DROPPED, why))
        else:
            unchecked.append(f"{line.subject} ({line.place}): {why}, but another one may have it")
    why = "it is built from source against the image's torch"
    unchecked += [f"{redact(line.text)}: {why}" for line in settlement.later.values()]
    is_changed = len(changes) > len(ported.changes)
    is_complete = (
        is_changed or bool(settlement.later) or bool(set(picks) & set(stand_ins.overrides))
    )
    packages = {
        name: pick.version
        for name, pick in picks.items()
        if pick.version and name not in rules.target.held
    }
    if is_complete:
        lines = _with_or_without_hashes([*options, *_every_package(settlement, packages)], False)
    else:
        limits = [*rules.ties, *settlement.wheel_pins]
        lines = [*ported.lines, *(Line(text, is_constraint=True) for text in limits)]
    stubs = [name for name, pick in picks.items() if resolver.is_stub(pick)]
    own = [project.name for project in ported.projects]
    return replace(
        ported,
        lines=lines,
        relies_on=[name for name in stubs if name in rules.target.installed and name not in own],
        complete=is_complete,
        later=list(settlement.later.values()),
        packages=packages,
        changes=changes,
        notes=[*ported.notes, *_missing_companions(packages, rules.target)],
        unchecked=[*ported.unchecked, *unchecked],
    )


def _missing_companions(packages: Mapping[str, str], target: Target) -> list[str]:
    catalog = target.catalog
    return [
        tr(
            "The image has no {name}, and PyPI's is built for CUDA, so it may not load. If so, "
            "have the image bring it, with the answer pins ({name}: {version}), or choose another.",
            name=name,
            version=packages[name],
        )
        for name in target.ties
        if name in packages and name not in target.installed and not catalog.has_cuda
        if target.arch in catalog.ties[name].cuda_build_on
    ]


def _every_package(settlement: Settlement, packages: Mapping[str, str]) -> list[Line]:
    """No installer can be told to leave out a dependency, so it is told each one to install."""
    written = {want.name: want.written for want in settlement.wants}
    lines = [want.for_installer for want in settlement.wants if location_of(want.line)]
    for name, pick in settlement.picks.items():
        if name in packages:
            origin = written.get(name, Line(""))
            lines.append(Line(f"{name}=={pick.version}", origin.file, origin.number))
        elif pick.address and not pick.is_asked_for and not settlement.resolver.is_stub(pick):
            lines.append(Line(f"{name} @ {pick.address}"))
    return lines


def _identity(line: Line) -> object:
    wanted = line.requirement
    if wanted is None:
        return line.text
    return line.name, wanted.specifier, wanted.url, frozenset(wanted.extras), line.is_constraint


def _private_index(options: Sequence[Line], tools: Tools) -> str | None:
    """One that replaces the configured index, where addresses are not followed."""
    given = [value for option, value in map(option_of, options) if option == "--index-url"]
    if tools.follows_addresses or not given:
        return None
    is_same = given[-1].rstrip("/") in (each.rstrip("/") for each in tools.settings.indexes)
    is_public = urlparse(given[-1]).hostname in tools.public_hosts
    return None if is_same or is_public or given[-1].startswith("file:") else given[-1]


def _names_an_address(line: Line) -> bool:
    if line.kind is Kind.OPTION:
        option, value = option_of(line)
        takes_one = option in (*INDEXES, "-r", "-c", "--requirement", "--constraint")
        return takes_one and (is_remote(value) or "$" in value)
    return is_remote(location_of(line) or "")


def _with_or_without_hashes(lines: Sequence[Line], keeps_hashes: bool) -> list[Line]:
    """With one hash, an installer wants one for every line, and a changed line has none."""
    if keeps_hashes:
        return list(lines)
    return [replace(e, text=without_hashes(e)) for e in lines if e.text != "--require-hashes"]


def _refuse(changes: Sequence[Change]) -> None:
    refused = [change for change in changes if not change.requested]
    if refused:
        faults = [
            tr(
                "{place}: {requirement}: {why}. {fix}",
                place=c.place,
                requirement=c.requirement,
                why=c.why,
                fix=_by_hand(c),
            )
            for c in refused
        ]
        cause = tr("Refused, since adapt is false and these cannot hold on this stack:")
        fix = tr("Or answer adapt=true, to have such changes made for you.")
        raise Failure("\n    ".join([cause, *faults]) + f"\n{fix}")


def _by_hand(change: Change) -> str:
    if change.indirect:
        return tr("Add {entry} to custom.json.", entry=blame.replacing(change.name, change.becomes))
    if change.becomes:
        return tr("Write `{line}`.", line=change.becomes)
    return tr("Remove that line.")
