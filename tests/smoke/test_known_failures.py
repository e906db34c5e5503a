"""The catalog of failures: against a line of each, healthy output, and public reports."""

import functools
import json
import re

import jsonschema
import pytest
import yaml

from hooks.diagnose import Doctor
from hooks.diagnose.doctor import MOST_CHARACTERS
from hooks.support.language import speak
from tests.smoke.boxes import ROOT, make_box, run, write
from tests.support.translations import chinese, switch_to_chinese

CATALOG = ROOT / "catalog"
VENDORS = sorted(path.stem for path in CATALOG.glob("vendors/*.yml"))
HEALTHY = """\
Collecting decord==0.6.0
Requirement already satisfied: torch==2.7.1+cpu in ./site-packages (from torch-npu) (2.7.1+cpu)
WARNING: Retrying (Retry(total=4)) after connection broken by 'ReadTimeoutError()': /simple/kit/
Successfully installed opencv-python-headless-4.11.0.86 vllm-0.1.dev7557+g977180c ninja-1.11
#2 resolve image config for docker-image://docker.io/docker/dockerfile:1.4
export SOC_VERSION=ascend910b1 ASCEND_RT_VISIBLE_DEVICES=0,1
\tlibhccl.so => /usr/local/Ascend/cann/lib64/libhccl.so (0x00007f)
| npu-smi 25.5.1                   Version: 25.5.1 |
UserWarning: pkg_resources is deprecated as an API.
UserWarning: Failed to load image Python extension: image.so: undefined symbol: _ZN3c104warnEv
connections.py:8: RuntimeWarning: Failed to read commit hash:
No module named 'vllm._version'
WARNING 01-02 [ops.py:20] No import: ImportError('libcuda.so.1: cannot open shared object file')
2026-01-02 03:04:05.6: W tf/loader.cc:64] libcudart.so.11.0: cannot open shared object file
No module named 'flash_attn', falling back to sdpa
Failed to import from vllm._C with ModuleNotFoundError("No module named 'vllm._C'")
-- Could NOT find MKL (missing: MKL_INCLUDE_DIR)
host:1:1 [0] NCCL INFO NET/Plugin : libnccl-net.so: cannot open shared object file: No such file
[W socket.cpp:663] [c10d] The client socket has failed to connect to [localhost]:29500 (errno: 97)
INFO [shm_broadcast.py:542] No available shared memory broadcast block found in 60 seconds.
iteration 803/ 500001 | lm loss: 2.5E+00 | number of nan iterations: 0 | error rate 0.1
global step = 500001, samples = 5000012
tests/test_io.py::test_ValueError PASSED
"""
OWN_FAULTS = [
    "KeyError: 'input_ids'",
    "TypeError: train() got an unexpected keyword argument 'epochs'",
    "AttributeError: 'Trainer' object has no attribute 'device'",
    "ImportError: cannot import name 'load' from 'utils' (/workspace/model/utils.py)",
    "ModuleNotFoundError: No module named 'my_models.net'",
    "FileNotFoundError: [Errno 2] No such file or directory: 'data/train.json'",
    "RuntimeError: mat1 and mat2 shapes cannot be multiplied (4x8 and 16x2)",
    "RuntimeError: Expected all tensors to be on the same device, but found cuda:0 and cpu!",
    "RuntimeError: CUDA error: device-side assert triggered",
]
ECHOES = """\
[rank0]:[E102 03:04:05.6 ProcessGroupNCCL.cpp:616] Watchdog caught collective operation timeout
[rank1]: RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer [192.0.2.7]:4000
torch.distributed.elastic.multiprocessing.errors.ChildFailedError:
"""


@functools.cache
def load(path):
    return yaml.load(path.read_text(encoding="utf-8"), yaml.CSafeLoader) if path.exists() else []


def entries(file):
    paths = sorted(CATALOG.glob("errors/common/*.yml")) if file == "common" else []
    return [entry for path in paths or [CATALOG / f"errors/{file}.yml"] for entry in load(path)]


LINES = load(ROOT / "tests/smoke/known_failures.yml")


@pytest.fixture(scope="module")
def doctors(tmp_path_factory):
    def doctor(vendor):
        facts = load(CATALOG / f"vendors/{vendor}.yml")
        box = make_box(
            tmp_path_factory.mktemp(vendor),
            errors=entries(vendor) + entries("common"),
            vendor=vendor,
            device={"plugin": None, "backend": None, "variable": None, **facts.get("device", {})},
            sdk={"name": facts.get("sdk", {}).get("name", "")},
        )
        return Doctor.of(box)

    return {vendor: doctor(vendor) for vendor in VENDORS}


def causes(doctor, text):
    return [cause.name for cause in doctor.explain(text.splitlines()).causes]


def spelt_out(line):
    absent = "cannot open shared object file: No such file or directory"
    return line.replace("ABSENT", absent).replace("SITE", "/usr/lib/python3.11/site-packages")


@pytest.mark.parametrize("file", ["common", *sorted(set(VENDORS) - {"cpu"})])
def test_entries_are_valid_and_each_has_a_line(file):
    schema = json.loads((CATALOG / "schemas/errors.schema.json").read_text())
    jsonschema.validate(entries(file), schema)
    assert sorted(entry["name"] for entry in entries(file)) == sorted(LINES[file])
    assert all(set(entry.get("vendors", [])) <= set(VENDORS) for entry in entries(file))


@pytest.mark.parametrize("file", LINES)
def test_each_line_finds_its_own_cause_and_no_other(doctors, file):
    problems = []
    for entry in entries(file):
        common = entry.get("vendors", ["cuda" if entry["name"] == "no-nvcc" else "cpu"])
        doctor = doctors[common[0] if file == "common" else file]
        for line in LINES[file][entry["name"]]:
            found = doctor.explain(f"[rank0]: {one}" for one in spelt_out(line).split("\n")).causes
            if [cause.name for cause in found] != [entry["name"]]:
                problems.append((line, [cause.name for cause in found]))
            elif re.search(r"\{\w+\}", found[0].text + found[0].fix):
                problems.append((line, "a placeholder is left"))
            elif len(str(found[0])) > MOST_CHARACTERS * 0.8:
                problems.append((line, "too long"))
    assert problems == []


@pytest.mark.parametrize("vendor", VENDORS)
def test_healthy_output_and_the_doctors_own_advice_match_nothing(doctors, vendor):
    catalog = entries(vendor) + entries("common")
    advice = [f"Cause: {entry['cause']}\nNext: {entry['fix']}" for entry in catalog]
    assert str(doctors[vendor].explain(HEALTHY.splitlines() + advice)) == ""


@pytest.mark.parametrize("vendor", ["ascend", "cuda"])
@pytest.mark.parametrize("fault", OWN_FAULTS)
def test_a_fault_of_the_users_program_is_quoted_and_gets_no_cause(doctors, vendor, fault):
    diagnosis = doctors[vendor].explain([*HEALTHY.splitlines(), fault])
    assert (diagnosis.first_error, diagnosis.causes) == (fault, ())


@pytest.mark.parametrize(
    "line",
    [
        "FATAL: Could not open '/lib/modules/5.10.0/modules.dep': No such file or directory",
        "E: Problem executing scripts APT::Update::Post-Invoke-Success 'cnf-update-db'",
        "ERROR: cannot find crtc 3",
        "uv could not resolve the requirements",
        "ValueError: Could not resolve the config's interpolation",
    ],
)
def test_another_fault_in_like_words_gets_no_cause(doctors, line):
    assert causes(doctors["cpu"], line) == []


def test_echoes_explain_a_log_only_when_no_rank_failed_by_itself(doctors):
    assert causes(doctors["cuda"], ECHOES) == ["collective-timeout"]
    assert causes(doctors["cuda"], f"{ECHOES}[rank2]: KeyError: 'label'") == []
    full = "[rank2]: torch.OutOfMemoryError: CUDA out of memory."
    assert causes(doctors["cuda"], ECHOES + full) == ["card-memory-full"]


def test_a_wrapping_message_yields_to_its_cause(doctors):
    lines = [*LINES["ascend"]["cann-start"], *LINES["common"]["numpy-2"]]
    assert causes(doctors["ascend"], "\n".join(lines)) == ["numpy-2"]


def test_the_preload_path_is_the_one_in_the_error(doctors):
    (cause,) = doctors["cpu"].explain(LINES["common"]["static-tls"]).causes
    assert "LD_PRELOAD=SITE/scikit_learn.libs/libgomp-d2.so.1.0.0" in cause.fix


@pytest.mark.thorough
@pytest.mark.parametrize("file", LINES)
def test_chinese_names_the_same_causes_and_its_advice_names_none(doctors, file):
    doctor = doctors["cpu" if file == "common" else file]
    logs = [spelt_out(lines[0]) for lines in LINES[file].values()]
    english = [causes(doctor, log) for log in logs]
    speak(chinese())
    found = [doctor.explain(log.splitlines()).causes for log in logs]
    assert [[cause.name for cause in each] for each in found] == english
    advice = "\n".join(str(cause) for each in found for cause in each)
    assert advice.startswith("原因：")
    assert not re.search(r"\{\w+\}", advice)
    assert str(doctor.explain(advice.splitlines())) == ""


def test_a_second_cause_that_is_too_long_in_english_is_left_out_in_chinese(doctors, monkeypatch):
    log = spelt_out("\n".join(LINES["ascend"][name][0] for name in ("no-cann", "memory-full")))
    both = doctors["ascend"].explain(log.splitlines()).causes
    assert [cause.name for cause in both] == ["no-cann", "memory-full"]
    monkeypatch.setattr("hooks.diagnose.doctor.MOST_CHARACTERS", len("".join(map(str, both))) - 1)
    speak(chinese())
    assert causes(doctors["ascend"], log) == ["no-cann"]


def test_the_command_explains_a_log_in_chinese(tmp_path):
    box = make_box(tmp_path, errors=entries("ascend"))
    switch_to_chinese(box.folder)
    error = spelt_out("ImportError: libatb.so: ABSENT")
    write(box.repository, {"train.log": f"step 1\n{error}\n"})
    status, output = run(box, "doctor", "train.log")
    assert status == 0
    assert output.startswith(f"首个错误：{error}\n\n原因：NNAL（ATB）没有安装")
    assert "\n下一步：运行 `source /usr/local/Ascend/nnal/atb/set_env.sh`。" in output


def test_healthy_smi_output_matches_nothing(doctors):
    samples = [path for path in ROOT.glob("../shared/samples/*/*") if "error" not in path.name]
    if not samples:
        pytest.skip("no recorded tool output")
    text = "\n".join(path.read_text(encoding="utf-8") for path in samples if path.suffix != ".md")
    for doctor in doctors.values():
        assert str(doctor.explain(text.splitlines())) == ""


def test_public_reports_get_the_right_cause_or_none(doctors):
    path = ROOT.parent / "shared/cases/cases.json"
    if not path.exists():
        pytest.skip("no public reports")
    cases = [case for case in json.loads(path.read_text("utf-8")) if case["command"] == "doctor"]
    right, wrong = [], []
    for case in cases:
        doctor = doctors[case["vendor"].replace("any", "cpu")]
        found = doctor.explain(case["input"].splitlines()).causes
        text = "\n".join(f"{cause.text}\n{cause.fix}" for cause in found)
        if any(re.search(sign, text, re.IGNORECASE) for sign in case["expect"].get("any", [])):
            right.append(case["id"])
        elif found:
            wrong.append((case["id"], text))
    assert wrong == []
    failures = [case["id"] for case in cases if "any" in case["expect"]]
    assert len(right) >= 0.9 * len(failures), set(failures) - set(right)
