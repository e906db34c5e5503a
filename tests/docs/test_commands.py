"""The commands of the READMEs and the tutorials work as written, and print what is shown."""

import shutil

import pytest

from tests.containers.conftest import engine  # noqa: F401
from tests.docs import pages
from tests.docs.server import shared_server
from tests.support import gitrepos, wheels
from tests.support.render import ROOT, box_json

READMES = ["README.md", "README.zh-CN.md"]
TUTORIALS = ["docs/tutorial.md", "docs/tutorial.zh-CN.md"]
GIT_IDENTITY = {"EMAIL": "mei@example.com", "GIT_AUTHOR_NAME": "Mei", "GIT_COMMITTER_NAME": "Mei"}
ADDER = """
import sys, torch, mingpt

device = "cuda" if torch.cuda.is_available() else "cpu"
print("running on device", device)
model = torch.nn.Linear(2, 1).to(device)
optimiser = torch.optim.AdamW(model.parameters())
for step in range(0, int(sys.argv[1].removeprefix("--trainer.max_iters=")), 100):
    numbers = torch.rand(8, 2).to(device)
    loss = (model(numbers) - numbers.sum(1, keepdim=True)).square().mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
print(f"iter {step}: train loss {loss.item()}")
"""
# minGPT's shape: only setup.py declares anything, and one module imports what it does not declare.
MINGPT = {
    ".gitignore": "__pycache__/\n",
    "setup.py": "import setuptools\n"
    "setuptools.setup(name='minGPT', packages=['mingpt'], install_requires=['torch'])\n",
    "mingpt/__init__.py": "",
    "mingpt/bpe.py": "\n" * 12 + "import regex\nif __name__ == '__main__': pass\n",
    "projects/adder/adder.py": ADDER,
}


@pytest.fixture(scope="module")
def server(engine, tmp_path_factory):  # noqa: F811
    """One for all pages, so that what they install into ~/accelbox/.venv is downloaded once."""
    with shared_server(engine, tmp_path_factory.mktemp("server")) as server:
        gitrepos.Repository(server.git_host.folder / "karpathy/minGPT").commit(MINGPT)
        wheels.write_wheel(server.index, "regex")
        yield server


@pytest.mark.parametrize("english, chinese", [READMES, TUTORIALS])
def test_the_languages_differ_only_in_two_answers(english, chinese):
    def commands(page):
        return [command for block in pages.blocks(ROOT / page) for command in block.commands]

    own_answers_removed = [
        command.replace(" -d language=zh", "").replace(" -d mirror=huawei", "")
        for command in commands(chinese)
    ]
    assert own_answers_removed == commands(english)


def test_shown_output_is_compared():
    block = pages.Block("", shown=["  pass  torch ...+cpu", "FAIL", "is ready."])
    assert block.missing_from("pass torch   2.7.1+cpu\nis ready") == ["FAIL", "is ready."]


def generate(server, block):
    server.log_in("accelbox")
    repository = server.host.home / "my-model"
    shutil.rmtree(repository, ignore_errors=True)
    server.type(block.script)
    return repository


@pytest.mark.thorough
def test_readme(server):
    first, run_tests, update = pages.blocks(ROOT / READMES[0])
    repository = generate(server, first)
    assert box_json(repository / ".devcontainer")["sdk"]["version"] == "9.1.0"

    # The run that we are in shows that `tests/run` can install torch and the rest, which is slow.
    # So here it finds pytest installed already, and is held to one file.
    server.type(
        ".venv/bin/pip install -q pytest-xdist && cp pyproject.toml .venv/installed-from.toml"
    )
    one_test = {"PYTEST_ADDOPTS": "tests/hooks/support/test_secrets.py"}
    assert " passed" in server.type(run_tests.script, one_test)

    server.type(update.script)
    assert "cann:9.0.0" in (repository / ".devcontainer/Dockerfile").read_text()


@pytest.mark.thorough
def test_chinese_readme(server):
    """Only its first command is its own."""
    english, chinese = (pages.blocks(ROOT / page) for page in READMES)
    assert chinese[1:] == english[1:]
    assert "language: zh" in (generate(server, chinese[0]) / ".copier-answers.yml").read_text()


def follow(server, blocks):
    server.log_in()
    shutil.rmtree(server.host.home / "minGPT", ignore_errors=True)
    for block in blocks:
        if "box run" in block.script:
            server.publish_image_and_packages()
        if block.in_container:
            output = server.type_in_container(block.script)
        else:
            output = server.type(block.script, GIT_IDENTITY)
        assert block.missing_from(output) == [], output
    assert server.type("git status --porcelain && docker ps --quiet") == ""


@pytest.mark.thorough
def test_tutorial(server):
    follow(server, pages.blocks(ROOT / TUTORIALS[0]))


@pytest.mark.thorough
def test_chinese_tutorial(server):
    """Its own answers are taken to ready. From there it is the English one, which runs in full."""
    english, chinese = (pages.blocks(ROOT / page) for page in TUTORIALS)
    rest = 1 + next(at for at, block in enumerate(chinese) if "box run" in block.script)
    for ours, theirs in zip(chinese[rest:], english[rest:], strict=True):
        assert (ours.commands, ours.in_container) == (theirs.commands, theirs.in_container)
        assert ours.missing_from("\n".join(theirs.shown)) == []
    follow(server, [*chinese[:rest], chinese[-1]])
