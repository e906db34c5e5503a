"""The part of a container's description that the smoke test judges it by."""

from __future__ import annotations

import functools
import os
from dataclasses import dataclass
from typing import Mapping, Sequence

from ..diagnose import Doctor
from ..model.box import Box
from ..model.cards import Cards
from ..model.checks import Check
from ..model.hardware import Host
from ..model.paths import Paths
from ..model.stack import CudaRedirect, Device, GuardRules
from ..model.steps import SourceStep
from ..support.errors import BadInput
from ..support.language import tr
from . import facts
from .remedies import Remedies

DEVICES_VARIABLE = "ACCELBOX_DEVICES"


@dataclass(frozen=True)
class Subject:
    paths: Paths
    device: Device
    host: Host
    asked: Sequence[int] | None  # the host's numbers of the devices asked for; None is all
    frameworks: Sequence[str]
    pinned: Mapping[str, str]  # what the Dockerfile installs
    scripts: Sequence[str]
    guard: GuardRules
    cuda_redirect: CudaRedirect
    sources: Sequence[SourceStep]
    checks: Sequence[Check]
    doctor: Doctor
    remedies: Remedies

    @classmethod
    def of(cls, box: Box) -> Subject:
        return cls(
            paths=box.paths,
            device=box.device,
            host=box.host,
            asked=_devices_asked_for(box.cards, box.host.dies),
            frameworks=box.frameworks,
            pinned={} if box.own_image else box.versions,
            scripts=box.environment.scripts,
            guard=box.guard,
            cuda_redirect=box.cuda_redirect,
            sources=[step for step in box.steps if isinstance(step, SourceStep)],
            checks=box.checks,
            doctor=Doctor.of(box, functools.partial(facts.gather, box)),
            remedies=Remedies(box.paths, box.vendor, box.system_packages),
        )

    @property
    def stack(self) -> list[str]:
        """The modules that make up the frameworks on this device."""
        plugin = [self.device.plugin] if self.device.plugin else []
        return [*self.frameworks, *(plugin if "torch" in self.frameworks else [])]

    @property
    def on_cpu(self) -> bool:
        return self.device.type == "cpu"

    @property
    def can_compute(self) -> bool:
        """With no card there is no driver either, and a vendor's torch cannot be imported."""
        return self.on_cpu or self.asked is None or bool(self.asked)


def _devices_asked_for(cards: Cards, dies: int) -> list[int] | None:
    personal = os.environ.get(DEVICES_VARIABLE, "").strip()
    if personal:
        try:
            cards, dies = Cards.parse(personal), 1
        except BadInput:
            setting = f"{DEVICES_VARIABLE}={personal}"
            raise BadInput(
                tr("{setting} is not valid. Use all, none or a list like 0,1.", setting=setting)
            ) from None
    return None if cards.is_all else cards.devices(dies)
