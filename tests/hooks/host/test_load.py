"""`box load`, on bundles that are written here and with a script for Docker."""

import hashlib
import io
import json
import os
import platform
import shutil
import tarfile
from dataclasses import replace

import pytest

from hooks.host.bundle import archive
from hooks.host.bundle.manifest import Manifest, answers_of, architecture_named, dockerfile_of
from hooks.model.paths import Paths
from hooks.support.files import read_json
from tests.support import gitrepos

IMAGE = "localhost/accelbox-bundle:0123abcd"
DOCKER = """#!/bin/sh
cd "$(dirname "$0")"
echo "$*" >>calls
case "$1" in
  info) cat info.json ;;
  container) cat containers.json ;;
  load) test ! -e full && cat >loaded ;;
  image) test -e loaded && test "$3" = localhost/accelbox-bundle:0123abcd && echo '[{}]' ;;
  build) cp "$4/Dockerfile" built ;;
esac
"""
FILES = {
    "repository/训练 model/train.py": "",
    "built/kernels/fast.so": "compiled",
    "workspace/.accelbox/patches.json": "[]",
    "workspace/库 lib/.git/HEAD": "ref: refs/heads/main",
    "workspace/库 lib/lib.py": "bundled",
    "image/000000.gz": "first ",
    "image/000001.gz": "second",
}


def member(name, kind=tarfile.SYMTYPE, target=""):
    made = tarfile.TarInfo(name)
    made.type, made.linkname = kind, target
    return made


@pytest.fixture
def bundle(server):
    """Writes a bundle for the server's repository, with further members or another manifest."""
    inside = "/workspace/${localWorkspaceFolderBasename}"
    server.tracked["workspaceFolder"] = inside
    server.tracked["workspaceMount"] = f'type=bind,"source={server.repository}","target={inside}"'
    server.tracked["containerEnv"]["ACCELBOX_FOLDER"] = f"{inside}/.devcontainer"
    server.write("bin/docker", DOCKER)
    server.write("bin/calls", "")

    def write(*members, **described):
        server.write(server.folder / "box.json", json.dumps(server.generated))
        paths, path = Paths(server.folder), server.root / "我的 bundle.tar"
        manifest = Manifest(
            architecture=architecture_named(platform.machine()),
            image=IMAGE,
            image_bytes=3_000_000_000,
            repository="训练 model",
            folder=".devcontainer",
            answers=answers_of(paths),
            dockerfile=dockerfile_of(paths),
            weights={},
        )
        with path.open("wb") as file:
            writer = archive.Writer(file, replace(manifest, **described))
            for name, text in FILES.items():
                plain = member(name, tarfile.REGTYPE)
                plain.size, plain.mtime, plain.mode = len(text), 1_700_000_000, 0o4755
                writer.add(plain, io.BytesIO(text.encode()))
            for each in members:
                writer.add(each)
            writer.finish()
        return path

    return write


def load(server, file):
    status, output = server.box("load", str(file))
    assert status == 0, output
    return output


def refusal(server, file, status=2):
    found, output = server.box("load", str(file))
    assert found == status, output
    assert server.changes() == []
    assert not (server.root / ".accelbox").exists()
    assert os.listdir(server.repository) == [".devcontainer"]
    assert not server.personal.parent.exists()
    return output


def test_the_image_the_checkouts_and_the_built_files_arrive(server, bundle):
    load(server, bundle(member("workspace/库 lib/other", target="../other/src")))
    assert (server.root / "bin/loaded").read_text() == "first second"
    assert sorted(os.listdir(server.workspace)) == [
        ".accelbox",
        "库 lib",
        "模型 repo",
        "训练 model",
    ]
    assert (server.workspace / ".accelbox/patches.json").read_text() == "[]"
    assert os.readlink(server.workspace / "库 lib/other") == "../other/src"
    built = (server.repository / "kernels/fast.so").stat()
    assert (built.st_mtime, built.st_mode & 0o7777) == (1_700_000_000, 0o755)
    assert not (server.repository / "train.py").exists()


def test_the_personal_configuration_uses_the_image_until_it_is_forgotten(server, bundle):
    load(server, bundle())
    config = server.choose("2")
    assert (config["image"], "build" in config) == (IMAGE, False)
    assert config["workspaceFolder"] == "/workspace/训练 model"
    assert config["workspaceMount"].endswith('模型 repo","target=/workspace/训练 model"')
    assert config["containerEnv"]["ACCELBOX_FOLDER"] == "/workspace/训练 model/.devcontainer"
    assert server.problems() == {}
    assert 'choose "personal"' in server.problems("--config=shared")["bundle"]

    assert IMAGE in server.box("load", "--forget")[1]
    config = read_json(server.personal)
    assert ("image" in config, config["build"]["dockerfile"]) == (False, "../Dockerfile")
    assert config["containerEnv"]["ACCELBOX_DEVICES"] == "2"
    assert (server.workspace / "库 lib/lib.py").exists()
    assert server.box("load", "--forget") == (0, "No bundle is loaded.\n")


def test_loading_again_keeps_all_work_and_names_it(server, bundle):
    file = bundle()
    load(server, file)
    edited = [server.workspace / "库 lib/lib.py", server.repository / "kernels/fast.so"]
    edited.append(server.workspace / ".accelbox/patches.json")
    for path in edited:
        path.write_text("mine")
    output = load(server, file)
    assert [path.read_text() for path in edited] == ["mine"] * 3
    assert f"Kept {server.workspace}/库 lib as it is" in output
    assert "Kept kernels/fast.so." in output
    assert server.changes() == ["load --quiet"]


def test_a_built_file_is_not_written_through_the_users_link(server, bundle):
    (server.root / "elsewhere").mkdir()
    (server.repository / "kernels").symlink_to(server.root / "elsewhere")
    assert "Kept kernels/fast.so." in load(server, bundle())
    assert os.listdir(server.root / "elsewhere") == []


def test_a_bundle_that_another_python_wrote_is_read(server, bundle):
    """Each Python fills a header's unused fields in its own way."""
    file = bundle()
    last = member("sha256", tarfile.REGTYPE)
    last.size, last.uname = 64, "another"
    start = file.read_bytes()[:-2048] + last.tobuf(tarfile.GNU_FORMAT)
    file.write_bytes(start + hashlib.sha256(start).hexdigest().encode().ljust(1536, b"\0"))
    load(server, file)


def test_built_files_keep_their_exact_time_and_stay_out_of_git_status(server, bundle):
    gitrepos.git(server.repository, "init")
    server.write("made.py", "")
    os.utime(server.root / "made.py", ns=(0, 1_700_000_000_123_456_789))
    load(server, bundle(archive.member_for(server.root / "made.py", "built/生成 [1].py")))
    assert (server.repository / "生成 [1].py").stat().st_mtime_ns == 1_700_000_000_123_456_789
    assert gitrepos.git(server.repository, "status", "--short") == "?? .devcontainer/"


def test_damage_anywhere_is_refused(server, bundle):
    file = bundle()
    whole = file.read_bytes()
    for place in [*range(0, len(whole), 397), len(whole) - 1]:
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for damaged in (whole[:place], flipped):
            file.write_bytes(damaged)
            assert "damaged" in refusal(server, file), place


@pytest.mark.parametrize(
    ("described", "cause"),
    [
        ({"architecture": "riscv64"}, "is for riscv64, and this host is"),
        ({"format": 2}, "is in format 2"),
        ({"answers": {"chip": "other", "newer": "key"}}, "box.json differs in chip."),
        ({"folder": ".devcontainer/train"}, "for the container in .devcontainer/train"),
        ({"repository": "../up"}, "is damaged"),
        ({"image": "--privileged"}, "is damaged"),
    ],
)
def test_a_bundle_for_something_else_is_refused(server, bundle, described, cause):
    assert cause in refusal(server, bundle(**described))


def test_other_cards_do_not_count_as_other_answers(server, bundle):
    file = bundle()
    server.generated["cards"] = "1"
    load(server, file)


@pytest.mark.parametrize(
    "members",
    [
        [member("/workspace/absolute", tarfile.REGTYPE)],
        [member("workspace/lib/../../../up", tarfile.REGTYPE)],
        [member("workspace/lib/out", target="/etc")],
        [member("workspace/lib/out", target="../..")],
        [member("built/out", target="../../home")],
        [member("workspace/a/b/up", target=".."), member("workspace/a/c", target="b/up/../..")],
        [member("workspace/a/in", target="b"), member("workspace/a/in/x", tarfile.REGTYPE)],
        [member("workspace/lib/hard", tarfile.LNKTYPE, "workspace/库 lib/lib.py")],
        [member("workspace/lib/pipe", tarfile.FIFOTYPE)],
    ],
)
def test_a_member_that_leads_out_is_refused(server, bundle, members):
    assert f"its member {members[-1].name!r}" in refusal(server, bundle(*members))


def test_what_is_no_bundle_is_refused(server, bundle):
    server.write("notes.txt", "text")
    assert "is not a bundle" in refusal(server, server.root / "notes.txt")
    assert "is not a file" in refusal(server, server.root / "absent.tar")


def test_too_little_disk_is_named(server, bundle, monkeypatch):
    tight = shutil.disk_usage(server.root)._replace(free=4_000_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: tight)
    expected = f"needs 6.0 GB on the disk of {server.root}, which has 4.0 GB free"
    assert expected in refusal(server, bundle(), status=1)


def test_an_engine_that_fails_leaves_the_rest_alone(server, bundle):
    server.write("bin/full", "")
    status, output = server.box("load", str(bundle()))
    assert (status, "`docker load` failed" in output) == (1, True)
    assert not server.workspace.exists()
    assert not server.personal.exists()


def test_the_images_account_gets_this_users_ids(server, bundle):
    server.generated["user"] = "host"
    load(server, bundle())
    assert f"user.sh dev {os.getuid()} {os.getgid()}" in (server.root / "bin/built").read_text()
    assert read_json(server.personal)["image"] == f"{IMAGE}-{os.getuid()}-{os.getgid()}"


def test_missing_weights_are_named_with_their_place_on_this_host(server, bundle):
    file = bundle(weights={"org/tiny": "/workspace/.accelbox/weights/org/tiny"})
    place = server.workspace / ".accelbox/weights/org/tiny"
    assert f"setup needs org/tiny. Copy its files to {place}\n" in load(server, file)
    server.write(place / "model.bin", "")
    assert "org/tiny" not in load(server, file)


def test_the_host_check_says_when_the_image_no_longer_serves(server, bundle):
    load(server, bundle())
    server.write(server.folder / "Dockerfile", "FROM other")
    assert "warn: Its image was made from another Dockerfile" in server.problems()["bundle"]
    server.generated["versions"] = {"torch": "9"}
    assert "other answers (versions)" in server.problems()["bundle"]
    (server.root / "bin/loaded").unlink()
    assert "fail: Docker 24.0.7 does not have its image" in server.problems()["bundle"]


def test_a_damaged_record_can_be_forgotten(server, bundle):
    load(server, bundle())
    server.write(server.folder / "local/bundle.json", "[")
    assert "load --forget" in server.problems()["personal"]
    assert server.box("load", "--forget")[0] == 0
    assert server.problems() == {}
