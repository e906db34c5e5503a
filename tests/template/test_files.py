"""What a copy writes, and where."""

import json
import subprocess

import pytest
import yaml

from tests.support.render import (
    ROOT,
    box_json,
    devcontainer_json,
    render,
    shared_snapshot,
    snapshot,
)


def contents(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()
    }


def test_shipped_hooks_equal_their_source(tmp_path):
    template = snapshot(tmp_path / "odd [template]")  # Brackets are special to glob.
    shipped = contents(render(tmp_path / "repo", template) / "hooks")
    assert (
        shipped.pop("custom.schema.json")
        == (ROOT / "catalog/schemas/custom.schema.json").read_bytes()
    )
    assert all(
        json.loads(shipped.pop(f"{name}.json")) for name in ("errors", "porting", "releases")
    )
    assert json.loads(shipped.pop("translations.json")) == {}
    assert shipped == contents(template / "hooks")


@pytest.mark.parametrize(
    "answers", [{"chip": "950"}, {"preset": "verl"}, {"vendor": "musa"}], ids=str
)
def test_each_shipped_version_set_is_what_its_answers_give(questionnaire, answers):
    releases = json.loads(questionnaire.render("hooks/releases.json", questionnaire.ask(answers)))
    assert releases["sets"]
    for entry in releases["sets"]:
        box = questionnaire.ask(answers | entry["answers"])["box"]
        assert entry["answers"][releases["question"]] == entry["sdk"] == box["version"]
        assert entry["packages"] == (box["versions"] or box["provides"])
        assert entry["minimum_driver"] == box["host"]["minimum_driver"]


def test_no_file_of_the_template_has_crlf_endings():
    """Git converts none (.gitattributes), and a script with them does not run."""
    assert [name for name, data in contents(shared_snapshot()).items() if b"\r" in data] == []


def test_shipped_scripts_pass_shellcheck():
    scripts = sorted(ROOT.glob("template/files/*/image/*.sh"))
    assert scripts
    linted = subprocess.run(["shellcheck", *scripts], capture_output=True, text=True)
    assert (linted.returncode, linted.stdout) == (0, "")


def test_the_folder_as_destination_keeps_the_answers_there(tmp_path):
    from_root = contents(render(tmp_path / "a/repo"))
    from_folder = contents(render(tmp_path / "b/repo/.devcontainer"))
    assert (
        from_folder.pop(".copier-answers.yml")
        == (tmp_path / "a/repo/.copier-answers.yml").read_bytes()
    )
    assert b"copier update .devcontainer --defaults" in from_folder.pop("README.md")
    assert b"copier update --defaults" in from_root.pop("README.md")
    assert from_folder == from_root


def test_a_named_container_points_at_its_own_folder(tmp_path):
    config = devcontainer_json(render(tmp_path / ".devcontainer/a3", chip="a3"))
    assert [path.name for path in (tmp_path / ".devcontainer").iterdir()] == ["a3"]
    assert config["postCreateCommand"][1] == ".devcontainer/a3/box"
    assert config["containerEnv"]["ACCELBOX_FOLDER"].endswith("/.devcontainer/a3")
    assert config["mounts"][-1].endswith('/a3",target=/workspace')


def test_another_templates_answers_do_not_leak_into_the_folder(tmp_path):
    foreign = "_src_path: gh:someone/python\npython_version: '3.13'\nos: windows\n"
    (tmp_path / ".copier-answers.yml").write_text(foreign)
    folder = render(tmp_path / ".devcontainer")
    assert (tmp_path / ".copier-answers.yml").read_text() == foreign
    assert "os" not in yaml.safe_load((folder / ".copier-answers.yml").read_text())


def test_users_text_stays_text(tmp_path):
    text = 'a "b" \\ $(c) `d` {{ 7*7 }} {sdk} 数据'
    requirement = "x; python_version > '3' # {chip}"
    folder = render(
        tmp_path, env={"NOTE": text}, packages=[requirement], data_dir="/数据 {os}/", cards="4-5,4"
    )
    config = devcontainer_json(folder)
    assert config["containerEnv"]["NOTE"] == text
    assert "type=bind,source=/数据 {os},target=/数据 {os}" in config["mounts"]
    assert config["containerEnv"]["ACCELBOX_DEVICES"] == "4,5"
    assert {"name": "packages", "packages": [requirement]} in box_json(folder)["steps"]


@pytest.mark.parametrize(
    ("given", "step"),
    [
        ("https://h.org/a/b.git", {"checkout": "https://h.org/a/b.git"}),
        ("https://h.org/a/b@r/1.0", {"checkout": "https://h.org/a/b", "ref": "r/1.0"}),
        ("git@h.org:a/b.git", {"checkout": "git@h.org:a/b.git"}),
        ("git@h.org:a/b.git@v1", {"checkout": "git@h.org:a/b.git", "ref": "v1"}),
        ("ssh://git@h.org:22/b@v1", {"checkout": "ssh://git@h.org:22/b", "ref": "v1"}),
        ("/srv/git/b.git@v1", {"checkout": "/srv/git/b.git", "ref": "v1"}),
    ],
)
def test_a_checkouts_ref_is_told_from_its_user(questionnaire, given, step):
    assert questionnaire.ask({"checkouts": [given]})["box"]["steps"][0] == step


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ({"pins": {"Torch_NPU": "2.7.1.post10"}}, {"torch": "2.7.1", "torchvision": "0.22.1"}),
        ({"pins": {"torch": "2.9.1", "torch-npu": "2.9.1"}}, {"torchaudio": "2.9.1"}),
        ({"pins": {"triton-ascend": "none"}}, {"triton-ascend": None, "torch": "2.10.0"}),
        ({"chip": "310p"}, {"triton-ascend": None}),
        ({"framework": "mindspore"}, {"mindspore": "2.10.0", "torch": None, "torch-npu": None}),
        ({"stack": "image"}, {"torch": None}),
    ],
)
def test_versions_follow_the_answers(questionnaire, answers, expected):
    versions = questionnaire.ask(answers)["box"]["versions"]
    assert {name: versions.get(name) for name in expected} == expected


@pytest.mark.parametrize("answers", [{}, {"preset": "msmodelslim"}, {"vendor": "musa"}], ids=str)
def test_accepting_every_further_option_changes_nothing(questionnaire, answers):
    accepted = questionnaire.ask(answers | {"more": True})["box"]
    accepted["answers"]["more"] = False
    assert accepted == questionnaire.ask(answers)["box"]


def test_mindspore_brings_its_cap_on_numpy(questionnaire):
    def caps(**answers):
        return questionnaire.ask({"vendor": "cpu", **answers})["box"]["guard"]["caps"]

    assert (caps(), caps(framework="both")) == ([], ["numpy<2", "pyarrow<26"])


def test_the_message_warns_of_unsourced_pins_and_of_privilege(questionnaire):
    def message(**answers):
        return questionnaire.message(questionnaire.ask(answers))

    assert "Warning" not in message()
    assert "triton-ascend 9.9" in message(pins={"triton-ascend": "9.9"}).partition("Warning")[2]
    assert "is privileged" in message(vendor="musa")


@pytest.mark.parametrize(
    ("destination", "start"),
    [
        ("Qwen3.5_ft", "accelbox-Qwen3.5_ft-"),
        ("my 模型 v2/.devcontainer/a3", "accelbox-my-v2-"),
        ("模型/.devcontainer", "accelbox-"),
    ],
)
def test_the_container_is_named_for_the_project_as_far_as_docker_allows(
    tmp_path, destination, start
):
    flags = devcontainer_json(render(tmp_path / destination))["runArgs"]
    assert f"--name={start}${{localEnv:USER}}-${{devcontainerId}}" in flags
