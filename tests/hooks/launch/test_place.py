"""What each scheduler gives a process, and what would let a node train alone."""

import pytest

from hooks.launch.place import Place
from hooks.support.errors import BadInput

PLAIN = "NNODES=4 NODE_RANK=3 MASTER_ADDR=head"
SRUN = "SLURM_STEP_NUM_NODES=2 SLURM_STEP_NUM_TASKS=2 SLURM_NNODES=8 SLURM_NODEID=1"
TASKS = "VC_MASTER_HOSTS=j-master-0.j VC_EXTRA_HOSTS=j-extra-0.j,j-extra-1.j VC_TASK_INDEX=1"


def read(variables):
    return Place.read(dict(pair.split("=", 1) for pair in variables.split()))


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        (PLAIN, (3, 4, "head", 29500, None)),
        (f"{PLAIN} MASTER_PORT=6000 WORLD_SIZE=32 NPROC_PER_NODE=8", (3, 4, "head", 6000, 8)),
        ("NNODES=2 NODE_RANK=0 MASTER_ADDR=fd00::1", (0, 2, "fd00::1", 29500, None)),
        ("PET_NNODES=2 PET_NODE_RANK=1 PET_MASTER_ADDR=a", (1, 2, "a", 29500, None)),
        ("JOB_COMPLETION_INDEX=1 NNODES=2 MASTER_ADDR=j-0.j", (1, 2, "j-0.j", 29500, None)),
        (  # Volcano's pytorch plugin, which brings svc
            f"RANK=2 WORLD_SIZE=3 MASTER_ADDR=j-master-0.j MASTER_PORT=23456 {TASKS}",
            (2, 3, "j-master-0.j", 23456, None),
        ),
        ("VC_TASK_INDEX=1 VC_A_B_NUM=2 VC_A_B_HOSTS=a.j,b.j", (1, 2, "a.j", 29500, None)),
        (f"{TASKS} HOSTNAME=j-extra-1", (2, 3, "j-master-0.j", 29500, None)),
        (  # AscendJob
            "RANK=1 WORLD_SIZE=16 LOCAL_WORLD_SIZE=8 LOCAL_RANK=0,1 MASTER_ADDR=a MASTER_PORT=2222",
            (1, 2, "a", 2222, 8),
        ),
        (f"{SRUN} MASTER_ADDR=a SLURM_JOB_NODELIST=n[1-2]", (1, 2, "a", 29500, None)),
        (f"{SRUN} SLURM_JOB_NODELIST=r[2,4]-n[07-08,11],x", (1, 2, "r2-n07", 29500, None)),
        (f"{SRUN} SLURM_JOB_NODELIST=n[1-8] SLURM_STEP_NODELIST=n5,n7", (1, 2, "n5", 29500, None)),
        (f"{PLAIN} SLURM_NNODES=4 SLURM_NODEID=0", (3, 4, "head", 29500, None)),
        (f"{PLAIN} SLURM_STEP_NUM_NODES=1 SLURM_NODEID=0", (3, 4, "head", 29500, None)),
    ],
)
def test_a_node_finds_its_place(variables, expected):
    place = read(variables)
    assert (place.rank, place.nodes, place.master, place.port, place.processes) == expected


@pytest.mark.parametrize(
    "variables",
    ["", "NNODES=1", "MASTER_ADDR=localhost", "SLURM_NNODES=1", "NNODES=1 WORLD_SIZE=8"],
)
def test_one_node_takes_a_free_port(variables):
    place = read(variables)
    assert (place.rank, place.nodes, place.master) == (0, 1, "127.0.0.1")
    assert place.port != 29500


@pytest.mark.parametrize(
    ("variables", "complaint"),
    [
        ("NNODES=2", "set NODE_RANK and MASTER_ADDR too"),
        ("NNODES=2 NODE_RANK=1 MASTER_ADDR=", "set MASTER_ADDR too"),
        ("WORLD_SIZE=2 MASTER_ADDR=a", "WORLD_SIZE says 2, so set NODE_RANK too"),
        ("NODE_RANK=0", "would train alone"),
        ("MASTER_ADDR=head", "would train alone"),
        ("JOB_COMPLETION_INDEX=0", "JOB_COMPLETION_INDEX says 0, but nothing gives"),
        ("VC_TASK_INDEX=1", "would train alone"),
        (f"{PLAIN} JOB_COMPLETION_INDEX=1", "NODE_RANK says 3, JOB_COMPLETION_INDEX says 1"),
        (f"{PLAIN} WORLD_SIZE=6", "NNODES says 4, WORLD_SIZE says 6"),
        ("NNODES=1 RANK=0 WORLD_SIZE=2", "NNODES says 1, WORLD_SIZE says 2"),
        (f"{SRUN} NNODES=1", "NNODES says 1, SLURM_STEP_NUM_NODES says 2"),
        ("VC_TASK_INDEX=0 VC_A_NUM=3 VC_A_HOSTS=a,b", "VC_A_HOSTS says 2, VC_A_NUM says 3"),
        ("RANK=0 WORLD_SIZE=12 LOCAL_WORLD_SIZE=8", "no multiple"),
        (f"{TASKS} HOSTNAME=server7", "its rank is unknown"),
        (f"{PLAIN} NODE_RANK=4", "Ranks go from 0 to 3"),
        *((f"{PLAIN} NNODES={text}", "NNODES is") for text in ("", "two", "0", "1:4", "２", "2.0")),
        (f"{PLAIN} NODE_RANK=-1", "NODE_RANK is"),
        (f"{PLAIN} MASTER_PORT=70000", "MASTER_PORT is"),
        *((f"{PLAIN} MASTER_ADDR={text}", "one host name") for text in ("a:1", "a,b", "a..b")),
        ("SLURM_NNODES=2 SLURM_NODEID=0 MASTER_ADDR=a", "Start it on all of them: srun"),
        (f"{SRUN} SLURM_STEP_NUM_TASKS=16", "--ntasks-per-node=1"),
        ("TORCHELASTIC_RUN_ID=none", "already a process of torchrun"),
    ],
)
def test_partial_contradictory_or_garbled_variables_are_refused(variables, complaint):
    with pytest.raises(BadInput) as refusal:
        read(variables)
    assert complaint in str(refusal.value)


def test_a_script_that_launches_again_finds_the_same_place():
    env = {"JOB_COMPLETION_INDEX": "1", "NNODES": "2", "MASTER_ADDR": "a"}
    again = Place.read({**env, **Place.read(env).variables(4)})
    assert (again.rank, again.nodes, again.master, again.processes) == (1, 2, "a", 4)
