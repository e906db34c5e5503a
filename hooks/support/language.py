"""Messages in the repository's language. As with gettext, the English text is the key."""

from __future__ import annotations

from functools import partial
from typing import Callable, Mapping

_translations: Mapping[str, str] = {}


def speak(translations: Mapping[str, str]) -> None:
    global _translations
    _translations = translations


def tr(_english: str, **values: object) -> str:
    """A literal text of whole sentences, translated, with each {name} filled in."""
    return translated(_english).format(**values)


def later(english: str) -> Callable[..., str]:
    """`tr` for a constant, which is made before the language is known. Call it with the values."""
    return partial(tr, english)


def translated(english: str) -> str:
    """For a text that comes from the catalog."""
    return _translations.get(english, english)
