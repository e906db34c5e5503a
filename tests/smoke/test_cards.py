"""Real torch on simulated cards. Each card costs seconds, so a run covers several things."""

import re

import numpy
import pytest
import yaml

from hooks.diagnose import Doctor
from hooks.verify import probe
from hooks.verify.collective import Torchrun, all_reduce
from hooks.verify.prober import Prober
from tests.smoke.boxes import ROOT, make_box, smoke, write
from tests.support import cards
from tests.support.translations import switch_to_chinese

FAULTS = ["", "wrong", "nan", "crash", "backward"]
A_FAULT_FOR_EACH_CARD = f"""
import os, time, torch, torch_npu

def set_device(index, original=torch.npu.set_device):
    os.environ["SIMULATED_FAULT"] = {FAULTS}[index]
    open("kernel_meta", "w").close()
    time.sleep(1 if index == 1 else 0)
    original(index)

torch.npu.set_device = set_device
"""
LOGS_EACH_PROCESS = """
import atexit, sys, torch_npu

@atexit.register
def log():
    with open(__file__ + ".log", "a") as file:
        print("dynamo" if "torch._dynamo" in sys.modules else "lean", file=file)
"""
ON_CARD = {"checks": [{"name": "on card", "command": ["true"], "needs": ["cards"]}]}


@pytest.mark.thorough
def test_each_fault_fails_its_own_card_under_its_own_name(tmp_path):
    env = cards.simulate(write(tmp_path, {"faulty.py": A_FAULT_FOR_EACH_CARD}), "ascend", count=5)
    box = make_box(tmp_path, ON_CARD, cards="3-7", device={"plugin": "faulty"})
    results = smoke(box, env=env)
    assert results["cards"].startswith("pass: 5 visible, as asked for; on the host, card 0 is 3,")
    assert results["card 0"].startswith("pass: Ascend910B3, 64 GiB: matmul (float32, float16, bf")
    assert results["card 1"].startswith("fail: wrong numbers in matmul float32")
    assert re.search(r"\nTimes: the card's start \d+ s", results["card 1"])
    assert results["card 2"].startswith("fail: NaN or infinity in matmul float32")
    assert results["card 3"].startswith("fail: crash during matmul float32: SIGSEGV")
    assert results["card 4"].startswith("fail: wrong numbers in backward pass")
    assert all("\nNext: " in results[f"card {index}"] for index in range(1, 5))
    assert results["on card"] == "skip: needs cards"
    assert not list(tmp_path.rglob("kernel_meta"))


@pytest.mark.thorough
def test_the_probe_speaks_chinese_too(tmp_path):
    env = cards.simulate(write(tmp_path, {"faulty.py": A_FAULT_FOR_EACH_CARD}), "ascend", count=2)
    box = make_box(tmp_path, ON_CARD, cards="3-4", device={"plugin": "faulty"})
    switch_to_chinese(box.folder)
    results = smoke(box, env=env)
    assert results["cards"].startswith("pass: 可见 2 张卡，与申请的一致")
    assert re.fullmatch("pass: .*和一步训练的结果与 CPU 一致", results["card 0"].splitlines()[0])
    assert results["card 1"].startswith("fail: 计算结果错误（阶段：matmul float32）：与 CPU 相差 ")
    assert re.search(r"\n耗时：初始化卡 \d+ s.*\n下一步：若其他卡能通过", results["card 1"])
    assert results["on card"] == "skip: 需先通过 cards"


@pytest.mark.thorough
def test_one_card_that_would_compile_costs_one_lean_process(tmp_path):
    files = {"logs.py": LOGS_EACH_PROCESS, "triton.py": ""}
    env = cards.simulate(write(tmp_path, files), "ascend")
    ascend = yaml.safe_load((ROOT / "catalog/vendors/ascend.yml").read_text(encoding="utf-8"))
    box = make_box(tmp_path, cards="0", device={**ascend["device"], "plugin": "logs"})
    results = smoke(box, env=dict(env, SIMULATED_COMPILE_SECONDS=3600))
    assert [results[name][:4] for name in ("cards", "card 0", "triton")] == ["pass"] * 3
    assert (tmp_path / "logs.py.log").read_text() == "lean\n"


def test_float32_leaves_a_margin_for_a_card_that_truncates_to_tf32():
    random = numpy.random.default_rng(0)
    a, b = random.standard_normal((2, probe.SIZE, probe.SIZE), dtype="float32") / probe.SIZE**0.5

    def gradient(cut):
        hidden = numpy.tanh(cut(a) @ cut(b))
        return (cut(hidden.T) @ cut(cut(hidden) @ cut(b))).ravel().tolist()

    def keeping(bits):  # of the mantissa's 23
        return lambda values: (values.view("int32") & -(1 << 23 - bits)).view("float32")

    probe.compare("a bit worse than TF32", gradient(keeping(9)), gradient(keeping(23)), "float32")
    with pytest.raises(probe.Verdict, match="wrong numbers"):
        probe.compare("bfloat16", gradient(keeping(7)), gradient(keeping(23)), "float32")


@pytest.mark.thorough
def test_host_numbers_in_the_process_variable_leave_no_card(tmp_path):
    env = dict(cards.simulate(tmp_path, "ascend", count=2), ASCEND_RT_VISIBLE_DEVICES="4,5")
    results = smoke(make_box(tmp_path, cards="4,5"), env=env)
    assert results["cards"].startswith("fail: no card visible of 2\nASCEND_RT_VISIBLE_DEVICES=4,5")
    assert "card 0" not in results


@pytest.mark.thorough
def test_a_narrowed_cuda_like_card_trains_in_float16(tmp_path):
    device = {"type": "cuda", "plugin": None, "variable": "CUDA_VISIBLE_DEVICES"}
    box = make_box(tmp_path, ON_CARD, cards="0,1", device=dict(device, dtypes=["float16"]))
    env = dict(cards.simulate(tmp_path, "corex", count=2), CUDA_VISIBLE_DEVICES="1")
    results = smoke(box, "--collective", env=env)
    assert results["torch"].startswith("pass: 2.13.0")
    assert results["cards"].startswith("warn: 1 visible of 2, since CUDA_VISIBLE_DEVICES=1.")
    assert results["card 0"].startswith("pass: Iluvatar BI-V100")
    assert results["on card"].startswith("pass")
    assert results["collective"] == "skip: needs two cards, or two machines"


@pytest.mark.thorough
def test_an_all_reduce_that_adds_nothing_fails(tmp_path, monkeypatch):
    plugin = "import torch; torch.distributed.all_reduce = lambda tensor: None"
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path, {"faulty.py": plugin})))
    box = make_box(tmp_path, device={"type": "cpu", "plugin": "faulty", "backend": "gloo"})
    _, status, detail = all_reduce(box.device, 1, Torchrun(), Prober(Doctor.of(box), 120))
    assert status == "fail"
    assert detail.startswith("wrong numbers in all-reduce on rank")
