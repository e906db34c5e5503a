import pytest

from accelbox import catalog
from accelbox.answers import MAX_BYTES, gather, normalise
from hooks.support.errors import BadInput


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("vendor=Ascend", "ascend"),
        ("vendor=Moore Threads", "musa"),
        ("vendor=ＭＵＳＡ", "musa"),
        ("vendor=huawei", "ascend"),
        ("chip=A2", "910b"),
        ("chip=910B", "910b"),
        ("chip=910B3", "910b"),
        ("chip=Ascend 910B4", "910b"),
        ("chip=Ascend910B", "910b"),
        ("chip=Ascend910", "a3"),
        ("chip=950PR", "950"),
        ("chip=910C", "a3"),
        ("chip=310P3", "310p"),
        ("chip=MTT S5000", "s5000"),
        ("chip=BI_V100", "bi-v100"),
        ("CANN-version= 8.3.RC1 ", "8.3.rc1"),
        ("os=Ubuntu 22.04", "ubuntu22.04"),
        ("preset=MindSpeed_LLM", "mindspeed-llm"),
        ("model=hy3", "Hy3"),
        ("cards=0, 1", "0,1"),
        ("cards=[0，1 4 - 7]", "0,1,4-7"),
        ("cards=ALL", "all"),
        ("more=No", False),
        ("adapt=off", False),
        ("cuda-redirect=Yes", True),
        ("requirements_file=auto", "auto"),
        ("extras=train, dev", ["train", "dev"]),
        ("extras=[train]", ["train"]),
        ("shm_size=64 GiB", "64g"),
        ("packages=numpy>=1.26,<2", ["numpy>=1.26,<2"]),
        ("packages=[numpy>=1.26,<2, peft]", ["numpy>=1.26,<2", "peft"]),
        ("packages=ray[default]", ["ray[default]"]),
        ("packages=", []),
        ("system_packages=tmux, gdb", ["tmux", "gdb"]),
        ("pins={torch: 2.10}", {"torch": "2.10"}),
        ("pins=triton-ascend==3.2.2", {"triton-ascend": "3.2.2"}),
        ("env=[A=no, B=x=y]", {"A": "no", "B": "x=y"}),
    ],
)
def test_an_answer_means_what_its_author_meant(typed, meant):
    assert list(gather(None, [typed]).values()) == [meant]


def test_every_question_of_yaml_says_whether_it_takes_a_list_or_a_mapping():
    names = [name for name, question in catalog.questions().items() if "{{" in question["type"]]
    assert {type(normalise(name, "")) for name in names} == {list, dict}
    assert all(normalise(name, "") == catalog.default_answers()[name] for name in names)


@pytest.mark.parametrize(
    "typed",
    [
        "https://me:hunter2@example.com/" + "a" * 80,
        f"more=https://me:hunter2{'a' * 80}@example.com",
        "more=password=hunter2",
        "env={API_KEY: *hunter2}",
        "env={API_KEY: !hunter2! a}",
    ],
)
def test_no_refusal_shows_a_secret(accelbox, typed):
    run = accelbox("new", "--defaults", "-d", typed)
    assert run.status == 2 and "hunter2" not in run.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_an_answer_file_as_editors_save_it(tmp_path, encoding):
    lines = ["# 我们的", "_commit: v1", "python_version: 3.10", "cards: [0, 1]", "data_dir:"]
    lines += [
        "accelbox_defaults: 2",
        "chip: 950",
        "env: {A: on, B: 010, C: 数据}",
        "mirror: aliyun",
    ]
    (tmp_path / "a.yml").write_bytes("\r\n".join(lines).encode(encoding))
    assert gather(str(tmp_path / "a.yml"), ["mirror=None"]) == {
        "python_version": "3.10",
        "cards": "0,1",
        "data_dir": "",
        "chip": "950",
        "env": {"A": "on", "B": "010", "C": "数据"},
        "mirror": "none",
    }


def test_an_answer_file_pasted_from_a_web_page(tmp_path):
    (tmp_path / "a.yml").write_bytes("```yaml\nchip:\xa0a3\nenv:\n\tA: b\xa0c\n```\n".encode())
    assert gather(str(tmp_path / "a.yml"), []) == {"chip": "a3", "env": {"A": "b\xa0c"}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"can_version: 9.0.0", 'Did you mean "cann_version"'),
        (b"chip: a3\nchip: 910b", "line 2: chip is repeated"),
        (b"chip: a3\nChip: 910b", "given twice"),
        (b"more: flase", "Use true or false"),
        (b"- chip", "NAME: VALUE"),
        (b"chip: [a3]", "where one value belongs"),
        (b"chip: a3\n  os: b", "line 2"),
        (b"\n", "is empty"),
        (b"env: {A: {B: c}}", "where one value belongs"),
        ("data_dir: /数据".encode("gbk"), "Save it as UTF-8"),
        (b"env: " + b"[" * 600, "not readable"),
        (b"packages: " + b"a," * 501, "limit of 500 items"),
        (b"packages:\n" + b"- a\n" * 3000, "limit of 3000"),
        (b"#" * (MAX_BYTES + 1), "limit of 256 KiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_answer_file_is_explained(tmp_path, content, message):
    (tmp_path / "a.yml").write_bytes(content)
    with pytest.raises(BadInput, match=message):
        gather(str(tmp_path / "a.yml"), [])
