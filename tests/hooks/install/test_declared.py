"""Setup installs the repository's own declaration, fitted to the image."""

import json

import pytest

from tests.support import gitrepos

SOURCE = "https://example.com"
CATALOG = {
    "cuda_vendors": ["cuda"],
    "harmless": [],
    "cuda_only": [
        {"names": ["fused"], "modules": [], "why": "it needs CUDA", "advice": "", "source": SOURCE}
    ],
    "tied_to_torch": {},
    "brings": [],
    "torch_requires": {"releases": {}},
    "cuda_indexes": [{"pattern": "cu121"}],
    "conda": {"names": {}, "not_python": []},
    "slow_to_build": [],
    "build_modules": {},
    "system_libraries": [],
}
AUTO = {"name": "requirements", "requirements": "auto"}


def prepare(container, adapt=True, step=AUTO, **files):
    (container.folder / "hooks/porting.json").write_text(json.dumps(CATALOG))
    container.provide("torch", "2.7.1+cpu")
    container.generate(adapt=adapt, steps=[step])
    for name, text in files.items():
        path = container.repository / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)


@pytest.mark.thorough
def test_a_package_is_adapted_once_and_a_rebuild_needs_no_index(container):
    container.use("uv")
    files = gitrepos.project_files("model", requires=["torch==2.3.1", "trainer"])
    prepare(container, **files)
    container.publish("trainer", requires=["fused>=2", "plain", "torch"])
    container.publish("plain")

    first = container.setup()
    assert "unpinned torch==2.3.1" in first
    assert "dropped fused (needed by trainer): it needs CUDA" in first
    assert container.evaluate("plain") == "1.0"
    assert container.evaluate("torch", "VENDOR") == "True"
    assert container.evaluate("model", "__file__").startswith(str(container.repository))
    assert not [path for path in container.index.requests if "fused" in path or "torch" in path]

    del container.index.requests[:]
    idle = container.setup()
    assert "requirements: unchanged" in idle
    assert "dropped fused" in idle
    container.rebuild()
    assert "running the build code" not in container.setup()
    assert container.evaluate("trainer") == "1.0"
    assert container.index.requests == []


@pytest.mark.thorough
def test_lines_are_adapted_with_either_installer_and_an_edit_is_noticed(either):
    text = "--extra-index-url http://127.0.0.1:9/cu121\ntorch==2.3.1\nfused\nplain\n"
    prepare(either, **{"requirements.txt": text})
    either.publish("plain")
    either.publish("added")
    assert "dropped fused (requirements.txt, line 3)" in either.setup()
    assert (either.repository / "requirements.txt").read_text() == text

    (either.repository / "requirements.txt").write_text(text + "added\n")
    either.setup()
    assert either.evaluate("added") == "1.0"


@pytest.mark.thorough
def test_a_repository_that_cannot_be_built_still_gets_its_dependencies(fast):
    build = '[build-system]\nrequires = []\nbuild-backend = "absent"\n'
    project = '[project]\nname = "model"\nversion = "1"\ndependencies = ["plain"]\n'
    prepare(fast, **{"pyproject.toml": build + project})
    fast.publish("plain")
    assert "is not installed as a package" in fast.setup()
    assert fast.evaluate("plain") == "1.0"


@pytest.mark.thorough
def test_a_source_release_that_imports_torch_is_built_against_the_image(container):
    container.use("uv")
    prepare(container, **{"requirements.txt": "scatter\nplain\n"})
    container.publish("plain")
    container.publish_source("scatter", while_building="\nimport torch\nassert torch.VENDOR\n")
    container.setup()
    assert container.evaluate("scatter", "__name__") == "scatter"
    assert not [path for path in container.index.requests if "torch" in path]


@pytest.mark.thorough
def test_so_is_one_that_misses_torch_in_its_own_words(either):
    prepare(either, **{"requirements.txt": "scatter\n"})
    script = "\ntry:\n    import torch\nexcept ImportError as error:\n"
    script += "    raise ImportError('PyTorch is required to install this.') from error\n"
    either.publish_source("scatter", while_building=script + "assert torch.VENDOR\n")
    either.setup()
    assert either.evaluate("scatter", "__name__") == "scatter"


@pytest.mark.thorough
def test_a_damaged_cache_costs_only_time(container):
    container.use("uv")
    prepare(container, **{"requirements.txt": "trainer\n"})
    container.publish("trainer", requires=["fused"])
    container.setup()
    for path in container.cache.rglob("*"):
        if path.is_file() and not path.is_symlink():
            path.write_bytes(b"damaged")
    container.rebuild()
    assert "dropped fused" in container.setup()
    assert container.evaluate("trainer") == "1.0"


def test_a_container_of_the_first_release_installs_no_more_and_says_how_to(container):
    step = {"name": "requirements", "requirements": "requirements.txt", "optional": True}
    prepare(container, None, step, **gitrepos.project_files("model", requires=["plain"]))
    output = container.setup()
    assert "declares in pyproject.toml is not installed" in output
    assert "-d requirements_file=auto -d adapt=true" in output
    assert container.index.requests == []


@pytest.mark.thorough
def test_a_repository_that_declares_nothing_is_told_so(container):
    prepare(container)
    assert "declares no dependencies" in container.setup()
