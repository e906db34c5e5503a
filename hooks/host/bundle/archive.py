"""The bundle's format: a plain tar file, written and read as a stream.

bundle.json           the manifest
repository/NAME/...   for `tar` to take out, since `box load` lives in it
built/...             what setup made within the repository
workspace/...         the checkouts, and setup's notes on them
image/NNNNNN.gz       `docker save`, in pieces that join into one gzip file
sha256                the checksum of every byte before it
"""

from __future__ import annotations

import contextlib
import hashlib
import io
import os
import posixpath
import re
import stat
import tarfile
from dataclasses import asdict
from pathlib import Path
from typing import IO, Iterator

from ...model.paths import WORKSPACE
from ...support.errors import BadInput
from ...support.files import MAX_BYTES, as_json, parse_json
from ...support.language import tr
from .manifest import Manifest
from .meter import Meter

MANIFEST, CHECKSUM = "bundle.json", "sha256"
REPOSITORY, BUILT, CHECKOUTS, IMAGE = "repository", "built", "workspace", "image"
CHUNK = 1 << 20
ENDING = 3 * tarfile.BLOCKSIZE  # the checksum, and the two empty blocks that end a tar file
# So that no link can lead elsewhere than it seems to, `..` stands only at the start.
PLAIN_TARGET = re.compile(r"(\.\.?(/|\Z))*(?!(.*/)?\.\.(/|\Z))", re.DOTALL)


class Writer:
    def __init__(self, stream: IO[bytes], manifest: Manifest) -> None:
        self._stream, self._checksum = stream, hashlib.sha256()
        self.add_bytes(MANIFEST, as_json(asdict(manifest)).encode("utf-8", "surrogateescape"))

    def add(self, member: tarfile.TarInfo, content: IO[bytes] | None = None) -> None:
        self._write(_header(member))
        left = member.size
        while content and left:
            chunk = content.read(min(left, CHUNK))
            if not chunk:
                raise EOFError(member.name)
            self._write(chunk)
            left -= len(chunk)
        self._write(bytes(-member.size % tarfile.BLOCKSIZE))

    def add_bytes(self, name: str, content: bytes) -> None:
        self.add(_file(name, len(content)), io.BytesIO(content))

    def finish(self) -> None:
        self._write(_header(_file(CHECKSUM, 2 * self._checksum.digest_size)))
        self._stream.write(_ending(self._checksum.hexdigest()))

    def _write(self, data: bytes) -> None:
        self._checksum.update(data)
        self._stream.write(data)


class Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise BadInput(
                tr("{path} is not a file. Name the one that `accelbox bundle` wrote.", path=path)
            )
        if not is_bundle(path):
            raise BadInput(
                tr(
                    "{path} is not a bundle, or its start is damaged. Name the file that "
                    "`accelbox bundle` wrote, unpacked if it was compressed on its way.",
                    path=path,
                )
            )
        with self._opened() as archive:
            text = _content(archive, archive.next()).read(MAX_BYTES)
        try:
            described = parse_json(text.decode("utf-8", "surrogateescape"), MANIFEST)
        except BadInput:
            raise self._damaged(tr("its manifest cannot be read")) from None
        self.manifest = Manifest.from_json(described, path)

    def verify(self) -> None:
        checksum, left = hashlib.sha256(), self.path.stat().st_size - ENDING
        with self.path.open("rb") as file:
            file.seek(max(left - tarfile.BLOCKSIZE, 0))
            header, ending = file.read(tarfile.BLOCKSIZE), file.read()
            if not header.startswith(f"{CHECKSUM}\0".encode()):
                raise self._damaged(tr("its end is missing, as after a copy that was cut off"))
            file.seek(0)
            with Meter(tr("Checking the bundle"), left) as meter:
                for chunk in iter(lambda: file.read(min(left - meter.done, CHUNK)), b""):
                    checksum.update(chunk)
                    meter.add(len(chunk))
        if ending != _ending(checksum.hexdigest()):
            raise self._damaged(tr("its checksum does not match"))

    def members(self, *parts: str) -> Iterator[tuple[tarfile.TarInfo, IO[bytes]]]:
        """Those of these parts, with their contents. One that could do harm ends the reading."""
        links: set[str] = set()
        with self._opened() as archive:
            for member in one_by_one(archive):
                harm = harm_in(member, self.manifest.repository)
                if not harm and links.intersection(map(str, Path(member.name).parents)):
                    harm = tr("lies behind a link")
                if harm:
                    raise BadInput(
                        tr(
                            "{path} is refused: its member {member!r} {harm}. "
                            "Make it again with `accelbox bundle`.",
                            path=self.path,
                            member=member.name,
                            harm=harm,
                        )
                    )
                if member.issym():
                    links.add(member.name)
                if member.name.partition("/")[0] in parts:
                    yield member, _content(archive, member)

    @contextlib.contextmanager
    def _opened(self) -> Iterator[tarfile.TarFile]:
        try:
            with tarfile.open(self.path, "r:", encoding="utf-8") as archive:
                yield archive
        except tarfile.TarError as error:
            raise self._damaged(str(error)) from None

    def _damaged(self, sign: str) -> BadInput:
        return BadInput(
            tr(
                "{path} is damaged: {sign}. Nothing was changed. Copy it again.",
                path=self.path,
                sign=sign,
            )
        )


def is_bundle(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MANIFEST) + 1) == os.fsencode(MANIFEST) + b"\0"


def one_by_one(archive: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
    """tarfile's own iteration keeps every member in memory."""
    for member in iter(archive.next, None):
        vars(archive)["members"].clear()
        yield member


def within_part(member: tarfile.TarInfo) -> str:
    return member.name.partition("/")[2]


def member_for(path: Path, name: str) -> tarfile.TarInfo:
    """With no owner, and with the time to the nanosecond, by which setup knows a built file."""
    member, status = tarfile.TarInfo(name), path.lstat()
    member.mtime, nanoseconds = divmod(max(status.st_mtime_ns, 0), 10**9)
    member.mode = 0o755 if status.st_mode & stat.S_IXUSR else 0o644
    if stat.S_ISLNK(status.st_mode):
        member.type, member.linkname = tarfile.SYMTYPE, os.readlink(path)
    elif stat.S_ISDIR(status.st_mode):
        member.type = tarfile.DIRTYPE
    else:
        member.size = status.st_size
        member.pax_headers = {"mtime": f"{member.mtime}.{nanoseconds:09}"}
    return member


def nanoseconds_of(member: tarfile.TarInfo) -> int:
    """tarfile's own time is a float, which has too few digits."""
    exact = re.fullmatch(r"(\d{1,10})\.(\d{9})", member.pax_headers.get("mtime", ""))
    return int("".join(exact.groups())) if exact else int(member.mtime) * 10**9


def harm_in(member: tarfile.TarInfo, repository: str) -> str | None:
    """Why a member has no place in a bundle. Links count as the container will see them."""
    if {"", ".", ".."}.intersection(member.name.split("/")) or "\0" in member.name:
        return tr("has a path that leads elsewhere")
    part, _, name = member.name.partition("/")
    top = {REPOSITORY: WORKSPACE, CHECKOUTS: WORKSPACE, BUILT: WORKSPACE / repository}.get(part)
    if not member.issym() or top is None or not name:
        is_plain = member.isdir() or (member.isfile() and not member.issparse())
        return None if is_plain else tr("is no plain file")
    target = Path(posixpath.normpath((top / name).parent / member.linkname))
    if WORKSPACE in target.parents and PLAIN_TARGET.match(member.linkname):
        return None
    return tr("is a link out of {folder}", folder=WORKSPACE)


def _content(archive: tarfile.TarFile, member: tarfile.TarInfo | None) -> IO[bytes]:
    return (archive.extractfile(member) if member and member.isfile() else None) or io.BytesIO()


def _file(name: str, size: int) -> tarfile.TarInfo:
    member = tarfile.TarInfo(name)
    member.size = size
    return member


def _header(member: tarfile.TarInfo) -> bytes:
    return member.tobuf(tarfile.PAX_FORMAT, "utf-8", "surrogateescape")


def _ending(checksum: str) -> bytes:
    return checksum.encode().ljust(ENDING, b"\0")
