"""`box cards`: choose one's own cards, without changing a tracked file."""

from __future__ import annotations

import argparse

from ..host.choice import CARDS_HELP, choose_cards
from ..host.configuration import FILE_NAME
from ..host.engine import Engine
from ..host.holders import free_cards
from ..host.needs import Needs
from ..model.box import Box
from ..model.cards import Cards, listed
from ..support.errors import BadInput, Failure
from ..support.language import tr
from ..support.results import say


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cards", metavar="LIST", nargs="*", help=CARDS_HELP)
    parser.add_argument("--count", type=int, metavar="N", help="instead of a list: N free cards")


def main(box: Box, args: argparse.Namespace) -> int:
    if bool(args.cards) == (args.count is not None):
        raise BadInput(tr("Give either a list of cards, such as 4,5, or --count N."))
    needs = Needs.of(box)
    cards = Cards.parse(" ".join(args.cards)) if args.cards else _first_free(needs, args.count)
    choose_cards(needs, cards)
    say(tr('In the editor, choose the "personal" configuration; rebuild it if it is open.'))
    say(tr("Without one: {box} run", box=box.paths.host_command))
    return 0


def _first_free(needs: Needs, count: int) -> Cards:
    """The personal container's own cards count as free, since it is about to be replaced."""
    if count < 1 or not needs.host.route.select:
        raise BadInput(
            tr(
                "No card can be chosen so. For none, run: {command}",
                command=needs.cards_command("none"),
            )
        )
    running = [container for container in Engine().containers() if container.running]
    others = [each for each in running if not each.made_from(needs.paths.personal / FILE_NAME)]
    free = free_cards(needs.host, others)
    if len(free) < count:
        raise Failure(
            tr(
                "{count} cards are not free. Free now: {free}. "
                "Ask for fewer, or see who holds the others: {box} check",
                count=count,
                free=listed(free) or tr("none"),
                box=needs.paths.host_command,
            )
        )
    return Cards.parse(listed(free[:count]))
