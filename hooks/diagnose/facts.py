"""Check a suspected cause against what is true in the container now."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Callable, Iterable, Mapping, NamedTuple, Sequence

from ..model.smi import is_older
from ..support.language import tr
from ..support.parsers import canonical

MIB = 1 << 20
LITTLE_DISK = 1024 * MIB
LITTLE_SHARED_MEMORY = 512 * MIB


@dataclass(frozen=True)
class Facts:
    """What was seen in the container. None means that it could not be seen."""

    installed: Mapping[str, str] = field(default_factory=dict)  # versions, by package
    pinned: Mapping[str, str] = field(default_factory=dict)
    driver: str | None = None
    minimum_driver: str | None = None
    cards: int | None = None  # as the smi tool or the device nodes show them
    card_variable: tuple[str, str] | None = None  # the one that hides cards, if it is set
    nodes: Sequence[str] = ()
    closed_nodes: Sequence[str] = ()
    libraries: Mapping[str, str] | None = None  # the folder of each one that the loader finds
    hiding: Mapping[str, str] = field(default_factory=dict)  # paths that come before packages
    free_disk: Mapping[str, int] = field(default_factory=dict)  # bytes, by folder
    free_shared_memory: int | None = None

    @property
    def strays(self) -> dict[str, str]:
        """The installed versions that are not the pinned ones."""
        found = {name: self.installed.get(name) for name in self.pinned}
        return {
            name: version
            for name, version in found.items()
            if version and not same_release(version, self.pinned[name])
        }


class Verdict(NamedTuple):
    holds: bool | None  # None: the evidence bears on the cause, but does not decide
    evidence: str

    def __str__(self) -> str:
        if self.holds is None:
            return tr("Checked: {evidence}.", evidence=self.evidence)
        if self.holds:
            return tr("Checked: confirmed here, since {evidence}.", evidence=self.evidence)
        return tr("Checked: ruled out here, since {evidence}.", evidence=self.evidence)


def same_release(one: str, other: str) -> bool:
    """A label such as +cpu counts only if the second version has one."""
    return other in (one, one.partition("+")[0])


def torch_family(names: Iterable[str]) -> list[str]:
    """torch, then its plugin, then torchvision and the like."""
    return sorted(name for name in names if name.startswith("torch"))


def judge(check: str, facts: Facts, values: Mapping[str, str]) -> Verdict | None:
    """`values` are those that the entry's pattern took from the log."""
    subject = values.get("library") or values.get("package") or ""
    return CHECKS[check](facts, subject) if check else None


def _versions(facts: Facts, _: str) -> Verdict | None:
    """Whether torch and the packages that are built against it are the pinned ones."""
    family = [name for name in torch_family(facts.pinned) if name in facts.installed]
    for name in family:
        if name in facts.strays:
            return _installed(facts, name)
    if len(family) < 2:
        return None
    one, other = (f"{name} {facts.installed[name]}" for name in family[:2])
    return Verdict(False, tr("{one} and {other} are installed, as pinned", one=one, other=other))


def _build(facts: Facts, subject: str) -> Verdict | None:
    """A stock build can have the vendor's version number, so equal numbers rule nothing out."""
    return _undecided_unless_true(_versions(facts, subject))


def _installed(facts: Facts, package: str) -> Verdict | None:
    name = canonical(package)
    if name in facts.strays:
        found, pinned = facts.strays[name], facts.pinned[name]
        return Verdict(
            True,
            tr("{name} is {found} and should be {pinned}", name=name, found=found, pinned=pinned),
        )
    if name not in facts.installed:
        return None
    related = [f"{other} {version}" for other, version in facts.installed.items() if name in other]
    packages = ", ".join(sorted(related, key=len)[:2])
    return Verdict(None, tr("this container has {packages}", packages=packages))


def _numpy(facts: Facts, _: str) -> Verdict | None:
    version = facts.installed.get("numpy")
    if version is None:
        return None
    return Verdict(not is_older(version, "2"), tr("NumPy is {version}", version=version))


def _driver(facts: Facts, _: str) -> Verdict | None:
    driver, minimum = facts.driver, facts.minimum_driver
    if not driver:
        return None
    if is_older(driver, minimum):
        return Verdict(
            True, tr("the driver is {driver}, below {minimum}", driver=driver, minimum=minimum)
        )
    return Verdict(None, tr("the driver is {driver}", driver=driver))


def _cards(facts: Facts, _: str) -> Verdict | None:
    if facts.cards is None:
        return None
    if facts.cards == 0:
        return Verdict(True, tr("this container has no card"))
    if facts.card_variable and facts.card_variable[1] in ("", "-1"):
        return Verdict(
            True, tr("{setting} hides every card", setting="=".join(facts.card_variable))
        )
    if facts.driver and not facts.card_variable and not facts.closed_nodes:
        driver, cards = facts.driver, _counted(facts.cards)
        return Verdict(
            False, tr("driver {driver} answers, with {cards}", driver=driver, cards=cards)
        )
    return _card_count(facts, "")


def _card_count(facts: Facts, _: str) -> Verdict | None:
    if facts.cards is None:
        return None
    cards = _counted(facts.cards)
    if facts.card_variable is None:
        return Verdict(None, tr("this container has {cards}", cards=cards))
    numbers = [int(part) for part in facts.card_variable[1].split(",") if part.isdecimal()]
    is_beyond = any(number >= facts.cards for number in numbers)
    setting = "=".join(facts.card_variable)
    evidence = tr("this container has {cards} and {setting}", cards=cards, setting=setting)
    return Verdict(is_beyond or None, evidence)


def _counted(cards: int) -> str:
    return tr("1 card") if cards == 1 else tr("{count} cards", count=cards)


def _permissions(facts: Facts, _: str) -> Verdict | None:
    if facts.closed_nodes:
        return Verdict(True, tr("this user may not open {node}", node=facts.closed_nodes[0]))
    return Verdict(False, tr("this user may open every device node")) if facts.nodes else None


def _access(facts: Facts, subject: str) -> Verdict | None:
    """For a cause of which permissions are only one form."""
    return _undecided_unless_true(_permissions(facts, subject))


def _undecided_unless_true(verdict: Verdict | None) -> Verdict | None:
    return verdict._replace(holds=verdict.holds or None) if verdict else None


def _library(facts: Facts, library: str) -> Verdict | None:
    if facts.libraries is None:
        return None
    if library in facts.libraries:
        folder = facts.libraries[library]
        return Verdict(
            False, tr("the loader finds {library} in {folder}", library=library, folder=folder)
        )
    stem = library.partition(".so")[0] + ".so."
    other = min((name for name in facts.libraries if name.startswith(stem)), default=None)
    if other:
        return Verdict(True, tr("the loader finds only {other}", other=other))
    return Verdict(True, tr("the loader finds no {library}", library=library))


def _hidden(facts: Facts, package: str) -> Verdict | None:
    path = facts.hiding.get(package)
    return Verdict(True, tr("{path} exists", path=path)) if path else None


def _disk(facts: Facts, _: str) -> Verdict | None:
    if not facts.free_disk:
        return None
    folder, free = min(facts.free_disk.items(), key=lambda item: item[1])
    if free < LITTLE_DISK:
        return Verdict(True, _room(folder, free))
    # A failed install frees what it had written, so free space rules nothing out.
    folders, size = ", ".join(facts.free_disk), free // LITTLE_DISK
    evidence = tr("{folders} each have {size} GiB or more free", folders=folders, size=size)
    return Verdict(None, evidence)


def _shared_memory(facts: Facts, _: str) -> Verdict | None:
    free = facts.free_shared_memory
    if free is None:
        return None
    return Verdict(free < LITTLE_SHARED_MEMORY or None, _room("/dev/shm", free))


def _room(folder: str, free: int) -> str:
    return tr("{folder} has {size} MiB free", folder=folder, size=free // MIB)


CHECKS: Mapping[str, Callable[[Facts, str], Verdict | None]] = {
    "versions": _versions,
    "build": _build,
    "installed": _installed,
    "numpy": _numpy,
    "driver": _driver,
    "cards": _cards,
    "card-count": _card_count,
    "permissions": _permissions,
    "access": _access,
    "library": _library,
    "hidden": _hidden,
    "disk": _disk,
    "shared-memory": _shared_memory,
}
