"""A repository that `box setup` has prepared, and the generated settings for it.

These tests skip without tools that CI does not install. tests/README.md has the command.
"""

import shutil
import subprocess
import sys
from typing import NamedTuple

import pytest

from tests.hooks.install.conftest import Container
from tests.support import gitrepos, wheels
from tests.support.render import box_json, devcontainer_json, render

MODULE = "def answer():\n    return 42  # needle\n"
SRC_LAYOUT = """
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
[project]
name = "nested"
version = "1.0"
"""


class Prepared(NamedTuple):
    container: Container
    settings: dict


def require(program):
    return shutil.which(program) or pytest.skip(f"{program} is not on PATH; see tests/README.md")


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """`flat` and `nested` come from the answers, and `own` from custom.json."""
    root = tmp_path_factory.mktemp("editor")
    projects = {name: gitrepos.Repository(root / "upstream" / name) for name in ("flat", "own")}
    for name, project in projects.items():
        project.commit(gitrepos.project_files(name, setuptools=True) | {f"{name}/core.py": MODULE})
    nested = gitrepos.Repository(root / "upstream/nested")
    files = {"src/nested/__init__.py": "", "src/nested/core.py": MODULE}
    nested.commit({"pyproject.toml": SRC_LAYOUT, ".gitignore": "*.egg-info/\n", **files})

    urls = [projects["flat"].url, nested.url]
    folder = render(root / "rendered", vendor="cpu", checkouts=urls, requirements_file="")
    generated = box_json(folder)
    download = [sys.executable, "-m", "pip", "download", "-qq", "--no-deps", "setuptools<82"]
    subprocess.run([*download, "--dest", root / "wheels"], check=True)
    with wheels.serve_index(root / "wheels") as index:
        container = Container(root, index, root / "wheels", folder)
        steps = [step for step in generated["steps"] if "checkout" in step]
        container.generate(editor=generated["editor"], steps=steps)
        container.customise({"checkout": projects["own"].url})
        gitrepos.Repository(container.repository).commit()
        container.setup()
    return Prepared(container, devcontainer_json(folder)["customizations"]["vscode"]["settings"])
