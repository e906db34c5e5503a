"""What `accelbox image` takes and leaves out. tests/containers has the bake itself."""

from pathlib import PurePosixPath

import pytest

from accelbox.image.bake import TAG
from accelbox.image.sources import MIB, Selection
from hooks.support.errors import Failure
from tests.support.gitrepos import Repository

ROOT = PurePosixPath("/workspace/model")
TOKEN = "hf_" + "A1" * 17


@pytest.fixture
def repo(tmp_path):
    folder = tmp_path / "我的 model"
    Repository(folder).commit({".gitignore": "*.so\nout/\n.venv/\nenv/\n", "train.py": ""})
    return folder


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("wb") as file:
            file.truncate(content) if isinstance(content, int) else file.write(content.encode())


def select(folder, include=(), secrets=(), made=()):
    return Selection([ROOT / name for name in made], include, secrets, ROOT).of(ROOT, folder)


def test_edits_new_files_and_deletions_are_named(repo):
    write(repo, {"train.py": "edited", "新 file.py": ""})
    (repo / ".gitignore").unlink()
    source = select(repo)
    assert source.files == {"train.py", "新 file.py"}
    assert source.uncommitted == [".gitignore", "train.py", "新 file.py"]


def test_of_ignored_files_only_the_projects_own_builds_go_in(repo):
    foreign = {".venv/lib/a.so": "", "env/pyvenv.cfg": "", "env/lib/b.so": ""}
    write(repo, {"ops/_C.so": 200 * MIB, "out/run.log": "", "out/version.py": "", **foreign})
    source = select(repo, made=["out/version.py"])
    assert source.files == {".gitignore", "train.py", "ops/_C.so", "out/version.py"}
    assert source.uncommitted == []


def test_weights_and_large_files_stay_out_until_they_are_asked_for(repo):
    Repository(repo).commit({"fixture.pt": "small and committed"})
    write(repo, {"LAST.PT": "", "corpus.jsonl": 101 * MIB, "out/a.json": ""})
    assert select(repo).left_out == {
        "weights or data": ["LAST.PT", "corpus.jsonl"],
        "Git ignores them": ["out/"],
    }
    asked = select(repo, include=["*.PT", "./out"])
    assert asked.files == {".gitignore", "train.py", "fixture.pt", "LAST.PT", "out/a.json"}


def test_no_pattern_takes_a_credential(repo):
    secret = {".env": "A=1", "notes.txt": f"token: {TOKEN}", "out/proxy": "li:s3cret-word@host"}
    write(repo, {**secret, "convert.py": "def hf_to_mcore_with_a_long_name(): ..."})
    source = select(repo, include=["*"], secrets=["s3cret-word"])
    assert source.left_out["credentials"] == sorted(secret)
    assert source.files == {".gitignore", "train.py", "convert.py"}


def test_a_token_in_an_edit_stops_the_bake(repo):
    write(repo, {"train.py": f"login('{TOKEN}')"})
    with pytest.raises(Failure, match=r"train\.py has uncommitted edits") as refusal:
        select(repo)
    assert TOKEN not in str(refusal.value)


def test_a_link_is_never_followed(repo, tmp_path):
    write(tmp_path, {"elsewhere/private.txt": ""})
    (repo / "data").symlink_to(tmp_path / "elsewhere")
    assert select(repo, include=["data/*"]).files == {".gitignore", "train.py", "data"}


def test_a_clone_within_obeys_its_own_ignore_file(repo):
    Repository(repo / "third").commit({".gitignore": "*.log\n", "lib.py": ""})
    write(repo, {"third/run.log": "", "third/lib.py": "edited"})
    source = select(repo)
    assert source.files == {".gitignore", "train.py", "third/.gitignore", "third/lib.py"}
    assert source.uncommitted == ["third/lib.py"]


def test_a_folder_without_git_still_obeys_its_ignore_file(tmp_path):
    write(tmp_path, {".gitignore": "*.log\n", "train.py": "", "run.log": ""})
    source = select(tmp_path)
    assert (source.commit, source.files) == (None, {".gitignore", "train.py"})


def test_image_names():
    names = ["model", "a/b_c/d--e:V1.0", "Registry.example.com:5000/team/model:1"]
    others = [
        "Model",
        "-f",
        "a b",
        "a:",
        "a/",
        "a//b",
        "模型",
        "a@sha256:00",
        "a\n",
        "a" * 254 + "!",
    ]
    assert list(filter(TAG.fullmatch, names + others)) == names
