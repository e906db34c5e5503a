"""Bring the container to what the steps declare, doing only what does not hold already."""

from __future__ import annotations

import contextlib
import time
from typing import Iterator, Sequence

from ..model.box import Box
from ..model.lock import Lock
from ..model.requirements import Line
from ..model.steps import (
    CommandStep,
    InstallStep,
    PatchStep,
    Step,
    UninstallStep,
)
from ..support.errors import Failure
from ..support.files import digest
from ..support.language import tr
from ..support.process import background
from . import bytecode, locking
from .actions import Actions
from .cache import Cache
from .corrections import Corrections
from .downloads import Downloads, without_absent_weights
from .guard import Guard
from .installer import Installer
from .packages import unmet
from .progress import Progress
from .session import Session


class Runner:
    def __init__(
        self, box: Box, session: Session, guard: Guard, lock: Lock, with_weights: bool
    ) -> None:
        self.session, self.guard, self.site = session, guard, guard.site
        self.cache = Cache.of(box, guard)
        self.installer = Installer(session, guard, self.cache, box.customisation.installer)
        self.actions = Actions(box, self.installer, lock)
        self.steps = [
            step
            for step in box.steps
            if not (isinstance(step, InstallStep) and self.actions.requests.is_idle(step))
        ]
        if not with_weights:
            self.steps = without_absent_weights(self.steps, self.actions.weights, box.repository)
        self.progress = Progress.read() or Progress(busy=self._differs_from_image())
        self.corrections = Corrections(box, self.actions)
        self.downloads = Downloads(self.actions.weights, self.installer)
        self.has_worked = False
        self._marks_at_start = self.site.marks

    def _differs_from_image(self) -> bool:
        own = (copy for copy in self.site.copies if copy.site == self.site.folder)
        return not all(map(self.guard.image.has, own))

    def pending(self) -> str | None:
        """Something that is declared and does not hold now, if there is any. It changes nothing."""
        for name in sorted(self._disturbed()):
            return tr("{name} has changed since the last setup", name=name)
        return self._pending_step()

    def unlockable(self) -> str | None:
        """Why a lock would be wrong now. A version that was changed by hand may be locked."""
        for line in unmet(self.progress.asked, self.site.versions):
            if line.name in self._disturbed():
                return tr("{requirement} is not met", requirement=line.text)
        return self._pending_step()

    def _pending_step(self) -> str | None:
        if self.progress.busy:
            return tr("The last setup did not finish")
        if self._in_order() != list(self.progress.done):
            return tr("The steps have changed")
        for checkout in self.actions.checkouts:
            if not checkout.is_current:
                return tr(
                    "{name} is not at {target}", name=checkout.folder.name, target=checkout.target
                )
        for patch in self.actions.patches.stale(self._patch_steps):
            return tr("The patch {name} has to be undone", name=patch.name)
        for step in self.steps:
            if not self.actions.holds(step, self.progress.done.get(step.name)):
                return tr("The step {name} does not hold", name=step.name)
        return None

    def run(self) -> None:
        self.progress.passed = ""
        self._recover()
        self.downloads.start(self.steps)
        self._prepare_sources()
        for step in self.steps:
            if step.name not in self.downloads.running:
                self._carry_out(step)
        self._correct()
        self._finish_downloads()
        if self.has_worked:
            self._redo_what_was_undone()
        self.cache.prune()
        for warning in self._overridden():
            self.session.say(tr("Warning: {warning}", warning=warning))

    @contextlib.contextmanager
    def bytecode_meanwhile(self) -> Iterator[None]:
        """For the packages that this run has installed. It is made ready while the checks run."""
        names = self.site.changed_since(self._marks_at_start).intersection(self.site.installed)
        new = [self.site.installed[name] for name in sorted(names)]
        folder = self.cache.root / self.cache.key({}) / "bytecode"
        restoring = background(bytecode.restore, folder, new)
        bytecode.compile_later(folder, new)
        yield
        restoring.result()

    def start_afresh(self) -> list[str]:
        """Remove what steps installed, and empty the cache. Returns the names of what is gone."""
        self._save(busy=True)
        names = set(self.progress.installed_by) - {"pip", *self.guard.protected}
        for copy in self.site.copies:
            if copy.name in names and copy.site == self.site.folder:
                self.installer.uninstall(copy)
        self.cache.clear()
        self.progress = Progress()
        self._save(busy=False)
        return sorted(names)

    @property
    def _patch_steps(self) -> list[PatchStep]:
        return [step for step in self.steps if isinstance(step, PatchStep)]

    def _disturbed(self) -> set[str]:
        """The packages that are not as setup left them. One that was only added is no matter."""
        changed = self.site.changed_since(self.progress.marks).intersection(self.progress.marks)
        if self.progress.lock != digest(self.actions.locked):
            changed.update(locking.deviations(self.actions.locked, self.site))
        return changed.union(copy.name for copy in self.site.gutted(self.progress.installed_by))

    def _in_order(self) -> list[str]:
        return [step.name for step in self.steps if step.name in self.progress.done]

    def _recover(self) -> None:
        """Forget the steps whose work may have been undone, by a kill, by hand or by a new lock."""
        progress, disturbed = self.progress, self._disturbed()
        if progress.busy:
            broken = self.site.clear_wreckage(
                progress.marks, self.guard.protected, after_a_kill=True
            )
            disturbed.update(broken)
            if broken:
                self.session.say(
                    tr(
                        "The last setup was cut off. Installing again: {names}",
                        names=", ".join(broken),
                    )
                )
        for copy in self.site.gutted(progress.installed_by):
            self.installer.uninstall(copy)
        if disturbed.intersection(progress.installed_by):
            self._forget(self.steps)
        elif disturbed:
            self._forget([step for step in self.steps if not isinstance(step, CommandStep)])
        # A step that has been removed may have overridden an earlier one, and order decides.
        if self._in_order() != list(progress.done):
            self._forget([step for step in self.steps if isinstance(step, InstallStep)])
            progress.done = {name: progress.done[name] for name in self._in_order()}
        progress.lock = digest(self.actions.locked)
        self._save(busy=False)

    def _prepare_sources(self) -> None:
        """Before any step, so that a step can use any checkout's files."""
        checkouts = self.actions.checkouts
        self.actions.links.show_images_workspace({checkout.folder for checkout in checkouts})
        moving = [checkout.folder for checkout in checkouts if not checkout.is_current]
        for patch in self.actions.patches.stale(self._patch_steps, moving):
            self.session.say(tr("Undoing the patch {name}", name=patch.name))
            self.actions.patches.undo(patch)
        self.has_worked = self.has_worked or bool(moving)
        self.actions.fetch(checkouts)

    def _carry_out(self, step: Step) -> None:
        if self.downloads.are_needed_by(step):
            self._finish_downloads()
        done = self.progress.done.get(step.name)
        if self.actions.holds(step, done):
            self.session.say(tr("{title}: unchanged", title=self._title(step)))
            notes = done.notes if done else []
        else:
            notes = []
            try:
                self._perform(step)
            except Failure as failure:
                if not (isinstance(step, CommandStep) and self.downloads.running):
                    raise
                self.session.say(
                    f"{failure}\n" + tr("It may need the weights, so it waits for them.")
                )
                self._finish_downloads()
                self._perform(step)
        for note in [*notes, *self.actions.remarks(step)]:
            self.session.say(f"      {note}")

    def _perform(self, step: Step) -> None:
        """Later steps may override this one, so they run again, unless it changes no package."""
        progress, before = self.progress, self.site.marks
        later = self.steps[self.steps.index(step) + 1 :]
        earlier_done = dict(progress.done)
        self._forget([step, *later])
        installs = isinstance(step, (InstallStep, UninstallStep, CommandStep))
        try:
            with self._timed(self._title(step), busy=installs):
                done = self.actions.perform(step)
        finally:
            self.site.refresh()
            changed = self.site.changed_since(before)
            progress.installed_by.update(dict.fromkeys(changed & set(self.site.marks), step.name))
            progress.write()
        known = {**(progress.done if changed else earlier_done), step.name: done}
        progress.done = {each.name: known[each.name] for each in self.steps if each.name in known}
        self._save(busy=False)

    def _finish_downloads(self) -> None:
        for step in self.steps:
            if step.name in self.downloads.running:
                with self._timed(self._title(step), busy=False):
                    self.downloads.running.pop(step.name).result()
                    self.actions.perform(step)

    def _correct(self) -> None:
        for correction in self.corrections.for_the_lock(self.progress):
            # A command may have edited the copy that is about to be replaced.
            self._forget([step for step in self.steps if isinstance(step, CommandStep)])
            with self._timed(correction.title, busy=True):
                correction.apply()
        for correction in self.corrections.for_overlaps(self.progress):
            with self._timed(correction.title, busy=True):
                correction.apply()
        self._save(busy=False)
        replaced = self.guard.replaced()
        if replaced:
            raise Failure("\n".join(replaced))

    def _redo_what_was_undone(self) -> None:
        """Later work can undo a step, as when a patched package is installed again."""
        if self._pending_step():
            for step in self.steps:
                if not self.actions.holds(step, self.progress.done.get(step.name)):
                    self._perform(step)
            self._correct()
            pending = self._pending_step()
            if pending:
                self.session.say(
                    tr(
                        "Warning: {pending}, since a later step undoes it each time.",
                        pending=pending,
                    )
                )

    def _title(self, step: Step) -> str:
        return f"[{self.steps.index(step) + 1}/{len(self.steps)}] {step.name}"

    def _overridden(self) -> Iterator[str]:
        """The last step to name a package decides its version. The earlier ones are named."""
        for name, done in self.progress.done.items():
            for line in unmet(map(Line, done.requirements), self.site.versions):
                version = self.site.versions.get(line.name or "")
                if version:
                    yield tr(
                        "the step {name} asks for {requirement}, "
                        "but a later step has installed {version}.",
                        name=name,
                        requirement=line.text,
                        version=version,
                    )
                else:
                    yield tr(
                        "the step {name} asks for {requirement}, but a later step has removed it.",
                        name=name,
                        requirement=line.text,
                    )

    def _forget(self, steps: Sequence[Step]) -> None:
        for step in steps:
            self.progress.done.pop(step.name, None)

    @contextlib.contextmanager
    def _timed(self, title: str, busy: bool) -> Iterator[None]:
        self.has_worked = True
        self.session.say(title)
        self._save(busy)
        started = time.monotonic()
        try:
            yield
        except Failure as failure:
            raise Failure(tr("{title} failed. {failure}", title=title, failure=failure)) from None
        self.session.say("      " + tr("done, {seconds:.1f} s", seconds=time.monotonic() - started))

    def _save(self, busy: bool) -> None:
        self.progress.busy, self.progress.marks = busy, self.site.marks
        self.progress.write()
