"""The fake host that engine.sh makes, as one test sees it. tests/README.md shows how to use it."""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from tests.support.cards import smi_script
from tests.support.hardware import DRIVERS, VENDOR_PATHS, driver_files, driver_programs

SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
TIME_LIMIT = 600


@dataclass
class Result:
    returncode: int
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stderr + self.stdout

    def ok(self):
        """Fail the test, showing the output, unless the command succeeded."""
        assert self.returncode == 0, f"exit status {self.returncode}:\n{self.output}"
        return self


class Host:
    """A Linux server with Docker and no cards, and one user logged in."""

    def __init__(self, engine, index_url=None):
        self._pid = (engine / "pid").read_text().strip()
        self._index_url = index_url
        overlays = [folder.name for folder in (engine / "host/upper").iterdir()]
        self._own_folders = {"data", "dev", "run", *overlays}
        self._vendor_paths = [path for path in VENDOR_PATHS if self._is_private(path)]
        self._paths = list(self._vendor_paths)
        self._hidden = []
        self._hardware = []
        self._tags = []
        self._become_user = []
        self._uses_podman = False
        self._builder = ["--buildkit=never"]
        (engine / "homes").mkdir(exist_ok=True)
        self.home = Path(tempfile.mkdtemp(dir=engine / "homes"))
        tools = [Path(path).parent for path in map(shutil.which, ("devcontainer", "node")) if path]
        self.env = {
            "PATH": ":".join([SYSTEM_PATH, *map(str, tools)]),
            "HOME": str(self.home),
            "USER": "tester",
            "LANG": "C.UTF-8",
        }
        self.remove(*self._paths)
        self._earlier = {kind: self._list(kind) for kind in ("container", "volume")}

    def close(self):
        """Remove what the test made: containers, volumes, tags, hardware, files and the account."""
        self.env["PATH"] = SYSTEM_PATH
        for kind, earlier in self._earlier.items():
            if made := self._list(kind) - earlier:
                self.as_root("docker", kind, "rm", "--force", *made)
        self.remove(*self._paths)
        for path in self._hidden:
            self.as_root("mv", f"{path}.hidden", path).ok()
        if self._tags:
            self.as_root("docker", "rmi", "--force", "--no-prune", *self._tags)
        if self._uses_podman:
            self.as_root("podman", "rm", "--all", "--force", "--time=0")
        if self._become_user:
            self.as_root("userdel", "--force", self.env["USER"])
        shutil.rmtree(self.home)

    def _list(self, kind):
        everything = ["--all"] if kind == "container" else []
        return set(self.as_root("docker", kind, "ls", "--quiet", *everything).ok().stdout.split())

    # Commands

    def run(self, *command, cwd=None, env=None, input=""):
        """Run a command as the logged-in user, with `self.env` plus `env` and nothing else."""
        command = [*self._become_user, *command]
        return self._enter(command, cwd or self.home, {**self.env, **(env or {})}, input)

    def as_root(self, *command, input=""):
        return self._enter(command, "/", {"PATH": SYSTEM_PATH, "HOME": "/run/root"}, input)

    def _enter(self, command, cwd, env, input):
        # nsenter's own --wd would open the folder outside the namespace.
        enter = [shutil.which("nsenter"), f"--target={self._pid}", "--mount", "--net"]
        done = subprocess.run(
            [*enter, "/usr/bin/env", f"--chdir={cwd}", *map(str, command)],
            env=env,
            input=input,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIME_LIMIT,
        )
        return Result(done.returncode, done.stdout, done.stderr)

    def login(self, name, uid):
        """Become an ordinary user in the docker group, who owns all that is now in `home`."""
        self.as_root("userdel", "--force", name)
        self.as_root("useradd", "-oM", "-u", uid, "-d", self.home, "-G", "docker", name).ok()
        self.as_root("groupmod", "-o", "-g", uid, name).ok()
        self.as_root("chown", "-R", f"{uid}:{uid}", self.home).ok()
        groups = self.as_root("getent", "group", "docker").ok().stdout.split(":")[2]
        self._become_user = ["setpriv", f"--reuid={uid}", f"--regid={uid}", f"--groups={groups}"]
        self.env["USER"] = name

    def box(self, repo, *args, **options):
        return self.run("python3", ".devcontainer/box", *args, cwd=repo, **options)

    def accelbox(self, *args, env=None, **options):
        """The working tree's `accelbox` command. close() removes an image that it tags."""
        # An ordinary user may be unable to reach the interpreter that runs the tests.
        python = "/usr/bin/python3" if self._become_user else sys.executable
        path = f"{Path(__file__).parents[2] / 'src'}:{sysconfig.get_path('purelib')}"
        self._tags += [tag for flag, tag in itertools.pairwise(args) if flag == "--tag"]
        env = {"PYTHONPATH": path, **(env or {})}
        return self.run(python, "-m", "accelbox", *args, env=env, **options)

    def up(self, repo, config=None, rebuild=False, env=None):
        """Reopen in Container, or Rebuild Container. `config` is relative to `repo`."""
        flags = [*self._builder, *(["--remove-existing-container"] if rebuild else [])]
        with tempfile.TemporaryDirectory(dir=self.home.parent) as scratch:
            _keep_cli_offline(Path(scratch), self.env["USER"] if self._become_user else "root")
            env = {"TMPDIR": scratch, **(env or {})}
            return self.run("devcontainer", "up", *_workspace(repo, config), *flags, env=env)

    def terminal(self, repo, *command, config=None):
        """Run a command as the editor would: its user, folder and probed environment."""
        return self.run("devcontainer", "exec", *_workspace(repo, config), *command)

    def exec(self, container, *command, user=None, env=None, input=""):
        """Plain `docker exec`. `container` is an ID, a name, or the Path of its repository."""
        flags = [f"--env={name}={value}" for name, value in (env or {}).items()]
        flags += [f"--user={user}"] if user else []
        container = self.container(container)
        return self.run("docker", "exec", "-i", *flags, container, *command, input=input)

    def inspect(self, container):
        return json.loads(self.run("docker", "inspect", self.container(container)).ok().stdout)[0]

    def container(self, repo):
        """The ID of the repository's newest container. A string is taken to be an ID already."""
        if isinstance(repo, str):
            return repo
        label = f"--filter=label=devcontainer.local_folder={repo}"
        found = self.run("docker", "ps", "--all", "--quiet", label).ok().stdout.split()
        assert found, f"{repo} has no container"
        return found[0]

    # Hardware and files

    def fit(
        self,
        vendor,
        cards=range(8),
        *,
        chip=None,
        driver=None,
        smi=None,
        nodes=(),
        without=(),
        mode=0o666,
        gid=0,
    ):
        """Replace the host's hardware with a vendor's cards and driver.

        `cards` are node numbers, `driver` a version and `smi` the tool's path. `nodes` names
        further nodes under /dev; `without` lists absolute paths to leave out.
        """
        usual = DRIVERS[vendor]
        chip, driver, smi = chip or usual.chip, driver or usual.version, smi or usual.smi
        self.remove(*self._hardware, *self._vendor_paths)
        first = len(self._paths)
        names = [*map(usual.node_of, cards), *usual.control_nodes, *nodes]
        for name in names:
            if (chip, name) != ("950", "devmm_svm"):
                self.add_node(name, mode, gid)
        for path, text in driver_files(vendor, driver).items():
            self.write(path, text)
        tool = smi_script(vendor, chip, driver, "/usr/bin/python3")
        for path, text in {smi: tool, **driver_programs(vendor)}.items():
            self.write(path, text, mode=0o755)
        self._hardware = self._paths[first:]
        self.remove(*without)

    def add_node(self, name, mode=0o666, gid=0):
        """Make /dev/<name>. Every node is a /dev/null under another name."""
        script = 'mknod -m "$2" "$1" c 1 3 && chgrp "$3" "$1"'
        self._create(f"/dev/{name}", script, f"{mode:o}", gid)

    def write(self, path, text=None, mode=0o644):
        """Make a file, or without `text` a folder, that only the fake host has."""
        if text is None:
            self._create(path, 'mkdir -p "$1"')
        else:
            self._create(path, 'rm -f "$1" && cat >"$1" && chmod "$2" "$1"', f"{mode:o}", text=text)

    def remove(self, *paths):
        self.as_root("rm", "-rf", "--one-file-system", *map(self._private, paths)).ok()

    def hide(self, path):
        """Take a system file away until close()."""
        self.as_root("mv", self._private(path), f"{path}.hidden").ok()
        self._hidden.append(path)

    def _create(self, path, script, *args, text=""):
        path = self._private(path)
        first_new = 'p=$1; until [ -e "${p%/*}/" ]; do p=${p%/*}; done; [ -e "$p" ] || echo "$p"'
        script = f'{first_new}; mkdir -p "${{1%/*}}/" && {script}'
        made = self.as_root("sh", "-c", script, "sh", path, *args, input=text).ok()
        self._paths += made.stdout.splitlines()

    def _is_private(self, path):
        parts = PurePosixPath(path).parts
        assert len(parts) > 1 and parts[0] == "/" and ".." not in parts, f"{path} is not absolute"
        private = parts[1] in self._own_folders or not Path("/", parts[1]).exists()
        return private and parts[1:3] != ("dev", "pts")

    def _private(self, path):
        """Refuse a path that the fake host shares with the real machine."""
        assert self._is_private(path), f"{path} is the real machine's; use host.home"
        return str(path)

    # Images and engines

    def stand_in(self, repo, kind, *instructions, index=True):
        """Give a stand-in the name of the base image in `repo`'s Dockerfile; return that name.

        `repo` may also be a Dockerfile's Path, or an image name as a string. `instructions` are
        further Dockerfile lines. pip's default index in the image is the `index` fixture; with
        `index=False` it is PyPI.
        """
        name = repo if isinstance(repo, str) else base_image(repo)
        lines = [f"FROM stand-in:{kind}"]
        if index and self._index_url:
            config = f"[global]\\nindex-url = {self._index_url}\\n"
            lines += [f"RUN mkdir -p /etc/xdg/pip && printf '{config}' >/etc/xdg/pip/pip.conf"]
        build = ["env", "DOCKER_BUILDKIT=0", "docker", "build", "--quiet", "--network=host"]
        built = self.as_root(*build, "-", input="\n".join([*lines, *instructions])).ok()
        image = built.stdout.split()[-1]
        # The second tag keeps the image, as a build cache, when close() removes the first.
        for tag in (name, f"stand-in:{image[-12:]}"):
            self.as_root("docker", "tag", image, tag).ok()
        self._tags.append(name)
        return name

    def use_buildkit(self, plugin):
        """Build on BuildKit from now on, given the path of docker-buildx."""
        plugins = self.home / ".docker/cli-plugins"
        plugins.mkdir(parents=True, exist_ok=True)
        os.symlink(plugin, plugins / "docker-buildx")
        self._builder = []
        self.env["DOCKER_BUILDKIT"] = "1"

    def use_openeuler_docker(self):
        """Give Docker the traits of openEuler's build: no docker-init, and the umask 0027.

        Layers in the build cache keep their modes, so give the stand-in a line of its own.
        """
        self.hide(shutil.which("docker-init"))
        wrapper = Path(__file__).with_name("closed_umask.py").read_text()
        self.write("/usr/local/sbin/runc", wrapper, mode=0o755)

    def use_podman(self, image):
        """Copy an image from Docker to the host's Podman; close() removes its containers."""
        self._uses_podman = True
        self.as_root("sh", "-c", 'docker save "$1" | podman load', "sh", image).ok()


def base_image(repo):
    dockerfile = repo if repo.is_file() else repo / ".devcontainer/Dockerfile"
    return re.search(r"""^ARG BASE_IMAGE=["']?([^"'\s]+)""", dockerfile.read_text(), re.M)[1]


def _keep_cli_offline(scratch, user):
    """The CLI asks its website which Features are banned, unless it has a fresh answer."""
    cache = scratch / f"devcontainercli-{user}"
    cache.mkdir()
    (cache / "control-manifest.json").write_text("{}")
    for folder in (scratch, cache):
        folder.chmod(0o777)


def _workspace(repo, config):
    return ["--workspace-folder", repo, *(["--config", Path(repo) / config] if config else [])]
