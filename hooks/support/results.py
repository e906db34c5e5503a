"""What commands print: lines of progress, and lists of results."""

from __future__ import annotations

import json
import unicodedata
from collections import Counter
from typing import NamedTuple, Sequence

from .secrets import redact


class Result(NamedTuple):
    name: str
    status: str  # pass, warn, fail or skip
    detail: str


def say(text: str) -> None:
    print(redact(text), flush=True)


def columns(text: str) -> int:
    """Its width in a terminal, where a Chinese character takes two columns."""
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)


def padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def show(results: Sequence[Result], as_json: bool = False) -> int:
    """Print the results and return the exit status that agrees with them."""
    if as_json:
        checks = [dict(result._asdict(), detail=redact(result.detail)) for result in results]
        print(json.dumps({"checks": checks}, indent=2), flush=True)
    else:
        width = max((columns(result.name) for result in results), default=0)
        for name, status, detail in results:
            indented = detail.replace("\n", "\n" + " " * (width + 10))
            shown = status.upper() if status == "fail" else status
            say(f"  {shown}  {padded(name, width)}  {indented}")
        count = Counter(result.status for result in results)
        say(
            f"{count['pass']} passed, {count['warn']} warned, "
            f"{count['fail']} failed, {count['skip']} skipped"
        )
    return int(any(result.status == "fail" for result in results))
