"""Compare the lock with what is asked for and with what is installed."""

from __future__ import annotations

from pathlib import Path
from typing import Mapping, Sequence

from ..model.box import Box
from ..model.lock import Lock
from ..model.requirements import Line, read_requirements
from ..model.steps import PackagesStep, RequirementsStep, SourceStep, Step
from ..porting import candidates
from ..support.distributions import Distribution
from ..support.files import digest, read_text
from ..support.language import tr
from ..support.secrets import without_login
from .packages import unmet
from .requests import project_texts
from .site import Site


def inputs_of(box: Box) -> str:
    """A digest of what was asked for. Every stored lock holds one, so its recipe cannot change."""
    in_repository = [
        _asked_by(step, box.paths.repository) for step in box.steps if _is_fixed_by_repository(step)
    ]
    return digest(
        box.image, box.versions, box["steps"], box.custom().get("steps", []), in_repository
    )


def _is_fixed_by_repository(step: Step) -> bool:
    """A checkout's own files are fixed by its commit."""
    is_checkout = isinstance(step, SourceStep) and step.remote is not None
    in_checkout = isinstance(step, RequirementsStep) and step.requirements.startswith("..")
    return not (is_checkout or in_checkout or step.conditional)


def _asked_by(step: Step, repository: Path) -> list[str]:
    if isinstance(step, RequirementsStep) and _is_declaration(step):
        files = candidates.deciding_files(repository, step.file)
        return [read_text(file, "replace") for file in files if file.suffix != ".whl"]
    if isinstance(step, SourceStep):
        return project_texts(step.folder) if step.install == "editable" else []
    if isinstance(step, RequirementsStep) and step.file and step.file.is_file():
        return list(read_requirements(step.file, missing_ok=True).physical)
    return list(step.packages) if isinstance(step, PackagesStep) else []


def _is_declaration(step: RequirementsStep) -> bool:
    """Whether it reads more than one requirements file and what that includes."""
    return step.is_auto or bool(step.extras or (step.file and not candidates.is_plain(step.file)))


def pin_of(copy: Distribution) -> str | None:
    """A version, or "@ URL" for a package from Git; None for one from a folder or a file."""
    if copy.origin is None:
        return copy.version
    return f"@ {without_login(copy.origin.address)}" if copy.origin.vcs else None


def addresses_in(asked: Sequence[Line]) -> dict[str, str]:
    """A digest of each line that gives a package's address."""
    direct = (line for line in asked if line.requirement and line.requirement.url)
    return {line.name or "": digest(without_login(line.written)) for line in direct}


def deviations(locked: Mapping[str, str], site: Site) -> dict[str, str]:
    """The locked pins of the packages that are installed in another version."""
    installed = {name: pin_of(site.installed[name]) for name in locked if name in site.installed}
    return {
        name: locked[name] for name, pin in installed.items() if pin not in (None, locked[name])
    }


def objections(
    pins: Mapping[str, str], asked: Sequence[Line], site: Site, lock: Lock
) -> dict[str, str]:
    """For each pin that would break a requirement which is met now, that requirement."""
    addresses = addresses_in(asked)
    moved = (name for name in pins if lock.asked.get(name) not in (None, addresses.get(name)))
    found = dict.fromkeys(moved, tr("the steps now ask for another address or ref"))
    lines = dict.fromkeys(asked, "")  # each with the package that asks, if no step does
    while pins:
        moving = {name: pin for name, pin in pins.items() if name not in found}
        for copy in site.installed.values():
            if copy.name not in moving:
                lines.update(dict.fromkeys(map(Line, copy.requires), copy.name))
        concerned = [line for line in lines if line.name in moving]
        versions = {name: pin for name, pin in moving.items() if not pin.startswith("@")}
        broken = set(unmet(concerned, {**site.versions, **versions})) - set(
            unmet(concerned, site.versions)
        )
        if not broken:
            break
        found.update({line.name or "": _asking(lines[line], line) for line in broken})
    return found


def _asking(package: str, line: Line) -> str:
    if package:
        return tr("{package} asks for {subject}", package=package, subject=line.subject)
    return tr("the steps ask for {subject}", subject=line.subject)
