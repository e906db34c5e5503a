import os
import shutil
import sys

import pexpect
import pytest

from accelbox import region, source
from accelbox.region import current_locale, pip_index
from hooks.support.indexes import DEFAULT_INDEX
from tests.cli.helpers import edit, npu_smi, tree
from tests.support.render import ROOT, box_json, render

OWN_INDEX = "http://index.invalid:8081/simple"


def test_the_files_are_those_of_stock_copier(generated, tmp_path):
    render(tmp_path / generated.name, vendor="ascend", chip="910b", cann_version="9.0.0")
    ours, stock = tree(generated), tree(tmp_path / generated.name)
    answers = [
        [line for line in files.pop(".copier-answers.yml")[0].splitlines() if line[:1] != b"_"]
        for files in (ours, stock)
    ]
    assert ours == stock
    assert answers[0] == answers[1]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("vendor=acend", 'Did you mean "ascend"?'),
        ("torch_version=2.1.0", "Choices: auto, 2.7.1"),
        ("cards=7-4", "cards: The range 7-4 runs backwards"),
        ("pins={torch: 2.9.0, torch-npu: 2.7.1}", "new: torch 2.9.0 needs torch-npu"),
        ("checkouts=https://me:hunter2@example.com/a.git", "no password"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(accelbox, tmp_path, answer, message):
    run = accelbox("new", "repo", "--defaults", "-d", answer)
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert message in run.err and "hunter2" not in run.err
    assert not (tmp_path / "repo").exists()


def test_a_failure_while_rendering_writes_nothing(accelbox, tmp_path, monkeypatch):
    broken = source.copy_installed(tmp_path / "broken")
    edit(broken / "template/files/{{ out_dir }}/README.md.jinja", "# Dev", "{{ undefined_name }}")
    monkeypatch.setattr(source, "TEMPLATE", broken)
    (tmp_path / "repo").mkdir()
    run = accelbox("new", "repo", "--defaults")
    assert run.status == 1 and "undefined_name" in run.err
    assert not list((tmp_path / "repo").iterdir())


def test_a_full_disk_leaves_nothing_half_written(accelbox, tmp_path, monkeypatch):
    def copy(old, new, real=shutil.copy):
        if tmp_path in new.parents and "devcontainer.json" in new.name:
            raise OSError(28, "No space left on device")  # a failed write names no file
        return real(old, new)

    monkeypatch.setattr(shutil, "copy", copy)
    run = accelbox("new", "repo", "--defaults", "-d", "vendor=cpu")
    assert run.status == 1 and f"No space left on device: {tmp_path}/repo/" in run.err
    assert not (tmp_path / "repo").exists()


def test_an_existing_container_is_replaced_only_on_request(accelbox, tmp_path):
    folder = tmp_path / "repo/.devcontainer"
    folder.mkdir(parents=True)
    for name in ("devcontainer.json", "custom.json"):
        (folder / name).write_text("{} // mine")
    before = tree(folder)
    run = accelbox("new", "repo", "--defaults")
    assert run.status == 2 and "accelbox new repo/.devcontainer/NAME" in run.err
    assert tree(folder) == before

    accelbox("new", "repo", "--defaults", "--overwrite", "-d", "vendor=cpu").ok()
    assert "mine" not in (folder / "devcontainer.json").read_text()
    assert "mine" in (folder / "custom.json").read_text()


@pytest.mark.parametrize(
    ("locale", "index", "given", "proposed"),
    [
        ("en_US.UTF-8", DEFAULT_INDEX, {}, {}),
        ("zh_CN.GBK", DEFAULT_INDEX, {}, {"language": "zh", "mirror": "aliyun"}),
        ("zh_SG.UTF-8", DEFAULT_INDEX, {}, {"language": "zh"}),
        ("zh_CN.UTF-8", OWN_INDEX, {"language": "en", "mirror": "none"}, {}),
        ("C", "https://mirrors.tuna.tsinghua.edu.cn/pypi/web/simple", {}, {"mirror": "tsinghua"}),
        ("zh_CN", "http://a:b@Mirrors.HuaweiCloud.com/x", {"language": "en"}, {"mirror": "huawei"}),
        ("C", OWN_INDEX, {}, {"addresses": {"pip": OWN_INDEX}}),
        ("C", OWN_INDEX, {"addresses": {}}, {}),
        ("C", "file:///srv/simple", {}, {}),
        ("C", "https://me:hunter2@index.invalid/simple", {}, {}),
        ("C", "https://me:[hunter2@index.invalid/simple", {}, {}),
        ("C", "https://index.invalid/simple?key=hunter2", {}, {}),
        ("C", f"https://index.invalid/glpat-hunter2{'a' * 16}/simple", {}, {}),
    ],
)
def test_the_language_and_the_mirror_are_proposed(monkeypatch, locale, index, given, proposed):
    monkeypatch.setattr(region, "current_locale", lambda: locale)
    monkeypatch.setattr(region, "pip_index", lambda: index)
    answers, reasons = region.propose_region(given, interactive=True)
    assert answers == proposed and "hunter2" not in str(reasons)


def test_a_private_index_is_not_recorded_unasked(monkeypatch):
    monkeypatch.setattr(region, "pip_index", lambda: OWN_INDEX)
    answers, [advice] = region.propose_region({}, interactive=False)
    assert answers == {} and advice.endswith(f"-d addresses=pip={OWN_INDEX}")


def test_the_locale_and_the_index_are_the_users_own(monkeypatch, tmp_path):
    (tmp_path / "pip.conf").write_text(f"[install]\nindex-url = {OWN_INDEX}\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.delenv("PIP_INDEX_URL", raising=False)
    for name, value in {"LC_ALL": "", "LC_MESSAGES": "zh_CN", "LANG": "en_US"}.items():
        monkeypatch.setenv(name, value)
    assert (current_locale(), pip_index()) == ("zh_CN", OWN_INDEX)


def test_questions_need_a_terminal(accelbox):
    run = accelbox("new", "repo")
    assert run.status == 2 and "--defaults" in run.err


def test_at_a_terminal_it_offers_a_name_proposes_and_asks_the_rest(repo, tmp_path):
    (tmp_path / "smi.txt").write_text(npu_smi("Ascend910", "24.1.rc3"))
    before = tree(repo)
    home = {"LC_ALL": "zh_CN.UTF-8", "PIP_INDEX_URL": OWN_INDEX}
    child = pexpect.spawn(
        sys.executable,
        ["-m", "accelbox", "new", str(repo), "--from", str(tmp_path / "smi.txt")],
        env={**os.environ, "PYTHONPATH": str(ROOT / "src"), "PROMPT_TOOLKIT_NO_CPR": "1"} | home,
        dimensions=(24, 80),
        encoding="utf-8",
    )
    rest = ["某个项目的预设", "要克隆", "模型自己的", "哪个用户", "更多选项"]
    asked = dict.fromkeys(rest, "")
    for prompt, reply in {"Name a second one": "a3", "Use these": "y", **asked}.items():
        child.expect_exact(prompt, timeout=60)
        child.send(reply + "\r")
    child.expect(pexpect.EOF, timeout=60)
    assert child.wait() == 0, child.before
    box = box_json(repo / ".devcontainer/a3")
    assert (box["chip"], box["sdk"]["version"]) == ("a3", "8.3.rc2")
    assert (box["language"], box["addresses"]["pip"]) == ("zh", OWN_INDEX)
    assert "aliyun" in box["addresses"]["apt"]
    assert before.items() <= tree(repo).items()
