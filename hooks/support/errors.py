"""How commands fail: with a message that names the cause and the next command."""

from __future__ import annotations

import difflib
import errno
import shlex
from typing import Iterable

from .language import tr

NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
NOT_ALLOWED = (errno.EACCES, errno.EPERM, errno.EROFS)


class Failure(Exception):
    """A step or check failed. The message names the cause and the next command."""

    status = 1


class BadInput(Failure):
    """An argument or a file is wrong, and nothing has been done."""

    status = 2


def system_failure(error: OSError) -> Failure:
    """An error of the operating system, with its path and what to do about it."""
    path = shlex.quote(str(error.filename or "."))
    cause = f"{error.strerror}: {error.filename}" if error.filename else error.strerror or error
    if error.errno in NO_ROOM:
        fix = tr(
            "The disk is full. See which: df -h {path}. Free some space, then run this again.",
            path=path,
        )
    elif error.errno in NOT_ALLOWED:
        fix = tr(
            "See who may use it: namei -l {path}. Correct that, then run this again.", path=path
        )
    else:
        fix = tr("Correct that, then run this again.")
    return Failure(f"{cause}.\n{fix}")


def nearest(word: object, known: Iterable[str]) -> str:
    """Advice for a word that is not among the known ones."""
    choices = list(known)
    close = closest(word, choices)
    if close:
        return tr('Did you mean "{close}"?', close=close)
    return tr("Use one of: {choices}.", choices=", ".join(choices))


def closest(word: object, known: Iterable[str]) -> str | None:
    return next(iter(difflib.get_close_matches(str(word).lower(), list(known), n=1)), None)
