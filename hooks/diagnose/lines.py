"""What a line of a log is: a warning, an error, or an echo of another error."""

from __future__ import annotations

import re

from .log import Line, Page

# What Markdown, BuildKit, Compose, Ray, torchrun, Slurm and clocks put before a line.
PREFIX = r"""(?x)(?: \s | [>`|│] | \#\d+[ ] | \d{1,5}\.\d{1,3}[ ] | \d{1,5}:[ ]
    | \[(?:rank|default)[ ]?\d+\]:? | \([^()]{1,80}[ ]pid=[^()]{1,60}\) | [\w.-]{1,60}[ ]{1,30}\|
    | \[?\d{4}-\d\d-\d\d[T ][\d:.,]+(?:Z|[+-]\d\d:?\d\d)?\]? | \[\d\d:\d\d:\d\d\] )*"""
EXCEPTION = (
    r"(?<![^\s:\]`>])(?<!except )(?<!raise )"  # after any prefix, but not in a line of source code
    r"(?:\w+\.){0,9}(?:[A-Z]\w*Error|(?:[A-Z]\w*)?Exception)(?:: +\S.*|:?$)"
)
# The first of these in a line decides. NCCL says WARN of its errors.
LEVEL = r"""(?x)(?P<mild> (?<!CCL[ ])\bWARN\b | \b(?:WARNING|INFO|DEBUG|NOTICE)\b | Warning\b
        | \b(?:warn|warning|info|debug)[:\]] | \b[WI]\d{3,4}[ ]\d | \[[WI][ \]] | (?:^|[ ])W:[ ]
        | :[ ][WI][ ] | Error[ ]caught[ ]was )
    | (?:ERROR|FATAL|CRITICAL|Error|error|Exception|CCL[ ]WARN)\b"""
CARRIES_ON = (
    r"(?i)fall(?:s|ing)? ?back|disabl(?:ed|ing)|skipp(?:ed|ing)|ignor(?:ed|ing)|proceeding"
    r"|\boptional\b|will (?:not be|use|retry)|using \w+ instead"
)
# Source code in a traceback, and the advice that setup has written to its log, in either language.
QUOTATION = (
    r"\b(?:raise|warn|print)[ (][\w.]*[(\"'f]|^\s*(?:Cause|Next|Checked): "
    r"|^\s*(?:\u539f\u56e0|\u4e0b\u4e00\u6b65|\u6838\u67e5)\uff1a"
)
ERROR_HINTS = [
    *("error", "exception", "fatal", "critical", "panic", "fail", " fault", "abort", "killed"),
    *("denied", "undefined", "not found", "no such file", "ccl warn", "errno"),
]
ERROR = r"""(?x)
      \b(?:ERROR|FATAL|CRITICAL)\b | ^E:[ ] | \b[EF]\d{3,4}[ ]\d | CCL[ ]WARN  # levels of loggers
    | (?<![\w./-])(?i:error|fatal|panic)[ ]*(?:\[\w+\])?:[ ] | CMake[ ]Error  # compilers and tools
    | Error[ ]response[ ]from | ^[Ff]ailed[ ]to[ ](?!import) | \bE[A-Z0-9]\d{4}[:)\[]
    | error[ ]while[ ]loading | undefined[ ](?:symbol|reference)  # the loader and the linker
    | Segmentation[ ]fault | Bus[ ]error | access[ ]fault | \bKilled\b | Aborted[ ]\(  # signals
    | \[Errno[ ] | \berror[ ](?:in:|code\b|pulling) | \bError[ ]\d+: | \bfailed[ ]?:[ ]  # libraries
    | what\(\): | Assertion.{1,200}failed  # C++
    | :[ ](?:(?:command[ ])?not[ ]found$ | Permission[ ]denied | No[ ]such[ ]file)  # the shell
"""
# What is said once something else has failed.
ECHO = r"""(?xi)
      (?:closed|reset)[ ]by[ ](?:remote[ ])?peer | broken[ ]?pipe | remote[ ]process[ ]exited
    | watchdog | operations[ ]have[ ]failed | RemoteError | recvValue | EI000[26]  # by other ranks
    | ChildFailedError | exitcode | SIGTERM | SignalException | error_file | ActorDied  # launchers
    | root[ ]cause | EngineDead | (?:engine[ ]?core|WorkerProc).{0,30}fail  # vLLM
    | ERR\d{5} | main[ ]process[ ]disappeared  # torch_npu and CANN
    | exit(?:ed|s)?[ ](?:with[ ])?(?:return[ ]|error[ ])?(?:code|status) | non-zero[ ](?:exit|code)
    | subprocess-exited-with-error | metadata-generation-failed | failed[ ](?:building|to[ ]build)
    | build[ ]stopped | \*\*\*.{0,200}error[ ]\d | ld[ ]returned  # build tools
    | did[ ]not[ ](?:complete|run)[ ]successfully
"""
INSIDE_TRACEBACK = r'Traceback \(|File "|\] {3,}\S|\] *$|above exception'
RANK = r"\[(?:rank|default) ?(\d+)\]"


def is_warning(page: Page, line: Line) -> bool:
    """Whether the program said it in passing, and went on."""
    level = re.search(LEVEL, line.text)
    if level:
        return bool(level["mild"])
    previous = page.before(line, 400).rstrip().rpartition("\n")[2]
    introduced = previous.endswith(":") and "Warning: " in previous
    return introduced or bool(re.search(CARRIES_ON, line.text))


def is_quotation(line: Line) -> bool:
    return bool(re.search(QUOTATION, line.text))


def is_echo(error: str) -> bool:
    return bool(re.search(ECHO, error))


def exception_in(text: str) -> str | None:
    found = re.search(EXCEPTION, text)
    return found[0] if found else None


def error_in(page: Page, line: Line) -> str | None:
    """The error that the line reports, without what stands before it."""
    error = exception_in(line.text)
    if error is None:
        error = message_of(line)
        if not re.search(ERROR, error) or re.search(INSIDE_TRACEBACK, error):
            return None
        if "Traceback (most" in page.after(line, 200):  # a heading; the exception says more
            return None
    return None if is_quotation(line) or is_warning(page, line) else error


def message_of(line: Line) -> str:
    return re.sub(PREFIX, "", line.text, count=1)


def rank_of(page: Page, line: Line) -> int | None:
    """The rank that wrote the line, if other ranks wrote near it."""
    own = re.search(RANK, line.text)
    nearby = set(re.findall(RANK, page.before(line) + page.after(line)))
    return int(own[1]) if own and nearby - {own[1]} else None
