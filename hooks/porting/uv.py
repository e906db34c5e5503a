"""uv as a resolver. This is the one place that reads what `uv pip compile` prints."""

from __future__ import annotations

import io
import os
import re
import zipfile
from dataclasses import dataclass, field, replace
from typing import Mapping, Sequence
from urllib.parse import unquote

from ..model.requirements import Line
from ..support import parsers
from ..support.errors import Failure
from ..support.files import digest
from ..support.language import tr
from ..support.owned import Owned
from ..support.parsers import canonical
from ..support.process import Finished
from .lines import option_of
from .target import Target
from .tools import ToolFailed, Tools, quoted

EXOTIC = "wasm32-pyodide2024"
NAME = r"[A-Za-z0-9][\w.-]*"
# A name as uv's proofs write it, with its extras, its marker and its versions.
TERM = f"({NAME})" + r"(?:\[[^\]]*\])?(?:\{[^}]*\})?((?:,? ?[<>=!~]=*[\w.+!*]*[\w*])*)"
PICK = re.compile(rf"({NAME})(?:==(\S+)| @ (\S+))(?:\s+# via (.*))?")


@dataclass(frozen=True)
class Problem:
    lines: Sequence[str]
    constraints: Sequence[str] = ()
    overrides: Sequence[str] = ()
    wheels_only: Sequence[str] = ()
    with_deps: bool = True


@dataclass(frozen=True)
class Pick:
    version: str = ""
    address: str = ""
    needed_by: Sequence[str] = ()
    is_asked_for: bool = False  # by a line


@dataclass
class Conflict(Exception):
    """No versions meet all the requirements."""

    proof: str
    required: Sequence[str]  # the names whose requirements it rests on
    depended_on: Mapping[str, str]  # what packages ask of others: a name, and specifiers
    unknown: Sequence[str]  # the index has no such package
    no_such_version: Sequence[str]
    source_only: Sequence[str]
    for_other_platforms: Sequence[str]
    needs_newer_python: bool


@dataclass
class BuildFailed(Exception):
    """A source distribution would not say what it needs."""

    output: str
    name: str
    requirement: str
    needed_by: Sequence[str] = field(default_factory=list)
    wants_torch: bool = False

    @property
    def version(self) -> str:
        return self.requirement.partition("==")[2]


class Resolver:
    def __init__(self, target: Target, tools: Tools, options: Sequence[Line] = ()) -> None:
        """`options` are those of a requirements file."""
        settings = tools.settings
        for option, value in map(option_of, options):
            settings = settings.with_option(option, os.path.expandvars(value))
        self.target, self.tools = target, replace(tools, settings=settings)
        self._flags = ["--no-header", "--no-progress"]
        self._flags += ["--prerelease=allow"] if "pre" in settings.values else []
        self._index_answers = False
        self._owned = Owned(tools.scratch)
        held = {name: version or "" for name, version in target.held.items()}
        self._held = [self.stub(name, held[name]) for name in held if is_regular(held[name])]

    def stub(self, name: str, version: str = "0", requires: str = "") -> str:
        """A requirement that an empty wheel meets, so that no index is asked for the package."""
        stem = f"{name.replace('-', '_')}-{parsers.version(version)}"
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        metadata += f"Requires-Dist: {requires}\n" if requires else ""
        tags = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as wheel:
            for file, text in (("METADATA", metadata), ("WHEEL", tags), ("RECORD", "")):
                wheel.writestr(f"{stem}.dist-info/{file}", text)
        path = self.tools.scratch / "stubs" / f"{stem}-py3-none-any.whl"
        self._owned.write(path, content.getvalue())
        return f"{name} @ {path.as_uri()}"

    def is_stub(self, pick: Pick) -> bool:
        return unquote(pick.address).startswith(f"file://{self.tools.scratch}/stubs/")

    def solve(self, problem: Problem) -> dict[str, Pick]:
        write = self.tools.write
        preferred = {**self.target.installed, **self.target.locked}
        pins = [f"{name}=={version}" for name, version in preferred.items() if is_regular(version)]
        no_torch = [] if self.target.held.get("torch") else ["torch<0"]
        for_builds = [*self.target.build_caps, *self._held, *no_torch]
        arguments = [
            write("wanted.txt", problem.lines),
            *("--constraint", write("constraints.txt", [*problem.constraints, *self._held])),
            *("--override", write("overrides.txt", problem.overrides)),
            *("--build-constraint", write("for-builds.txt", for_builds)),
            *("--output-file", write("resolved.txt", pins)),  # uv prefers what it finds there
            *(f"--only-binary={name}" for name in problem.wheels_only),
        ]
        arguments += [] if problem.with_deps else ["--no-deps"]
        ended = self._compile([*arguments, "--annotation-style=line"])
        if ended.status != 0:
            error = _explained(ended)
            if isinstance(error, Conflict) and error.unknown and not self._index_answers:
                self._require_an_answer(error.unknown[0])
            raise error
        picks = filter(None, (PICK.fullmatch(line.strip()) for line in ended.output.splitlines()))
        return {pick[1]: _pick(*pick.groups("")[1:]) for pick in picks}

    def without_wheels(self, versions: Mapping[str, str]) -> list[str]:
        """Those of the packages just resolved that would be built. uv names one at a time."""
        rest = dict(versions)
        while rest:
            ended = self._probe([f"{name}=={rest[name]}" for name in rest], "--offline")
            error = _explained(ended) if ended.status else None
            named = rest.keys() & error.required if isinstance(error, Conflict) else set()
            if not named:
                break
            rest = {name: rest[name] for name in rest if name not in named}
        return [name for name in versions if name not in rest]

    def has_compiled_wheel(self, name: str, specifiers: str) -> bool:
        """A wheel that also suits a platform for which nobody compiles is pure Python."""
        newest = self._probe([name + specifiers])
        if newest.status != 0:
            return False
        return self._probe(newest.output.splitlines(), "--offline", platform=EXOTIC).status != 0

    def _require_an_answer(self, name: str) -> None:
        """uv takes an index that refuses for one that lacks the package."""
        trouble = self.tools.settings.trouble_with(name)
        if trouble:
            raise Failure(
                tr(
                    "An index refuses or does not answer:\n{trouble}\nCheck your proxy and "
                    "your login there. For another index, answer mirror=NAME or "
                    "'addresses={addresses}'.",
                    trouble=quoted(trouble),
                    addresses="{pip: URL}",
                )
            )
        self._index_answers = True

    def _probe(self, lines: Sequence[str], *flags: str, platform: str | None = None) -> Finished:
        file = self.tools.write(f"probe-{digest(lines)}.txt", lines)
        return self._compile([file, "--no-deps", "--no-build", "--no-annotate", *flags], platform)

    def _compile(self, arguments: Sequence[str], platform: str | None = None) -> Finished:
        platform, python = platform or self.target.platform, self.target.full_python
        where = ["--python-platform", platform, "--python-version", python] if platform else []
        ended = self.tools.run_uv("compile", [*arguments, *self._flags, *where])
        return ended._replace(errors=ended.errors.replace(python, self.target.python))


def is_regular(version: str) -> bool:
    try:
        return bool(parsers.version(version))
    except ValueError:
        return False


def _pick(version: str, address: str, annotation: str) -> Pick:
    origins = annotation.split(", ")
    packages = [origin for origin in origins if re.fullmatch(NAME, origin)]
    return Pick(version, address, packages, any(origin.startswith("-r ") for origin in origins))


def _explained(ended: Finished) -> Exception:
    text = ended.errors[max(0, ended.errors.find("error: ")) :]
    body, _, hints = text.partition("\nhint: ")
    build = re.match(rf"error: Failed to (?:download and )?build `(({NAME})[^`]*)`", body)
    if build and re.search(r"build backend|build-system\.requires|setup\.py", body):
        wants_torch = re.search(
            r"No module named 'torch|require torch\b|[Pp]y[Tt]orch .*install", body
        )
        parents = re.findall(rf"`({NAME})[^`]*` \(v[^)]*\) depends on", hints)
        return BuildFailed(body, canonical(build[2]), build[1], parents, bool(wants_torch))
    is_unanswered = re.search(r"could not be queried|\b40[13] ", hints)
    if body.startswith("error: No solution found") and not is_unanswered:
        return _conflict(body.partition("cause: ")[2])
    return ToolFailed(tr("uv could not resolve the requirements"), text)


def _conflict(proof: str) -> Conflict:
    flat = re.sub(r"(?:one|all) of:\s+", "", " ".join(proof.split()))

    def subjects(predicate: str) -> list[str]:
        return [canonical(match[0]) for match in re.findall(rf"{TERM} {predicate}", flat)]

    def objects(verb: str) -> dict[str, str]:
        lists = re.findall(rf"{verb} (.*?)(?=, we can conclude|\. |\.$| and you require)", flat)
        found = {}
        for each in lists:  # of "a>=2 and a<2", the second is the constraint that it runs into
            parts = reversed(re.split(r",? and |, (?![<>=!])", each))
            terms = filter(None, (re.fullmatch(rf"{TERM}(?: {TERM})*", part) for part in parts))
            found.update({canonical(term[1]): term[2].replace(" ", "") for term in terms})
        return found

    return Conflict(
        proof=proof.strip(),
        required=list(objects("you require")),
        depended_on=objects("depends? on"),
        unknown=subjects("was not found in") + _after("there are no versions of", flat),
        no_such_version=_after("there is no version of", flat),
        source_only=subjects("ha(?:s|ve) no usable wheels"),
        for_other_platforms=subjects("ha(?:s|ve) no wheels with a matching"),
        needs_newer_python="does not satisfy Python" in flat or "requires Python" in flat,
    )


def _after(words: str, text: str) -> list[str]:
    return [canonical(name) for name in re.findall(rf"{words} ({NAME})", text)]
