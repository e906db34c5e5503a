"""Generated jobs, unedited, run a baked image on two nodes of a real scheduler.

The image is an Ascend stand-in. Its simulated cards have no hccl, so the ranks meet over gloo.
"""

import json
import re
import time
from pathlib import Path

import pytest
import yaml

from hooks.support.process import background
from hooks.verify.collective import free_port
from tests.containers.conftest import require, unavailable
from tests.support import clusters
from tests.support.host import Host
from tests.support.render import commit_all, render

pytestmark = pytest.mark.thorough

TRAIN = """
import json, os, sys, time, torch, torch.distributed as group

group.init_process_group("gloo")
rank = group.get_rank()
group.barrier()
if "--hang" in sys.argv and rank == 0:  # so that only the scheduler can end the job
    time.sleep(3600)
if "--fail" in sys.argv and rank == 1:
    time.sleep(1)  # for the other to leave the barrier
    print("RuntimeError: NPU out of memory. Tried to allocate 2.00 GiB", file=sys.stderr)
    os._exit(7)
torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
total = (torch.ones(1, 1).npu() @ torch.full((1, 1), rank + 1.0).npu()).cpu()
group.all_reduce(total)
result = [rank, total.item(), sys.argv[1:], os.environ.get("TEXT")]
sys.stdout.write(f"RESULT {json.dumps(result)}\\n")
group.destroy_process_group()
"""
TEXT = "$(NNODES) $$ ${HOME} `id` 'a' \"b\" \\ c,d\r\n#SBATCH 模型"
ARGUMENTS = [TEXT, "", "--", "--n", ":", "y", "1e3"]
ONE_FAILS = ["--fail", "--hang"]
BOTH_RANKS = [[rank, 3.0, ARGUMENTS, TEXT] for rank in (0, 1)]


@pytest.fixture(scope="module")
def folder(engine):
    require("micromamba")
    clusters.fit(engine / "clusters", "ascend")
    return engine / "clusters"


@pytest.fixture(scope="module")
def desk(engine, index):
    host = Host(engine, index.url)
    yield host
    host.close()


@pytest.fixture(scope="module")
def job(engine, desk, folder):
    """A function that prints a job for two nodes, of an image that was baked with no card."""
    repo = desk.home / "model"
    render(repo, vendor="ascend", stack="image", cards="4,5")
    (repo / "train.py").write_text(TRAIN)
    commit_all(repo)
    desk.stand_in(repo, "cann-torch")
    with clusters.registry(folder) as address:
        image = f"{address}/team/model:1"
        desk.accelbox("image", repo, "--tag", image).ok()
        clusters.push(folder, engine, image)

        def job(on, *flags, arguments=ARGUMENTS):
            shape = ["--image", image, "--nodes=2", "--cards=1", "--wait=300", f"--env=TEXT={TEXT}"]
            script = ["train.py", *arguments]
            return desk.accelbox("job", repo, "--on", on, *shape, *flags, "--", *script).ok().stdout

        yield job


def cluster_of(name, folder):
    if Path("/sys/fs/cgroup/cgroup.controllers").exists():
        unavailable("the clusters need cgroup v1")
    return clusters.started(name, folder)


@pytest.fixture(scope="class")
def kubectl(job, folder):
    with cluster_of("kubernetes", folder) as cluster:
        yield lambda *words, input="": cluster.run("kubectl", *words, input=input).ok().stdout


@pytest.fixture(scope="class")
def sbatch(job, folder):
    def sbatch(script):
        submitted = cluster.run("sbatch", "--wait", "--output=log", input=script)
        assert "Submitted" in submitted.stdout, submitted.output
        return submitted.returncode, cluster.run("cat", "log").ok().stdout

    with cluster_of("slurm", folder) as cluster:
        yield sbatch


def results(log):
    return sorted(map(json.loads, re.findall(r"RESULT (.*)", log)))


class TestKubernetes:
    # With no device plugin a pod has no device node, from which the simulator would count.
    CARDS = "--env=SIMULATED_CARDS=1"

    def finish(self, kubectl, name):
        """How the job ended, its pods' nodes, and their logs."""
        deadline, pods = time.monotonic() + 500, f"--selector=job-name={name}"
        conditions = '--output=jsonpath={.status.conditions[?(@.status=="True")].type}'
        while not (ended := re.search("Complete|Failed", kubectl("get", "job", name, conditions))):
            assert time.monotonic() < deadline, kubectl("describe", "pods", pods)
            time.sleep(1)
        nodes = kubectl("get", "pods", pods, "--output=jsonpath={..nodeName}").split()
        return ended[0], sorted(nodes), kubectl("logs", pods, "--tail=-1")

    def test_two_nodes_add_up(self, job, kubectl):
        kubectl("apply", "--filename=-", input=job("kubernetes", self.CARDS))
        ended, nodes, log = self.finish(kubectl, "model")
        assert (ended, nodes, results(log)) == ("Complete", ["node1", "node2"], BOTH_RANKS), log
        assert log.count("agree with the CPU") == 2

    def test_a_failing_rank_fails_the_job(self, job, kubectl):
        flags = [self.CARDS, "--name=failing", "--no-check", "--host-network", "--interface=eth0"]
        kubectl("apply", "--filename=-", input=job("kubernetes", *flags, arguments=ONE_FAILS))
        ended, _, log = self.finish(kubectl, "failing")
        assert (ended, results(log)) == ("Failed", []), log
        assert re.search(r"train.py failed on node 1 \(node\d\) with status 7", log), log

    def test_the_server_takes_every_option_and_volcanos_pod(self, job, kubectl):
        flags = [
            *("--name=options", "--cpus=2", "--memory=1G", "--volume=sets:/data:ro", "--queue=a"),
            *("--secret=a", "--pull-secret=b", "--node-selector=a/b=1", "--annotation=a=b c"),
        ]
        dry_run = ["create", "--dry-run=server", "--validate=strict", "--filename=-"]
        assert "job.batch/options created" in kubectl(*dry_run, input=job("kubernetes", *flags))
        (task,) = yaml.safe_load(job("volcano", "--mindcluster", *flags))["spec"]["tasks"]
        pod = {"apiVersion": "v1", "kind": "Pod", **task["template"]}
        pod["metadata"]["name"] = "volcano"
        assert "pod/volcano created" in kubectl(*dry_run, input=json.dumps(pod))


@pytest.mark.slurm
class TestSlurm:
    def test_two_nodes_add_up_read_only_and_as_an_ordinary_user(self, job, sbatch):
        status, log = sbatch(job("slurm"))
        assert (status, results(log)) == (0, BOTH_RANKS), log
        assert "on node 0 (node1) of 2" in log and "on node 1 (node2) of 2" in log
        assert "executable file not found" not in log  # as when TEXT is run
        assert log.count("agree with the CPU") == 2

    def test_a_failing_rank_fails_the_job(self, job, sbatch):
        status, log = sbatch(job("slurm", arguments=ONE_FAILS))
        assert (status != 0, results(log)) == (True, []), log
        assert "train.py failed on node 1 (node2) with status 7" in log


class TestDocker:
    """Both nodes are the one fake host, each with a card of its own."""

    def run(self, desk, script):
        desk.fit("ascend", cards=range(4))
        (desk.home / "job.sh").write_text(script)
        port = str(free_port())

        def node(rank):
            env = {"MASTER_PORT": port, "DEVICES": str(rank + 2)}
            return desk.run("bash", "job.sh", rank, "127.0.0.1", env=env)

        return [one.result() for one in [background(node, 0), background(node, 1)]]

    def test_two_nodes_add_up(self, job, desk):
        nodes = self.run(desk, job("docker", "--interface=lo"))
        assert results("".join(node.ok().stdout for node in nodes)) == BOTH_RANKS

    def test_a_failing_rank_fails_both_nodes_and_is_diagnosed(self, job, desk):
        script = job("docker", "--interface=lo", "--no-check", arguments=["--fail"])
        first, second = self.run(desk, script)
        assert (first.returncode != 0, second.returncode) == (True, 7), second.output
        assert "First error: RuntimeError: NPU out of memory" in second.stderr
        assert "\nCause: " in second.stderr
