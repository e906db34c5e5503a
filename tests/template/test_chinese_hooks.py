"""A repository generated with `language: zh` gives its hooks the Chinese messages."""

import json
import os
import subprocess
import sys

import pytest

from hooks.host.configuration import Configuration
from hooks.model.paths import Paths
from tests.support.render import render
from tests.support.translations import chinese


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return render(tmp_path_factory.mktemp("zh") / "repo", language="zh")


def test_it_ships_every_translation(folder):
    assert json.loads((folder / "hooks/translations.json").read_text("utf-8")) == chinese()


@pytest.mark.parametrize(
    "locale, encoding, expected",
    [
        ({"LC_ALL": "C"}, "utf-8", "该命令须在容器内运行"),
        ({"PYTHONIOENCODING": "gbk"}, "gbk", "该命令须在容器内运行"),
        ({"LC_ALL": "C", "PYTHONUTF8": "0"}, "ascii", "box setup"),
    ],
    ids=["C", "GBK", "ASCII"],
)
def test_a_message_survives_the_hosts_locale(folder, locale, encoding, expected):
    command = [sys.executable, folder / "box", "setup"]
    ended = subprocess.run(command, env={"PATH": os.defpath, **locale}, capture_output=True)
    assert ended.returncode == 2
    assert expected in ended.stderr.decode(encoding)


@pytest.mark.thorough
def test_another_language_needs_no_other_container(folder, tmp_path):
    english = render(tmp_path / "repo")
    one, other = (Configuration(Paths(each), personal=False) for each in (folder, english))
    assert one.fingerprint() == other.fingerprint()
    assert "hooks/*.json" in (folder / ".dockerignore").read_text().splitlines()
