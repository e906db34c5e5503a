"""Regenerate resolve/parsed/, which spares Copier its YAML parser: `python -m tools.parsed`."""

import hashlib
import json

import yaml

from tools.combinations import ROOT

FOLDER = ROOT / "resolve/parsed"


def current() -> dict[str, str]:
    """Each data file as JSON, by the name under which the macro `load` looks for it."""
    paths = [*ROOT.glob("catalog/**/*.yml"), *ROOT.glob("presets/*.yml")]
    texts = [path.read_text("utf-8") for path in paths]
    return {
        f"{hashlib.sha1(text.encode()).hexdigest()}.json": json.dumps(yaml.safe_load(text)) + "\n"
        for text in texts
    }


def main() -> None:
    files = current()
    for stale in FOLDER.glob("*.json"):
        stale.unlink()
    FOLDER.mkdir(exist_ok=True)
    for name, text in files.items():
        (FOLDER / name).write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
