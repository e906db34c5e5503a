"""Remake docs/setup.svg from a real run of setup: `python -m tests.docs.picture`.

It needs the tests' engine in ACCELBOX_TEST_ENGINE; see tests/README.md.
"""

import io
import os
import re
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text

from tests.docs.server import shared_server
from tests.support import wheels
from tests.support.render import ROOT

TITLE = "box setup: real output, from a stand-in image with simulated Ascend cards"
REQUIREMENTS = "torch==2.3.1 einops flash-attn onnxruntime-gpu"
COLOURS = {
    r"(?m)^  pass": "green",
    r"(?m)^ +(warn|unpinned|dropped|swapped)": "yellow",
    r"\S+ is ready\.": "bold green",
}


def setup_output(engine):
    with tempfile.TemporaryDirectory() as scratch, shared_server(engine, Path(scratch)) as server:
        for name in ("einops", "onnxruntime"):
            wheels.write_wheel(server.index, name)
        server.type("python3 -m venv .venv && .venv/bin/pip install -q ./accelbox")
        server.type("git init -q my-model && cd my-model")
        server.type(f"printf '%s\\n' {REQUIREMENTS} >requirements.txt")
        server.type("~/.venv/bin/accelbox new --defaults -d cuda_redirect=true -d cards=4,5")
        server.publish_image_and_packages()
        output = server.type("python3 .devcontainer/box run 2>&1")
    return output[output.index("[1/1] requirements") :].rstrip()


def draw(output):
    text = Text(output)
    for pattern, style in COLOURS.items():
        text.highlight_regex(pattern, style)
    console = Console(record=True, width=124, file=io.StringIO())
    console.print(text, no_wrap=True, overflow="ellipsis")
    # Without rich's web fonts, so that showing the picture contacts no other site.
    return re.sub(r"@font-face \{.*?\}\s*", "", console.export_svg(title=TITLE), flags=re.DOTALL)


if __name__ == "__main__":
    output = setup_output(Path(os.environ["ACCELBOX_TEST_ENGINE"]))
    print(output)
    (ROOT / "docs/setup.svg").write_text(draw(output), encoding="utf-8")
