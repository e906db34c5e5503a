"""`accelbox plan` on public repositories' declarations, against the real package index."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from accelbox.plan import make_plan, target_of
from hooks import Box
from tests.support.render import ROOT, render

CORPUS = ROOT.parent / "shared/corpus"
CUDA_ONLY = ("nvidia-", "cuda-", "tensorrt", "flash-attn", "xformers", "vllm", "onnxruntime-gpu")
# Old pins and source releases make these take longest, and x86_64 shows the same of them.
SLOW = ("CosyVoice", "Open-Sora", "audiocraft", "stable-diffusion")

pytestmark = [
    pytest.mark.thorough,
    pytest.mark.skipif(not CORPUS.is_dir(), reason=f"{CORPUS} is absent"),
]


@pytest.mark.parametrize("arch, least", [("x86_64", 24), ("aarch64", 21)])
def test_nearly_all_resolve_and_the_rest_name_a_fix(tmp_path, arch, least):
    render(tmp_path / "generated", vendor="ascend")

    def is_resolved(entry):
        repository = tmp_path / entry["name"]
        shutil.copytree(CORPUS / entry["name"], repository, copy_function=shutil.copyfile)
        for folder in [repository, *repository.rglob("*/")]:
            folder.chmod(0o755)
        shutil.copytree(tmp_path / "generated", repository, dirs_exist_ok=True)
        box = Box(repository / ".devcontainer")
        plan = make_plan(box, target_of(box, arch))  # it asks no index but pip's own
        harmful = set(plan.packages) - {"nvidia-ml-py", "nvidia-ml-py3"}
        assert not [name for name in harmful if name.startswith((*CUDA_ONLY, "torch-npu"))]
        assert "torch" not in plan.packages
        if plan.error:
            assert ", line " in plan.error and "custom.json" in plan.error, plan.error
        elif not plan.sources:
            assert "requirements_file" in plan.notes[0]
        return not plan.error and set(entry["needs"]) <= set(plan.packages)

    entries = json.loads((CORPUS / "manifest.json").read_text())["repositories"]
    entries = [entry for entry in entries if arch == "x86_64" or entry["name"] not in SLOW]
    with ThreadPoolExecutor(4) as pool:
        outcomes = dict(
            zip([e["name"] for e in entries], pool.map(is_resolved, entries), strict=True)
        )
    assert sum(outcomes.values()) >= least, [name for name in outcomes if not outcomes[name]]
