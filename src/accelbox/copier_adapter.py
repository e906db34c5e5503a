"""The one place that reads Copier's output, and the text of its errors."""

import ast
import io
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from hooks.support.errors import BadInput, Failure, closest, system_failure
from hooks.support.secrets import redact

from .catalog import Data
from .terminal import excerpt

PROGRESS = re.compile(
    r"(?m)^( *(create|identical|conflict|overwrite|skip)  |Copying from|Updating to|Keeping "
    r"|No git tags).*\n"
)


class Unreachable(BadInput):
    """The template's address or commit cannot be fetched."""


class Downgrade(Failure):
    """The update would lead to an older template."""


class Refused(BadInput):
    """One question does not take its answer."""

    def __init__(self, question: str, reason: str) -> None:
        super().__init__(f"{question}: {reason}")
        self.question, self.reason = question, reason


@contextmanager
def calling_copier(interactive: bool = False, answers: Data | None = None) -> Iterator[io.StringIO]:
    """Shorten Copier's errors. Afterwards, the result holds the template's closing message.

    An error shows no secret of the answer `env`.
    """
    output = io.StringIO()
    try:
        with (
            warnings.catch_warnings(),
            redirect_stderr(output),
            redirect_stdout(sys.stdout if interactive else output),
        ):
            warnings.simplefilter("ignore")
            yield output
    except Exception as error:
        if isinstance(error, OSError) and error.errno:  # Git's failures are OSErrors without one
            raise system_failure(error) from None
        env = (answers or {}).get("env")
        variables = {str(k): str(v) for k, v in env.items()} if isinstance(env, dict) else {}
        raise _explained(redact(str(error).strip(), variables)) from None
    message = PROGRESS.sub("", re.sub(r"\x1b\[[\d;]*m", "", output.getvalue())).strip()
    output.seek(0)
    output.write(message)
    output.truncate()


def _explained(text: str) -> Failure:
    if match := re.fullmatch(r"Invalid choice for '(\w+)': (.*) is not in (\[.*\])", text):
        value = excerpt(match[2].strip("'\""))
        choices = [str(choice) for choice in ast.literal_eval(match[3])]
        advice = f'Did you mean "{close}"? ' if (close := closest(value, choices)) else ""
        reason = f'"{value}" is not possible here. {advice}Choices: {", ".join(choices)}.'
        return Refused(match[1], reason)
    # The first of two lines is the short form, for Copier's prompt.
    if match := re.match(r"Validation error for question '(\w+)': (?:.*\n(?=\S))?(.*)", text):
        return Refused(match[1], match[2])
    if match := re.fullmatch(r"'None' has no attribute (.*)", text):  # the template's `refuse`
        return BadInput(ast.literal_eval(match[1]))
    if match := re.search(r"fatal: (.*)|Unknown revision.*|Local template must be", text):
        return Unreachable(f"Cannot get the template: {match[1] or match[0]}")
    kind = Downgrade if "downgrading" in text else Failure
    return kind(f"Copier stopped, and nothing was written: {text}")
