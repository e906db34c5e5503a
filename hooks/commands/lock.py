"""`box lock`: record the checkouts' commits and the packages' versions for teammates."""

from __future__ import annotations

import argparse

from ..install import container, locking
from ..install.checkouts import Checkout
from ..install.git import git
from ..install.runner import Runner
from ..model.box import Box
from ..model.lock import Lock, LockedCheckout
from ..support.errors import Failure
from ..support.language import tr
from ..support.owned import Owned
from ..support.results import say
from ..support.secrets import without_login


def arguments(parser: argparse.ArgumentParser) -> None:
    del parser


def main(box: Box, args: argparse.Namespace) -> int:
    # The old lock plays no part: this one describes what is here.
    runner = container.enter(box, Lock())
    pending = runner.unlockable()
    if pending:
        raise Failure(
            tr(
                "{pending}, so a lock would record the wrong thing. Run `box setup` first.",
                pending=pending,
            )
        )
    site = runner.site
    added = [copy for copy in site.copies if copy.site == site.folder and not site.image.has(copy)]
    pins = {copy.name: locking.pin_of(copy) for copy in sorted(added)}
    lock = Lock(
        inputs=locking.inputs_of(box),
        checkouts={each.folder.name: _locked(each) for each in _checkouts(runner)},
        packages={name: pin for name, pin in pins.items() if pin},
        asked=locking.addresses_in(runner.progress.asked),
    )
    Owned(box.paths.folder).write(box.paths.lock, lock.text)
    say(
        tr(
            "Locked {checkouts} checkouts and {packages} packages. Commit {lock}.",
            checkouts=len(lock.checkouts),
            packages=len(lock.packages),
            lock=box.paths.lock,
        )
    )
    return 0


def _checkouts(runner: Runner) -> list[Checkout]:
    done = [(step, runner.progress.done.get(step.name)) for step in runner.steps]
    from_files = [runner.actions.checkout_of(step, p) for step, d in done if d for p in d.projects]
    every = [*runner.actions.checkouts, *filter(None, from_files)]
    return [checkout for checkout in every if (checkout.folder / ".git").exists()]


def _locked(checkout: Checkout) -> LockedCheckout:
    folder, remote = checkout.folder, checkout.remote
    if git(folder, "rev-list", "-1", "HEAD", "--not", "--remotes", "--tags"):
        say(
            tr(
                "Warning: {name} is at a local commit. Push it for your teammates.",
                name=folder.name,
            )
        )
    if git(folder, "status", "--porcelain", "-uno"):
        say(
            tr(
                "Warning: {name} has uncommitted edits, which a lock cannot record.",
                name=folder.name,
            )
        )
    return LockedCheckout(without_login(remote.url), remote.ref, git(folder, "rev-parse", "HEAD"))
