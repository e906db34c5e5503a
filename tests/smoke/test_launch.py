"""`box launch` with real torchrun, on simulated cards. Nodes are processes on the loopback."""

import json
import os
import signal
import subprocess

import pytest

from hooks.support.process import background
from hooks.verify.collective import free_port
from tests.smoke.boxes import command, make_box, run, write
from tests.support import cards

pytestmark = pytest.mark.thorough

ARGUMENTS = ["--n", "--", "$$", "${local_rank}", "", "-m", "模型 a"]
ALL_REDUCE = """
import json, sys, torch, torch.distributed as group
group.init_process_group("gloo")
total = torch.tensor([group.get_rank() + 1])
group.all_reduce(total)
sys.stdout.write(json.dumps([total.item(), sys.argv[1:]]) + "\\n")
group.destroy_process_group()
"""
SAVES = """
import signal, sys, time
signal.signal(signal.SIGUSR1, lambda *_: print("checkpoint"))
signal.signal(signal.SIGTERM, lambda *_: (print("last checkpoint"), sys.exit()))
print("up")
time.sleep(300)
"""
SECOND_RANK_FAILS = """
import os, sys, time
if os.environ["RANK"] == "1":
    print("ValueError: no such data set", file=sys.stderr)
    sys.exit(7)
time.sleep(300)
"""
CPU = {"type": "cpu", "plugin": None, "backend": "gloo"}


def on_two_nodes(box, *arguments, envs=({}, {})):
    job = {"NNODES": 2, "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": free_port()}

    def node(rank):
        own = {"NODE_RANK": rank, "ACCELBOX_NODE": f"server{rank}", "GLOO_SOCKET_IFNAME": "lo"}
        return run(box, "launch", *arguments, env={**job, **own, **envs[rank]})

    return [one.result() for one in [background(node, 0), background(node, 1)]]


def test_two_nodes_pass_the_collective_check_and_a_module_gets_its_arguments_whole(tmp_path):
    box = make_box(tmp_path, device=CPU)
    write(box.repository, {"model/train.py": ALL_REDUCE})
    for status, text in on_two_nodes(box, "--collective", "--", "-m", "model.train", *ARGUMENTS):
        assert status == 0, text
        assert json.loads(text.partition("\n")[0]) == [3, ARGUMENTS]
        assert "all-reduce on gloo is right across 2 ranks" in text


def test_a_bad_card_stops_every_node_and_only_the_jobs_cards_count(tmp_path):
    box = make_box(tmp_path, cards="0")  # the developer's choice, which a job does not follow
    write(box.repository, {"train.py": "open('ran', 'w')"})
    env = cards.simulate(tmp_path, "ascend", count=3, fault="nan")
    envs = [{**env, "SIMULATED_FAULTY_CARD": card} for card in (2, 1)]
    nodes = on_two_nodes(box, "--cards=2", "--", "train.py", envs=envs)
    for status, text in nodes:
        assert status == 1
        assert "node 1 (server1) failed its check: card 1: NaN or infinity" in text
        assert "node 0 (server0) failed" not in text
    assert "3 visible; the job takes the first 2" in nodes[0][1]
    assert not (box.repository / "ran").exists()


@pytest.mark.parametrize(
    ("flags", "env", "status", "said"),
    [
        (["--cards=1"], {"SIMULATED_CARDS": 1}, 1, "1 visible, but the job needs 2"),
        (["--no-check"], {"SIMULATED_CARDS": 3, "SIMULATED_FAULT": "nan"}, 0, "3 each"),
        ([], {"SIMULATED_CARDS": 0}, 0, "1 each"),
        ([], {"SIMULATED_CARDS": 0, "ACCELBOX_DEVICES": "4"}, 1, "0 visible, but the job needs 1"),
        ([], {"ACCELBOX_DEVICES": "none"}, 0, "1 each"),
    ],
)
def test_the_number_of_processes_on_a_chip_with_two_dies(tmp_path, flags, env, status, said):
    box = make_box(tmp_path, host={"dies": 2})
    write(box.repository, {"run.sh": 'echo "$NPROC_PER_NODE each"'})
    env = {**cards.simulate(tmp_path, "ascend", count=4), **env}
    ended, text = run(box, "launch", *flags, "--", "run.sh", env=env)
    assert (ended, said in text) == (status, True), text


def test_the_status_is_that_of_the_rank_that_failed(tmp_path):
    box = make_box(tmp_path, device=CPU)
    write(box.repository, {"train.py": SECOND_RANK_FAILS})
    status, text = run(box, "launch", "--", "train.py", env={"NPROC_PER_NODE": 2})
    assert status == 7
    assert "First error: ValueError: no such data set" in text


def test_signals_reach_the_ranks(tmp_path):
    box = make_box(tmp_path, device=CPU)
    write(box.repository, {"train.py": SAVES})
    env = {**os.environ, "ACCELBOX_HOME": str(tmp_path)}
    words = command(box, "launch", "--", "train.py")
    with subprocess.Popen(words, cwd=box.repository, env=env, stdout=subprocess.PIPE) as launch:
        assert launch.stdout.readline() == b"up\n"
        launch.send_signal(signal.SIGUSR1)
        assert launch.stdout.readline() == b"checkpoint\n"
        launch.terminate()
        assert (launch.stdout.read(), launch.wait()) == (b"last checkpoint\n", 143)
