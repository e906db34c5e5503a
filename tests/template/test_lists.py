"""Lists and mappings as people type them, and as YAML gives them."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.render import render

A, B = "https://h.org/a.git", "git@h.org:b.git@v1"
MARKED = "a>=1; python_version < '3.12' and (os_name == \"posix\" or 'arm' not in platform_machine)"
TYPED = [
    *[
        ("checkouts", A + gap + B, [A, B])
        for gap in (" ", ",", ", ", "，", "、", "；", "\u3000", "\n")
    ],
    *[("checkouts", form % (A, B), [A, B]) for form in ("[%s，%s]", "【%s，%s】", " %s , %s, ")],
    ("checkouts", f'["{A}"，“{B}”]', [A, B]),
    ("extras", "train dev,no 3.10", ["train", "dev", "no", "3.10"]),
    ("system_packages", "tmux、g++", ["tmux", "g++"]),
    ("packages", "torch>=2,<3 peft", ["torch>=2,<3", "peft"]),
    ("packages", "torch >= 2, < 3, peft == 0.17.*", ["torch >= 2, < 3", "peft == 0.17.*"]),
    ("packages", "torch>=2，<3，pkg[a，b]", ["torch>=2,<3", "pkg[a,b]"]),
    ("packages", "pkg[a, b]~=1.0,!=1.2,c (>=1, <2)", ["pkg[a, b]~=1.0,!=1.2", "c (>=1, <2)"]),
    ("packages", f"{MARKED} b; python-dateutil>=2", [MARKED, "b", "python-dateutil>=2"]),
    ("packages", f"a @ git+{A}@v1#egg=a, b@{A}", [f"a @ git+{A}@v1#egg=a", f"b@{A}"]),
    ("packages", '\'a; os_name=="posix"\' "b>=1"', ['a; os_name=="posix"', "b>=1"]),
    ("packages", "[numpy>=1.26,<2, ray[default]]", ["numpy>=1.26,<2", "ray[default]"]),
    ("weights", "a/b=/m/b c/d，e/f=/my models", ["a/b=/m/b", "c/d", "e/f=/my models"]),
    ("weights", 'a/b="/my models/b" c/d', ["a/b=/my models/b", "c/d"]),
    (
        "mounts",
        "/my data:/data ~/a:/my a:ro,logs:/l",
        ["/my data:/data", "~/a:/my a:ro", "logs:/l"],
    ),
    ("mounts", "/数据:/data，'/a /b:/c'", ["/数据:/data", "/a /b:/c"]),
    (
        "run_args",
        "--ipc=host --ulimit stack=-1,--init",
        ["--ipc=host", "--ulimit=stack=-1", "--init"],
    ),
    ("run_args", "--label=a b --cap-add=A,B", ["--label=a b", "--cap-add=A,B"]),
    ("run_args", '--health-cmd "curl -f x" --x=\'"a,b"\'', ["--health-cmd=curl -f x", '--x="a,b"']),
    ("pins", "torch==2.10 torchaudio=none", {"torch": "2.10", "torchaudio": "none"}),
    ("pins", "torch：2.10，a: '1'", {"torch": "2.10", "a": "1"}),
    ("env", "A=0,1 B=x y,C=8.0;9.0", {"A": "0,1", "B": "x y", "C": "8.0;9.0"}),
    ("env", "A=，B=a:1,b:2", {"A": "", "B": "a:1,b:2"}),
    ("env", 'A="x=1,y=2" B==b C=你好，世界', {"A": "x=1,y=2", "B": "=b", "C": "你好，世界"}),
    ("env", "{A: x，B: y}", {"A": "x", "B": "y"}),
    ("addresses", "pip=http://h:8/s registry=h", {"pip": "http://h:8/s", "registry": "h"}),
    ("git_mirrors", f"https://h.org/={A} git@h.org:={A}", {"https://h.org/": A, "git@h.org:": A}),
    *[("packages", nothing, []) for nothing in ("", " ", "，", None)],
]
YAML = [
    ("packages", '[ipykernel, "peft>=0.17,<1"]'),
    ("packages", "- a\n- b >= 1  # why\n"),
    ("packages", "[]"),
    ("weights", "[a/b=/my models/b]"),
    ("run_args", '[--health-cmd=curl -f x, "--label=a，\\"b"]'),
    ("env", "{A: x B=y, C: 'it''s'}"),
    ("env", "{A: 你好，世界}"),
    ("env", "A: x y=1, z"),
    ("env", "A: x  # why\nB: y"),
    ("git_mirrors", '"https://github.com/": https://h.org/'),
    ("pins", "{}"),
]


@pytest.fixture(scope="module")
def lists(questionnaire):
    return questionnaire.macros("template/resolve/lists.jinja")


@pytest.mark.parametrize(("name", "typed", "meant"), TYPED, ids=str)
def test_what_is_typed_means_what_its_author_meant(lists, name, typed, meant):
    assert json.loads(lists.read(name, typed)) == meant


@pytest.mark.parametrize(("name", "text"), YAML, ids=str)
def test_yaml_means_what_it_means_to_yaml(lists, name, text):
    assert json.loads(lists.read(name, text)) == yaml.safe_load(text)


@pytest.mark.parametrize(
    ("name", "typed", "named"),
    [
        ("run_args", "--ipc=host -v /a:/b", '"-v /a:/b" is not'),
        ("mounts", "/a /b:/c", '"/a" is not'),
        ("weights", "a/b Qwen3", '"a/b Qwen3" is not'),
        ("packages", "[a, b", '"[a" is not'),
        ("pins", "torch>=2", "KEY=VALUE"),
        ("checkouts", [f"{A}，{A}"], "a Git URL"),
        ("packages", "a " * 40000, "limit of 65536"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_slip_is_refused_rather_than_guessed_at(questionnaire, name, typed, named):
    with pytest.raises(ValueError) as refusal:
        questionnaire.ask({name: typed})
    assert named in str(refusal.value)


ITEMS = st.text("ab/-=:,，; \"'\\[]{}#", min_size=1, max_size=8)


@pytest.mark.thorough
@settings(deadline=None, derandomize=True, database=None)
@given(st.lists(ITEMS, max_size=3), st.dictionaries(ITEMS, ITEMS, max_size=2))
def test_a_recorded_answer_is_shown_so_that_enter_keeps_it(lists, items, pairs):
    for names, value in ((lists.lists, items), (lists.mappings, pairs)):
        for name in names:
            assert json.loads(lists.read(name, lists.as_typed(name, value))) == value


@pytest.mark.thorough
def test_lists_are_recorded_as_lists(tmp_path):
    render(tmp_path, more=True, packages="a b>=1,<2", env="A=1", cards="4，5 7")
    recorded = yaml.safe_load((tmp_path / ".copier-answers.yml").read_text())
    assert (recorded["packages"], recorded["env"]) == (["a", "b>=1,<2"], {"A": "1"})
    assert (recorded["mounts"], recorded["pins"]) == ([], {})
    assert json.loads((tmp_path / ".devcontainer/box.json").read_text())["cards"] == "4,5,7"
