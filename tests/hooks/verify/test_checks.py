"""Project checks: their order, their needs and the ways in which they end."""

import sys
from concurrent.futures import Future

import pytest

from hooks.diagnose import Doctor
from hooks.support.errors import BadInput
from hooks.support.results import Result
from hooks.verify import checks
from hooks.verify.prober import Prober
from tests.smoke.boxes import ROOT, make_box, write

TRUE = {"command": ["true"]}
FALSE = {"command": ["false"]}


def run(tmp_path, declared, files=None, cards="pass", also=(), **changes):
    custom = {"checks": [dict(check, name=name) for name, check in declared.items()]}
    box = make_box(tmp_path, custom, **changes)
    write(box.repository, files or {})
    verdict = Future()
    verdict.set_result(Result("cards", cards, ""))
    checker = checks.Checker(box.paths, box.device, Prober(Doctor.of(box), 60))
    results = checker.run(checks.request(box.checks, also), verdict)
    return {name: f"{status}: {detail}" for name, status, detail in results}


def test_imports_and_attributes(tmp_path):
    results = run(
        tmp_path,
        {
            "whole": {"import": "ops.fused", "attributes": ["rms_norm"]},
            "partial": {"import": "ops.fused", "attributes": ["rms_norm", "silu", "rope"]},
            "on a path": {"import": "_custom_ops", "path": ["scripts"]},
            "off the path": {"import": "_custom_ops"},
            "beside the probe": {"import": "prober"},
            "exits": {"import": "exits"},
        },
        {"ops/fused.py": "rms_norm = 1", "scripts/_custom_ops.py": "", "exits.py": "exit()"},
    )
    assert results["whole"].startswith("pass: at ")
    assert results["partial"].startswith("fail: ")
    assert results["partial"].endswith("lacks silu, rope")
    assert results["on a path"].startswith("pass")
    assert "No module named '_custom_ops'" in results["off the path"]
    assert "No module named 'prober'" in results["beside the probe"]
    assert results["exits"].startswith("fail")


def test_each_ending_has_its_own_name(tmp_path):
    results = run(
        tmp_path,
        {
            "hang": {"command": ["sleep", "600"], "timeout": 1},
            "crash": {"import": "crashes"},
            "absent": {"command": ["no-such-program"]},
            "pipe": {"command": "echo why >&2; false | cat; echo unreachable"},
            "optional": dict(FALSE, required=False),
        },
        {"crashes.py": "import os; os.kill(os.getpid(), 9)"},
    )
    assert results.pop("absent").startswith(
        "fail: error: exit status 127\nFirst error: no-such-program: No such"
    )
    assert results == {
        "hang": "fail: hang: no answer in 1 s",
        "crash": "fail: crash during import crashes: SIGKILL",
        "pipe": "fail: error: exit status 1\nwhy",
        "optional": "warn: error: exit status 1",
    }


@pytest.mark.parametrize(
    ("printed", "detail"),
    [
        ("loading\n0.9.6\n", "0.9.6"),
        ("-----\n| tool 1.2 |\n|   |\n-----\n\n", "| tool 1.2 |"),
        ("=====\n", "exit status 0"),
    ],
)
def test_the_detail_is_the_last_line_that_says_something(tmp_path, printed, detail):
    results = run(tmp_path, {"version": {"command": ["printf", "%s", printed]}})
    assert results == {"version": f"pass: {detail}"}


def test_a_check_gets_its_words_and_variables_unchanged(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", "/vendor")
    names = "ACCELBOX_DEVICE", "ACCELBOX_PLUGIN", "PYTHONPATH", "MODE"
    script = f"import os, sys; print('noise'); print(*sys.argv[1:], *map(os.getenv, {names}))"
    check = {
        "python": "${ACCELBOX_FOLDER}/show.py",
        "arguments": ["$HOME; `id`"],
        "env": {"PYTHONPATH": "/mine", "MODE": "a b"},
    }
    here = {"command": "test -d .devcontainer"}
    results = run(tmp_path, {"show": check, "here": here}, {".devcontainer/show.py": script})
    assert results["show"] == "pass: $HOME; `id` npu torch_npu /mine:/vendor a b"
    assert results["here"].startswith("pass")


def test_needs_and_groups(tmp_path):
    results = run(
        tmp_path,
        {
            "all": {"needs": ["good", "bad", "elsewhere"]},
            "chain": {"needs": ["good", "after good"]},
            "after good": {"command": "test -e made", "needs": ["good"]},
            "after bad": dict(TRUE, needs=["bad"]),
            "on card": dict(TRUE, needs=["cards"]),
            "card group": {"needs": ["on card"]},
            "good": {"command": "sleep 0.1; touch made"},
            "bad": FALSE,
            "elsewhere": dict(FALSE, when={"chip": ["310p"]}),
        },
        cards="skip",
    )
    assert results["all"] == "fail: 1 of 2 passed; not bad"
    assert results["chain"] == "pass: 2 of 2 passed"
    assert results["after bad"] == "skip: needs bad"
    assert results["on card"] == "skip: needs cards"
    assert results["card group"] == "skip: 0 of 1 passed; not on card"
    assert "elsewhere" not in results


def test_independent_checks_run_side_by_side(tmp_path):
    def meets(own, other):
        return {"command": f"touch {own}; until test -e {other}; do sleep 0.02; done"}

    results = run(tmp_path, {"a": meets("a", "b"), "b": meets("b", "a")})
    assert set(results.values()) == {"pass: exit status 0"}


def test_a_request_brings_what_it_needs(tmp_path):
    declared = {
        "generate": dict(TRUE, on_request=True, needs=["fetch"]),
        "fetch": dict(TRUE, on_request=True),
        "long run": dict(FALSE, on_request=True),
    }
    results = run(tmp_path, declared, also=["generate"])
    assert results["generate"] == results["fetch"] == "pass: exit status 0"
    assert results["long run"] == "skip: on request: box smoke --also 'long run'"


def test_the_users_check_replaces_the_generated_one(tmp_path):
    assert run(tmp_path, {"mcc": TRUE}, checks=[dict(FALSE, name="mcc")]) == {
        "mcc": "pass: exit status 0"
    }


def test_generation_without_weights_names_the_fix(tmp_path):
    script = str(ROOT / "catalog/presets/checks/generate.py")
    results = run(tmp_path, {"generate": {"command": [sys.executable, script, "Org/Model"]}})
    assert results["generate"].endswith(
        "Org/Model holds no config.json. To fetch it, run: box setup"
    )


@pytest.mark.parametrize(
    ("declared", "also", "message"),
    [
        ({"a": {"needs": ["card"]}}, [], '"a" needs "card".*Did you mean "cards"'),
        ({"a": {"needs": ["b"]}, "b": {"needs": ["a"]}}, [], "a needs b needs a"),
        ({"a": dict(TRUE, needs=["a"])}, [], "a needs a"),
        ({"cards": TRUE}, [], "Rename"),
        ({"generate": TRUE}, ["generat"], 'Did you mean "generate"'),
    ],
)
def test_mistakes_are_refused_before_anything_runs(tmp_path, declared, also, message):
    with pytest.raises(BadInput, match=message):
        run(tmp_path, declared, also=also)
