"""`accelbox job`. tests/containers/test_clusters.py runs its jobs on real schedulers."""

import json
import os
import random
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from jsonschema import Draft4Validator

from accelbox import catalog
from hooks.launch.place import Place
from tests.support.render import render
from tests.support.shared import shared_file

IMAGE = "registry.example.com/team/model:1"
SCHEDULERS = ["kubernetes", "volcano", "slurm", "slurm --pyxis", "docker"]
PIECES = [
    *("$(NNODES)", "$$(A)", "$$", "$", "${HOME}", "`id`", "'", '"', "\\", "*", "~", "#", ";", "&"),
    *("\n", "\r\n", "\n#SBATCH --nodes=9\n", "\t", " ", "\x1b", "\x85", "\u2028", "模型", "🙂"),
    *("--", "-", "--on", ":", ": ", ",", "=", "{", "[", "!", "%", "y", "no", "null", "1e3", "0o17"),
]
RECORDER = """#!/bin/bash
printf '%s\\0' "$TEXT$APPTAINERENV_TEXT" "$MASTER_ADDR" "$@"
"""


@pytest.fixture
def job(accelbox, repo):
    (repo / "train.py").touch()

    def job(on, *flags, script=("train.py",), where=repo):
        shape = ["--image", IMAGE, "--nodes", 2, "--cards", 4]
        return accelbox("job", where, *shape, "--on", *on.split(), *flags, "--", *script)

    return job


def change(repo, **values):
    path = repo / ".devcontainer/box.json"
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | values))


def pod_of(text):
    spec = list(yaml.safe_load_all(text))[-1]["spec"]
    return spec.get("tasks", [spec])[0]["template"]["spec"]


def container_of(text):
    (container,) = pod_of(text)["containers"]
    return container


def env_of(text):
    return {
        one["name"]: one.get("value", one.get("valueFrom")) for one in container_of(text)["env"]
    }


def expanded(text):
    """As a kubelet reads a command or a variable."""
    return re.sub(r"\$\$|\$\([^)]*\)", lambda found: "$" if found[0] == "$$" else "!", text)


def run_script(folder, text, *arguments, **env):
    """The variable TEXT, the master, and the arguments that srun or docker is given."""
    programs = {
        "srun": RECORDER,
        "docker": RECORDER,
        "apptainer": "",
        "scontrol": "echo n1; echo n2",
    }
    for name, source in {**programs, "job.sh": text}.items():
        (folder / name).write_bytes(source.encode())
        (folder / name).chmod(0o755)
    env |= {"PATH": f"{folder}:{os.defpath}", "SLURM_JOB_NODELIST": "n[1-2]", "SLURM_JOB_ID": "7"}
    env["SLURM_CPUS_PER_TASK"] = "4"
    done = subprocess.run([folder / "job.sh", *arguments], env=env, capture_output=True, check=True)
    return done.stdout.decode().split("\0")[:-1]


@pytest.mark.parametrize("on", SCHEDULERS)
def test_arguments_and_variables_stay_text(job, tmp_path, on):
    choose = random.Random(on)
    words = ["", *PIECES, *("".join(choose.choices(PIECES, k=4)) for _ in range(200))]
    words = [word for word in words if word != ":"]
    value = "".join(words)
    text = job(on, f"--env=TEXT={value}", script=["train.py", *words]).ok().out
    if on in ("kubernetes", "volcano"):
        got = [expanded(word) for word in container_of(text)["command"]]
        assert expanded(env_of(text)["TEXT"]) == value
        assert all(f'- "{word}"\n' in text for word in ("y", "1e3", "0o17"))  # text in Go too
    else:
        exported, _, *got = run_script(tmp_path, text, "1", "head")
        assert exported == value or f"--env=TEXT={value}" in got
        assert "\r" not in text and "\n#SBATCH --nodes=9" not in text
    assert got[got.index("launch") :] == ["launch", "--cards=4", "--", "train.py", *words]


def test_an_indexed_job_and_its_service_place_each_pod(job):
    text = job("kubernetes", "--namespace=team", "--queue=night").ok().out
    service, indexed = yaml.safe_load_all(text)
    assert service["metadata"] == {"name": "repo", "namespace": "team"}
    assert indexed["metadata"]["labels"] == {"kueue.x-k8s.io/queue-name": "night"}
    given = {name: value for name, value in env_of(text).items() if isinstance(value, str)}
    place = Place.read(given | {"JOB_COMPLETION_INDEX": "1"})
    assert (place.rank, place.nodes, place.master) == (1, 2, "repo-0.repo")
    assert given["HCCL_SOCKET_IFNAME"] == "eth0"
    pod, container = pod_of(text), container_of(text)
    assert "runtimeClassName" not in pod and "nodeSelector" not in pod
    assert container["resources"]["limits"] == {"huawei.com/Ascend910": 4}
    targets = [mount["mountPath"] for mount in container["volumeMounts"]]
    assert targets == ["/dev/shm", "/usr/local/Ascend/driver"]
    assert pod["volumes"][0]["emptyDir"] == {"medium": "Memory", "sizeLimit": "16384Mi"}


OVERRIDES = [
    *("--resource=huawei.com/Ascend910B3", "--runtime-class=ascend", "--node-selector=pool=7"),
    *("--volume=datasets:/data:ro", "--volume=/opt/driver:/usr/local/Ascend/driver/"),
    *("--host-network", "--interface=bond0", "--env=GLOO_SOCKET_IFNAME=lo", "--secret=tokens"),
    *("--pull-secret=login", "--cpus=64", "--memory=1Ti", "--shm-size=2G", "--namespace=team"),
    *("--label=team=a", "--annotation=huawei.com/schedule_policy=chip8-node8", "--queue=night"),
]


def test_the_sites_own_names_overrule_the_catalog(job):
    text = job("kubernetes", *OVERRIDES).ok().out
    pod, container, env = pod_of(text), container_of(text), env_of(text)
    limits = {"cpu": "64", "memory": "1048576Mi", "huawei.com/Ascend910B3": 4}
    assert container["resources"] == {"requests": limits, "limits": limits}
    assert (pod["runtimeClassName"], pod["nodeSelector"]) == ("ascend", {"pool": "7"})
    assert (pod["hostNetwork"], pod["dnsPolicy"]) == (True, "ClusterFirstWithHostNet")
    assert pod["volumes"][1:] == [
        {"name": "volume-1", "hostPath": {"path": "/opt/driver"}},
        {"name": "volume-2", "persistentVolumeClaim": {"claimName": "datasets"}},
    ]
    assert (env["HCCL_SOCKET_IFNAME"], env["GLOO_SOCKET_IFNAME"]) == ("bond0", "lo")
    assert env["HCCL_IF_IP"] == {"fieldRef": {"fieldPath": "status.hostIP"}}
    assert container["envFrom"] == [{"secretRef": {"name": "tokens"}}]


def test_only_mindcluster_gets_its_label_and_its_variable(job):
    assert "ASCEND_VISIBLE_DEVICES" not in job("volcano").ok().out
    text = job("volcano", "--mindcluster").ok().out
    assert text.count("ring-controller.atlas: ascend-910b") == 2
    field = env_of(text)["ASCEND_VISIBLE_DEVICES"]["fieldRef"]["fieldPath"]
    assert field == "metadata.annotations['huawei.com/Ascend910']"


def closed(schema):
    """A cluster drops unknown fields, so a misspelt one must fail here."""
    inner = [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]
    for one in inner:
        closed(one)
    if "properties" in schema:
        schema.setdefault("additionalProperties", False)
    return schema


@pytest.mark.thorough
def test_the_volcano_job_fits_the_published_definition(job):
    definition = yaml.safe_load(shared_file("schemas/batch.volcano.sh_jobs.yaml").read_bytes())
    (version,) = definition["spec"]["versions"]
    validator = Draft4Validator(closed(version["schema"]["openAPIV3Schema"]))
    for flags in ([], ["--mindcluster", *OVERRIDES]):
        written = yaml.safe_load(job("volcano", *flags).ok().out)
        assert written["apiVersion"] == f"{definition['spec']['group']}/{version['name']}"
        assert [error.message for error in validator.iter_errors(written)] == []
    written["spec"]["tasks"][0]["template"]["spec"]["hostNetwrok"] = True
    assert not validator.is_valid(written)


def test_the_slurm_scripts(job, tmp_path):
    text = job("slurm", "--queue=night", "--gres=npu:910b", "--memory=64g").ok().out
    for directive in ("nodes=2", "gres=npu:910b:4", "partition=night", "mem=65536M"):
        assert f"\n#SBATCH --{directive}\n" in text
    _, master, *words = run_script(tmp_path, text)
    assert master == "n1"
    assert words[words.index("--pwd") + 1] == "/workspace/我的 repo"
    assert {f"docker://{IMAGE}", "/usr/local/dcmi:/usr/local/dcmi:ro"} <= set(words)

    bare = job("slurm", "--image=/shared/a b.sif", "--gres=none", "--no-default-volumes").ok().out
    assert "'/shared/a b.sif'" in bare and not re.search("--gres|--bind|docker:", bare)
    assert "registry.example.com#team/model:1" in job("slurm --pyxis").ok().out


def test_apptainer_is_given_no_chance_to_run_or_change_a_variable(job, tmp_path):
    text = job("slurm", "--env=A=$(id)", "--env=B=1\r\n2").ok().out
    assert re.findall(r"apptainer exec (\S+)", text) == ["--no-eval", "--no-eval"]
    words = run_script(tmp_path, text)
    assert words[words.index(f"docker://{IMAGE}") + 1 : words.index("box")] == ["env", "B=1\r\n2"]


def test_the_docker_script_takes_the_nodes_place_and_devices(job, tmp_path):
    text = job("docker", "--env=HF_TOKEN").ok().out
    _, master, *words = run_script(tmp_path, text, "1", "head", DEVICES="4,5,6,7", HF_TOKEN="x")
    nodes = [word for word in words if re.fullmatch(r"--device=/dev/davinci\d", word)]
    assert (master, nodes) == ("head", [f"--device=/dev/davinci{n}" for n in range(4, 8)])
    assert "--env=HF_TOKEN" in words
    for arguments, env in ((["1"], {"HF_TOKEN": "x"}), (["1", "head"], {})):
        with pytest.raises(subprocess.CalledProcessError):
            run_script(tmp_path, text, *arguments, **env)


@pytest.mark.parametrize(
    ("chip", "resource"), [("310p", "huawei.com/Ascend310P"), ("950", "huawei.com/npu")]
)
def test_a_chip_has_its_own_resource(job, repo, chip, resource):
    change(repo, chip=chip)
    assert container_of(job("kubernetes").ok().out)["resources"]["limits"] == {resource: 4}


def test_a_name_without_a_source_is_asked_for(job, repo, monkeypatch):
    change(repo, vendor="cambricon")
    assert "give --gres NAME" in job("slurm").err
    assert "--gres=mlu:4" in job("slurm", "--gres=mlu").ok().out
    monkeypatch.delitem(catalog.vendors()["cambricon"], "cluster")
    asked = job("kubernetes")
    assert (asked.status, asked.out, "give --resource NAME" in asked.err) == (2, "", True)


@pytest.mark.thorough
@pytest.mark.parametrize("vendor", catalog.vendors())
def test_every_vendor_has_a_job_for_every_scheduler(job, tmp_path, vendor):
    where = tmp_path / "7B_模型"
    render(where, vendor=vendor, **({"chip": "a3"} if vendor == "ascend" else {}))
    devices = {"cpu": [], "ascend": [8]}.get(vendor, [4])
    text = job("kubernetes", where=where).ok().out
    assert pod_of(text)["subdomain"] == "job-7b"
    assert list(container_of(text).get("resources", {}).get("limits", {}).values()) == devices
    assert container_of(job("volcano", where=where).ok().out)["image"] == IMAGE
    shellcheck = shutil.which("shellcheck", path=os.path.dirname(sys.executable))
    for on in ("slurm --gres=x", "slurm --gres=x --pyxis", "docker"):
        script = job(on, where=where).ok().out
        assert run_script(tmp_path, script, "0", "head")[-1] == "train.py"
        subprocess.run([shellcheck, "--severity=warning", tmp_path / "job.sh"], check=True)


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("kubernetes --nodes=0", "--nodes cannot be 0"),
        ("kubernetes --cards=0,1", "a count from 0"),
        ("kubernetes --name=7b-run", "starting with a letter"),
        (f"kubernetes --name={'a' * 62}", "--name of at most 61"),
        (f"volcano --name={'a' * 56} --nodes=11", "--name of at most 55"),
        ("kubernetes --gres=npu", "Only slurm takes --gres."),
        ("kubernetes --env=HF_TOKEN", "give its name to --secret."),
        ("kubernetes --node-selector=pool", "KEY=VALUE"),
        ("kubernetes --resource=gpu", "vendor.com/gpu"),
        ("docker --env=NNODES=1", "sets NNODES itself"),
        ("docker --collective --no-check", "Leave out either"),
        ("docker --volume=./data:/data", "/PATH:/TARGET"),
        *(
            (f"docker --volume=/a:{target}", "would hide the image's")
            for target in ("/", "/workspace/", "//workspace", "/workspace/a/..", "/opt")
        ),
        ("slurm --volume=claim:/data", "a whole path"),
        ("slurm --gres=npu:8", "the count comes from --cards"),
        ("slurm --queue=a#b", "a partition's name"),
        ("slurm --memory=64", "a size such as"),
    ],
)
def test_wrong_input_prints_no_job(job, typed, complaint):
    status, out, err = job(typed)
    assert (status, out, complaint in err) == (2, "", True), err


@pytest.mark.parametrize(
    "typed",
    [
        "docker --env=DB_PASSWORD=opensesame1",
        "kubernetes --env=https_proxy=http://me:opensesame1@proxy:3128",
        "kubernetes --annotation=url=https://me:opensesame1@git/a",
        "slurm --image=me:opensesame1@registry/model:1",
        "docker --image=https://me:opensesame1@registry/model:1",
        "docker -- --hub_token opensesame1",
        "docker -- --token opensesame1",
        "docker -- wandb.api_key=opensesame1",
        "docker -- --data https://me:opensesame1@host/set",
    ],
)
def test_a_secret_is_refused_without_being_shown(job, typed):
    flags, _, words = typed.partition(" -- ")
    status, out, err = job(flags, script=["train.py", *words.split()])
    assert (status, "opensesame1" in out + err) == (2, False), err


def test_words_that_only_sound_secret_pass(job):
    words = ["train.py", "--pad_token", "</s>", "--max-tokens=4096", "--use_auth_token", "True"]
    assert job("docker", "--env=USE_AUTH=1", script=words).ok().err == ""


def test_a_doubtful_script_is_named_before_the_job_queues(job, repo):
    (repo / "run.sh").write_text("set -e\nNNODES=1\n")
    assert "run.sh, line 2: NNODES=1 overrules the job" in job("slurm", script=["run.sh"]).ok().err
    assert "has no tarin.py" in job("slurm", script=["tarin.py"]).ok().err
    assert job("slurm", script=[]).status == 2
