"""`box launch` with shell scripts, which needs no torch."""

import json
import os
import signal
import subprocess
import sys

import pytest

from hooks.launch import supervise
from hooks.launch.script import Script
from hooks.support.errors import BadInput
from tests.smoke import boxes

SECOND_OF_TWO = {"NNODES": 2, "NODE_RANK": 1, "MASTER_ADDR": "127.0.0.1", "PET_STANDALONE": 1}
HARD_CODED = """\
#!/bin/bash
# NNODES=1 would be wrong
NPUS_PER_NODE=8
MASTER_ADDR=localhost; MASTER_PORT=6000
export NNODES="1" # change me
NODE_RANK=0
NODE_RANK=${NODE_RANK:-0} MY_NNODES=1 NNODES=$1; : ${NNODES=1} "${NODE_RANK:=0}"
torchrun --nnodes $NNODES --node_rank 0 --standalone train.py | tee log
"""
NO_MEMORY = {
    "name": "memory",
    "signature": ["out of memory"],
    "cause": "The card is full.",
    "fix": "Use a smaller batch.",
    "source": "https://example.com",
}


@pytest.fixture
def box(tmp_path):
    return boxes.make_box(tmp_path, errors=[NO_MEMORY], device={"type": "cpu", "backend": "gloo"})


def warnings(folder, text, nodes=2, processes=8):
    boxes.write(folder, {"run.sh": text})
    return list(Script.parse(["run.sh"]).warnings(nodes, processes, "head", folder))


def test_each_line_that_overrules_the_job_is_named(tmp_path):
    assert [text[len("run.sh, line ") :] for text in warnings(tmp_path, HARD_CODED)] == [
        "4: MASTER_ADDR=localhost overrules the job. Write: MASTER_ADDR=${MASTER_ADDR:-localhost}",
        '5: NNODES="1" overrules the job. Write: NNODES=${NNODES:-1}',
        "6: NODE_RANK=0 overrules the job. Write: NODE_RANK=${NODE_RANK:-0}",
        '8: --node_rank 0 overrules the job. Write: --node_rank "$NODE_RANK"',
        "8: with --standalone, each node trains alone. Remove it.",
        "8: `| tee` hides a failure. Begin the script with: set -o pipefail",
    ]


def test_on_one_node_only_wrong_values_are_named(tmp_path):
    (warning,) = warnings(tmp_path, f"set -o pipefail\n{HARD_CODED}", nodes=1, processes=2)
    assert warning.startswith("run.sh, line 4: NPUS_PER_NODE=8 ")


def test_a_script_that_takes_no_part_in_the_job_is_named(tmp_path):
    assert "may train alone" in warnings(tmp_path, "python train.py\n")[0]
    assert warnings(tmp_path, "torchrun train.py\n") == []


@pytest.mark.parametrize(
    ("typed", "kind", "name"),
    [
        ("train.py -m", "python", "train.py"),
        ("python3 -u train.py -m", "python", "train.py"),
        ("python -m pkg.train -m", "module", "pkg.train"),
        ("bash train -m", "shell", "train"),
        ("RUN.SH -m", "shell", "RUN.SH"),
        ("go -m", "shell", "go"),
    ],
)
def test_what_is_run(tmp_path, typed, kind, name):
    boxes.write(tmp_path, {"go": "#!/usr/bin/env bash\n"})
    assert Script.parse(typed.split(), tmp_path) == Script(kind, name, ["-m"])


@pytest.mark.parametrize("typed", ["", "-m", "bash -c true", "torchrun a.py", "--nnodes=2 a.py"])
def test_what_is_not(typed):
    with pytest.raises(BadInput, match="After --, give"):
        Script.parse(typed.split())


@pytest.mark.parametrize("data", [b"true\r\n", b"\xef\xbb\xbftrue\n", "true\n".encode("utf-16")])
def test_a_script_that_bash_would_misread_is_refused(tmp_path, data):
    (tmp_path / "run.sh").write_bytes(data)
    with pytest.raises(BadInput, match="LF line endings"):
        Script.parse([str(tmp_path / "run.sh")]).require_runnable()


def test_it_runs_once_with_the_variables_and_a_failure_is_read(box):
    script = (
        'echo "$NODE_RANK of $NNODES, $PET_NODE_RANK, ${PET_STANDALONE-placed}" "$@"\n'
        "NODE_RANK=0\necho 'RuntimeError: out of memory' >&2\nexit 7\n"
    )
    boxes.write(box.repository, {"run.sh": script})
    env = {**SECOND_OF_TWO, "ACCELBOX_NODE": "server9"}
    status, text = boxes.run(box, "launch", "--", "run.sh", "--", "--cards", "a b", env=env)
    assert status == 7
    assert text.startswith("1 of 2, 1, placed -- --cards a b\nwarning: run.sh, line 2: NODE_RANK=0")
    assert "run.sh failed on node 1 (server9) with status 7." in text
    assert "Cause: The card is full." in text


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("env", "word", "complaint"),
    [({"NNODES": 2}, "run.sh", "set NODE_RANK"), ({}, "typo.sh", "There is no file typo.sh")],
)
def test_nothing_runs_on_wrong_input(box, env, word, complaint):
    boxes.write(box.repository, {"run.sh": "touch ran\n"})
    status, text = boxes.run(box, "launch", "--", word, env=env)
    assert (status, complaint in text, (box.repository / "ran").exists()) == (2, True, False)


def start(box, env=None):
    env = {**os.environ, "ACCELBOX_HOME": str(box.repository.parent), **(env or {})}
    return subprocess.Popen(
        boxes.command(box, "launch", "run.sh"),
        cwd=box.repository,
        env=env,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # we may be under nohup
    )


@pytest.mark.thorough
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_stop_reaches_what_the_script_started_which_may_finish_saving(box, number):
    saver = "trap 'sleep 2.5; echo saved; exit' TERM HUP; echo up; sleep 60 & wait"
    boxes.write(box.repository, {"run.sh": "bash saver.sh\necho never\n", "saver.sh": saver})
    with start(box) as launch:
        assert launch.stdout.readline() == b"up\n"
        launch.send_signal(number)
        assert (launch.stdout.read(), launch.wait()) == (b"saved\n", 128 + number)


@pytest.mark.thorough
def test_a_process_left_in_the_background_does_not_hold_up_the_end(box):
    boxes.write(box.repository, {"run.sh": "sleep 600 &\necho $!\nkill -KILL $$\n"})
    with start(box) as launch:
        left = int(launch.stdout.read())
        assert launch.wait() == 128 + signal.SIGKILL
    os.kill(left, signal.SIGKILL)


@pytest.mark.thorough
def test_kernels_are_cached_in_a_temporary_folder_where_the_images_is_closed(tmp_path):
    box = boxes.make_box(tmp_path, device={"type": "cpu"})
    compiled = {"kept": {"compiled": {"OURS": "a", "USERS": "b"}}}
    files = {".devcontainer/box.json": json.dumps({**box.generated, **compiled})}
    boxes.write(box.repository, {**files, "run.sh": 'touch "$OURS/kernel" && echo "$OURS:$USERS"'})
    with start(box, {"OURS": f"{box.paths.kept}/absent", "USERS": "/mine"}) as launch:
        ours, users = launch.stdout.read().decode().strip().split(":")
    assert (launch.returncode, users, os.path.exists(ours)) == (0, "/mine", False)


def test_both_ends_of_a_long_output_are_kept_in_whole_lines(monkeypatch):
    monkeypatch.setattr(supervise, "KEPT_BYTES", 100)
    with open(os.devnull, "wb") as sink:
        transcript = supervise.Transcript(sink.fileno())
        for number in range(1000):
            transcript.take(b"line %03d\n" % number)
    assert transcript.lines == [f"line {n:03}" for n in [*range(11), *range(989, 1000)]]


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss is in KiB only on Linux")
def test_memory_does_not_grow_with_the_output(box):
    flood = "echo 'RuntimeError: out of memory'; yes 'loss 2.5' | head -c 400M; exit 1"
    boxes.write(box.repository, {"run.sh": flood})
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, *boxes.command(box, "launch", "run.sh")]
    env = {**os.environ, "ACCELBOX_HOME": str(box.repository.parent)}
    done = subprocess.run(command, cwd=box.repository, env=env, capture_output=True, text=True)
    assert "The card is full." in done.stderr
    assert int(done.stdout) < 100 << 10
