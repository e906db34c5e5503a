"""A container that exists only to become a layer.

A commit keeps the variables that a container was created with, and none that only `exec` was
given. So a proxy or a token goes to `exec` alone.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from hooks.host.engine import Engine
from hooks.host.launch import IDLE
from hooks.support.errors import Failure
from hooks.support.secrets import is_secret

CREATE_SECONDS = 600


@dataclass(frozen=True)
class Scratch:
    engine: Engine
    id: str
    engines_variables: Mapping[str, str]  # the proxies that the engine gives every container

    def run(
        self,
        *command: str,
        flags: Sequence[str] = (),
        variables: Mapping[str, str] | None = None,
        input: bytes = b"",
    ) -> subprocess.CompletedProcess[bytes]:
        """Returns what it printed. Its errors are shown."""
        words, hidden = self._exec(flags, variables or {})
        return subprocess.run([*words, *command], input=input, stdout=subprocess.PIPE, env=hidden)

    def show(self, *command: str, flags: Sequence[str], variables: Mapping[str, str]) -> int:
        words, hidden = self._exec(flags, variables)
        command = (*words, *command)
        return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=hidden)

    @contextmanager
    def unpacking(self) -> Iterator[IO[bytes]]:
        """A stream for a tar file, which lands at the container's root."""
        command = [self.engine.program, "cp", "-", f"{self.id}:/"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as copying:
            assert copying.stdin
            yield copying.stdin
        if copying.returncode:
            raise Failure("The files could not be copied into the image; the cause is above.")

    def commit(self) -> str:
        """Returns the image's ID."""
        form = ["--format=docker", "--quiet"] if self.engine.podman else []
        command = [self.engine.program, "commit", *form, '--change=CMD ["bash"]', self.id]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        if done.returncode:
            raise Failure(f"`{self.engine.program} commit` failed; its message is above.")
        return done.stdout.split()[-1]

    def _exec(
        self, flags: Sequence[str], variables: Mapping[str, str]
    ) -> tuple[list[str], dict[str, str]]:
        """A secret goes by its name, since other users of the host can read a command line."""
        secret = {name: value for name, value in variables.items() if is_secret(name, value)}
        given = [
            f"--env={name}" if name in secret else f"--env={name}={value}"
            for name, value in variables.items()
        ]
        words = [self.engine.program, "exec", "--interactive", *flags, *given, self.id]
        return words, {**os.environ, **secret}


@contextmanager
def scratch(
    engine: Engine, image: str, flags: Sequence[str], variables: Mapping[str, str]
) -> Iterator[Scratch]:
    """`variables` go into the image that is committed from it."""

    def create(kept: Mapping[str, str]) -> str:
        given = [f"--env={name}={value}" for name, value in kept.items()]
        words = ["create", *flags, *given, "--entrypoint=", image, "/bin/sh", "-c", IDLE]
        return _answer(engine, *words).split()[-1]

    container = create(variables)
    try:
        inherited = _variables_of(engine, "image", image)
        added = {
            name: value
            for name, value in _variables_of(engine, "container", container).items()
            if name.lower().endswith("_proxy") and value != inherited.get(name)
        }
        if added:  # from ~/.docker/config.json, or by Podman from our own variables
            engine.call("rm", container, quiet=True)
            container = create({**variables, **dict.fromkeys(added, "")})
        engine.call("start", container, quiet=True)
        yield Scratch(engine, container, added)
    finally:
        engine.ask("rm", "--force", "--volumes", container, timeout=CREATE_SECONDS)


def _variables_of(engine: Engine, kind: str, name: str) -> dict[str, str]:
    pairs = json.loads(_answer(engine, kind, "inspect", name))[0]["Config"]["Env"] or []
    return dict(pair.partition("=")[::2] for pair in pairs)


def _answer(engine: Engine, *words: str) -> str:
    answer = engine.ask(*words, timeout=CREATE_SECONDS)
    if answer.status != 0:
        raise Failure(f"`{engine.program} {words[0]}` failed: {answer.errors.strip()}")
    return answer.output
