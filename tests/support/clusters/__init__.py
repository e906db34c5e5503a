"""A registry, Kubernetes and Slurm on this machine. lib.sh says what they may and may not touch."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from hooks.verify.collective import free_port
from tests.support.cards import smi_script
from tests.support.hardware import DRIVERS, driver_files
from tests.support.host import TIME_LIMIT, Result

HERE = Path(__file__).parent


class Service:
    def __init__(self, name, folder):
        self.name, self.folder = name, folder

    def call(self, verb, *words, input="", env=None):
        done = subprocess.run(
            [HERE / f"{self.name}.sh", verb, self.folder, *words],
            env={**os.environ, **(env or {})},
            input=input.encode(),
            capture_output=True,
            timeout=TIME_LIMIT,
        )
        streams = (text.decode(errors="replace") for text in (done.stdout, done.stderr))
        return Result(done.returncode, *streams)

    def run(self, *command, input=""):
        """Run kubectl or sbatch where it reaches the cluster."""
        return self.call("run", *command, input=input)


@contextmanager
def started(name, folder, **env):
    """`folder` keeps the packages for the next run, and the logs in NAME/state."""
    service = Service(name, folder)
    service.call("down").ok()  # what an interrupted run left
    service.call("up", env=env).ok()
    try:
        yield service
    finally:
        service.call("down").ok()


@contextmanager
def registry(folder):
    """Yields its address, which is the same inside the clusters."""
    port = free_port()
    with started("registry", folder, PORT=str(port)):
        yield f"127.0.0.1:{port}"


def push(folder, engine, image):
    """As `docker push`, less the minutes that it and each node would spend on gzip."""
    flags = [f"--src-daemon-host=unix://{engine}/docker.sock", "--dest-tls-verify=false"]
    places = [f"docker-daemon:{image}", f"docker://{image}"]
    Service("registry", folder).run("copy", "--preserve-digests", *flags, *places).ok()


def fit(folder, vendor):
    """Give the nodes of the clusters that start from now on this vendor's driver."""
    usual = DRIVERS[vendor]
    tool = smi_script(vendor, usual.chip, usual.version, sys.executable)
    for name, text in {**driver_files(vendor, usual.version), usual.smi: tool}.items():
        path = folder / "files" / name.lstrip("/")
        (path if text is None else path.parent).mkdir(parents=True, exist_ok=True)
        if text is not None:
            path.write_text(text)
            path.chmod(0o755)
