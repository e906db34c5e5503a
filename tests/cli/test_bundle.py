"""The parts of `accelbox bundle` that need no engine."""

import gzip
import io
import random
import shutil

import pytest

from accelbox.bundle import saving
from accelbox.bundle.history import copy_history
from tests.support import gitrepos
from tests.support.gitrepos import git

SECRET = "planted-secret"


@pytest.fixture
def upstream(tmp_path):
    project = gitrepos.make_project(tmp_path / "host", "demo")
    project.commit({"demo/__init__.py": "second = True\n", ".gitignore": ".env\n"})
    return project


def carried(source, target):
    """The clone as a bundle has it: its files, and a copy of its history."""
    copy_history(source, target)
    shutil.copytree(
        source, target, ignore=shutil.ignore_patterns(".git", ".env"), dirs_exist_ok=True
    )
    git(target, "fsck", "--no-dangling")
    return target


def test_a_partial_clone_keeps_its_branches_and_edits_and_loses_its_secrets(upstream, tmp_path):
    source = tmp_path / "库 demo"
    git(tmp_path, "clone", "--filter=blob:none", upstream.url, source)
    git(source, "switch", "--create", "mine")
    git(source, "commit", "--allow-empty", "--message", "Not pushed")
    (source / ".env").write_text(SECRET)
    git(source, "stash", "--all")
    (source / "demo/__init__.py").write_text("edited = True\n")
    (source / ".git/hooks/pre-push").write_text(SECRET)
    git(source, "remote", "set-url", "origin", f"https://me:{SECRET}@git.invalid/demo.git")
    git(source, "config", "http.extraHeader", f"Authorization: {SECRET}")
    git(source, "config", "credential.helper", f"!echo password={SECRET}")
    git(source, "config", f"url.https://{SECRET}@git.invalid/.insteadOf", "short:")

    target = carried(source, tmp_path / "target")
    assert git(target, "status", "--short", "--branch") == "## mine\n M demo/__init__.py"
    assert git(target, "describe") == git(source, "describe")
    assert git(target, "rev-parse", "--abbrev-ref", "main@{upstream}") == "origin/main"
    assert git(target, "symbolic-ref", "refs/remotes/origin/HEAD").endswith("origin/main")
    assert git(target, "remote", "get-url", "origin") == "https://git.invalid/demo.git"
    files = [path for path in target.rglob("*") if path.is_file()]
    assert [path for path in files if SECRET.encode() in path.read_bytes()] == []
    secret = git(source, "rev-parse", "stash^3:.env")
    assert secret not in git(target, "cat-file", "--batch-all-objects", "--batch-check")

    git(target, "remote", "set-url", "origin", upstream.url)
    assert "__version__" in git(target, "show", "v1.0:demo/__init__.py")


@pytest.mark.thorough
@pytest.mark.parametrize("kind", ["shallow", "worktree", "borrowing", "submodule", "unborn"])
def test_every_kind_of_clone_stands_alone_afterwards(upstream, tmp_path, kind):
    source = tmp_path / "source"
    if kind == "worktree":
        upstream.git("worktree", "add", "--detach", source)
    elif kind == "unborn":
        gitrepos.Repository(source)
    else:
        flags = {"shallow": ["--depth=1"], "borrowing": ["--shared"], "submodule": []}[kind]
        git(
            tmp_path,
            "clone",
            *flags,
            upstream.path if kind == "borrowing" else upstream.url,
            source,
        )
    if kind == "submodule":
        git(source, "submodule", "add", upstream.url, "third party/inner")
        git(source, "commit", "--message", "Add a submodule")
    questions = [("status", "--short", "--branch"), ("submodule", "status"), ("log", "--all")]
    expected = [git(source, *question) for question in questions]

    target = carried(source, tmp_path / "target")
    shutil.rmtree(upstream.path)
    shutil.rmtree(source)
    assert [git(target, *question) for question in questions] == expected


def test_the_images_pieces_join_into_one_gzip_file(monkeypatch):
    monkeypatch.setattr(saving, "PIECE", 1000)
    data = random.Random(0).randbytes(50_500)
    pieces = list(saving.compressed(io.BytesIO(data)))
    assert (len(pieces), gzip.decompress(b"".join(pieces))) == (51, data)
