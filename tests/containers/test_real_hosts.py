"""Habits of real engines, vendors' images and hubs, each given to a stand-in."""

import hashlib
import json

import pytest

from tests.support import loopback
from tests.support.render import commit_all, git, render, snapshot, update

ASCEND = "/usr/local/Ascend"
# Docker's cache would otherwise bring layers that were built under another umask.
UNCACHED = "ENV BUILT_ON=openeuler"


def reach_ready(host, repo):
    assert f"{repo.name} is ready." in host.up(repo).ok().output


def in_terminal(host, repo, line):
    """The last line that a command prints in a new terminal, which must start without complaint."""
    done = host.terminal(repo, "bash", "-ic", line).ok()
    assert "/etc/" not in done.stderr
    return done.stdout.splitlines()[-1]


def test_no_shell_on_ascend_imports_torch(host):
    repo = host.home / "model"
    render(repo, vendor="ascend", stack="image")
    host.fit("ascend")
    torch = "/usr/local/python3.11.2/lib/python3.11/dist-packages/torch"
    old_abi = f"RUN echo 'compiled_with_cxx11_abi = lambda: False' >>{torch}/__init__.py"
    loaded_by_core = f"{torch}/_opaque_base.py"
    core_needs_the_rest = f"RUN echo 'from torch import _load_global_deps' >>{loaded_by_core}"
    host.stand_in(repo, "cann-torch", old_abi, core_needs_the_rest)
    reach_ready(host, repo)

    notes = "/tmp/atb-asked-torch-0"
    host.exec(repo, "rm", "-f", notes).ok()
    for flags in ("-lc", "-ic", "-lic"):
        assert host.exec(repo, "bash", flags, "echo $ATB_CXX_ABI").ok().stdout == "0\n"
    assert host.exec(repo, "test", "-e", notes).returncode == 1

    host.exec(repo, "sed", "-i", "$d", loaded_by_core).ok()  # now the core answers, for itself
    host.exec(repo, "bash", "/opt/accelbox/image/abi.sh", "script", "option").ok()
    assert host.exec(repo, "cat", "/opt/accelbox/torch-abi").stdout == "1\n"


def test_the_operator_compilers_files_do_not_block_an_update(host, tmp_path):
    template = snapshot(tmp_path / "template")
    commit_all(template)
    repo = host.home / "model"
    folder = render(repo, template, vendor="ascend", stack="image")
    litter = ["fusion_result.json", "kernel_meta/a.o", "src/kernel_meta_temp_1/a.o"]
    compile_operator = f"for file in {' '.join(litter)}; do install -D /dev/null $file; done"
    check = {"name": "compile", "command": ["sh", "-c", compile_operator]}
    (folder / "custom.json").write_text(json.dumps({"checks": [check]}))
    commit_all(repo)
    host.fit("ascend")
    host.stand_in(repo, "cann-torch")
    reach_ready(host, repo)

    assert all((repo / file).exists() for file in litter)
    assert git(repo, "status", "--porcelain") == ""
    update(repo, shm_size="8g")
    assert "8g" in (folder / "devcontainer.json").read_text()


@pytest.mark.parametrize("case", ["no install record", "stub first in the image"])
def test_the_driver_comes_before_canns_stub(host, case):
    repo = host.home / "model"
    host.fit("ascend")
    driver = f"{ASCEND}/driver/lib64/driver"
    compiler = ["docker", "run", "--network=none", f"--volume={driver}:/out", "stand-in:cann"]
    host.run(*compiler, "make-library", "/out/libascend_hal.so", "driver").ok()
    if case == "no install record":  # The vendor's runtime did not always mount that file.
        render(repo, vendor="ascend", stack="image", access="runtime")
        host.stand_in(repo, "cann-torch")
    else:  # As in the images of CANN 8.5.2.
        render(repo, vendor="ascend", stack="image")
        stub = f"{ASCEND}/ascend-toolkit/latest/devlib"
        host.stand_in(repo, "cann-torch", f"ENV LD_LIBRARY_PATH={stub}:$LD_LIBRARY_PATH")
    (repo / "origin.py").write_text(
        "import ctypes\n"
        "origin = ctypes.CDLL('libascend_hal.so').origin\n"
        "origin.restype = ctypes.c_char_p\n"
        "print(origin().decode())\n"
    )
    assert "is ready." in host.box(repo, "run", "--", "true").ok().stderr

    child = "import subprocess; subprocess.run(['python3', 'origin.py'], check=True)"
    commands = {
        "python": ["python3", "origin.py"],
        "its child": ["python3", "-c", child],
        "script": ["bash", "-c", "python3 origin.py"],
        "login shell": ["bash", "-lc", "python3 origin.py"],
    }
    loaded = {
        name: host.box(repo, "run", "--", *words).ok().stdout for name, words in commands.items()
    }
    assert loaded == dict.fromkeys(commands, "driver\n")


def test_an_ordinary_user_on_openeulers_docker(host):
    repo = host.home / "model"
    render(repo, vendor="ascend", stack="image", user="host", packages=["six"])
    commit_all(repo)
    host.fit("ascend")
    host.use_openeuler_docker()
    host.stand_in(repo, "cann-torch", UNCACHED, "RUN test $(umask) = 0027")
    host.login("alice", 1234)
    reach_ready(host, repo)

    assert host.exec(repo, "sh", "-c", "umask").ok().stdout == "0027\n"
    host.terminal(repo, "bash", "-lc", "python -c 'import six' && uv --version && git status").ok()
    # Root's files in the repository must be readable by the host's user.
    host.exec(repo, "box", "lock", user="root").ok()
    host.run("cat", repo / ".devcontainer/box.lock").ok()


def test_a_flagos_image_with_an_ordinary_user(host):
    repo = host.home / "model"
    render(repo, vendor="hygon", user="host")
    host.fit("hygon", cards=[0])
    host.stand_in(repo, "hygon")
    host.login("alice", 1234)
    reach_ready(host, repo)  # though the interpreter lies under /root

    host.exec(repo, "bash", "-n", "/etc/bash.bashrc").ok()
    (repo / "which.py").write_text("import pkgutil; print(pkgutil.get_loader('triton').path)")
    for line, compiler in (
        ("python3 which.py", "flagtree"),
        ("compiler triton; python3 which.py", "triton"),
        ("compiler triton; bash -c 'python3 which.py'", "triton"),
    ):
        assert in_terminal(host, repo, line) == f"/opt/{compiler}/triton/__init__.py"


WEIGHTS = b"weights"


class HubMirror(loopback.Handler):
    """Passes on the hub's Xet headers, and has no route for the token that they lead to."""

    def do_GET(self):
        if "/resolve/" not in self.path:
            return self.reply(404)
        digest = hashlib.sha256(WEIGHTS).hexdigest()
        token_route = f"{self.server.url}/api/models/org/tiny/xet-read-token/main"
        headers = {
            "ETag": f'"{digest}"',
            "X-Repo-Commit": digest[:40],
            "X-Xet-Hash": digest,
            "X-Xet-Refresh-Route": token_route,
        }
        return self.reply(200, WEIGHTS, headers.items())

    do_HEAD = do_GET


def test_large_files_come_through_a_hub_mirror(host):
    repo = host.home / "model"
    download = [
        "python3",
        "-c",
        "from huggingface_hub import hf_hub_download\n"
        "print(open(hf_hub_download('org/tiny', 'model.safetensors')).read())",
    ]
    with loopback.serve(HubMirror) as hub:
        answers = {"addresses": {"huggingface": hub.url}, "packages": ["huggingface_hub[hf_xet]"]}
        render(repo, vendor="cpu", stack="image", **answers)
        host.stand_in(repo, "plain-torch")
        reach_ready(host, repo)

        assert host.exec(repo, *download, env={"HF_HUB_DISABLE_XET": "0"}).returncode == 1
        assert any("xet-read-token" in path for path in hub.requests)
        assert host.exec(repo, *download).ok().stdout == "weights\n"
