"""The language and the mirror that the locale and pip's configuration suggest to `accelbox new`."""

import os
import re
from urllib.parse import urlsplit

from hooks.support.indexes import DEFAULT_INDEX, PipSettings
from hooks.support.secrets import redact

from . import catalog
from .catalog import Data
from .versions import Proposal

# A login, a query or a file on this host would not work from a committed file.
PLAIN_ADDRESS = r"https?://[\w.~%+:/\[\]-]+"


def propose_region(given: Data, interactive: bool) -> Proposal:
    locale = current_locale()
    answers, reasons = ({}, []) if "mirror" in given else _mirror(locale, given, interactive)
    if "language" not in given and re.match(r"zh(?![a-z])", locale):
        return {"language": "zh"} | answers, [f"The locale is {locale}.", *reasons]
    return answers, reasons


def current_locale() -> str:
    """By the variables, since a server often lacks the locale that SSH passes on to it."""
    return next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "C")


def pip_index() -> str:
    return PipSettings.read().indexes[0]


def _mirror(locale: str, given: Data, interactive: bool) -> Proposal:
    index = pip_index()
    for name, mirror in catalog.defaults()["mirrors"].items():
        if "addresses" in mirror and _operator(index) == _operator(mirror["addresses"]["pip"]):
            return {"mirror": name}, [f"pip uses the mirror {name}."]
    answers, reasons = ({}, []) if "addresses" in given else _own_index(index, interactive)
    if re.match(r"[a-z]+_CN", locale):
        answers["mirror"] = catalog.defaults()["prefer"]["mirror"]
        reasons.append("The locale is that of mainland China, where a mirror is faster.")
    return answers, reasons


def _operator(url: str) -> str:
    """The domain above the host, since a mirror may have several hosts."""
    try:
        return (urlsplit(url).hostname or "").partition(".")[2]
    except ValueError:
        return ""


def _own_index(index: str, interactive: bool) -> Proposal:
    """An address that may be private is committed only once a person has agreed to it."""
    if index.rstrip("/") == DEFAULT_INDEX:
        return {}, []
    if not re.fullmatch(PLAIN_ADDRESS, index, re.ASCII) or redact(index) != index:
        return {}, ["pip's own index is not recorded, since it has a login or is a local folder."]
    if not interactive:
        return {}, [f"pip has its own index. For the container too, add: -d addresses=pip={index}"]
    return {"addresses": {"pip": index}}, ["pip has its own index."]
