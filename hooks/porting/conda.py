"""A conda environment file, as requirements for pip."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..model.requirements import MAX_LINES, Line
from ..support.errors import BadInput
from ..support.files import read_text
from ..support.language import tr
from ..support.parsers import canonical
from .catalog import Catalog

MAX_BYTES = 1 << 18  # PyYAML reads about this much in a second
# channel::name, its versions, and the build that `conda env export` adds.
PACKAGE = re.compile(
    r"(?:\S+::)?(?P<name>[\w.-]+)\s*(?P<versions>(?:[<>!~=]=?)?\s*[\d*][^\s=,|]*"
    r"(?:\s*[,|]\s*(?:[<>!~=]=?)?\s*[\d*][^\s=,|]*)*)?(?:[=\s]+(?P<build>[\w.*+]+))?(?:\[.*\])?"
)
PYTHON_BUILD = re.compile(r"py|\*|.*(cuda|cpu)")
INSTALLERS = ("pip", "setuptools", "wheel")  # conda puts these into every environment


@dataclass
class Environment:
    python: Line | None = None
    packages: list[Line] = field(default_factory=list)  # conda's, under PyPI's names
    not_python: list[Line] = field(default_factory=list)
    pip: list[Line] = field(default_factory=list)


def read_environment(path: Path, yaml: Any, catalog: Catalog) -> Environment:
    environment = Environment()
    for node in _dependencies(path, yaml):
        if isinstance(node, yaml.MappingNode):
            environment.pip += [_line(each, path) for each in _listed(node, "pip", path)]
        else:
            _add(_line(node, path), environment, catalog)
        if len(environment.pip) > MAX_LINES:  # aliases can repeat a list
            raise BadInput(
                tr(
                    "{path} is over the limit of {limit} requirements. Shorten it.",
                    path=path,
                    limit=MAX_LINES,
                )
            )
    return environment


def _dependencies(path: Path, yaml: Any) -> list[Any]:
    """Nodes rather than values, since only they know their lines."""
    text = read_text(path)
    if len(text) > MAX_BYTES:
        raise BadInput(
            tr(
                "{path} is over the limit of {limit} KiB. Is it the right file?",
                path=path,
                limit=MAX_BYTES >> 10,
            )
        )
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = Line("", path, mark.line + 1 if mark else 0).place
        problem = getattr(error, "problem", error)
        raise BadInput(
            tr(
                "{place}: this is not valid YAML: {problem}. Correct it.",
                place=place,
                problem=problem,
            )
        ) from None
    except RecursionError:
        raise BadInput(tr("{path} is nested too deeply. Flatten it.", path=path)) from None
    if not isinstance(root, yaml.MappingNode):
        raise BadInput(
            tr("{path}, line 1: a conda file has a list `dependencies`. Add one.", path=path)
        )
    return _listed(root, "dependencies", path)


def _listed(mapping: Any, key: str, path: Path) -> list[Any]:
    for name, node in mapping.value:
        if name.value == key and node.value:
            if node.id != "sequence":
                place = Line(key, path, name.start_mark.line + 1).place
                raise BadInput(
                    tr(
                        "{place}: `{key}` must be a list. Start each entry with `- `.",
                        place=place,
                        key=key,
                    )
                )
            return list(node.value)
    return []


def _line(node: Any, path: Path) -> Line:
    number = node.start_mark.line + 1
    if node.id != "scalar":
        raise BadInput(
            tr(
                "{path}, line {number}: this is not a requirement. Correct that line.",
                path=path,
                number=number,
            )
        )
    return Line(node.value.strip(), path, number)


def _add(line: Line, environment: Environment, catalog: Catalog) -> None:
    package = PACKAGE.fullmatch(line.text)
    if package is None:
        raise BadInput(
            tr(
                "{place}: {text} is not a conda package. Correct that line.",
                place=line.place,
                text=line.text,
            )
        )
    conda_name = canonical(package["name"])
    name = catalog.conda_names.get(conda_name, conda_name)
    translated = Line(name + _specifiers(package["versions"] or ""), line.file, line.number)
    has_python_build = PYTHON_BUILD.match(package["build"] or "py") or name != conda_name
    if name == "python":
        environment.python = translated
    elif not (has_python_build and catalog.is_python_in_conda(conda_name)):
        environment.not_python.append(line)
    elif name not in INSTALLERS:
        environment.packages.append(translated)


def _specifiers(versions: str) -> str:
    """To conda, =1.2 means any 1.2. Of alternatives, the last is taken."""
    bounds = []
    for operator, version in re.findall(r"([<>!~=]*)\s*(\d[^\s,]*)", versions.split("|")[-1]):
        plain = version.rstrip(".*")
        is_prefix = operator in ("", "=") or (operator in ("==", "!=") and plain != version)
        if is_prefix and re.fullmatch(r"[\d.]+", plain):
            bounds.append(f"{'!=' if operator == '!=' else '=='}{plain}.*")
        else:
            bounds.append(f"{'==' if is_prefix else operator}{plain}")
    return ",".join(bounds)
