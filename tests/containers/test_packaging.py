"""The command as people install it: in a clean environment, from a wheel or from Git."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml

from hooks.support.version import VERSION
from tests.cli.helpers import edit, tree
from tests.support import gitrepos, wheels
from tests.support.registries import pip_index
from tests.support.render import ROOT, commit_all, git, snapshot

pytestmark = pytest.mark.thorough

NEWS = "# A newer template."


@pytest.fixture
def project(tmp_path):
    """The project as a Git repository of its own."""
    folder = snapshot(tmp_path / "accelbox")
    shutil.copytree(ROOT / "src", folder / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes"):
        shutil.copy(ROOT / name, folder)
    commit_all(folder)
    git(folder, "tag", "v1.0.0")
    return folder


@pytest.fixture
def run(tmp_path):
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    env["COPIER_CACHE_DIR"] = str(tmp_path / "cache")
    # uv halves these tests' time, but ignores a mirror in pip's configuration.
    env["UV_DEFAULT_INDEX"] = pip_index()
    env["UV_SYSTEM_CERTS"] = "1"

    def run(*command, status=0):
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def install(run, tmp_path, requirement):
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    programs = tmp_path / "venv/bin"
    run(sys.executable, "-m", "uv", "pip", "install", "--python", programs / "python", requirement)
    return programs


def build_wheel(run, tmp_path, project):
    run(sys.executable, "-m", "build", "--installer=uv", "--outdir=dist", project)  # via the sdist
    [wheel] = (tmp_path / "dist").glob("*.whl")
    return wheel


def start(run, accelbox, repo):
    """A committed repository with an edit of the user's."""
    run(accelbox, "new", repo, "--defaults", "-d", "chip=A2", "-d", "cann_version=9.0.0")
    assert os.access(repo / ".devcontainer/box", os.X_OK)
    edit(repo / ".devcontainer/Dockerfile", "# Add your own instructions here.", "RUN echo mine")
    commit_all(repo)


def release(project):
    edit(project / "template/files/{{ out_dir }}/Dockerfile.jinja", "ARG BASE", f"{NEWS}\nARG BASE")
    commit_all(project)
    git(project, "tag", "v1.1.0")


def assert_moved(run, accelbox, repo, project):
    dockerfile = (repo / ".devcontainer/Dockerfile").read_text()
    assert NEWS in dockerfile and "RUN echo mine" in dockerfile and "cann:9.1.0" in dockerfile
    answers = yaml.safe_load((repo / ".copier-answers.yml").read_text())
    assert (answers["_src_path"], answers["_commit"]) == (f"git+{project.as_uri()}", "v1.1.0")
    assert "0 warned, 0 failed, 0 skipped" in run(accelbox, "validate", repo)


def test_from_a_wheel(run, project, tmp_path):
    accelbox = install(run, tmp_path, build_wheel(run, tmp_path, project)) / "accelbox"
    away = project.rename(tmp_path / "away")
    assert run(accelbox, "--version") == f"accelbox {VERSION}\n"
    assert (tmp_path / f"dist/accelbox-{VERSION}.tar.gz").exists()
    assert "cards: 0,1" in run(accelbox, "import", "docker run --device=/dev/davinci{0,1} x")
    start(run, accelbox, repo := tmp_path / "repo")
    assert "9.0.0 -> 9.1.0" in run(accelbox, "update", repo, "-d", "cann_version=9.1.0")
    commit_all(repo)
    assert "0 warned, 0 failed, 0 skipped" in run(accelbox, "validate", repo)
    assert "--template URL" in run(accelbox, "update", repo, "--vcs-ref", "v1.1.0", status=2)

    release(away.rename(project))
    run(accelbox, "update", repo, "--template", project.as_uri())
    assert_moved(run, accelbox, repo, project)


def test_from_git(run, project, tmp_path):
    programs = install(run, tmp_path, f"git+{project.as_uri()}")
    start(run, programs / "accelbox", repo := tmp_path / "repo")
    release(project)
    git(tmp_path, "clone", "-q", repo, teammate := tmp_path / "teammate")

    change = ["--defaults", "-d", "cann_version=9.1.0"]
    run(programs / "accelbox", "update", repo, *change)
    assert_moved(run, programs / "accelbox", repo, project)
    run(programs / "copier", "update", teammate, *change)
    assert tree(teammate) == tree(repo)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_from_new_to_a_job(run, project, tmp_path, host, index, source):
    """The project is gone by then, so each command has only what was installed."""
    package = (
        build_wheel(run, tmp_path, project) if source == "wheel" else f"git+{project.as_uri()}"
    )
    program = install(run, tmp_path, package) / "accelbox"
    shutil.rmtree(project)
    wheels.write_wheel(index.folder, "packaged-helper", "1.5")
    repo = host.home / "model"
    gitrepos.Repository(repo).commit({"requirements.txt": "flash-attn\npackaged-helper\n"})

    def accelbox(*args):
        return host.run(program, *args, cwd=repo).ok().stdout

    accelbox("new", "--defaults", "-d", "stack=image", "-d", f"addresses=pip={index.url}")
    assert json.loads(accelbox("plan", "--json"))["packages"] == {"packaged-helper": "1.5"}

    host.stand_in(repo, "cann")
    image = f"packaged:{source}"
    accelbox("image", "--tag", image)
    show = ["python3", "-c", "import packaged_helper; print(packaged_helper.__version__)"]
    shown = host.run("docker", "run", "--rm", "--network=none", image, *show)
    host.run("docker", "rmi", image).ok()
    assert shown.ok().stdout == "1.5\n"

    job = accelbox("job", "--on=kubernetes", f"--image={image}", "--cards=8", "--", "train.py")
    assert "huawei.com/Ascend910: 8" in job and image in job
