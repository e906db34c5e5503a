import io
import shutil
import sys
from typing import NamedTuple

import pytest

from accelbox import cli, source
from hooks.support.indexes import DEFAULT_INDEX
from tests.support.render import commit_all, remember_parsing


class Run(NamedTuple):
    status: int
    out: str
    err: str

    def ok(self):
        assert self.status == 0, self.out + self.err
        return self


@pytest.fixture
def accelbox(capsys, monkeypatch, tmp_path):
    """Run the command in this process, on a host without cards and without a terminal."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COPIER_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr("accelbox.detect.run_smi", lambda host: None)

    def run(*args, input=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(input.encode())))
        return Run(cli.main([str(arg) for arg in args]), *capsys.readouterr())

    return run


@pytest.fixture(scope="session", autouse=True)
def as_a_wheel(tmp_path_factory):
    """The checkout's own history must not matter, so the command gets a copy without it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "TEMPLATE", source.copy_installed(tmp_path_factory.mktemp("wheel")))
        yield


@pytest.fixture(scope="session", autouse=True)
def in_no_region():
    """Nor must this machine's locale or its pip."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("accelbox.region.current_locale", lambda: "C")
        patch.setattr("accelbox.region.pip_index", lambda: DEFAULT_INDEX)
        yield


@pytest.fixture(scope="session", autouse=True)
def render_quickly():
    remember_parsing()


@pytest.fixture(scope="session")
def generated(tmp_path_factory, as_a_wheel):
    folder = tmp_path_factory.mktemp("generated")
    answers = ["-d", "vendor=ascend", "-d", "chip=910b", "-d", "cann_version=9.0.0"]
    assert cli.main(["new", str(folder), "--defaults", *answers]) == 0
    commit_all(folder)
    return folder


@pytest.fixture
def repo(generated, tmp_path):
    """A committed repository with a container for CANN 9.0.0."""
    return shutil.copytree(generated, tmp_path / "我的 repo")
