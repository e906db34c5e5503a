"""Bake an image of a repository that has been opened, bake it again, and start it."""

from collections.abc import Iterator
from pathlib import Path

from bench.measure import Row, faster, seconds, spread
from tests.support import render
from tests.support.host import Host

TAG = "baked:bench"


def run(host: Host, repo: Path, first_import: list[str], reference: list[float]) -> Iterator[Row]:
    """`reference` is the hand-written container's first open, and sets the number of rounds."""

    def bake() -> None:
        host.accelbox("image", repo, "--tag", TAG).ok()

    def start() -> None:
        host.run("docker", "run", "--rm", "--network=none", TAG, *first_import).ok()

    render.commit_all(repo)
    first, again, started = [], [], []
    for number in range(len(reference)):
        for memory in (host.home / ".accelbox").rglob("baked.json"):
            memory.unlink()
        first.append(seconds(bake))
        (repo / "train.py").write_text(f"SEED = {number}\n")
        again.append(seconds(bake))
        started.append(seconds(start))
    yield Row("First bake, after the container has been opened", "", spread(first), "", "", True)
    yield faster("Bake after a code change, against the first bake", first, again, 5)
    yield faster("Start of the baked image, against a first open", reference, started, 5)
