"""`accelbox update` and `accelbox validate` on the files that the first release generated."""

import json
import shutil

import pytest
import yaml

from accelbox import source
from tests.cli.helpers import edit
from tests.support.render import box_json, commit_all, git, render, template_since_release

WHEEL = ("accelbox-package", "files-6a2662ededfb95ff")  # as that release's wheel records itself


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return template_since_release(tmp_path_factory.mktemp("template"))


@pytest.fixture(scope="module")
def released(template, tmp_path_factory):
    repo = tmp_path_factory.mktemp("released")
    folder = render(repo, template, vcs_ref="HEAD~1", cann_version="9.0.0", env={"A": "b"})
    edit(folder / "Dockerfile", "# Add your own instructions here.", "RUN echo mine")
    commit_all(repo)
    return repo


def unpassed(accelbox, repo):
    checks = json.loads(accelbox("validate", repo, "--json").ok().out)["checks"]
    return {check["name"]: check["status"] for check in checks if check["status"] != "pass"}


def test_files_from_git_are_checked_against_their_own_template(accelbox, released):
    assert unpassed(accelbox, released) == {}


def test_a_commit_that_is_only_shortened_has_not_moved(accelbox, template, repo):
    """A command that was installed from Git records the whole hash, and Copier a short one."""
    source.record(repo / ".copier-answers.yml", str(template), git(template, "rev-parse", "HEAD"))
    commit_all(repo)
    assert "No version moves." in accelbox("update", repo, "-r", "HEAD").ok().out


def test_files_from_its_wheel_move_to_this_template(accelbox, released, template, tmp_path):
    repo = shutil.copytree(released, tmp_path / "repo")
    source.record(repo / ".copier-answers.yml", *WHEEL)
    commit_all(repo)
    assert unpassed(accelbox, repo) == {"answers": "warn", "generated": "skip"}
    assert "--template URL" in accelbox("update", repo).err

    answers = ["-d", "cann_version=9.1.0", "-d", "extras=train, dev", "-d", "cuda_redirect=yes"]
    run = accelbox("update", repo, "--template", template, "-r", "HEAD", *answers).ok()
    assert "CANN: 9.0.0 -> 9.1.0" in run.out
    assert "RUN echo mine" in (repo / ".devcontainer/Dockerfile").read_text()
    recorded = yaml.safe_load((repo / ".copier-answers.yml").read_text())
    assert git(template, "rev-parse", "HEAD").startswith(recorded["_commit"])
    assert (recorded["extras"], recorded["env"]) == (["train", "dev"], {"A": "b"})
    box = box_json(repo / ".devcontainer")
    assert box["cuda_redirect"]["enabled"] and box["adapt"] is None  # its old default stays
    assert unpassed(accelbox, repo) == {}
