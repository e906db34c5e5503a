"""The Chinese messages, for tests that do not render the template."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "catalog/translations/zh"


def chinese_by_file():
    yaml = pytest.importorskip("yaml")
    texts = {path.name: path.read_text("utf-8") for path in sorted(FOLDER.glob("*.yml"))}
    return {name: yaml.load(text, yaml.CSafeLoader) for name, text in texts.items()}


def chinese():
    """For `hooks.support.language.speak`, which is undone after each test."""
    return {english: text for file in chinese_by_file().values() for english, text in file.items()}


def switch_to_chinese(folder):
    """Give a container's folder what `language: zh` gives it."""
    described = json.loads((folder / "box.json").read_text("utf-8"))
    (folder / "box.json").write_text(json.dumps(dict(described, language="zh")))
    (folder / "hooks/translations.json").write_text(json.dumps(chinese()))
