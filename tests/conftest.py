"""Settings for every test. This file runs on Python 3.7 too, with pytest alone."""

import os

import pytest

from hooks.support import language


def pytest_addoption(parser):
    in_ci = os.environ.get("CI") == "true"
    parser.addoption("--thorough", action="store_true", default=in_ci, help="also the slow tests")
    parser.addoption("--slurm", action="store_true", help="also the jobs on a real Slurm")
    parser.addoption("--sequences", type=int, default=12, help="of random changes before a setup")


def pytest_configure(config):
    config.addinivalue_line("markers", "thorough: slow, so it runs only in CI or with --thorough")
    config.addinivalue_line("markers", "slurm: too slow even for CI, so it needs --slurm")
    config.addinivalue_line("markers", "xdist_group(name): tests that share one xdist worker")
    # Tests start many torch processes side by side; a thread pool in each only slows them.
    os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def start_in_english():
    language.speak({})


@pytest.hookimpl(tryfirst=True)  # Before xdist reads the groups.
def pytest_collection_modifyitems(config, items):
    """Tests that use the fake host take turns, since there is only one."""
    if not config.getoption("slurm"):
        left_out = [item for item in items if item.get_closest_marker("slurm")]
        items[:] = [item for item in items if item not in left_out]
        config.hook.pytest_deselected(items=left_out)
    for item in items:
        if "engine" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.xdist_group("engine"))
        if item.get_closest_marker("thorough") and not config.getoption("thorough"):
            item.add_marker(pytest.mark.skip(reason="slow: add --thorough"))
