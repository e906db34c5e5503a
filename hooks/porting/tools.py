"""What porting may use: an index, uv, and a folder for files that nobody needs afterwards."""

from __future__ import annotations

import importlib
import json
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Mapping, Sequence

from ..support.errors import Failure
from ..support.files import digest
from ..support.indexes import PipSettings
from ..support.language import tr
from ..support.owned import Owned
from ..support.process import Finished, capture
from ..support.secrets import redact, without_login

TIMEOUT = 900
LINES_SHOWN = 8


class ToolFailed(Failure):
    """uv or pip failed, for a reason that need not lie in the requirements."""

    def __init__(self, what: str, output: str) -> None:
        said = quoted(output or tr("It did not finish."))
        super().__init__(
            tr(
                "{what}:\n{said}\nIf that names an index or a Git host, check its address, the "
                "proxy and your login: pip config list",
                what=what,
                said=said,
            )
        )
        self.output = output


@dataclass(frozen=True)
class Tools:
    uv: str | None  # without it nothing is resolved, and only lines are adapted
    settings: PipSettings
    scratch: Path
    say: Callable[[str], None]
    cache: Path | None = None  # uv's
    variables: Mapping[str, str] = field(default_factory=dict)
    follows_addresses: bool = True  # those that the repository names: Git, files, other indexes
    public_hosts: Sequence[str] = ()  # whose indexes mirror the configured one

    def write(self, name: str, lines: Sequence[str]) -> str:
        """Returns the name alone, since uv splits a path at its spaces."""
        Owned(self.scratch).write(self.scratch / name, "".join(f"{line}\n" for line in lines))
        return name

    def run_uv(self, command: str, arguments: Sequence[str]) -> Finished:
        assert self.uv
        words = [self.uv, "pip", command, *self.settings.uv_flags, *arguments]
        words += ["--python", sys.executable, "--no-python-downloads", "--color=never"]
        words += [f"--cache-dir={self.cache}"] if self.cache else []
        variables = {**self.settings.uv_variables, **self._variables, "UV_NO_WRAP": "1"}
        indexes = self._indexes_that_keep_files()
        if indexes:
            words += ["--config-file", self.write(f"uv-{digest(words)}.toml", indexes)]
            variables.update(UV_DEFAULT_INDEX="", UV_INDEX="")  # they would win over the file
        return capture(words, TIMEOUT, variables, self.scratch)

    def _indexes_that_keep_files(self) -> list[str]:
        """Behind a mirror that sends no cache headers, uv builds a source release at every try."""
        first, *others = self.settings.indexes
        has_secret = any(without_login(url) != url for url in self.settings.indexes)
        if has_secret or not first.startswith("https://"):
            return []
        lines = []
        for url in [*others, first]:
            lines += ["[[index]]", f"url = {json.dumps(url, ensure_ascii=False)}"]
        return [*lines, "default = true", 'cache-control.files = "max-age=3600"']

    def install_into(self, folder: Path, wanted: Sequence[str], limits: Sequence[str] = ()) -> None:
        """Put packages where the image's interpreter will not find them."""
        arguments = [
            f"--target={folder}",
            "--constraint",
            self.write("limits.txt", limits),
            *wanted,
        ]
        if self.uv:
            ended = self.run_uv("install", arguments)
        else:
            first, *others = self.settings.indexes
            indexes = {"PIP_INDEX_URL": first, "PIP_EXTRA_INDEX_URL": " ".join(others or [first])}
            pip = [sys.executable, "-m", "pip", "install", *arguments]
            ended = capture(pip, TIMEOUT, {**indexes, **self._variables}, self.scratch)
        if ended.status != 0:
            raise ToolFailed(
                tr("Could not fetch {packages}", packages=", ".join(wanted)), ended.errors
            )

    def yaml(self) -> Any:
        """PyYAML, fetched only for a repository that needs it."""
        try:
            return importlib.import_module("yaml")
        except ImportError:
            folder = self.scratch / "yaml"
        self.install_into(folder, ["PyYAML"])
        sys.path.append(str(folder))
        try:
            return importlib.import_module("yaml")
        finally:
            sys.path.remove(str(folder))

    @property
    def _variables(self) -> dict[str, str]:
        return {**self.variables, "ACCELBOX_GUARD": "off", "GIT_TERMINAL_PROMPT": "0"}


def quoted(output: str) -> str:
    """The end of another program's output, indented."""
    lines = [line.strip()[:300] for line in redact(output).splitlines() if line.strip()]
    return "\n".join(f"    {line}" for line in lines[-LINES_SHOWN:])
