"""A release is a tag, as CONTRIBUTING.md describes, and each released commit can be updated."""

import re
import shlex
import shutil
import subprocess
import sys

import copier
import pytest
import yaml

from hooks.model.origin import version_line
from hooks.support.version import VERSION
from tests.support.render import (
    RELEASES,
    ROOT,
    box_json,
    commit_all,
    devcontainer_json,
    git,
    render,
    template_since_release,
    update,
)

ANSWERS = {
    "more": True,
    "mirror": "huawei",
    "checkouts": ["https://h.org/a,b.git@v1"],
    "packages": ["a >= 1, < 2", "b[c,d]; os_name == 'posix'"],
    "weights": ["a/b=/my models/b"],
    "mounts": ["/a /b:/c d:ro"],
    "env": {"A": "x=1,y=2 B=3", "C": "你好，世界"},
    "run_args": ["--health-cmd=curl -f x"],
}


def release(template, number):
    """By the steps in CONTRIBUTING.md, with another number."""
    steps = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
    (template / re.search(r"`VERSION` in `(.*?)`", steps)[1]).write_text(f'VERSION = "{number}"\n')
    commit_all(template)
    tag = re.search(r"git (tag .*)", steps)[1].replace("0.2.0", number)
    git(template, *shlex.split(tag))


def box_version(repository):
    command = [sys.executable, repository / ".devcontainer/box", "--version"]
    return subprocess.check_output(command, text=True).strip()


@pytest.mark.thorough
def test_copy_and_update_take_the_newest_tag_or_the_named_one(committed_template, tmp_path):
    template, repository = shutil.copytree(committed_template, tmp_path / "t"), tmp_path / "repo"
    for number in ("0.2.0", "0.10.0", "0.11.0rc1"):
        release(template, number)
    commit_all(template)

    render(tmp_path / "newest", template, vcs_ref=None)
    assert box_version(tmp_path / "newest") == "accelbox 0.10.0 (template v0.10.0)"
    render(repository, template, vcs_ref="v0.2.0")
    assert box_version(repository) == "accelbox 0.2.0 (template v0.2.0)"
    commit_all(repository)
    copier.run_update(repository, defaults=True, overwrite=True, quiet=True)
    assert box_version(repository) == "accelbox 0.10.0 (template v0.10.0)"


@pytest.mark.parametrize(
    ("answers", "shown"),
    [
        (b"accelbox_format: 1\r\n_commit: '1234567'\r\n", " (template 1234567)"),
        (b"accelbox_format: 1\n", ""),
        (b"_commit: v9-of-another-template\n", ""),
        (b"\xff\xff", ""),
    ],
)
def test_the_version_names_only_its_own_template(tmp_path, answers, shown):
    (tmp_path / ".copier-answers.yml").write_bytes(answers)
    assert version_line(tmp_path / ".devcontainer") == f"accelbox {VERSION}{shown}"


@pytest.mark.thorough
@pytest.mark.parametrize("commit", RELEASES)
def test_recorded_lists_keep_their_meaning_and_edits_stay(tmp_path, commit):
    template, repository = template_since_release(tmp_path / "t", commit), tmp_path / "repo"
    folder = render(repository, template, vcs_ref="HEAD~1", **ANSWERS)
    for name, line in {"Dockerfile": "ENV MINE=1\n", "README.md": "\nAsk Li for cards.\n"}.items():
        (folder / name).write_text((folder / name).read_text("utf-8") + line, "utf-8")
    commit_all(repository)

    def meaning():
        recorded = yaml.safe_load((repository / ".copier-answers.yml").read_text("utf-8"))
        box, config = box_json(folder), devcontainer_json(folder)
        return (
            {name: recorded[name] for name in ANSWERS},
            [box[key] for key in ("image", "versions", "steps", "addresses")],
            [config[key] for key in ("runArgs", "mounts")],
            {name: config["containerEnv"][name] for name in ANSWERS["env"]},
        )

    before = meaning()
    update(repository)
    assert git(repository, "diff", "--name-only", "--diff-filter=U") == ""
    assert meaning() == before and before[0] == ANSWERS
    assert (folder / "README.md").read_text("utf-8").endswith("Ask Li for cards.\n")
    assert "ENV MINE=1" in (folder / "Dockerfile").read_text("utf-8")
