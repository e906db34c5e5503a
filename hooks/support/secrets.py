"""Recognise secrets, and keep them out of what is printed, logged or committed."""

from __future__ import annotations

import mmap
import os
import re
from pathlib import Path
from typing import Mapping, Sequence
from urllib.parse import unquote

SENSITIVE = r"token|secret|passw(?:or)?d|credential|(?:api|access|private)[_-]?key|serial|signature"
SECRET_NAME = re.compile(
    r"(TOKEN|KEY)$|SECRET|PASSWORD|PASSWD|(^|_)TOKEN_|_PWD(_|$)"
    r"|(^|_)(AK|SK|PAT|PASS|PASSPHRASE|AUTH|AUTHORIZATION|COOKIE|CREDENTIALS?|DSN|KEYS?)(_|$)",
    re.IGNORECASE,
)
URL_LOGIN = re.compile(r"(?<=://)(?!git@)[^/\s]+@|(?<=_proxy=)[^/\s]+@", re.IGNORECASE)
URL_QUERY = re.compile(
    r"([?&#](?:[\w.-]*?(?:" + SENSITIVE + r"|key|auth)(?:[_-]?id)?|sig|pwd|pass|jwt|code)=)"
    r"[^\s&#\"'`)]+",
    re.IGNORECASE,
)
ACCESS_TOKEN = re.compile(
    r"\b(?:hf_|gh[pousr]_|github_pat_|glpat-|sk-|pypi-|AKIA)"
    r"(?:[A-Za-z0-9]{16}|(?=[\w-]{0,40}[0-9A-Z])[\w-]{16})[\w-]*"
)
LABELLED = re.compile(
    rf"""( (?: (?:{SENSITIVE})(?:[ _-]?(?:number|num|no|id))? | authorization | \bS/?N | _[AS]K )
           ["']? [ \t]* [:=](?!=) [ \t]* (?:(?:Bearer|Basic|token)[ ]+)?
         | --[\w-]*(?:{SENSITIVE})[ ] | Bearer[ ] )
         (?: "[^"\n]*" | '[^'\n]*' | [^\s"'&]+ )""",
    re.IGNORECASE | re.VERBOSE,
)
CARD_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
MAYBE_SECRET = re.compile(
    r"\b(hf_|sk-|ms-|gh[pousr]_|github_pat_|glpat-|AKIA)[\w-]{12}"
    r"|(?<![\w/])[A-Za-z0-9+]{32}|(?i:token|password|secret|api[_-]?key)[=:]"
)
LOGIN = re.compile(r"(?:\w+://)?(?P<pair>[^:@/]*:(?P<password>.+))@[^@]+")
SHORTEST = 8  # a shorter value would hide ordinary words


def is_secret(name: str, value: str) -> bool:
    """Whether a variable may hold a secret. It errs on the side of yes."""
    signs = (URL_LOGIN, URL_QUERY, MAYBE_SECRET)
    return bool(SECRET_NAME.search(name)) or any(sign.search(value) for sign in signs)


def redact(text: str, variables: Mapping[str, str] | None = None) -> str:
    """Hide what is certainly secret: in addresses, access tokens, and in our variables or these."""
    for secret in _values({**os.environ, **(variables or {})}):
        text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", "***", text)
    text = URL_QUERY.sub(r"\1***", URL_LOGIN.sub("***@", text))
    return ACCESS_TOKEN.sub("***", text)


def scrub(text: str) -> str:
    """For text that will be published: also hide what is labelled secret, and cards' UUIDs."""
    return CARD_UUID.sub("***", LABELLED.sub(r"\1***", redact(text)))


def without_login(url: str) -> str:
    """The address as it may be committed."""
    return URL_QUERY.sub("", URL_LOGIN.sub("", url))


def secrets_in(variables: Mapping[str, str]) -> list[str]:
    """What to search files for. A password counts with its user, since alone it may be any word."""
    logins = (LOGIN.fullmatch(value) for value in variables.values() if "@" in value)
    pairs = {login["pair"]: login["password"] for login in logins if login}
    passwords = {*pairs.values(), *map(unquote, pairs.values())}
    tokens = set(_values(variables)) - passwords
    return sorted({*pairs, *map(unquote, pairs), *tokens})


def is_in_file(secrets: Sequence[str], path: Path) -> bool:
    if not (secrets and path.is_file() and path.stat().st_size):
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
        return any(content.find(os.fsencode(secret)) >= 0 for secret in secrets)


def _values(variables: Mapping[str, str]) -> list[str]:
    """The secrets in these variables, longest first."""
    found = set()
    for name, value in variables.items():
        login = LOGIN.fullmatch(value) if "@" in value else None
        if login:
            found |= {login["password"], unquote(login["password"])}
        elif len(value) >= SHORTEST and value[0] != "/" and SECRET_NAME.search(name):
            found.add(value)
    return sorted(found, key=len, reverse=True)
