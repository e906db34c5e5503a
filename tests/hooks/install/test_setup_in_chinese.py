"""`box setup` under `language: zh`: other words, the same verdicts and the same state."""

import re

from tests.support.translations import switch_to_chinese


def test_a_setup_fails_and_then_passes_in_chinese_with_english_verdicts(container):
    container.provide("torch", "2.7.1")
    container.customise(
        {"checkout": container.project("tools").url, "install": "path"},
        {"name": "wait", "command": "test -e ../fixed"},
    )
    switch_to_chinese(container.folder)

    failed = container.box("setup", status=1)
    assert "tools 已克隆" in failed
    assert "[2/2] wait 失败。" in failed
    assert failed.splitlines()[-2].startswith("NOT ready. 终端仍可使用。")
    assert "is ready." not in failed

    container.run("touch", "../fixed")
    passed = container.box("setup")
    assert "[1/2] tools：无变化" in passed
    assert "新增冲突 0 个" in passed
    assert re.fullmatch(r"\[\d+ s\] 模型（未检查任何卡） is ready\.", passed.splitlines()[-1])

    container.generate()  # in English again, which undoes no step
    assert "[2/2] wait: unchanged" in container.setup()
