"""The manual's shared server: an ordinary user, Ascend cards, and a proxy that plays the internet.

The manual's commands take the catalog's own image, versions and addresses. So the image is a
stand-in under that name, and the proxy answers for every package index with wheels of its own.
"""

import base64
import os
import shlex
import shutil
import ssl
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import trustme

from tests.support import cards, gitrepos, wheels
from tests.support.host import Host
from tests.support.render import ROOT, box_json, commit_all, snapshot

SITE = "/usr/local/python3.11.2/lib/python3.11/dist-packages"
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
# What an Ascend Dockerfile installs beside torch, and the stand-ins lack.
EMPTY = """absl-py attrs cffi cloudpickle decorator ml-dtypes protobuf psutil pyyaml requests scipy
tornado"""
# torch's optimisers import its compiler, which works without Triton, but not with an empty one.
TRITON = """
import traceback
if any("/torch/" in frame.filename for frame in traceback.extract_stack()):
    raise ImportError("This stand-in for Triton is empty.")
"""


class Server:
    def __init__(self, host, proxy, git_host, authority):
        self.host, self.git_host = host, git_host
        self.index = proxy.folders[0]  # Wheels written here appear on every package index.
        self._authority = authority
        self._through_proxy = {
            "http_proxy": proxy.url,
            "https_proxy": proxy.url,
            "no_proxy": "127.0.0.1",
        }
        self.log_in()

    def log_in(self, folder=""):
        """Start a new shell, in a folder of the user's home."""
        self.folder, self._path = self.host.home / folder, self.host.env["PATH"]

    def type(self, script, env=None):
        """Run commands in the user's shell, which keeps its folder and PATH for the next ones."""
        # Only the user's own pip goes to a real index: the one that this machine's pip uses.
        settings = {name: value for name, value in os.environ.items() if name.startswith("PIP_")}
        network = settings if "pip install" in script else self._through_proxy
        state = self.host.home / ".shell"
        keep = f'printf "%s\\n" "$PWD" "$PATH" >{shlex.quote(str(state))}'
        env = {**network, "PATH": self._path, **(env or {})}
        # `set -e` passes over a failure inside `a && b`, so each line's status is asked for.
        lines = [f"{line}\n[ $? = 0 ] || exit 1" for line in script.splitlines()]
        done = self.host.run("bash", "-c", "\n".join([*lines, keep]), cwd=self.folder, env=env)
        output = done.ok().output
        folder, self._path = state.read_text().splitlines()
        self.folder = Path(folder)
        return output

    def type_in_container(self, script):
        command = ["run", "--", "bash", "-ec", script]
        return self.host.box(self.folder, *command, env=self._through_proxy).ok().output

    def publish_image_and_packages(self):
        """Provide what the Dockerfile asks for. Its torch is the stand-in's, relabelled."""
        box = box_json(self.folder / ".devcontainer")
        versions, folder = dict(box["versions"]), self.index
        torch = f"{versions.pop('torch')}+cpu"
        cards.simulator_wheel(folder, "ascend", versions.pop("torch-npu"))
        triton = {"triton/__init__.py": TRITON}
        wheels.write_wheel(folder, "triton-ascend", versions.pop("triton-ascend"), files=triton)
        for name, version in versions.items():
            wheels.write_wheel(folder, name, f"{version}+cpu")
        relabel = (ROOT / "tests/support/stand_ins/relabel_torch.sh").read_bytes()
        self.host.stand_in(
            box["image"],
            "cann-torch",
            f"RUN {_printing(relabel)} | sh -s {SITE} {torch} {torch}",
            f"RUN {_printing(self._authority.cert_pem.bytes())} >>{CERTIFICATES}",
            index=False,
        )


def _printing(content):
    return f"echo {base64.b64encode(content).decode()} | base64 -d"


@contextmanager
def _proxy(authority, *folders):
    """A proxy that connects to nothing: it answers for any host, as an index of `folders`."""
    with wheels.serve_index(*folders) as server:

        class Handler(server.RequestHandlerClass):
            def do_CONNECT(self):
                self.reply(200)
                context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
                authority.issue_cert(self.path.rpartition(":")[0]).configure_cert(context)
                with context.wrap_socket(self.connection, server_side=True) as tunnel:
                    Handler(tunnel, self.client_address, self.server)

        server.RequestHandlerClass = Handler
        server.url = server.url.removesuffix("/simple")
        yield server


def _clone_accelbox(folder):
    """The working tree as a repository of its own, uncommitted changes included."""
    snapshot(folder)
    for name in ("src", "tests"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes"):
        shutil.copy(ROOT / name, folder)
    commit_all(folder)


@contextmanager
def shared_server(engine, scratch):
    """The user has a clone of accelbox in ~/accelbox, and has installed nothing."""
    index, authority = scratch / "index", trustme.CA()
    for name in EMPTY.split():
        wheels.write_wheel(index, name)
    download = [sys.executable, "-m", "pip", "download", "-qq", "--dest", index]
    subprocess.run([*download, "setuptools<82"], check=True)  # The catalog's limit for Ascend.
    with ExitStack() as stack:
        proxy = stack.enter_context(_proxy(authority, index, engine / "wheels"))
        git_host = stack.enter_context(gitrepos.serve_git(scratch / "git-host"))
        host = stack.enter_context(closing(Host(engine)))
        host.fit("ascend")
        _clone_accelbox(host.home / "accelbox")
        host.login("mei", 1042)
        redirect = [f"url.{git_host.url}/.insteadOf", "https://github.com/"]
        host.run("git", "config", "--global", *redirect).ok()
        yield Server(host, proxy, git_host, authority)
