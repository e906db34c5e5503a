"""Bad input is refused before a file is written, and the message says what would do."""

import copier
import pytest
import yaml
from copier.errors import UserMessageError

from tests.support.render import devcontainer_json, render, shared_snapshot, snapshot

REFUSALS = (ValueError, UserMessageError)

# One of each way to refuse: choices, a validator, and the first and last computed values.
KINDS = [
    ({"cann_version": "9.0"}, "'9.0' is not in ['8.2.rc1'"),
    ({"cards": "0;1"}, "such as 0,1 or 4-7"),
    ({"can_version": "9.0.0"}, "The questions are: preset, vendor, chip, cann_version"),
    ({"pins": {"torch": "2.8.0"}}, "CANN 9.1.0 has: 2.7.1, 2.9.0"),
]
OTHERS = [
    ({"vendor": "Ascend"}, "['ascend', "),
    ({"preset": "mindspeed"}, "'mindspeed-llm'"),
    ({"chip": "a2"}, "['910b', 'a3'"),
    ({"release": "9.0.0"}, "No question is named release"),
    ({"musa_version": "4.3.8"}, "not used by ascend"),
    ({"preset": "verl", "vendor": "musa"}, "['ascend']"),
    ({"chip": "950", "cann_version": "8.5.0"}, "['9.0.0', "),
    ({"cann_version": "8.5.0", "python_version": "3.12"}, "['auto', '3.10', '3.11']"),
    (
        {"cann_version": "8.5.0", "os": "openeuler24.03", "python_version": "3.10"},
        "['auto', '3.11']",
    ),
    ({"python_version": 3.10}, "'3.1' is not in"),
    ({"torch_version": "2.6.0"}, "['auto', '2.7.1'"),
    ({"vendor": "corex", "framework": "mindspore"}, "['torch']"),
    ({"vendor": "musa", "stack": "install"}, "Give stack=auto"),
    ({"stack": "image", "pins": {"torch": "2.9.0"}}, "Give stack=auto"),
    ({"pins": {"torch": "2.9.0", "torch-npu": "2.7.1"}}, "needs torch-npu 2.9.0"),
    ({"pins": {"torch": 2.1}}, "a quoted version"),
    ({"pins": {"a b": "1"}}, "a package name"),
    ({"adapt": "flase"}, "Give true or false"),
    ({"cuda_redirect": "of"}, "Give true or false"),
    ({"cuda_redirect": ""}, "Give true or false"),
    ({"extras": {"dev": "1"}}, "Give a list"),
    ({"extras": ["a,b"]}, "the name of an extra"),
    ({"extras": ["dev"], "requirements_file": ""}, "Give requirements_file=auto"),
    ({"weights": ["a/b=/workspace"]}, "not on /workspace"),
    ({"options": {"x": "y"}}, "has: no options"),
    ({"preset": "hyper-parallel", "options": {"build_strict": "yes"}}, "off, on"),
    ({"access": "privleged"}, "'privileged'"),
    ({"cards": "7-4"}, "give 4-7"),
    ({"cards": "0," * 3000 + "0"}, "limit of 4096"),
    ({"cards": "0,"}, "such as 0,1"),
    ({"cards": "0\n"}, "such as 0,1"),
    ({"data_dir": "/data,readonly"}, "no comma"),
    ({"data_dir": "data"}, "an absolute folder"),
    ({"data_dir": "/workspace/data"}, "outside /workspace"),
    ({"data_dir": "/${localEnv:HOME}"}, "${"),
    ({"model_requirements_file": "/elsewhere/r.txt"}, "set data_dir"),
    ({"base_image": "a:1\nRUN x"}, "an image name"),
    ({"packages": "torch 2.1"}, '"2.1" is not valid'),
    ({"packages": ["--index-url=x"]}, "a requirement"),
    ({"system_packages": ["a; b"]}, "a package name"),
    ({"checkouts": ["MindSpeed"]}, "a Git URL"),
    ({"weights": ["Qwen3"]}, "ORG/MODEL"),
    ({"mounts": ["/a:/b,x"]}, "no comma"),
    ({"mounts": ["/code:/workspace"]}, "not on /workspace"),
    ({"env": {"A": "x\ny"}}, "on one line"),
    ({"env": ["A=1"]}, "a mapping"),
    ({"run_args": ["-v /a:/b"]}, "a whole flag"),
    ({"shm_size": "64"}, "such as 64g"),
    ({"addresses": {"pypi": "https://a.org"}}, "registry, pip"),
]


@pytest.mark.parametrize(("answers", "advice"), KINDS, ids=str)
def test_nothing_is_written(tmp_path, answers, advice):
    with pytest.raises(REFUSALS) as refusal:
        render(tmp_path, **answers)
    assert advice in str(refusal.value)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("answers", "advice"), OTHERS, ids=lambda value: str(value)[:60])
def test_the_questions_refuse(questionnaire, answers, advice):
    with pytest.raises(REFUSALS) as refusal:
        questionnaire.ask(answers)
    assert advice in str(refusal.value)


def test_an_invalid_recorded_answer_is_refused_by_name_and_never_reset(tmp_path, questionnaire):
    names = [
        name
        for name, question in questionnaire.questions.items()
        if "validator" in question or " is defined" in str(question.get("when"))
    ]
    assert len(names) > 20
    lists = questionnaire.ask({})["types"]
    for name in names:
        invalid = ["a\nb"] if name in lists else "a\nb"
        recorded = {"accelbox_format": 1, "_src_path": str(shared_snapshot()), name: invalid}
        (tmp_path / ".copier-answers.yml").write_text(yaml.safe_dump(recorded))
        with pytest.raises(
            ValueError, match=f"(Validation error for question|choice for) '{name}'"
        ):
            copier.run_recopy(tmp_path, defaults=True, overwrite=True, quiet=True)


@pytest.mark.parametrize(("more", "network"), [(False, "host"), (True, "bridge")])
def test_a_personal_default_counts_only_where_it_is_recorded(tmp_path, monkeypatch, more, network):
    (tmp_path / "settings.yml").write_text("defaults: {network: bridge}\n")
    monkeypatch.setenv("COPIER_SETTINGS_PATH", str(tmp_path / "settings.yml"))
    config = devcontainer_json(render(tmp_path / "repo", more=more))
    assert f"--network={network}" in config["runArgs"]
    recorded = yaml.safe_load((tmp_path / "repo/.copier-answers.yml").read_text())
    assert recorded.get("network", "host") == network


def test_a_plugin_that_does_not_fit_torch_is_refused_in_the_catalog_too(tmp_path):
    template = snapshot(tmp_path / "template")
    path = template / "catalog/vendors/ascend.yml"
    path.write_text(path.read_text("utf-8").replace("2.10.0.post4", "2.9.0"), "utf-8")
    with pytest.raises(UserMessageError, match=r"needs torch-npu 2\.10\.0\[\.postN\], not 2\.9\.0"):
        render(tmp_path / "repo", template)


def test_a_root_that_another_template_manages(tmp_path):
    root = tmp_path / "a [repo]"
    root.mkdir()
    (root / ".copier-answers.yml").write_text("_src_path: gh:someone/python\n")
    with pytest.raises(UserMessageError, match=r"Copy into its \.devcontainer folder"):
        render(root)
    assert [path.read_text() for path in root.iterdir()] == ["_src_path: gh:someone/python\n"]


@pytest.mark.parametrize("name", ["hooks", "checks", "image", "local", "a3.local", "a,b"])
def test_a_container_name_that_is_taken_or_would_break_a_mount(tmp_path, name):
    with pytest.raises(UserMessageError, match=r"such as \.devcontainer/a3"):
        render(tmp_path / ".devcontainer" / name)
    assert not (tmp_path / ".devcontainer" / name).exists()
