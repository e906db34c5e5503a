"""Render the working tree's template, the way users' copier does."""

import atexit
import copy
import functools
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import copier
import jinja2
import pytest
import yaml

from accelbox.source import PARTS
from hooks.support.files import read_json

ROOT = Path(__file__).parents[2]
RELEASES = ("d3efaa6", "634aec5")


def git(folder, *args):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    command = ["git", "-C", str(folder), *identity, *args]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit_all(folder):
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", "work")


def snapshot(target):
    """Copy the template, uncommitted changes included. Commit the copy to test updates."""
    target.mkdir(parents=True, exist_ok=True)
    for part in PARTS:
        if (ROOT / part).is_dir():
            shutil.copytree(
                ROOT / part, target / part, ignore=shutil.ignore_patterns("__pycache__")
            )
        elif (ROOT / part).exists():
            shutil.copy(ROOT / part, target)
    return target


@functools.cache
def shared_snapshot():
    folder = Path(tempfile.mkdtemp(prefix="accelbox-template-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return snapshot(folder)


def template_since_release(target, release=RELEASES[0]):
    """A Git repository with the released template at HEAD~1, and the working tree's at HEAD."""
    try:
        parts = git(ROOT, "ls-tree", "--name-only", release, "--", *PARTS).split()
    except subprocess.CalledProcessError:
        pytest.skip(f"needs the commit {release}, which a shallow clone lacks")
    archive = subprocess.check_output(["git", "-C", str(ROOT), "archive", release, "--", *parts])
    target.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-x", "-C", str(target)], input=archive, check=True)
    commit_all(target)
    git(target, "rm", "-rq", ".")
    commit_all(snapshot(target))
    return target


@functools.cache
def remember_parsing():
    """Copier compiles and parses the same texts on every run, which is most of its time."""
    compile_source, load_all, safe_load = jinja2.Environment.compile, yaml.load_all, yaml.safe_load
    known = {}

    def once(key, work):
        if key not in known:
            known[key] = work()
        return known[key]

    def compiled(jinja, source, name=None, *args, **options):
        work = functools.partial(compile_source, jinja, source, name, *args, **options)
        if not isinstance(source, str) or options:
            return work()
        jinja.preprocess(source)  # This is where Copier forgets the previous yield tag.
        return once((source, name, jinja.trim_blocks, jinja.keep_trailing_newline), work)

    def documents(text, Loader):
        if not isinstance(text, bytes) or b"!include" in text:
            return load_all(text, Loader)
        return copy.deepcopy(once(text, lambda: list(load_all(text, Loader))))

    def document(text):
        if not isinstance(text, str):
            return safe_load(text)
        return copy.deepcopy(once(text, lambda: safe_load(text)))

    jinja2.Environment.compile, yaml.load_all, yaml.safe_load = compiled, documents, document


def render(destination, template=None, vcs_ref="HEAD", **answers):
    """`copier copy --defaults`; returns the container's folder."""
    remember_parsing()
    source = str(template or shared_snapshot())
    copier.run_copy(source, destination, data=answers, defaults=True, quiet=True, vcs_ref=vcs_ref)
    inside = ".devcontainer" in destination.parts[-2:]
    return destination if inside else destination / ".devcontainer"


def update(destination, quiet=True, **answers):
    remember_parsing()
    copier.run_update(
        destination, data=answers, defaults=True, overwrite=True, quiet=quiet, vcs_ref="HEAD"
    )


def tree(repository):
    """Every file's content, by its path."""
    paths = (path for path in repository.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(repository).as_posix(): path.read_bytes() for path in paths}


def devcontainer_json(folder):
    return read_json(folder / "devcontainer.json")


def box_json(folder):
    return json.loads((folder / "box.json").read_text(encoding="utf-8"))
