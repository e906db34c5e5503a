"""Whose files they are: setup leaves none that the host's user cannot change or delete."""

from __future__ import annotations

import os
import pwd
from pathlib import Path
from typing import Iterable

from ..model.paths import Paths, state_folder
from ..model.work import RECORD
from ..support.language import tr
from ..support.owned import Owned
from ..support.results import say
from . import progress
from .git import git

ACCOUNT = "dev"
CLOCK_SLACK = 2  # seconds; some file systems round a file's time


def work_as_account(paths: Paths) -> None:
    """For `user=host`. Before the answer changed, a container may have run as root."""
    if os.getuid() == 0:
        _leave_root()
    if os.getuid() and not (state_folder() / progress.FILE).exists():
        for folder in _made_by_setup(paths):
            Owned(paths.workspace).take_from_root(folder)


def hand_over(paths: Paths, since: float, downloads: Iterable[Path], has_installed: bool) -> None:
    """For a container that runs as root: what setup has just made goes to the host's user."""
    status, since = paths.workspace.stat(), since - CLOCK_SLACK
    if os.getuid() or not status.st_uid:
        return
    untracked = git(paths.repository, "ls-files", "-z", "--others", "--directory").split("\0")[:-1]
    # Only new entries are entered, since an old one may hold a data set of millions of files.
    in_repository = [paths.repository / name for name in untracked]
    new = [path for path in in_repository if path.exists() and path.lstat().st_ctime >= since]
    made = [path for path in _made_by_setup(paths) if has_installed or path != paths.kept]
    for path in [*made, *filter(Owned(paths.repository).holds, new), *downloads]:
        Owned(path.parent).give(path, (status.st_uid, status.st_gid), since)


def _made_by_setup(paths: Paths) -> list[Path]:
    """Anything else in the workspace is somebody's own, and so is whatever is mounted there."""
    checkouts = [record.parents[1] for record in paths.workspace.glob(f"*/{RECORD}")]
    return list(filter(Owned(paths.workspace).holds, [paths.kept, *checkouts]))


def _leave_root() -> None:
    account = next((entry for entry in pwd.getpwall() if entry.pw_name == ACCOUNT), None)
    if account and account.pw_uid:
        say(
            tr(
                "Working as {account}, so that root leaves no file which {account} cannot change.",
                account=ACCOUNT,
            )
        )
        os.setgroups([group for group in os.getgroups() if group])  # the cards' groups stay
        os.setgid(account.pw_gid)
        os.setuid(account.pw_uid)
        os.environ.update(HOME=account.pw_dir, USER=ACCOUNT, LOGNAME=ACCOUNT)
