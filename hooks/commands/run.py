"""`box run`: a shell or a command in the container, once that is started and set up."""

from __future__ import annotations

import argparse
import contextlib
import os
import subprocess
import sys

from ..host.choice import add_cards_argument, add_config_argument, choose_configuration
from ..host.engine import Engine
from ..host.launch import Launcher
from ..host.needs import Needs
from ..model.box import Box
from ..support.errors import Failure
from ..support.language import tr
from ..support.results import say


def arguments(parser: argparse.ArgumentParser) -> None:
    add_cards_argument(parser)
    add_config_argument(parser)
    parser.add_argument("--rebuild", action="store_true", help="replace the container first")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="-- CMD; default: a shell")


def main(box: Box, args: argparse.Namespace) -> int:
    command = args.command[1:] if args.command[:1] == ["--"] else args.command
    needs = Needs.of(box)
    with contextlib.redirect_stdout(sys.stderr):  # standard output is the command's alone
        choice = choose_configuration(needs, args.config, args.cards)
        engine = Engine()
        launcher = Launcher(needs, choice, engine)
        container = launcher.running_container(args.rebuild, cards_were_named=bool(args.cards))

    # The container may have been made under another of the repository's names.
    folder = container.inside.repository if container.inside else choice.config.working_folder
    terminal = sys.stdin.isatty() and sys.stdout.isatty()
    enter = [engine.program, "exec", "--interactive", *(["--tty"] if terminal else [])]
    enter += [f"--user={choice.config.remote_user}", f"--workdir={folder}", container.id]

    # Every time: a pull may have changed what the repository declares.
    setup = ["python3", f"{box.folder.relative_to(box.repository)}/box", "setup", "--if-unfinished"]
    keyboard = None if terminal else subprocess.DEVNULL
    if subprocess.call([*enter, *setup], stdin=keyboard, stdout=sys.stderr if command else None):
        if command:
            shell = f"{box.paths.host_command} run"
            raise Failure(tr("Setup failed, so nothing was run. For a shell: {shell}", shell=shell))
        say(tr("Setup failed. Here is a shell; `box setup` tries again."))

    # Through Bash, which loads the vendor's environment.
    words = ["bash", "-c", 'exec -- "$@"', "box", *command] if command else ["bash", "--login"]
    os.execvp(engine.program, [*enter, *words])
