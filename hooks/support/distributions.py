"""What is installed, read from metadata alone: importing a vendor's package needs its driver."""

from __future__ import annotations

import base64
import contextlib
import csv
import hashlib
import json
import os
import re
import site
import sys
import sysconfig
from email.parser import HeaderParser
from pathlib import Path
from typing import Iterable, Iterator, NamedTuple
from urllib.parse import unquote, urlparse

from .errors import BadInput, Failure
from .files import read_json
from .language import tr
from .parsers import canonical
from .process import capture


class Origin(NamedTuple):
    """Where a distribution came from, if not from an index."""

    url: str
    editable: bool = False
    vcs: str = ""
    commit: str = ""
    subdirectory: str = ""

    @property
    def address(self) -> str:
        """As a requirement names it."""
        exact = f"{self.vcs}+{self.url}@{self.commit}" if self.vcs else self.url
        return exact + (f"#subdirectory={self.subdirectory}" if self.subdirectory else "")

    @property
    def path(self) -> Path | None:
        address = urlparse(self.url)
        is_local = address.scheme == "file" and not self.vcs
        return Path(unquote(address.path)).resolve() if is_local else None


class File(NamedTuple):
    """A row of a distribution's RECORD."""

    path: str  # absolute, and text since there are tens of thousands
    checksum: str
    size: str

    def is_intact(self) -> bool:
        algorithm, _, expected = self.checksum.partition("=")
        try:
            if algorithm != "sha256":
                return not self.size or os.path.getsize(self.path) == int(self.size)
            found = hashlib.sha256()
            with open(self.path, "rb", buffering=0) as file:
                for block in iter(lambda: file.read(1 << 20), b""):
                    found.update(block)
        except (OSError, ValueError):
            return False
        encoded = base64.urlsafe_b64encode(found.digest()).decode().rstrip("=")
        return expected.rstrip("=") in (encoded, found.hexdigest())


class Distribution(NamedTuple):
    name: str
    version: str
    site: Path  # the folder on the import path
    info: Path  # its .dist-info or .egg-info

    @property
    def origin(self) -> Origin | None:
        if self.info.parent != self.site:  # an .egg-link
            return Origin(self.info.parent.as_uri(), editable=True)
        try:
            direct = read_json(self.info / "direct_url.json")
            vcs = direct.get("vcs_info", {})
            return Origin(
                url=direct["url"],
                editable=direct.get("dir_info", {}).get("editable", False),
                vcs=vcs.get("vcs", ""),
                commit=vcs.get("commit_id", ""),
                subdirectory=direct.get("subdirectory", ""),
            )
        except (BadInput, AttributeError, KeyError):
            return None

    @property
    def metadata(self) -> str:
        return _metadata_file(self.info).read_text("utf-8", "replace")

    @property
    def requires(self) -> list[str]:
        legacy = self.info / "requires.txt"
        listed = list(map(str, HeaderParser().parsestr(self.metadata).get_all("Requires-Dist", [])))
        return _legacy_requires(legacy) if legacy.is_file() and not listed else listed

    @property
    def record_digest(self) -> str:
        """Tells two builds of one version apart, wherever and by whatever each was installed."""
        own = (file for file in self.files() if file.path.startswith(f"{self.site}/"))
        code = (file for file in own if not file.path.startswith(str(self.info)))
        return hashlib.sha256("".join(sorted(f.checksum for f in code)).encode()).hexdigest()[:16]

    def files(self, bytecode: bool = False) -> list[File]:
        """None where the installer kept no record."""
        try:
            with (self.info / "RECORD").open(
                encoding="utf-8", errors="replace", newline=""
            ) as file:
                rows = [row for row in csv.reader(file) if len(row) == 3]
        except (OSError, csv.Error):
            return []
        folder = str(self.site)
        return [
            File(os.path.normpath(os.path.join(folder, path)), checksum, size)
            for path, checksum, size in rows
            if bytecode or not path.endswith(".pyc")
        ]

    def is_incomplete(self) -> bool:
        """Whether some of its modules or data are missing."""
        files = self.files()
        if not files:
            return self.info.suffix == ".dist-info"
        inside = (file for file in files if file.size and file.path.startswith(f"{self.site}/"))
        return not all(os.path.isfile(file.path) for file in inside)

    def is_altered(self) -> bool:
        """Whether some of its files were cut short, patched or written over."""
        inside = (file for file in self.files() if file.path.startswith(f"{self.site}/"))
        return not all(file.is_intact() for file in inside)


def own_site() -> Path:
    """The folder that this interpreter installs into."""
    # Before 3.10, Debian's sysconfig names a folder that its Python never reads.
    named, read = sysconfig.get_path("purelib"), site.getsitepackages()
    return Path(named if named in read else read[0]).resolve()


def import_path() -> list[str]:
    """sys.path as a new process has it: a .pth file acts only when Python starts."""
    code = "import json, sys; print(); print(json.dumps(list(filter(None, sys.path))))"
    ended = capture([sys.executable, "-c", code], 120, cwd=Path("/"))
    if ended.status != 0:
        raise Failure(
            tr(
                "Python no longer starts. Rebuild the container.\n{errors}",
                errors=ended.errors[-500:],
            )
        )
    folders: list[str] = json.loads(ended.output.splitlines()[-1])
    return folders


def every_copy(sites: Iterable[str | Path] | None = None) -> Iterator[Distribution]:
    """Each installed copy of each distribution, in the order in which Python finds them."""
    resolved = (Path(folder).resolve() for folder in (sys.path if sites is None else sites))
    for folder in dict.fromkeys(resolved):
        for entry in sorted(os.listdir(folder)) if os.path.isdir(folder) else []:
            # pip gives a leading ~ to what it is about to remove.
            if entry.endswith((".dist-info", ".egg-info", ".egg-link")) and entry[0] != "~":
                with contextlib.suppress(OSError, StopIteration, IndexError):
                    yield _read(folder, folder / entry)


def installed(sites: Iterable[str | Path] | None = None) -> dict[str, Distribution]:
    """The copy of each distribution that Python imports, by its name."""
    found: dict[str, Distribution] = {}
    for copy in every_copy(sites):
        found.setdefault(copy.name, copy)
    return found


def _read(folder: Path, info: Path) -> Distribution:
    if info.suffix == ".egg-link":
        project = Path(os.fsdecode(info.read_bytes().splitlines()[0]))
        info = next(project.glob("*.egg-info"))
    with _metadata_file(info).open(encoding="utf-8", errors="replace") as file:
        head = file.read(4096)
    name, version = (re.findall(rf"(?m)^{key}: *(\S+)", head)[0] for key in ("Name", "Version"))
    return Distribution(canonical(name), version, folder, info)


def _legacy_requires(path: Path) -> list[str]:
    """An egg's requires.txt has a section [EXTRA:MARKER] where METADATA has markers."""
    found, marker = [], ""
    for line in filter(None, map(str.strip, path.read_text("utf-8", "replace").splitlines())):
        if line.startswith("["):
            extra, _, condition = line.strip("[]").partition(":")
            parts = [extra and f'extra == "{extra}"', condition and f"({condition})"]
            marker = " ; " + " and ".join(filter(None, parts))
        else:
            found.append(line + marker)
    return found


def _metadata_file(info: Path) -> Path:
    if info.suffix == ".dist-info":
        return info / "METADATA"
    return info / "PKG-INFO" if info.is_dir() else info
