"""`box build`: build the image and check its packages. It needs no card."""

from __future__ import annotations

import argparse

from ..host.choice import add_cards_argument, add_config_argument, choose_configuration
from ..host.engine import Engine
from ..host.image import ExpectedPackages, build_image, check_packages
from ..host.needs import Needs
from ..model.box import Box
from ..support.language import tr
from ..support.results import say, show


def arguments(parser: argparse.ArgumentParser) -> None:
    add_cards_argument(parser)
    add_config_argument(parser)
    parser.add_argument("--tag", help="also name the image, for teammates to use as base_image")


def main(box: Box, args: argparse.Namespace) -> int:
    needs = Needs.of(box)
    config, notes = choose_configuration(needs, args.config, args.cards)
    if notes and show(notes):
        return 1
    engine = Engine()
    image = build_image(needs, config, engine)
    if show(list(check_packages(ExpectedPackages.of(box), engine, image))):
        return 1
    if args.tag:
        engine.call("tag", image, args.tag)
    say(
        tr(
            "Built {image}. No card was used; `{box} run` tests one.",
            image=args.tag or image,
            box=box.paths.host_command,
        )
    )
    return 0
