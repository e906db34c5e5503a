"""What the user asked to run, and the lines of a shell script that would undo its placement."""

from __future__ import annotations

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Mapping, Sequence

from ..support.errors import BadInput
from ..support.files import decode, read_bytes
from ..support.language import later, tr

TORCHRUN = Path(__file__).with_name("torchrun.py")
USAGE = later(
    "After --, give a Python script, a shell script or -m MODULE, and then its arguments."
)
SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#![^\n]*[/ ](?:ba|da)?sh\b")
# NAME=value and --name value, where nothing in the value is expanded.
LITERAL = r"""(?P<quote>["']?)(?P<value>\w[\w.:-]*)(?P=quote)(?=[\s;&|)"'\\]|$)"""
PLACING = "NNODES|NODE_RANK|MASTER_ADDR|NPROC_PER_NODE"  # any port will do, if all share it
PER_NODE = ("NPROC_PER_NODE", "GPUS_PER_NODE", "NPUS_PER_NODE")
ASSIGNMENT = re.compile(rf"(?<![\w$-])(?<!\$.)(?P<name>{PLACING}|[GN]PUS_PER_NODE)={LITERAL}")
FLAG = re.compile(rf"(?i)--(?P<name>{PLACING.replace('_', '[-_]')})(?:=|\s+){LITERAL}")
TAKES_PART = re.compile(rf"{PLACING}|RANK|torchrun|distributed\.run|launch|\.sh\b")


@dataclass(frozen=True)
class Script:
    kind: str  # python, module or shell
    name: str
    arguments: Sequence[str]

    @classmethod
    def parse(cls, words: Sequence[str], folder: Path = Path()) -> Script:
        """People also type the interpreter, as in `python -u train.py` and `bash run.sh`."""
        first, *rest = words or [""]
        if re.fullmatch(r"python[\d.]*", first):
            return cls.parse(rest[1:] if rest[:1] == ["-u"] else rest, folder)
        if first == "torchrun":
            raise BadInput(tr("`box launch` starts torchrun itself. {usage}", usage=USAGE()))
        kind = {"-m": "module", "bash": "shell", "sh": "shell"}.get(first)
        if kind:
            first, *rest = rest or [""]
        if not first or first.startswith("-"):
            raise BadInput(USAGE())
        return cls(kind or ("shell" if _is_shell(folder / first) else "python"), first, rest)

    @property
    def command(self) -> list[str]:
        """A shell script starts its own torchrun, so it runs once."""
        runner = ["bash"] if self.kind == "shell" else [sys.executable, str(TORCHRUN), self.kind]
        return [*runner, self.name, *self.arguments]

    def require_runnable(self) -> None:
        if self.kind != "module" and not os.path.isfile(self.name):
            raise BadInput(
                tr(
                    "There is no file {name} in {folder}. {usage}",
                    name=self.name,
                    folder=os.getcwd(),
                    usage=USAGE(),
                )
            )
        if self.kind == "shell" and re.search(
            rb"\r\n|\0|\A\xef\xbb\xbf", read_bytes(Path(self.name))
        ):
            raise BadInput(
                tr(
                    "bash cannot run {name} as Windows saves it. "
                    "Save it as UTF-8, with LF line endings and no byte order mark.",
                    name=self.name,
                )
            )

    def warnings(
        self, nodes: int, processes: int, master: str | None = None, folder: Path = Path()
    ) -> Iterator[str]:
        """What in a shell script works against a job of this shape."""
        path = folder / self.name
        if self.kind != "shell" or not os.path.isfile(path):
            return
        lines = decode(read_bytes(path), path, "replace").split("\n")
        code = [re.sub(r"(?:^|\s)#.*", "", line) for line in lines]
        right: dict[str, object] = dict.fromkeys(PER_NODE, processes)
        # On several nodes, a literal rank that is right here is wrong on every other.
        right.update({"NODE_RANK": None, "MASTER_ADDR": master} if nodes > 1 else {"NODE_RANK": 0})
        right.update(NNODES=nodes)
        keeps_status = any("pipefail" in line or "PIPESTATUS" in line for line in code)
        for number, line in enumerate(code, 1):
            where = tr("{name}, line {number}", name=self.name, number=number)
            for remark in _overrulings(line, right):
                yield tr("{where}: {remark}", where=where, remark=remark)
            if nodes > 1 and "--standalone" in line:
                yield tr(
                    "{where}: with --standalone, each node trains alone. Remove it.", where=where
                )
            if re.search(r"\|&?\s*tee\b", line) and not keeps_status:
                yield tr(
                    "{where}: `| tee` hides a failure. Begin the script with: set -o pipefail",
                    where=where,
                )
        if nodes > 1 and not any(map(TAKES_PART.search, code)):
            yield tr(
                "{name} names neither torchrun nor NODE_RANK, so each node may train alone. "
                "Start its program with torchrun, or give the program to `box launch` itself.",
                name=self.name,
            )


def _overrulings(line: str, right: Mapping[str, object]) -> Iterator[str]:
    for found in [*ASSIGNMENT.finditer(line), *FLAG.finditer(line)]:
        name, value = found["name"].upper().replace("-", "_"), found["value"]
        if str(right.get(name, value)) != value:
            defaulted = name + "=${" + name + ":-" + value + "}"
            fix = f'--{found["name"]} "${name}"' if found.re is FLAG else defaulted
            yield tr("{setting} overrules the job. Write: {fix}", setting=found[0], fix=fix)


def _is_shell(path: Path) -> bool:
    if path.suffix.lower() in (".sh", ".bash"):
        return True
    if not os.path.isfile(path):
        return False
    with path.open("rb") as file:
        return bool(SHEBANG.match(file.read(200)))
