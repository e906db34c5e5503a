"""One list of steps from two: the generated ones, changed and followed by the user's own."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, Dict, Mapping, Sequence

from ..support.errors import BadInput, nearest
from ..support.language import tr
from ..support.secrets import redact
from .steps import Step, kind_of, step_from_json
from .when import Here

Entry = Dict[str, Any]


def arrange_steps(
    generated: Sequence[Entry],
    own: Sequence[Entry],
    here: Here,
    repository: Path,
    variables: Mapping[str, str],
) -> list[Step]:
    """The steps that apply here, each with a name of its own."""
    entries: list[Entry] = []
    for entry in filter(here.matches, generated):
        _add(entries, dict(entry))
    names = [_add(entries, dict(entry)) for entry in filter(here.matches, own)]
    for name in names:
        if names.count(name) > 1:
            raise BadInput(
                tr('custom.json: two steps are named {name}. Give one another "name".', name=name)
            )
    for entry in entries:
        if "checkout" in entry and entry.get("module") and _holds(repository, entry["module"]):
            _use_the_repository(entry, entries)
        elif "checkout" in entry and entry["name"] == repository.name:
            raise BadInput(
                tr(
                    "The checkout {name} would land on the repository itself. "
                    'Give its step another "name" in custom.json, or use {step}.',
                    name=entry["name"],
                    step='{"folder": "."}',
                )
            )
    return [step_from_json(_filled(entry, variables), repository) for entry in entries]


def folder_name(url: str) -> str:
    """The folder that Git would clone this address into."""
    return re.sub(r"\.git$", "", re.split("[/:]", url.rstrip("/"))[-1])


def _filled(value: Any, variables: Mapping[str, str]) -> Any:
    """The value with each ${NAME} of these variables replaced. Any other is left as it is."""
    if isinstance(value, dict):
        return {key: _filled(item, variables) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, variables) for item in value]
    if isinstance(value, str):
        return re.sub(r"\$\{(\w+)\}", lambda name: variables.get(name[1], name[0]), value)
    return value


def _holds(repository: Path, module: str) -> bool:
    return any((repository / top / f"{module}/__init__.py").is_file() for top in (".", "src"))


def _use_the_repository(checkout: Entry, entries: list[Entry]) -> None:
    """The repository is that very project, so a clone beside it would hide the user's edits."""
    for key in ("checkout", "ref", "submodules"):
        checkout.pop(key, None)
    checkout["folder"] = "."
    beside = f"../{checkout['name']}/"
    for entry in entries:
        for key in ("requirements", "link", "to", "cwd"):
            if entry.get(key, "").startswith(beside):
                entry[key] = entry[key][len(beside) :] or "."


def _add(entries: list[Entry], entry: Entry) -> str:
    """Insert the step, or merge it into the one of the same name, and return that name."""
    if "name" not in entry:
        entry["name"] = _name_for(entry, entries)
    names = [earlier["name"] for earlier in entries]
    position = len(entries)
    if entry["name"] in names:
        position = names.index(entry["name"])
        earlier = entries.pop(position)
        names.pop(position)
        if kind_of(earlier) == kind_of(entry):
            entry = dict(earlier, **entry)
    before = entry.pop("before", None)
    if before is not None and before not in names:
        raise BadInput(
            tr(
                'custom.json: no step is named "{before}". {advice}',
                before=before,
                advice=nearest(before, names),
            )
        )
    entries.insert(position if before is None else names.index(before), entry)
    return str(entry["name"])


def _name_for(entry: Entry, entries: list[Entry]) -> str:
    kind = kind_of(entry)
    if kind == "checkout":
        name = folder_name(entry[kind])
        for other in entries:  # a checkout needs its name for a folder, so the other step gives way
            if other["name"] == name and "checkout" not in other:
                other["name"] += " (2)"
        return name
    subject = entry[kind] if isinstance(entry[kind], str) else " ".join(entry[kind])
    title = f"{kind} {redact(' '.join(subject.split()))[:48]}".strip()
    names = [earlier["name"] for earlier in entries]
    repeats = sum(name.startswith(title) for name in names)
    return f"{title} ({repeats + 1})" if title in names else title
