"""Open and rebuild: accelbox against a hand-written container on the same base image."""

import json
import shutil
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bench import baking
from bench.measure import Row, faster, seconds, spread
from hooks.support.secrets import without_login
from tests.support import registries, render
from tests.support.host import Host

# The requirements of Ascend/MindSpeed-LLM at c77308a1.
REQUIREMENTS = [
    *("numpy", "transformers==5.2.0", "scipy", "sentencepiece", "einops", "datasets"),
    *("pyarrow<=24.0.0", "pybind11", "peft", "tiktoken", "ray", "mistral_common"),
]
FIRST_IMPORT = ["python3", "-c", "import torch, transformers, datasets, peft"]
FIRST_OPEN, REBUILD = "First open, empty caches, image built", "Rebuild, nothing changed"
ONE_MORE = "Rebuild after adding one package"
# Every release of the first that is this new needs an older torch. No index has the second.
IMPOSSIBLE = ["colossalai>=0.4.4", "accelbox-bench-no-such-package"]
TIME_SETUP = """
import subprocess, time
for _ in range(9):
    started = time.perf_counter()
    subprocess.run(["box", "setup", "--no-smoke"], check=True, stdout=subprocess.DEVNULL)
    print(time.perf_counter() - started)
"""
# A real extension, whose build is stretched to a minute so that every machine has the same case.
SLOW_PROJECT = {
    "kernels.c": "int answer = 42;\n",
    "setup.py": """
import time
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

class Slow(build_ext):
    def run(self):
        time.sleep(60)
        super().run()

setup(name="kernels", ext_modules=[Extension("_op", ["kernels.c"])], cmdclass={"build_ext": Slow})
""",
}
AFTER_CHANGE = "Rebuild after a Dockerfile change, with a checkout that compiles for a minute"
MARK = "# Add your own instructions here.\n"
# Bytecode is compiled in the background after a first setup, and must not slow the next timing.
UNTIL_IDLE = "while pgrep -f 'hooks[.]install[.]bytecode' >/dev/null; do sleep 0.5; done"
# The CANN toolkit brings packages too, in folders that only accelbox puts on the import path.
LIST_PACKAGES = """
import importlib.metadata, site
for package in importlib.metadata.distributions(path=site.getsitepackages()):
    print(package.name, package.version)
"""

Timings = dict[str, list[float]]


def hand_written(repo: Path, image: str, checkouts: list[str]) -> None:
    """It repeats the catalog's NumPy cap, so that both sides install the same packages."""
    install = "pip install --no-cache-dir"
    commands = [
        f"git clone --depth 1 {url} /opt/{number} && {install} -e /opt/{number}"
        for number, url in enumerate(checkouts)
    ]
    config = {
        "build": {"dockerfile": "Dockerfile", "options": ["--network=host"]},
        "runArgs": ["--network=host"],
        "postCreateCommand": " && ".join([*commands, f"{install} -r requirements.txt 'numpy<2'"]),
    }
    (repo / ".devcontainer").mkdir(parents=True, exist_ok=True)
    (repo / ".devcontainer/devcontainer.json").write_text(json.dumps(config))
    (repo / ".devcontainer/Dockerfile").write_text(f"FROM {image}\n{MARK}")


class Pair:
    """The two repositories, on one base image."""

    def __init__(self, host: Host, git_url: str) -> None:
        self.host, self.git_url = host, git_url
        self.ours, self.theirs = host.home / "ours", host.home / "theirs"
        self.folder = render.render(self.ours, stack="image", checkouts=[f"{git_url}/demo.git"])
        host.fit("ascend")
        index = f"ENV PIP_INDEX_URL={without_login(registries.pip_index())}"
        self.image = host.stand_in(self.ours, "cann-torch", index, index=False)
        hand_written(self.theirs, self.image, [f"{git_url}/demo.git"])
        host.up(self.ours).ok()  # builds the image

    def require(self, *more: str) -> None:
        for repo in (self.ours, self.theirs):
            (repo / "requirements.txt").write_text("\n".join([*REQUIREMENTS, *more]) + "\n")

    def forget(self) -> None:
        containers = self.host.run("docker", "ps", "-aq").stdout.split()
        self.host.run("docker", "rm", "--force", *containers)
        shutil.rmtree(self.host.home / ".accelbox")

    def until_first_import(self, repo: Path) -> float:
        host = self.host
        taken = seconds(
            lambda: (host.up(repo, rebuild=True).ok(), host.exec(repo, *FIRST_IMPORT).ok())
        )
        print(f"{repo.name}: {taken:.1f} s", file=sys.stderr)
        host.exec(repo, "sh", "-c", UNTIL_IDLE).ok()
        return taken


def run(host: Host, git_url: str, rounds: int) -> Iterator[Row]:
    pair = Pair(host, git_url)
    ours, theirs = _open_and_rebuild(pair, rounds)
    yield faster(FIRST_OPEN, theirs[FIRST_OPEN], ours[FIRST_OPEN], 2)
    yield faster(REBUILD, theirs[REBUILD], ours[REBUILD], 3)
    yield faster(ONE_MORE, theirs[REBUILD], ours[ONE_MORE], 3)
    yield _idle(pair)
    yield _same_packages(pair)
    yield from _impossible(pair)
    yield from baking.run(host, pair.ours, FIRST_IMPORT, theirs[FIRST_OPEN])
    yield _after_dockerfile_change(pair, rounds)


def _open_and_rebuild(pair: Pair, rounds: int) -> tuple[Timings, Timings]:
    """The reference keeps nothing, so its two rebuilds would be the same work. It does one."""
    ours: Timings = defaultdict(list)
    theirs: Timings = defaultdict(list)
    for _ in range(rounds):
        pair.forget()
        pair.require()
        ours[FIRST_OPEN].append(pair.until_first_import(pair.ours))
        theirs[FIRST_OPEN].append(pair.until_first_import(pair.theirs))
        ours[REBUILD].append(pair.until_first_import(pair.ours))
        pair.require("tabulate")
        ours[ONE_MORE].append(pair.until_first_import(pair.ours))
        theirs[REBUILD].append(pair.until_first_import(pair.theirs))
    return ours, theirs


def _same_packages(pair: Pair) -> Row:
    by_pip, by_uv = (
        set(pair.host.exec(repo, "python3", "-c", LIST_PACKAGES).ok().stdout.splitlines())
        for repo in (pair.theirs, pair.ours)
    )
    different = ", ".join(sorted(by_uv ^ by_pip)) or "the same versions"
    case = "Packages in the two containers"
    return Row(case, str(len(by_pip)), str(len(by_uv)), different, "the same", by_uv == by_pip)


def _idle(pair: Pair) -> Row:
    printed = pair.host.exec(pair.ours, "python3", "-c", TIME_SETUP).ok().stdout
    idle = [float(word) for word in printed.split()]
    case = "`box setup` with nothing to do, smoke test aside"
    return Row(case, "", spread(idle), "", "under 1 s", statistics.median(idle) < 1)


def _impossible(pair: Pair) -> Iterator[Row]:
    for line in IMPOSSIBLE:
        pair.require(line)
        started = time.perf_counter()
        result = pair.host.exec(pair.ours, "box", "setup", "--no-smoke")
        taken = time.perf_counter() - started
        named = result.returncode == 1 and line in result.output
        case = f"Naming `{line}`, which cannot be met"
        yield Row(case, "", spread([taken]), "", "under 30 s", named and taken < 30)
    pair.require()


def _after_dockerfile_change(pair: Pair, rounds: int) -> Row:
    slow = f"{pair.git_url}/kernels.git"
    (pair.folder / "custom.json").write_text(
        json.dumps({"steps": [{"checkout": slow, "module": ""}]})
    )
    hand_written(pair.theirs, pair.image, [f"{pair.git_url}/demo.git", slow])
    pair.host.exec(pair.ours, "box", "setup", "--no-smoke").ok()
    timings: dict[Path, list[float]] = defaultdict(list)
    for _ in range(rounds):
        for repo in (pair.ours, pair.theirs):
            dockerfile = repo / ".devcontainer/Dockerfile"
            added = f"RUN echo {time.time_ns()} >/changed\n"
            dockerfile.write_text(dockerfile.read_text().replace(MARK, MARK + added))
            timings[repo].append(pair.until_first_import(repo))
    return faster(AFTER_CHANGE, timings[pair.theirs], timings[pair.ours], 5)
