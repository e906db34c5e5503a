"""Messages in the repository's language. As with gettext, the English text is the key."""

from __future__ import annotations

from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Callable, Iterator, Mapping

_translations: Mapping[str, str] = {}
_in_english = ContextVar("in_english", default=False)


def speak(translations: Mapping[str, str]) -> None:
    global _translations
    _translations = translations


def spoken() -> Mapping[str, str]:
    return {} if _in_english.get() else _translations


@contextmanager
def in_english() -> Iterator[None]:
    """For this thread alone."""
    token = _in_english.set(True)
    try:
        yield
    finally:
        _in_english.reset(token)


def tr(_english: str, **values: object) -> str:
    """A literal text of whole sentences, translated, with each {name} filled in."""
    return translated(_english).format(**values)


def later(english: str) -> Callable[..., str]:
    """`tr` for a constant, which is made before the language is known. Call it with the values."""
    return partial(tr, english)


def translated(english: str) -> str:
    """For a text that comes from the catalog."""
    return spoken().get(english, english)
