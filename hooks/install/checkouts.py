"""Checkouts are the user's work: setup clones one and moves a clean one, and does nothing else."""

from __future__ import annotations

import os
import re
import shlex
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Mapping, Sequence

from ..model.steps import Remote
from ..model.work import RECORD
from ..support.errors import BadInput, Failure
from ..support.files import as_json, read_json
from ..support.language import tr
from ..support.owned import Owned
from ..support.process import background
from .git import attempt, git
from .session import CommandFailed, Session

ATTEMPTS = 3
COMMIT = re.compile(r"[0-9a-f]{7,40}")
HOPELESS = re.compile(
    r"not found|couldn't find|does not (exist|appear)|not our ref|Authentication failed"
    r"|could not read (Username|Password)|Permission denied|Host key verification|overwritten"
    r"|No space left",
    re.IGNORECASE,
)
NO_PROMPT = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "SSH_ASKPASS_REQUIRE": "never"}
NO_STALL = {"GIT_HTTP_LOW_SPEED_LIMIT": "1000", "GIT_HTTP_LOW_SPEED_TIME": "60"}


@dataclass(frozen=True)
class Record:
    """What setup last put in a checkout."""

    remote: Remote | None  # None if the record is damaged
    commit: str = ""
    moving: bool = False
    time: float = field(default_factory=time.time)  # of the last clone or move

    @classmethod
    def read(cls, folder: Path) -> Record | None:
        """None for a folder that the user made."""
        if not (folder / RECORD).exists():
            return None
        try:
            data = read_json(folder / RECORD)
            wanted = data["wanted"]
            remote = Remote(wanted["checkout"], wanted["ref"], wanted["submodules"])
            return cls(remote, str(data["commit"]), bool(data.get("moving")), data["time"])
        except (BadInput, KeyError, TypeError):
            return cls(None)

    @staticmethod
    def identity(folder: Path) -> str:
        """It changes whenever setup clones or moves the checkout."""
        record = Record.read(folder)
        return str(record.time) if record and record.remote else ""

    def write(self, folder: Path) -> None:
        data: dict[str, Any] = {"commit": self.commit, "moving": self.moving, "time": self.time}
        if self.remote:
            url, ref, submodules = self.remote.url, self.remote.ref, self.remote.submodules
            data["wanted"] = {"checkout": url, "ref": ref, "submodules": submodules}
        Owned(folder).write(folder / RECORD, as_json(data))


@dataclass(frozen=True)
class Checkout:
    folder: Path
    remote: Remote
    env: Mapping[str, str]
    locked_commit: str | None
    login: str = ""  # the address as it is written, where that has a password or a variable

    @property
    def target(self) -> str:
        return self.locked_commit or self.remote.ref or tr("the default branch")

    @property
    def is_absent(self) -> bool:
        return not self.folder.exists() or not any(self.folder.iterdir())

    @property
    def is_current(self) -> bool:
        record = Record.read(self.folder)
        if record is None:
            return not self.is_absent
        as_locked = self.locked_commit in (None, record.commit)
        return record.remote == self.remote and as_locked and not record.moving

    @property
    def remark(self) -> str | None:
        """How it differs from what was asked for, by the user's own doing."""
        record = Record.read(self.folder)
        if record is None:
            return tr(
                "{name} was not cloned by setup, so it is used as it is", name=self.folder.name
            )
        head = git(self.folder, "rev-parse", "HEAD")
        if head != record.commit:
            return tr(
                "{name} has moved on from {target}: it is at {head}",
                name=self.folder.name,
                target=self.target,
                head=head[:10],
            )
        return None


def fetch_all(session: Session, checkouts: Sequence[Checkout], timeout: int) -> None:
    """Side by side. One that fails does not stop the others."""
    session.say(
        tr("Fetching {names}", names=", ".join(checkout.folder.name for checkout in checkouts))
    )
    session.kept.remove(session.paths.kept / "cloning")
    started = time.monotonic()

    def fetch(checkout: Checkout) -> str | None:
        try:
            outcome = _Fetch(session, checkout, timeout).run()
        except Failure as failure:
            return str(failure)
        name, seconds = checkout.folder.name, time.monotonic() - started
        line = tr("{name} {outcome}, {seconds:.1f} s", name=name, outcome=outcome, seconds=seconds)
        session.say(f"      {line}")
        return None

    running = [background(fetch, checkout) for checkout in checkouts]
    failures = [failure for failure in (task.result() for task in running) if failure]
    if failures:
        raise Failure("\n".join(failures))


class _Fetch:
    def __init__(self, session: Session, checkout: Checkout, timeout: int) -> None:
        self.session, self.checkout, self.timeout = session, checkout, timeout
        self.folder, self.remote = checkout.folder, checkout.remote

    def run(self) -> str:
        """Clone or move it, and say what happened."""
        record = None if self.checkout.is_absent else Record.read(self.folder)
        return self._move(record) if record else self._clone()

    def _clone(self) -> str:
        # Cloned aside and then renamed, so that the folder is either whole or absent.
        scratch = self.session.kept.make_folder(self.session.paths.kept / "cloning")
        clone, ref = scratch / self.folder.name, self.remote.ref
        # History and tags, which setuptools-scm needs, but only the files that are checked out.
        options = ["--progress", "--filter=blob:none", "--no-checkout"]
        if not (ref and (COMMIT.fullmatch(ref) or ref.startswith("refs/"))):
            options += ["--single-branch", *(["--branch", ref] if ref else [])]
        try:
            self._over_network(scratch, "clone", *options, "--", self.remote.url, str(clone))
            git(clone, "remote", "set-branches", "origin", "*")
            commit = self._resolve(clone)
            self._switch(clone, commit)
            Record(self.remote, commit).write(clone)
            Owned(self.folder.parent).move(clone, self.folder)
        finally:
            self.session.kept.remove(clone)
        return tr("cloned at {target} ({commit})", target=self.checkout.target, commit=commit[:10])

    def _move(self, record: Record) -> str:
        folder, locked = self.folder, self.checkout.locked_commit
        is_there = git(folder, "rev-parse", "HEAD") == locked
        commit = locked if locked and is_there else self._fetch_target(record)
        stays = is_there or (self._builds_on(commit) and self._has_work(record))
        if stays and not record.moving:
            if self.remote.submodules and not (record.remote and record.remote.submodules):
                self._over_network(folder, "submodule", "update", "--init", "--recursive")
            Record(self.remote, commit, time=record.time).write(folder)
            return tr(
                "stays as it is, at {target} ({commit})",
                target=self.checkout.target,
                commit=commit[:10],
            )
        self._refuse_over_work(record, commit)
        replace(record, moving=True).write(folder)
        try:
            self._switch(folder, commit)
        except Failure:
            if not self._edited_files():  # Git refused, so later edits are the user's
                record.write(folder)
            raise
        Record(self.remote, commit).write(folder)
        return tr("moved to {target} ({commit})", target=self.checkout.target, commit=commit[:10])

    def _fetch_target(self, record: Record) -> str:
        folder = self.folder
        is_elsewhere = record.remote is not None and record.remote.url != self.remote.url
        if is_elsewhere:
            git(folder, "remote", "set-url", "origin", self.remote.url)
        self._over_network(folder, "fetch", "--progress", "origin")
        if self.remote.ref is None:
            self._over_network(folder, "remote", "set-head", "origin", "--auto")
        ref = self.checkout.locked_commit or self.remote.ref
        if is_elsewhere and ref and not COMMIT.fullmatch(ref):
            # A tag or branch of this name may be left from the other address.
            self._over_network(folder, "fetch", "origin", ref)
            return git(folder, "rev-parse", "FETCH_HEAD^{commit}")
        return self._resolve(folder)

    def _builds_on(self, commit: str) -> bool:
        """Whether HEAD is that commit, or that commit and then only the user's own."""
        if attempt(self.folder, "merge-base", "--is-ancestor", commit, "HEAD").returncode:
            return False
        after = ["rev-list", "HEAD", "--not", commit]
        return git(self.folder, *after) == git(self.folder, *after, "--remotes", "--tags")

    def _has_work(self, record: Record) -> bool:
        return bool(self._edited_files() or self._local_commits(record))

    def _refuse_over_work(self, record: Record, commit: str) -> None:
        edited, start = self._edited_files(), f"git -C {shlex.quote(str(self.folder))}"
        if edited:
            files = ", ".join(edited[:8])
            work = (
                tr("uncommitted edits in {files} and more", files=files)
                if edited[8:]
                else tr("uncommitted edits in {files}", files=files)
            )
            fix = tr("Put them aside with `{git} stash`, and run `box setup`.", git=start)
            if record.moving:
                fix = tr("{fix} An earlier move was cut off, and may have made them.", fix=fix)
        elif self._local_commits(record):
            work = tr("local commits")
            base = record.commit[:10] or "@{upstream}"
            fix = tr(
                "Carry them over with `{git} rebase --onto {commit} {base}`, "
                "or leave them on a branch with `{git} branch mine && {git} checkout {commit}`.",
                git=start,
                commit=commit[:10],
                base=base,
            )
        else:
            return
        raise Failure(
            tr(
                "{name} has {work}, so it is left alone and NOT moved to {target}.\n{fix}",
                name=self.folder.name,
                work=work,
                target=self.checkout.target,
                fix=fix,
            )
        )

    def _edited_files(self) -> list[str]:
        status = ["status", "--porcelain", "-uno", "--ignore-submodules=untracked"]
        ended = attempt(self.folder, "-c", "core.quotePath=false", *status)
        if ended.returncode:
            raise Failure(
                tr(
                    "Git cannot read {folder}: {errors}",
                    folder=self.folder,
                    errors=os.fsdecode(ended.stderr).strip(),
                )
            )
        return [line[3:] for line in os.fsdecode(ended.stdout).splitlines()]

    def _local_commits(self, record: Record) -> str:
        known = ["--remotes", "--tags", *filter(None, [record.commit])]
        return git(self.folder, "rev-list", "-1", "--ignore-missing", "HEAD", "--not", *known)

    def _resolve(self, folder: Path) -> str:
        ref = self.checkout.locked_commit or self.remote.ref or "HEAD"

        def commit_of(name: str) -> str:
            return git(folder, "rev-parse", "--quiet", "--verify", name + "^{commit}")

        known = commit_of(f"origin/{ref}") or commit_of(ref)
        if known:
            return known
        try:
            self._git(folder, ["fetch", "origin", "tag", ref])
            return commit_of(ref)
        except CommandFailed:
            self._over_network(folder, "fetch", "origin", ref)  # on no branch: a pull request, say
            return commit_of("FETCH_HEAD")

    def _switch(self, folder: Path, commit: str) -> None:
        default = git(folder, "rev-parse", "--abbrev-ref", "origin/HEAD").partition("/")[2]
        branch = self.remote.ref or default
        is_branch = git(folder, "rev-parse", "--quiet", "--verify", f"refs/remotes/origin/{branch}")
        own_commits = git(folder, "rev-list", "-1", f"refs/heads/{branch}", "--not", "--remotes")
        on_branch = is_branch and not own_commits
        where = ["-B", branch] if on_branch else ["--detach"]
        self._over_network(folder, "checkout", "--no-overwrite-ignore", *where, commit)
        if on_branch:
            git(folder, "branch", f"--set-upstream-to=origin/{branch}")
        if self.remote.submodules:
            self._over_network(folder, "submodule", "update", "--init", "--recursive")

    def _git(self, folder: Path, arguments: list[str]) -> None:
        """With the user's credentials, but with no prompt and no endless stall."""
        env = {**NO_STALL, **os.environ, **NO_PROMPT, "LC_ALL": "C", **self.checkout.env}
        if self.checkout.login:  # for this call alone, so that no file gets the secret
            private = os.path.expandvars(self.checkout.login)
            arguments = ["-c", f"url.{private}.insteadOf={self.remote.url}", *arguments]
        self.session.run(["git", *arguments], env, folder, [self.session.turn], self.timeout)

    def _over_network(self, folder: Path, *arguments: str) -> None:
        for number in range(ATTEMPTS):
            if arguments[0] == "clone":
                self.session.kept.remove(Path(arguments[-1]))
            settings = (
                ["-c", "http.version=HTTP/1.1"] if number else []
            )  # some proxies stall HTTP/2
            try:
                return self._git(folder, [*settings, *arguments])
            except CommandFailed as failure:
                said = "\n".join(line for line in failure.lines if "%" not in line)[-800:]
                if failure.exit_status is None:
                    said = tr('it ran out of time; "git_timeout" in custom.json allows more.')
                if HOPELESS.search(said):
                    break
        raise Failure(
            tr(
                "git {action} of {url} failed: {said}\n"
                "Check the address, the ref, your Git credentials and the proxy. "
                "The git_mirrors answer replaces a host.",
                action=arguments[0],
                url=self.remote.url,
                said=said,
            )
        )
