"""`accelbox image`, on a host with no card."""

import json
import tarfile

import pytest

from tests.support import gitrepos, render, wheels

PASSWORD, TOKEN, IGNORED = "planted-proxy-password", "planted-token-value", "planted-ignored-text"
ENGINES_PASSWORD, WEIGHTS = "planted-engine-password", "planted-weights"
# Nothing is sent to the proxy, since every address of the test is local.
SECRETS = {"https_proxy": f"http://li:{PASSWORD}@127.0.0.1:9", "HF_TOKEN": TOKEN}
SECRETS["no_proxy"] = "127.0.0.1,localhost"
KERNELS = {
    ".gitignore": "*.so\n*.log\nbuild/\n",
    "kernels/__init__.py": "import ctypes, glob\n"
    "library = ctypes.CDLL(glob.glob(__path__[0] + '/_op*.so')[0])\n",
    "op.c": "int answer(void) { return 42; }\n",
    "setup.py": "from setuptools import Extension, setup\n"
    "setup(name='kernels', packages=['kernels'],\n"
    "      ext_modules=[Extension('kernels._op', ['op.c'])])\n",
}
STEPS = [
    {"link": "vendored", "to": "../kernels/kernels"},
    {
        "name": "generate",
        "command": "echo 'X = 7' >generated.py; echo $HF_TOKEN | tee ~/.login /tmp/t",
    },
    {"weights": "org/absent-model"},
]
SHOW = "import generated, helper_a, kernels, model; print(kernels.library.answer(), model.NAME)"


def alone(host, image, *command, flags=()):
    """With no mount and no network."""
    return host.run("docker", "run", "--rm", "--network=none", *flags, image, *command)


def layers(host, image):
    return host.inspect(image)["RootFS"]["Layers"]


def planted_in(host, image, base):
    """Every layer that the base image lacks is searched, as are the configuration and history."""
    saved = host.home / "saved.tar"
    host.run("docker", "save", "--output", saved, image).ok()
    planted, found = [PASSWORD, ENGINES_PASSWORD, TOKEN, IGNORED, WEIGHTS, "is-baked"], set()
    with tarfile.open(saved) as archive:
        [manifest] = json.load(archive.extractfile("manifest.json"))
        inherited = set(manifest["Layers"][: len(layers(host, base))])
        for member in archive:
            if member.isfile() and member.name not in inherited:
                content = archive.extractfile(member).read()
                if member.name in manifest["Layers"]:
                    assert content[257:262] == b"ustar"  # so it is not compressed
                found.update(text for text in planted if text.encode() in content)
    saved.unlink()
    return found


def test_a_baked_image_holds_the_work_and_no_secret(host, index, git_host):
    wheels.write_wheel(index.folder, "helper-a", "1.0")
    kernels = gitrepos.Repository(git_host.folder / "kernels")
    kernels.commit(KERNELS)
    repo = host.home / "我的 model"
    answers = {"stack": "image", "checkouts": [f"{git_host.url}/kernels.git"]}
    folder = render.render(repo, env={"TEAM_SETTING": "a b"}, **answers)
    (folder / "custom.json").write_text(json.dumps({"steps": STEPS}))
    files = {"requirements.txt": "helper-a\n", "model.py": "NAME = 'old'\n", "gone.py": ""}
    for name, text in {**files, ".gitignore": "private/\n"}.items():
        (repo / name).write_text(text)
    render.commit_all(repo)
    (repo / "private").mkdir()
    (repo / "private/notes.txt").write_text(IGNORED)
    (repo / "model.py").write_text("NAME = 'is-baked'\n")
    (repo / "last.safetensors").write_text(WEIGHTS)
    (repo / "login.txt").write_text(TOKEN)
    host.box(repo, "cards", "0").ok()
    settings = {"cards": "0", "run_args": ["--env=HF_TOKEN"]}
    (folder / "local/settings.json").write_text(json.dumps(settings))
    (host.home / ".docker").mkdir()
    proxies = {"default": {"ftpProxy": f"http://li:{ENGINES_PASSWORD}@127.0.0.1:9"}}
    (host.home / ".docker/config.json").write_text(json.dumps({"proxies": proxies}))
    base = host.stand_in(repo, "cann")
    bake = ["image", repo, "--tag"]

    first = host.accelbox(*bake, "baked:1", env=SECRETS).ok().output
    assert "uncommitted, and in the image: model.py" in first
    assert "as credentials: login.txt" in first and "as weights or data: last.safetensors" in first
    assert "/workspace/.accelbox/weights/org/absent-model" in first
    as_anyone = ["--read-only", "--user=4321"]
    shown = alone(host, "baked:1", "python3", "-c", SHOW, flags=as_anyone).ok().stdout
    assert shown.split() == ["42", "is-baked"]
    script = 'echo "$PWD|$TEAM_SETTING|${ACCELBOX_DEVICES-}"; ls vendored/_op*; box --help; ls -A ~'
    shown = alone(host, "baked:1", "sh", "-ec", script).ok().stdout
    assert shown.startswith("/workspace/我的 model|a b|\n")
    libraries = alone(host, "baked:1", "printenv", "LD_LIBRARY_PATH").stdout.strip().split(":")
    assert "/usr/local/Ascend/driver/lib64/common" in libraries
    assert libraries[-1].endswith("/devlib")  # the stub must not hide a driver
    record = json.loads(alone(host, "baked:1", "cat", "/opt/accelbox/baked.json").stdout)
    assert record["repository"]["commit"] == render.git(repo, "rev-parse", "HEAD")
    assert [(each["name"], len(each["commit"])) for each in record["checkouts"]] == [
        ("kernels", 40)
    ]
    assert record["packages"]["helper-a"] == "1.0"
    assert planted_in(host, "baked:1", base) == {"is-baked"}

    (repo / "model.py").write_text("NAME = 'new'\n")
    (repo / "gone.py").unlink()
    render.git(repo, "commit", "--quiet", "--all", "--message=change")
    second = host.accelbox(*bake, "baked:2", env=SECRETS).ok().output
    assert "Installed." in first and "Installed." not in second
    assert layers(host, "baked:2")[:-1] == layers(host, "baked:1")[:-1]
    history = ["docker", "history", "--human=false", "--format={{.Size}}", "baked:2"]
    assert int(host.run(*history).stdout.split()[0]) < 100_000
    assert alone(host, "baked:2", "python3", "-c", SHOW).ok().stdout.split() == ["42", "new"]
    assert alone(host, "baked:2", "test", "-e", "gone.py").returncode == 1

    wheels.write_wheel(index.folder, "helper-b", "1.0")
    (repo / "requirements.txt").write_text("helper-a\nhelper-b\n")
    host.accelbox(*bake, "baked:3", env=SECRETS).ok()
    alone(host, "baked:3", "python3", "-c", "import helper_b, kernels").ok()


@pytest.mark.parametrize("user", ["root", "host"])
def test_a_secret_in_the_packages_stops_the_bake(host, user):
    repo = host.home / "model"
    folder = render.render(repo, vendor="cpu", stack="image", user=user)
    step = {"command": 'echo "$https_proxy" | $(command -v sudo) tee /etc/leak >/dev/null'}
    (folder / "custom.json").write_text(json.dumps({"steps": [step]}))
    host.stand_in(repo, "plain")
    if user == "host":
        host.login("li", 2345)
    refused = host.accelbox("image", repo, "--tag", "baked:leak", env=SECRETS)
    assert refused.returncode == 1 and "into /etc/leak, so nothing was baked" in refused.stderr
    assert PASSWORD not in refused.output
    assert host.run("docker", "images", "--quiet", "baked:leak").stdout == ""
    assert host.run("docker", "ps", "--all", "--quiet").stdout == ""
