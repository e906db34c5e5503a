"""The host's commands under `language: zh`: other words, with the same names and statuses."""

import json
import re
import shutil

from hooks.support.results import Result, show
from tests.support.translations import chinese


def to_chinese(server):
    server.generated["language"] = "zh"
    server.write(server.folder / "hooks/translations.json", json.dumps(chinese()))


def test_a_failing_check_gives_every_cause_and_fix_in_chinese(server):
    server.cards(2, 3)
    (server.root / "dev/manager").unlink()
    shutil.rmtree(server.root / "driver")
    server.smi("echo 'Version: 24.1.rc3'; echo '| 2 Beta |'; exit 1")
    server.engine(ServerVersion="18.09.0")
    server.tracked["runArgs"].append("--runtime=vendor")
    server.tracked["mounts"].append({"type": "bind", "source": "/no/data", "target": "/data"})
    english = server.problems()
    to_chinese(server)
    found = server.problems()

    assert len(found) == 9
    assert [(name, text[:4]) for name, text in found.items()] == [
        (name, text[:4]) for name, text in english.items()
    ]
    lines = [line for text in found.values() for line in text.splitlines()]
    assert [line for line in lines if not re.search("[：。]", line)] == []
    assert found["cards"].endswith("请从现有的卡 2,3 中选择：python3 .devcontainer/box cards LIST")
    status, output = server.box("check")
    assert status == 1
    assert re.search(r"\n  FAIL  runtime +Docker 没有名为 vendor 的运行时。\n +请安装", output)


def test_status_keeps_its_verdict_for_scripts(server):
    to_chinese(server)
    status, output = server.box("status")
    assert status == 0
    assert output.startswith("模型 repo is NOT ready. 没有运行中的容器。")
    assert "未被容器占用的卡：0,1,2,3" in output


def test_columns_line_up_around_wide_names(capsys):
    show([Result("推理", "pass", "one"), Result("cpu", "fail", "two\nthree")])
    assert capsys.readouterr().out.splitlines()[:3] == [
        "  pass  推理  one",
        "  FAIL  cpu   two",
        "              three",
    ]
