"""Choose the cards and the configuration, as several commands let one do."""

from __future__ import annotations

import argparse
from typing import NamedTuple

from ..model.cards import Cards
from ..support.errors import BadInput, Failure, system_failure
from ..support.language import tr
from ..support.results import Result, say
from .configuration import Configuration
from .needs import Needs
from .personal import Personal
from .route import FittedRoute
from .worktree import git_mounts

CARDS_HELP = "such as 4,5 or 4-7; none; all or auto for the cards present"


class Choice(NamedTuple):
    config: Configuration
    notes: list[Result]  # on the personal configuration


def add_config_argument(parser: argparse.ArgumentParser) -> None:
    choices = ["shared", "personal"]
    parser.add_argument("--config", choices=choices, help="default: personal, where it exists")


def add_cards_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cards", metavar="LIST", help=f"run `box cards` first: {CARDS_HELP}")


def choose_configuration(needs: Needs, which: str | None, cards: str | None = None) -> Choice:
    """The configuration to use, once the personal one is up to date."""
    if cards is not None:
        if which == "shared":
            raise BadInput(
                tr("--cards writes the personal configuration. Leave out --config=shared.")
            )
        choose_cards(needs, Cards.parse(cards))
    personal = Personal(needs)
    if not personal.exists() and git_mounts(needs.paths.repository):
        personal.choose(needs.cards)  # a tracked file cannot know where the main repository is
    wanted = which == "personal" or (which is None and personal.exists())
    notes = []
    try:
        note = personal.refresh() if personal.exists() else ""
        if note:
            notes.append(Result("personal", "warn", note))
    except (Failure, OSError) as error:
        failure = system_failure(error) if isinstance(error, OSError) else error
        if wanted and not personal.path.exists():
            raise failure from None
        notes.append(Result("personal", "fail" if wanted else "warn", str(failure)))
    if wanted and not personal.path.exists():
        command = needs.cards_command("LIST")
        raise BadInput(tr("You have no personal configuration. Run: {command}", command=command))
    return Choice(Configuration(needs.paths, wanted), notes)


def choose_cards(needs: Needs, cards: Cards) -> None:
    """Write the personal configuration, and say which card gets which number."""
    route, personal = FittedRoute(needs.host), Personal(needs)
    if cards.numbers and not route.select:
        command = needs.cards_command("none")
        raise BadInput(tr("This container uses no cards. Run: {command}", command=command))
    devices = route.devices_of(cards)
    missing = set(devices) - set(route.present)
    if missing and route.present:
        raise BadInput(
            tr(
                "This host has no card {missing}. Choose among {present}.",
                missing=route.cards_of(missing),
                present=route.cards_of(route.present),
            )
        )

    say(personal.choose(cards))
    box, settings = needs.paths.host_command, personal.settings_path.name
    say(tr("Your own mounts and variables go in {settings}, beside it.", settings=settings))
    if missing and needs.host.card_node:
        say(tr("Warning: this host shows no cards. See why: {box} check", box=box))
    for position, device in enumerate(devices if route.present or cards.numbers else []):
        node = f" ({route.node(device)})" if route.node(device) else ""
        card = tr("host card {card}", card=route.card_of(device))
        say(f"  {card}{node} -> {needs.device_type}:{position}")
    if devices and needs.host.route.exclusive:
        say(tr("No other container can use them until you run: {box} stop", box=box))
