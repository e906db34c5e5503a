"""How commands end: with a failure that names its fix, or with a list of results."""

from __future__ import annotations

import difflib
import json
import re
from collections import Counter
from typing import Iterable, NamedTuple, Sequence

URL_CREDENTIALS = re.compile(r"(?<=://)(?!git@)[^/\s]+@|(?<=_proxy=)[^/\s]+@", re.IGNORECASE)


class Failure(Exception):
    """A step or check failed. The message names the cause and the next command."""

    status = 1


class BadInput(Failure):
    """An argument or a file is wrong, and nothing has been done."""

    status = 2


class Result(NamedTuple):
    name: str
    status: str  # pass, warn, fail or skip
    detail: str


def redact(text: str) -> str:
    """Hide the user name and password of every address in the text."""
    return URL_CREDENTIALS.sub("***@", text)


def nearest(word: object, known: Iterable[str]) -> str:
    choices = list(known)
    close = difflib.get_close_matches(str(word).lower(), choices, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Use one of: {', '.join(choices)}."


def say(text: str) -> None:
    print(redact(text), flush=True)


def show(results: Sequence[Result], as_json: bool = False) -> int:
    """Print the results and return the exit status that agrees with them."""
    if as_json:
        checks = [dict(result._asdict(), detail=redact(result.detail)) for result in results]
        print(json.dumps({"checks": checks}, indent=2), flush=True)
    else:
        width = max((len(result.name) for result in results), default=0)
        for name, status, detail in results:
            indented = detail.replace("\n", "\n" + " " * (width + 10))
            say(f"  {status.upper() if status == 'fail' else status}  {name:{width}}  {indented}")
        count = Counter(result.status for result in results)
        say(
            f"{count['pass']} passed, {count['warn']} warned, "
            f"{count['fail']} failed, {count['skip']} skipped"
        )
    return int(any(result.status == "fail" for result in results))
