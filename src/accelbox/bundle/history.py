"""A clone's history in a new .git folder, with nothing else of the old one.

A .git folder may hold passwords in its configuration, its hooks and its logs, and ignored files in
its stashes. So only what the branches, the tags and HEAD reach is packed.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import IO

from hooks.model.work import RECORD
from hooks.support.errors import Failure
from hooks.support.secrets import without_login

CARRIED_SETTINGS = re.compile(
    r"remote\.[^:@]+\.(url|fetch|promisor|partialclonefilter)|branch\..+\.(remote|merge)"
    r"|submodule\..+\.(url|active)|core\.repositoryformatversion|extensions\.partialclone"
)
# Git otherwise maps whole packs, and reads each file whole.
FRUGAL = [
    *("core.packedGitLimit=32m", "core.packedGitWindowSize=8m", "core.bigFileThreshold=8m"),
    *("core.deltaBaseCacheLimit=16m", "pack.threads=1", "pack.window=0"),
]
NO_TRACE = ["core.logAllRefUpdates=false", "core.fsmonitor=", f"core.hooksPath={os.devnull}"]
SUBMODULE = "160000 "


class Clone:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # Naming both folders lets Git read a clone that the container's root owns.
        place = ["-C", str(folder), f"--git-dir={folder / '.git'}", f"--work-tree={folder}"]
        self.command = ["git", *place]
        for setting in [*FRUGAL, *NO_TRACE]:
            self.command += ["-c", setting]

    def ask(self, *words: str) -> str:
        """Empty where Git has no answer."""
        ended = subprocess.run([*self.command, *words], capture_output=True)
        return "" if ended.returncode else os.fsdecode(ended.stdout).removesuffix("\n")

    def run(self, *words: str, text: str = "", stdout: IO[bytes] | None = None) -> None:
        ended = subprocess.run(
            [*self.command, *words],
            input=os.fsencode(text),
            stdout=stdout or subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        if ended.returncode:
            said = os.fsdecode(ended.stderr).strip()
            raise Failure(f"`git {words[0]}` failed in {self.folder}: {said}")

    def own_file(self, name: str) -> Path:
        return self.folder / self.ask("rev-parse", "--git-path", name)

    def submodules(self) -> list[str]:
        entries = self.ask("ls-files", "--stage", "-z").split("\0")
        return [entry.partition("\t")[2] for entry in entries if entry.startswith(SUBMODULE)]


def copy_history(source: Path, target: Path) -> None:
    """Make `target` a clone at the same commit, whose files somebody else provides."""
    old, new = Clone(source), Clone(target)
    old.run("rev-parse", "--git-dir")
    target.mkdir(parents=True, exist_ok=True)
    new.run("init", "--template=")
    _copy_settings(old, new)
    for name in ("shallow", "info/exclude", Path(RECORD).name):
        if old.own_file(name).is_file():
            new.own_file(name).parent.mkdir(exist_ok=True)
            shutil.copyfile(old.own_file(name), new.own_file(name))

    layout = "--format=%(objectname) %(refname) %(symref)"
    listed = old.ask("for-each-ref", layout, "refs/heads", "refs/tags", "refs/remotes")
    refs = [line.split(" ") for line in listed.split("\n") if line]
    head, branch = old.ask("rev-parse", "--verify", "HEAD"), old.ask("symbolic-ref", "HEAD")
    refs.append([head, "HEAD", branch])
    _copy_objects(old, new, [commit for commit, _, _ in refs if commit])
    direct = [f"update {name} {commit}\n" for commit, name, leads_to in refs if not leads_to]
    new.run("update-ref", "--no-deref", "--stdin", text="".join(direct))
    for _, name, leads_to in refs:
        if leads_to:
            new.run("symbolic-ref", name, leads_to)
    new.run("pack-refs", "--all")
    if head:
        new.run("read-tree", "HEAD")
    for name in old.submodules():
        (target / name).mkdir(parents=True, exist_ok=True)
        if (source / name / ".git").exists():
            copy_history(source / name, target / name)


def _copy_settings(old: Clone, new: Clone) -> None:
    for entry in old.ask("config", "--local", "--list", "-z").split("\0"):
        key, _, value = entry.partition("\n")
        if CARRIED_SETTINGS.fullmatch(key):
            action = "--add" if key.endswith(".fetch") else "--replace-all"
            new.run("config", action, "--", key, without_login(value))


def _copy_objects(old: Clone, new: Clone, tips: list[str]) -> None:
    """What a partial clone never fetched stays missing."""
    pack = new.own_file("objects/pack/pack-bundle.pack")
    with pack.open("wb") as file:
        options = ["--revs", "--stdout", "--delta-base-offset", "--missing=allow-any"]
        old.run("pack-objects", *options, text="".join(f"{tip}\n" for tip in tips), stdout=file)
    new.run("index-pack", str(pack))
    if any(old.own_file("objects/pack").glob("*.promisor")):
        pack.with_suffix(".promisor").touch()
