"""A framework's imports, its count of cards, and a training step on each card."""

from __future__ import annotations

from concurrent.futures import Future
from dataclasses import asdict, dataclass, replace
from typing import Mapping, Sequence

from ..support.language import tr
from ..support.process import background
from ..support.results import Result
from .breakdown import Kind
from .driver import NO_CARDS, judge_count
from .prober import Outcome, Prober, Task
from .subject import Subject

SLOW_SECONDS = 1


@dataclass(frozen=True)
class Tried:
    imports: Sequence[Result]
    count: Sequence[Result]  # none where the CPU computes
    cards: Sequence[Result]
    guests: Mapping[Task, Outcome]

    @property
    def cards_work(self) -> bool:
        counted = all(result.status in ("pass", "warn") for result in self.count)
        return counted and {card.status for card in self.cards} == {"pass"}


class Framework:
    """Importing torch is most of the time, so one process does all but the further cards."""

    def __init__(self, name: str, subject: Subject, prober: Prober) -> None:
        self.name, self.subject = name, subject
        # Or each process starts a thread for every core.
        self.prober = replace(prober, env={**prober.env, "OMP_NUM_THREADS": "1"})
        self.is_torch = name == "torch"
        self.suffix = "" if name == subject.frameworks[0] else f" ({name})"
        plugin = subject.device.plugin if self.is_torch else None
        self.core = [self._import(name)]
        self.core += [self._import(plugin, needs=self.core[:1])] if plugin else []
        # Card 0 shares that process, but not with MindSpore, which chooses a device only once.
        self._shares = self.is_torch
        self._apart: list[Future[Outcome]] = []

    def try_out(self, guests: Sequence[Task] = ()) -> Tried:
        """`guests` are imports that probably need the framework. They share its process."""
        can_compute, counting = self.subject.can_compute, self._count()
        counts = [counting] if can_compute and not self.subject.on_cpu else []
        shared = [self._compute(0, [*self.core, *counts])] if can_compute and self._shares else []
        companions = self._companions()
        seated = {guest: replace(guest, needs=self.core) for guest in guests}
        if self.subject.on_cpu:
            self._start_cards(1)

        outcomes = self.prober.run([*self.core, *counts, *shared, *companions, *seated.values()])
        computed = [*(outcomes[task] for task in shared), *(one.result() for one in self._apart)]
        if self.subject.on_cpu and outcomes[self.core[0]].status == "fail":
            computed = [Outcome(computed[0].name, "skip", tr("needs {checks}", checks=self.name))]
        elif counts:  # the count speaks for a card that is not there, or cannot be reached
            computed = [outcome for outcome in computed if outcome.status != "skip"]
        count = [self._judge_count(outcomes[task]) for task in counts]
        return Tried(
            imports=[outcomes[task].result for task in [*self.core, *companions]],
            count=count if can_compute else [Result(counting.name, "skip", NO_CARDS())],
            cards=[self._judge_card(outcome) for outcome in computed],
            guests={guest: outcomes[seated[guest]] for guest in guests},
        )

    def _start_cards(self, count: int) -> None:
        for index in range(1 if self._shares else 0, count):
            self._apart.append(background(self.prober.run_one, self._compute(index)))

    def _import(self, module: str, needs: Sequence[Task] = (), optional: bool = False) -> Task:
        only_locate = not self.subject.can_compute
        arguments = {"optional": optional, "only_locate": only_locate, "solid": True}
        return Task(module, "module", {"name": module, **arguments}, needs)

    def _companions(self) -> list[Task]:
        def is_pinned(module: str) -> bool:  # triton-ascend holds triton
            return any(f"{package}-".startswith(f"{module}-") for package in self.subject.pinned)

        modules = self.subject.device.companions if self.is_torch else ()
        return [self._import(module, self.core, not is_pinned(module)) for module in modules]

    def _count(self) -> Task:
        task = self._task(f"cards{self.suffix}", "count", self.core)
        return replace(task, on_pass=self._start_cards)

    def _compute(self, index: int, needs: Sequence[Task] = ()) -> Task:
        name = "cpu" if self.subject.on_cpu else f"card {index}"
        return self._task(name + self.suffix, "compute", needs, index=index)

    def _task(self, name: str, verb: str, needs: Sequence[Task], **arguments: int) -> Task:
        device = asdict(self.subject.device)
        return Task(name, f"{verb}_{self.name}", {"device": device, **arguments}, needs)

    def _judge_count(self, outcome: Outcome) -> Result:
        if outcome.status != "pass":
            return outcome.result
        return judge_count(self.subject, outcome.name, outcome.value, outcome.printed)

    def _judge_card(self, outcome: Outcome) -> Result:
        lines = [outcome.result.detail]
        slow = [f"{stage} {t:.0f} s" for stage, t in outcome.seconds.items() if t >= SLOW_SECONDS]
        if slow:
            lines.append(tr("Times: {stages}", stages=", ".join(slow)))
        breakdown = outcome.breakdown
        if outcome.status == "fail" and not (breakdown and breakdown.diagnosis.causes):
            lines.append(
                self._next_step(hangs=breakdown is not None and breakdown.kind is Kind.HANG)
            )
        return Result(outcome.name, outcome.status, "\n".join(lines))

    def _next_step(self, hangs: bool) -> str:
        if hangs:
            slow = f"box smoke --timeout {max(600, 2 * self.prober.timeout):g}"
            return tr(
                "Next: see whether another job holds it. If it is only slow: {command}",
                command=slow,
            )
        return tr(
            "Next: if other cards pass, avoid this one. If none does, compare driver and "
            "image on the host: {box} check",
            box=self.subject.paths.host_command,
        )
