"""Poetry's way to write a dependency, in the standard one."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, Mapping

from ..support import parsers
from ..support.language import tr
from . import ranges

CONSTRAINT = re.compile(r"(\^|~=?|[<>=!]=|[<>=])?\s*(\*|v?\d[^\s,|]*)")


def specifiers(constraint: str) -> str:
    """Of alternatives, the range that spans them all. Raises ValueError for anything else."""
    if CONSTRAINT.sub("", constraint).strip(" ,|"):
        raise ValueError(tr("{constraint} is not a version constraint", constraint=constraint))
    alternatives = [_one_range(each) for each in re.split(r"\|+", constraint)]
    if len(alternatives) == 1:
        return alternatives[0]
    parsed = [parsers.specifiers(each) for each in alternatives]
    parsed.sort(key=lambda each: parsers.version(ranges.lowest(each) or "0"))
    bounds = [ranges.floor(parsed[0]), *map(_ceiling, parsed[-1])]
    return ",".join(filter(None, bounds))


def requirement(name: str, entry: Mapping[str, Any], folder: Path) -> str:
    extras = f"[{','.join(entry['extras'])}]" if entry.get("extras") else ""
    conditions = [f"({entry['markers']})"] if "markers" in entry else []
    if "platform" in entry:
        conditions.append(f'sys_platform == "{entry["platform"]}"')
    for bound in parsers.specifiers(specifiers(entry.get("python", "*"))):
        is_release = bound.operator in ("==", "!=") and bound.version.count(".") == 1
        variable = "python_version" if is_release else "python_full_version"
        conditions.append(f'{variable} {bound.operator} "{bound.version}"')
    marker = f" ; {' and '.join(sorted(conditions))}" if conditions else ""
    address = address_of(entry, folder)
    wanted = f" @ {address}" if address else specifiers(entry.get("version", "*"))
    return f"{name}{extras}{wanted}{marker}"


def address_of(source: Mapping[str, Any], folder: Path) -> str | None:
    """uv's table of sources has the same keys."""
    if "path" in source:
        return (folder / str(source["path"])).resolve().as_uri()
    if "git" not in source:
        return source.get("url")
    address = re.sub(r"^(\w+@[^:/]+):", r"ssh://\1/", source["git"])
    revision = source.get("rev") or source.get("tag") or source.get("branch")
    address += f"@{revision}" if revision else ""
    address += f"#subdirectory={source['subdirectory']}" if "subdirectory" in source else ""
    return address if address.startswith("git+") else f"git+{address}"


def _one_range(constraint: str) -> str:
    bounds = []
    for operator, version in CONSTRAINT.findall(constraint):
        if operator in ("^", "~"):
            version = version.rstrip(".*")
            bounds += [f">={version}", f"<{_next_breaking(version, operator)}"]
        elif version != "*":
            bounds.append(f"{'==' if operator in ('', '=') else operator}{version}")
    return ",".join(bounds)


def _next_breaking(version: str, operator: str) -> str:
    """^ holds the first part that is not zero, and ~ holds the minor release."""
    release = parsers.version(version).release
    if operator == "~":
        place = min(1, len(release) - 1)
    else:
        place = next((index for index, part in enumerate(release) if part), len(release) - 1)
    return ".".join(map(str, [*release[:place], release[place] + 1]))


def _ceiling(bound: Any) -> str:
    if bound.operator in ("<", "<="):
        return str(bound)
    if bound.operator == "==" and "*" not in bound.version:
        return f"<={parsers.version(bound.version).public}"
    return ""
