"""One container's description: what the template generated, and what the user added to it."""

from __future__ import annotations

import platform
from dataclasses import replace
from pathlib import Path
from typing import Any, Mapping, Sequence

from ..support import distributions
from ..support.errors import BadInput
from ..support.files import read_json
from ..support.language import tr
from ..support.records import once, typed
from .cards import Cards
from .checks import Check, arrange_checks
from .custom import Custom, ExpectedConflict, read_custom
from .hardware import Host
from .order import arrange_steps
from .paths import Paths, in_container
from .stack import CudaRedirect, Device, GuardRules, Sdk, VendorEnvironment
from .steps import Step
from .when import Here
from .workplace import EditorSettings, Kept


class Box:
    """box.json is read at once. custom.json waits until it is needed; on the host it is not."""

    def __init__(self, folder: Path) -> None:
        self.paths = Paths(folder)
        self.folder, self.repository, self.named = folder, self.paths.repository, self.paths.named
        self.host_command = self.paths.host_command
        self.generated: dict[str, Any] = read_json(folder / "box.json")
        try:
            self._parse(self.generated)
        except (AttributeError, KeyError, TypeError):
            raise BadInput(
                tr("{path} is damaged. Restore it from Git.", path=folder / "box.json")
            ) from None

    def _parse(self, data: Mapping[str, Any]) -> None:
        self.language: str = data.get("language", "en")
        self.preset: str = data.get("preset", "none")
        self.vendor: str = data.get("vendor", "")
        self.chip: str = data["chip"]
        self.sdk = typed(Sdk, data.get("sdk", {}))
        self.image: str = data["image"]
        self.own_image: bool = data.get("own_image", False)
        self.python: str = data.get("python", "")
        self.frameworks: Sequence[str] = list(data["frameworks"])
        self.versions: Mapping[str, str] = dict(data["versions"])
        self.access: str = data.get("access", "")
        self.cards = Cards.parse(data["cards"])
        self.user: str = data.get("user", "root")
        self.data_dir: str = data.get("data_dir", "")
        self.addresses: Mapping[str, str] = dict(data.get("addresses", {}))
        self.env: Sequence[str] = list(data.get("env", []))  # the names that devcontainer.json sets
        self.system_packages: Sequence[str] = list(data.get("system_packages", []))
        self.adapt: bool | None = data.get("adapt")  # None: files are installed as they are
        self.cuda_redirect = typed(CudaRedirect, data.get("cuda_redirect", {}))
        self.editor = typed(EditorSettings, data.get("editor", {}))
        self.kept = typed(Kept, data.get("kept", {}))
        self.device = typed(Device, data.get("device", {}))
        self.host = Host.from_json(data.get("host", {}))
        self.environment = typed(VendorEnvironment, data["environment"])
        self._guard = typed(GuardRules, data.get("guard", {}))
        self._conflicts = [typed(ExpectedConflict, c) for c in data.get("expected_conflicts", [])]

    def __getitem__(self, key: str) -> Any:
        """A value of box.json as it is written."""
        return self.generated[key]

    def translations(self) -> dict[str, str]:
        return {} if self.language == "en" else read_json(self.folder / "hooks/translations.json")

    def custom(self) -> dict[str, Any]:
        """custom.json as it is written."""
        return self._custom

    @once
    def _custom(self) -> dict[str, Any]:
        return read_custom(self.folder)

    @once
    def customisation(self) -> Custom:
        return Custom.from_json(self._custom)

    @once
    def guard(self) -> GuardRules:
        rules, own = self._guard, self.customisation
        return replace(
            rules,
            protect=[*rules.protect, *own.protect],
            caps=[*rules.caps, *own.caps],
            allow=[*rules.allow, *own.allow],
        )

    @once
    def expected_conflicts(self) -> list[ExpectedConflict]:
        return [*self._conflicts, *self.customisation.expected_conflicts]

    @once
    def variables(self) -> dict[str, str]:
        """What steps may use as ${NAME}, and every process of the container gets."""
        torch = distributions.installed().get("torch") if in_container() else None
        torch_version = torch.version if torch else self.versions.get("torch", "")
        return {
            "ACCELBOX_VENDOR": self.vendor,
            "ACCELBOX_CHIP": self.chip,
            "ACCELBOX_SDK_VERSION": self.sdk.version,
            "ACCELBOX_TORCH_VERSION": torch_version.partition("+")[0],
        }

    @once
    def steps(self) -> list[Step]:
        return self.steps_on(platform.machine())

    def steps_on(self, arch: str) -> list[Step]:
        here = Here(arch, self.chip, self.frameworks)
        own = self._custom.get("steps", [])
        return arrange_steps(self["steps"], own, here, self.repository, self.variables)

    @once
    def checks(self) -> list[Check]:
        here = Here(platform.machine(), self.chip, self.frameworks)
        return arrange_checks([*self["checks"], *self._custom.get("checks", [])], here)
