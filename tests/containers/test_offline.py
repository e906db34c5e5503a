"""A bundle made in one engine opens in a second, which has no image and no network."""

import subprocess
import sysconfig
import tarfile
from pathlib import Path

import pytest

from tests.support import gitrepos, render, wheels
from tests.support.host import Host

ENGINE_SCRIPT = Path(__file__).parents[1] / "support/engine.sh"
PERSONAL = ".devcontainer/local/devcontainer.json"
SECRET = "planted-Secret-4711"
PACKAGES = f"{render.ROOT / 'src'}:{sysconfig.get_path('purelib')}"
MOST_MEMORY_KB = 200_000
# The most that the command, or any program that it waited for, held at once.
MEASURED = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""
PYPROJECT = """\
[build-system]
requires = ["setuptools"]
[project]
name = "{0}"
version = "1"
dependencies = ["helper"]
"""
SETUP_PY = """\
from setuptools import Extension, setup
setup(packages=["{0}"], ext_modules=[Extension("{0}.fast", ["fast.c"])])
"""
USE = """
import ctypes, glob, demo, helper, model
modules = [glob.glob(f"{package.__path__[0]}/fast*.so")[0] for package in (demo, model)]
print(demo.WHO, sum(ctypes.CDLL(module).answer() for module in modules))
"""


@pytest.fixture
def isolated(engine):
    folder = engine.with_name(f"{engine.name}-isolated")
    subprocess.run([ENGINE_SCRIPT, "isolate", folder], check=True)
    try:
        yield Host(folder)
    finally:
        subprocess.run([ENGINE_SCRIPT, "stop", folder], check=True)


def compiled_project(name):
    """Its build fetches setuptools, so a host with no network cannot repeat it."""
    return {
        "pyproject.toml": PYPROJECT.format(name),
        "setup.py": SETUP_PY.format(name),
        "fast.c": "int answer(void) { return 21; }\n",
        f"{name}/__init__.py": 'WHO = "upstream"\n',
        ".gitignore": "*.so\n*.egg-info/\n__pycache__/\nbuild/\n.env\n",
    }


def measured(host, *command, **options):
    result = host.run("python3", "-c", MEASURED, *command, **options).ok()
    peak = int(result.stdout.split()[-1])
    print(f"{' '.join(map(str, command))}: {peak} kB")
    assert peak < MOST_MEMORY_KB
    return result


def holding(bundle, text):
    """The members outside the image that hold the text."""
    with tarfile.open(bundle) as archive:
        files = (each for each in archive if each.isfile() and not each.name.startswith("image/"))
        return [each.name for each in files if text.encode() in archive.extractfile(each).read()]


def test_a_bundle_opens_with_no_network(host, isolated, index, git_host):
    repo, bundle = host.home / "my 模型", host.home / "离线 bundle.tar"
    gitrepos.Repository(git_host.folder / "demo").commit(compiled_project("demo"))
    gitrepos.Repository(repo).commit(compiled_project("model"))
    wheels.write_wheel(index.folder, "helper", "1.0")
    answers = {"checkouts": [f"{git_host.url}/demo.git"], "stack": "image", "user": "host"}
    render.render(repo, vendor="cpu", **answers)
    (repo / "data").symlink_to("/data")
    render.commit_all(repo)
    host.stand_in(repo, "plain-torch")
    host.login("li", 1500)
    host.box(repo, "run", "--", "true").ok()

    demo = host.home / ".accelbox" / str(repo).lstrip("/") / "default/demo"
    (demo / "demo/__init__.py").write_text('WHO = "edited before"\n')
    (demo / ".env").write_text(SECRET)
    host.run("git", "-C", demo, "remote", "add", "mine", f"http://li:{SECRET}@127.0.0.1/x").ok()
    command = ["python3", "-m", "accelbox", "bundle", repo, "--output", bundle]
    made = measured(host, *command, env={"PYTHONPATH": PACKAGES})
    assert "links out of /workspace: data" in made.stdout
    assert holding(bundle, SECRET) == []
    assert holding(bundle, "edited before") == ["workspace/demo/demo/__init__.py"]

    isolated.login("wang", 2600)
    assert isolated.run("docker", "images", "--all", "--quiet").ok().stdout == ""
    assert isolated.run("git", "ls-remote", f"{git_host.url}/demo.git").returncode != 0
    assert isolated.run("curl", "--silent", index.url).returncode == 7  # cannot connect
    file = bundle.rename(isolated.home / bundle.name)
    isolated.run("tar", "-xkf", file, "--strip-components=1", "repository").ok()
    there = (isolated.home / repo.name).rename(isolated.home / "another name")
    measured(isolated, "python3", ".devcontainer/box", "load", file, cwd=there)

    first = isolated.box(there, "run", "--", "python3", "-c", USE).ok()
    assert "is ready." in first.stderr
    assert first.stdout == "edited before 42\n"
    status = isolated.box(there, "run", "--", "git", "-C", "../demo", "status", "-sb").ok()
    assert status.stdout == "## main...origin/main\n M demo/__init__.py\n"

    demo = isolated.home / ".accelbox" / str(there).lstrip("/") / "default/demo"
    (demo / "demo/__init__.py").write_text('WHO = "edited there"\n')
    assert f"Kept {demo} as it is" in isolated.box(there, "load", file).ok().stdout
    isolated.box(there, "cards", "none").ok()
    assert "is ready." in isolated.up(there, PERSONAL, rebuild=True).ok().output
    edited = isolated.terminal(there, "python3", "-c", USE, config=PERSONAL).ok()
    assert edited.stdout == "edited there 42\n"
    assert isolated.terminal(there, "id", "-u", config=PERSONAL).ok().stdout == "2600\n"
