"""The standard parsers for requirements and TOML, borrowed from pip, which every image has.

They are loaded on first use, so that the commands for the host do not need pip.
"""

from __future__ import annotations

import importlib
import re
import sys
from typing import TYPE_CHECKING, Any

from .errors import Failure
from .language import tr

if TYPE_CHECKING:
    from packaging.markers import Marker
    from packaging.requirements import Requirement
    from packaging.specifiers import SpecifierSet
    from packaging.version import Version


def _from_pip(module: str) -> Any:
    try:
        return importlib.import_module(f"pip._vendor.{module}")
    except ImportError:
        fix = f"{sys.executable} -m pip install --upgrade pip"
        raise Failure(
            tr("This needs a pip that has {module}. Run: {fix}", module=module, fix=fix)
        ) from None


def canonical(name: str) -> str:
    """A package's name in the one spelling by which names are compared."""
    return re.sub(r"[-_.]+", "-", name).lower()


def requirement(text: str) -> Requirement:
    """Raises ValueError for anything else, such as a path or a bare address."""
    parsed: Requirement = _from_pip("packaging.requirements").Requirement(text)
    return parsed


def specifiers(text: str) -> SpecifierSet:
    parsed: SpecifierSet = _from_pip("packaging.specifiers").SpecifierSet(text)
    return parsed


def version(text: str) -> Version:
    parsed: Version = _from_pip("packaging.version").Version(text)
    return parsed


def admits(wanted: SpecifierSet, found: str) -> bool:
    """Whether an installed version meets the specifiers. A pre-release does, as for pip."""
    try:
        return wanted.contains(found, prereleases=True)
    except ValueError:  # an irregular version
        return not wanted


def holds(marker: Marker | None, extra: str = "") -> bool:
    try:
        return marker is None or marker.evaluate({"extra": extra})
    except ValueError:  # it compares something that is no version, such as a kernel's release
        return False


def toml(text: str) -> dict[str, Any]:
    """Raises ValueError, with the line, for text that is not TOML."""
    library = (
        importlib.import_module("tomllib") if sys.version_info >= (3, 11) else _from_pip("tomli")
    )
    parsed: dict[str, Any] = library.loads(text)
    return parsed
