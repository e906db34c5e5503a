"""`box setup`: the steps, then pip check and the smoke test, and only then the ready line."""

from __future__ import annotations

import argparse
import os
import time

from ..diagnose import Doctor
from ..install import account, container, editor, kept, readiness
from ..install.declared import left_unread
from ..install.git import exclude
from ..install.runner import Runner
from ..install.session import Session
from ..model.box import Box
from ..model.lock import Lock
from ..model.paths import state_folder
from ..model.requirements import read_requirements
from ..model.steps import RequirementsStep
from ..porting.candidates import is_plain, main_requirements
from ..support.errors import Failure, system_failure
from ..support.language import tr
from ..support.process import background
from ..support.results import say, show
from ..verify import conflicts, smoke

LITTER = ("__pycache__/", "*.egg-info/")


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fresh", action="store_true", help="install every package anew; checkouts stay"
    )
    parser.add_argument("--no-smoke", action="store_true", help="stop before the smoke test")
    parser.add_argument(
        "--no-weights", action="store_true", help="with --no-smoke: download no weights"
    )
    parser.add_argument(
        "--if-unfinished", action="store_true", help="do nothing if the container is ready now"
    )


def main(box: Box, args: argparse.Namespace) -> int:
    started = time.time()
    if args.if_unfinished and _has_nothing_to_do(box):
        return 0
    runner = container.enter(box, _read_inputs(box), not (args.no_weights and args.no_smoke))
    if args.if_unfinished and runner.session.has_waited and _has_nothing_to_do(box):
        return 0
    try:
        _install(box, runner, args.fresh)
        with runner.bytecode_meanwhile():
            _verify(box, runner, with_smoke_test=not args.no_smoke)
    except Failure as failure:
        raise _not_ready(box, failure) from None
    except OSError as error:
        raise _not_ready(box, system_failure(error)) from None
    finally:
        if runner.has_worked or not args.no_smoke:
            account.hand_over(box.paths, started, runner.downloads.folders, runner.has_worked)
    if args.no_smoke:
        runner.session.say(tr("Installed. The smoke test was skipped."))
        return 0
    runner.progress.passed = readiness.checked(box)
    runner.progress.write()
    no_card = os.environ.get("ACCELBOX_DEVICES", box.cards.text) == "none"
    name = box.paths.repository.name
    subject = tr("{name}, with no card checked,", name=name) if no_card else name
    runner.session.say(f"[{time.time() - started:.0f} s] {subject} is ready.")
    return 0


def _read_inputs(box: Box) -> Lock:
    """Every file that the user writes is read before anything is changed."""
    for step in [*box.steps, *box.checks]:
        if isinstance(step, RequirementsStep):
            file = main_requirements(box.paths.repository) if step.is_auto else step.file
            if file and file.is_file() and is_plain(file):
                read_requirements(file, missing_ok=True)  # a checkout may bring the rest
    return Lock.read(box.paths.lock)


def _has_nothing_to_do(box: Box) -> bool:
    if container.is_from_earlier_release() and (state_folder() / "ready").exists():
        say(tr("accelbox has been updated. Rebuild the container to take in any change."))
        return True
    return readiness.why_not_ready(box) is None


def _install(box: Box, runner: Runner, fresh: bool) -> None:
    session = runner.session
    _name_the_old_store(session)
    if runner.actions.lock.inputs and not runner.corrections.lock_is_current:
        session.say(
            tr(
                "Warning: box.lock is out of date; it is followed where it still fits. "
                "Run `box lock`."
            )
        )
    exclude(box.paths.repository, [*LITTER, *box.environment.litter])
    removed = runner.start_afresh() if fresh else []
    try:
        runner.run()
    finally:
        _prepare_workplace(box, runner)
    unread = left_unread(box)
    if unread:
        session.say(unread)
    _warn_of_venvs(session)
    gone = [
        n for n in removed if n in runner.guard.image.packages and n not in runner.site.installed
    ]
    if gone:
        session.say(
            tr(
                "Warning: earlier steps replaced packages of the image. "
                "Rebuild the container to get them back: {names}",
                names=", ".join(gone),
            )
        )


def _prepare_workplace(box: Box, runner: Runner) -> None:
    """Also after a failed step, since the user then works here to mend it."""
    try:
        kept.keep(box.paths, box.kept, runner.cache.key({}))
        checkouts = [checkout.folder for checkout in runner.actions.checkouts]
        editor.show_checkouts(box.paths, box.editor, checkouts)
    except (OSError, Failure) as error:
        runner.session.say(
            tr("Warning: caches or the editor's links could not be set up: {error}", error=error)
        )


def _name_the_old_store(session: Session) -> None:
    store, told = session.paths.kept / "packages", session.paths.kept / "packages-named"
    if store.is_dir() and not told.exists():
        session.say(
            tr(
                "Packages are now installed in the container itself, and {store} is no longer "
                "read. Once no older container of this repository runs, free its space: "
                "rm -rf {store}\n"
                "First move out any clone that you edited there, which an `-e git+URL` line made.",
                store=store,
            )
        )
        session.kept.write(told, "")


def _warn_of_venvs(session: Session) -> None:
    for settings in sorted(session.paths.repository.glob("*/pyvenv.cfg")):
        venv = settings.parent
        shares = "include-system-site-packages = true" in settings.read_text("utf-8", "replace")
        if not shares or any(venv.glob("lib/*/site-packages/torch")):
            session.say(
                tr(
                    "Warning: {venv} does not use the vendor's torch, and setup has installed "
                    "nothing in it. For the card, run `deactivate` and use plain python3.",
                    venv=venv.name,
                )
            )


def _verify(box: Box, runner: Runner, with_smoke_test: bool) -> None:
    """The two checks run side by side."""
    session = runner.session
    testing = background(smoke.run, smoke.Subject.of(box)) if with_smoke_test else None
    explained = [each for done in runner.progress.done.values() for each in done.expected_conflicts]
    found = conflicts.find(runner.site, [*box.expected_conflicts, *explained])
    session.say(
        tr(
            "pip check: {new} new conflicts, {expected} expected, "
            "{images} that the image came with",
            new=len(found.new),
            expected=len(found.expected),
            images=len(found.images),
        )
    )
    for line in found.images + found.expected:
        session.log("      " + tr("known: {line}", line=line))
    for line in found.new:
        session.say("      " + tr("warning: {line}", line=line))
    if found.new and box.customisation.strict:
        raise Failure(
            tr('pip check found new conflicts. Resolve them, or list them in "expected_conflicts".')
        )
    if testing:
        say(tr("Smoke test"))
        results = session.wait_for(testing, tr("smoke test"))
        for result in results:
            session.log("  ".join(result))
        if show(results):
            failed = ", ".join(result.name for result in results if result.status == "fail")
            raise Failure(tr("The smoke test failed: {failed}.", failed=failed))


def _not_ready(box: Box, failure: Failure) -> Failure:
    causes = Doctor.of(box).explain(str(failure).splitlines()).causes
    parts = [
        str(failure),
        *map(str, causes),
        "NOT ready. " + tr("The shell still works. Log: {log}", log=box.paths.log),
        tr("Fix the cause, then run `box setup`: it resumes here. `box doctor` may help."),
    ]
    return Failure("\n".join(parts))
