"""Check that the cards are there, fit the image and are free."""

from __future__ import annotations

import os
from typing import Iterator, Sequence

from ..model.cards import listed
from ..model.smi import Reading, is_older
from ..support.language import tr
from ..support.results import Result
from .configuration import DEVICES, Configuration
from .container import Container
from .driver import installed_version
from .flags import values_of
from .holders import held_by
from .needs import Needs
from .route import FittedRoute


class CardCheck:
    def __init__(self, needs: Needs, config: Configuration, route: FittedRoute) -> None:
        self._needs, self._config, self._route = needs, config, route
        self._host = needs.host
        chosen = route.chosen(config.flags, route.select) if route.select else []
        self._devices = chosen or route.present
        self._missing = [route.node(each) for each in self._devices if each not in route.present]

    def results(self, reading: Reading | None, others: Sequence[Container]) -> Iterator[Result]:
        """`reading` is None where the host has no smi tool."""
        known = reading or Reading()
        yield self._cards(known)
        yield from self._other_nodes()
        yield from self._groups()
        yield from self._smi(reading)
        yield self._chip(known)
        yield self._driver(known)
        yield self._holders(others)

    def _cards(self, reading: Reading) -> Result:
        route, choose = self._route, self._needs.cards_command("LIST")
        if not self._host.card_node:
            return Result("cards", "skip", tr("this vendor's cards have no node of their own"))
        if not route.present:
            # Only Docker's own --device is certain to need a node where the smi tool sees cards.
            by_node = route.select and route.select.arg.startswith("--device=")
            detail = tr(
                "This host has no {nodes}.\nInstall the driver, or work without cards: {command}",
                nodes=self._host.card_node.replace("{n}", "*"),
                command=self._needs.cards_command("none"),
            )
            return Result("cards", "warn" if reading.cards and not by_node else "fail", detail)
        if self._missing:
            detail = tr(
                "This host has no {nodes}.\nChoose among its cards, {cards}: {command}",
                nodes=", ".join(self._missing),
                cards=route.cards_of(route.present),
                command=choose,
            )
            return Result("cards", "fail", detail)
        selected, stated = listed(self._devices), self._config.devices
        if stated not in (None, "all", selected):
            detail = tr(
                "The flags select devices {selected}, but {variable} says {stated}.\n"
                "Run: {command}",
                selected=selected,
                variable=DEVICES,
                stated=stated,
                command=choose,
            )
            return Result("cards", "warn", detail)
        return Result("cards", "pass", route.cards_of(self._devices))

    def _other_nodes(self) -> Iterator[Result]:
        nodes = {value.split(":")[0] for value in values_of("device", self._config.flags)}
        paths = sorted(node for node in nodes - set(self._missing) if node.startswith("/"))
        absent = [path for path in paths if not os.path.exists(path)]
        if absent:
            detail = tr(
                "This host has no {nodes}.\n"
                "Check the driver, and that the cards are {chip}; other chips have others.",
                nodes=", ".join(absent),
                chip=self._needs.chip,
            )
            yield Result("nodes", "fail", detail)

    def _groups(self) -> Iterator[Result]:
        groups = self._route.groups(self._devices) if self._needs.as_host_user else {}
        for gid, needed in groups.items():
            if needed and str(gid) not in values_of("group-add", self._config.flags):
                detail = tr(
                    "Only group {gid} may open the cards, and the user dev is not in it.\n"
                    "Run: {command}",
                    gid=gid,
                    command=self._needs.cards_command(),
                )
                yield Result("group", "warn", detail)

    def _smi(self, reading: Reading | None) -> Iterator[Result]:
        if self._host.smi is None:
            return
        command = self._host.smi.command
        if reading is None:
            detail = tr("Found no {tool}. Install the driver, or put it on PATH.", tool=command[0])
            yield Result("smi", "warn", detail)
            return
        for warning in reading.warnings:
            detail = tr(
                "{warning}.\nRun `{command}` to see.", warning=warning, command=" ".join(command)
            )
            yield Result("smi", "warn", detail)

    def _chip(self, reading: Reading) -> Result:
        names = ", ".join(sorted({card.name for card in reading.cards if card.name}))
        wanted = self._needs.chip
        if reading.chip == wanted:
            return Result("chip", "pass", names or wanted)
        if reading.chip:
            detail = tr(
                "This host has {chip} ({names}), but the image is for {wanted}.\n"
                "Run: {update} -d chip={chip}",
                chip=reading.chip,
                names=names,
                wanted=wanted,
                update=self._needs.paths.update_command,
            )
            return Result("chip", "warn", detail)
        detail = tr("{names} is not in the catalog", names=names) if names else tr("not known")
        return Result("chip", "skip", detail)

    def _driver(self, reading: Reading) -> Result:
        driver = reading.driver or installed_version(self._host)
        name, version = self._needs.sdk.name, self._needs.sdk.version
        sdk, minimum = f"{name} {version}", self._host.minimum_driver
        fix = tr("Upgrade the driver, or choose an older {sdk} with `copier update`.", sdk=name)
        if not driver:
            return Result("driver", "skip", tr("version not known"))
        if is_older(driver, minimum):
            detail = tr(
                "{driver} is too old: {sdk} needs {minimum}.",
                driver=driver,
                sdk=sdk,
                minimum=minimum,
            )
            return Result("driver", "warn", f"{detail}\n{fix}")
        if is_older(reading.newest_sdk, version):
            detail = tr(
                "{driver} supports {sdk} {newest}, and the image has {version}. The container "
                "may refuse to start; data-centre cards may still work.",
                driver=driver,
                sdk=name,
                newest=reading.newest_sdk,
                version=version,
            )
            return Result("driver", "warn", f"{detail}\n{fix}")
        if not minimum:
            detail = tr("{driver}; no minimum is known for {sdk}", driver=driver, sdk=sdk)
            return Result("driver", "skip", detail)
        detail = tr(
            "{driver}; {sdk} needs {minimum} or later", driver=driver, sdk=sdk, minimum=minimum
        )
        return Result("driver", "pass", detail)

    def _holders(self, others: Sequence[Container]) -> Result:
        route, lines = self._route, []
        busy: set[int] = set()
        for other in others:
            held = held_by(other, self._host, route)
            busy.update(map(route.card_of, held))
            wanted = held.intersection(self._devices)
            if wanted:
                cards = route.cards_of(wanted)
                lines.append(tr("{name} has card {cards}.", name=other.name, cards=cards))
        if not lines:
            return Result("holders", "pass", tr("no other running container names these cards"))
        if self._host.route.exclusive:
            lines.append(tr("A card serves one container at a time, until that container stops."))
        free = route.cards_of(each for each in route.present if route.card_of(each) not in busy)
        choose = self._needs.cards_command("LIST")
        free = free or tr("none found")
        lines.append(tr("Free cards: {free}. To choose: {command}", free=free, command=choose))
        return Result("holders", "warn", "\n".join(lines))
