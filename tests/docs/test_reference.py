"""The reference's tables name every command, and none that does not exist."""

import re

import pytest

from accelbox.cli import main
from hooks.cli import COMMANDS
from tests.support.render import ROOT


def listed(page):
    """The commands in the first column of the page's first table."""
    table = re.search(r"(?m)(^\|.*\n)+", (ROOT / page).read_text(encoding="utf-8"))[0]
    cells = "".join(re.findall(r"(?m)^\| [^|]*", table))
    return set(re.findall(r"(?:\| \[?|, )`([a-z]+)", cells))


def test_box():
    assert listed("docs/box.md") == set(COMMANDS)


def test_accelbox(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    assert listed("docs/cli.md") == set(re.findall(r"(?m)^    ([a-z]+)", capsys.readouterr().out))
