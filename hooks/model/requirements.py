"""A requirements file as lines that know their place, with those of the files that it includes."""

from __future__ import annotations

import enum
import optparse
import os
import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Iterator

from ..support import parsers
from ..support.errors import BadInput
from ..support.files import read_text
from ..support.language import tr
from ..support.records import once

if TYPE_CHECKING:
    from packaging.requirements import Requirement

MAX_INCLUDE_DEPTH = 32
MAX_LINES = 50_000
MAX_LINE_LENGTH = 100_000  # one requirement may list the hashes of hundreds of wheels
COMMENT = re.compile(r"(^|\s)#.*")
INCLUDE = re.compile(r"(-[rc]|--requirement|--constraint)[ =]*(.+)")
EDITABLE = re.compile(r"(?:-e|--ed[itable]*)[\s=]*(.+)")  # pip takes any prefix of an option
LINE_OPTIONS = re.compile(r"\s+--?[A-Za-z].*")
LOCATION = re.compile(r"[.~/]|[\w+]+:|[^\s\[;@<>=!~]*(/|\.(whl|zip|tar\.\w+|tgz)\b)")
# The options that pip allows in a requirements file.
OPTIONS_WITH_VALUES = (
    *("--index-url -i --pypi-url", "--extra-index-url", "--find-links -f", "--trusted-host"),
    *("--no-binary", "--only-binary", "--use-feature", "--all-releases", "--only-final"),
)
SWITCHES = ("--no-index", "--prefer-binary", "--require-hashes", "--pre")


class Kind(enum.Enum):
    REQUIREMENT = "a name, perhaps with versions or an address"
    LOCATION = "a path or an address with no name"
    EDITABLE = "-e with a path or an address"
    OPTION = "a setting for the whole file, such as --index-url"


@dataclass(frozen=True)
class Line:
    text: str  # whole, and without its comment
    file: Path | None = None
    number: int = 0
    is_constraint: bool = False  # it came through -c, so it limits a version and asks for nothing

    @property
    def place(self) -> str:
        if self.file is None:
            return self.text
        if not self.number:
            return str(self.file)
        return tr("{file}, line {number}", file=self.file, number=self.number)

    @property
    def kind(self) -> Kind:
        if EDITABLE.fullmatch(self.text):
            return Kind.EDITABLE
        if INCLUDE.fullmatch(self.text):  # of an address, which only an installer can read
            return Kind.LOCATION
        if self.text.startswith("-"):
            return Kind.OPTION
        return Kind.LOCATION if LOCATION.match(self.text) else Kind.REQUIREMENT

    @property
    def written(self) -> str:
        """What the line asks for, without -e and without options such as --hash."""
        editable = EDITABLE.fullmatch(self.text)
        return LINE_OPTIONS.sub("", editable[1] if editable else self.text)

    @property
    def subject(self) -> str:
        """The same with its variables filled in, so it may hold a secret."""
        text = self.written
        # As in pip, a variable that is not set stays as it is.
        return re.sub(r"\$\{([A-Z0-9_]+)\}", lambda name: os.environ.get(name[1], name[0]), text)

    @property
    def words(self) -> list[str]:
        """An option and its value, such as ["--index-url", URL]."""
        first, *rest = shlex.split(self.text)
        return [*first.split("=", 1), *rest]

    @once
    def requirement(self) -> Requirement | None:
        """None for the other kinds, and for a line that only an older pip understands."""
        try:
            return parsers.requirement(self.subject) if self.kind is Kind.REQUIREMENT else None
        except (ValueError, RecursionError):
            return None

    @property
    def applies(self) -> bool:
        """Whether its marker, if it has one, holds for this interpreter."""
        marker = re.search(r";\s*(\(?\s*[a-z_'\"].*)", self.subject)
        carrier = self if self.requirement else Line(f"x ; {marker[1]}" if marker else "x")
        return carrier.requirement is None or parsers.holds(carrier.requirement.marker)

    @property
    def name(self) -> str | None:
        return parsers.canonical(self.requirement.name) if self.requirement else None


@dataclass(frozen=True)
class RequirementsFile:
    lines: tuple[Line, ...]
    files: tuple[Path, ...]  # it, and those that it includes
    physical: tuple[str, ...]  # every line unjoined and as often as it is included, for box.lock


def read_requirements(path: Path, missing_ok: bool = False) -> RequirementsFile:
    """`missing_ok` passes over an included file that is not there yet."""
    reader = _Reader(missing_ok)
    reader.read(path, (), is_constraint=False)
    lines = tuple(dict.fromkeys(reader.lines))
    return RequirementsFile(lines, tuple(reader.texts), tuple(reader.physical))


class _Reader:
    def __init__(self, missing_ok: bool) -> None:
        self.missing_ok = missing_ok
        self.texts: dict[Path, str] = {}
        self.lines: list[Line] = []
        self.physical: list[str] = []
        self.room = MAX_LINES

    def read(self, path: Path, parents: tuple[Path, ...], is_constraint: bool) -> None:
        real = path.resolve()
        if real in parents:
            return
        if len(parents) > MAX_INCLUDE_DEPTH:
            raise BadInput(
                tr(
                    "{file} includes files over the limit of {limit} levels. Include them side by "
                    "side.",
                    file=parents[0],
                    limit=MAX_INCLUDE_DEPTH,
                )
            )
        if real not in self.texts:
            self.texts[real] = read_text(path)
        for number, parts in _continued(self.texts[real]):
            self.room -= len(parts)
            text = " ".join(part.rstrip("\\").strip() for part in parts).strip()
            line = Line(text, path, number, is_constraint)
            if self.room < 0 or len(text) > MAX_LINE_LENGTH:
                raise BadInput(
                    tr(
                        "{place}: over the limit of {lines} lines with all that is included, or "
                        "of {length} characters in one. Is a file included many times?",
                        place=line.place,
                        lines=MAX_LINES,
                        length=MAX_LINE_LENGTH,
                    )
                )
            included = INCLUDE.fullmatch(text)
            if included and "://" not in included[2]:
                other = Path(os.path.normpath(path.parent / included[2].strip("\"'")))
                limits = is_constraint or included[1] in ("-c", "--constraint")
                if other.is_file():
                    self.read(other, (*parents, real), limits)
                elif not self.missing_ok:
                    raise BadInput(
                        tr(
                            "{place}: {other} does not exist. Correct that line.",
                            place=line.place,
                            other=other,
                        )
                    )
            elif text:
                self.lines += _one_option_each(line) if line.kind is Kind.OPTION else [line]
                self.physical += parts


def _one_option_each(line: Line) -> list[Line]:
    """pip takes several options on one line, in any of their spellings."""
    parser = optparse.OptionParser(add_help_option=False)  # the library that pip uses for it
    vars(parser)["error"] = lambda message: _refuse(line, message)
    found: list[str] = []

    def note(option: optparse.Option, flag: str, value: str | None, parser: object) -> None:
        quoted = shlex.quote(value) if value and re.search(r"[\s'\"\\]", value) else value
        found.append(" ".join(filter(None, [option.get_opt_string(), quoted])))

    for flags in OPTIONS_WITH_VALUES:
        parser.add_option(*flags.split(), action="callback", callback=note, type="string")
    for flag in SWITCHES:
        parser.add_option(flag, action="callback", callback=note)
    try:
        parser.parse_args(shlex.split(line.text))
    except ValueError as error:
        _refuse(line, str(error))
    return [replace(line, text=text) for text in found]


def _refuse(line: Line, problem: str) -> None:
    raise BadInput(tr("{place}: {problem}. Correct that line.", place=line.place, problem=problem))


def _continued(text: str) -> Iterator[tuple[int, list[str]]]:
    """The lines without comments, grouped where a backslash continues one, by first number."""
    start = 0
    parts: list[str] = []
    for number, raw in enumerate(text.splitlines(), 1):
        part = COMMENT.sub("", raw).strip()
        if part:
            start = start if parts else number
            parts.append(part)
        if parts and not part.endswith("\\"):
            yield start, parts
            parts = []
    if parts:
        yield start, parts
