"""The part of the smoke test that touches frameworks and cards, and so may hang or crash.

`probe.py REPORT TRANSLATIONS TASKS` runs each [function, arguments] of the JSON list TASKS until
one fails. It appends a line of JSON to REPORT for each, and one with a `stage` before each risky
call. It is a script with no import of ours, since the user's code runs in its process. So it has
its own `tr`, which takes its texts from the JSON file TRANSLATIONS.
"""

from __future__ import annotations

import atexit
import contextlib
import gc
import importlib
import importlib.util
import json
import math
import os
import signal
import sys
import time
import traceback
from pathlib import Path
from typing import Any, Callable, Dict, Iterator

Device = Dict[str, Any]  # the fields of the model's Device
# The largest error allowed, as a share of the largest value. A card may compute float32 as TF32,
# which has float16's precision.
TOLERANCE = {"float32": 1e-2, "float16": 1e-2, "bfloat16": 4e-2}
SIZE = 128
REPORT = ""
TRANSLATIONS: dict[str, str] = {}


class Verdict(Exception):
    """A task's own status and detail."""


def tr(_english: str, **values: object) -> str:
    return TRANSLATIONS.get(_english, _english).format(**values)


def report(**fields: Any) -> None:
    with open(REPORT, "a", encoding="utf-8") as file:
        file.write(json.dumps({"time": time.monotonic(), **fields}) + "\n")


def begin(stage: str) -> None:
    report(stage=stage)


def load(name: str) -> Any:
    report(stage=f"import {name}", imports=True)
    return importlib.import_module(name)


def locate(names: list[str]) -> dict[str, list[str]]:
    """The file or folders of each top-level module that Python would find. None is run."""
    found = {}
    for name in names:
        with contextlib.suppress(ImportError, ValueError):
            spec = importlib.util.find_spec(name)
            if spec:
                file = [spec.origin] if spec.has_location and spec.origin else []
                found[name] = file or list(spec.submodule_search_locations or [])
    return found


def module(
    name: str,
    attributes: tuple[str, ...] = (),
    within: str | None = None,
    optional: bool = False,
    only_locate: bool = False,
    solid: bool = False,
) -> str:
    """Import a module, or only locate its package. A `solid` one is not a namespace package."""
    package = name.partition(".")[0]
    places = locate([package]).get(package)
    if places is None and optional:
        raise Verdict("skip", tr("not installed"))
    if places is None and solid:
        detail = tr(
            "No module named '{name}', though the image should have it.\n"
            "Next: extend PYTHONPATH if it was replaced, or else rebuild the container.",
            name=name,
        )
        raise Verdict("fail", detail)
    if places is None or not only_locate:
        loaded = load(name)
        file = getattr(loaded, "__file__", None)
        places = [file] if file else list(getattr(loaded, "__path__", []))
    place = ", ".join(places).replace("/__init__.py", "") or tr("Python itself")
    if solid and all(map(os.path.isdir, places)):
        detail = tr("{place} holds no package, only a folder. Reinstall or remove it.", place=place)
        raise Verdict("fail", detail)
    if within and not any(Path(within).resolve() in Path(one).resolve().parents for one in places):
        detail = tr(
            "{name} imports from {place}, not from {within}.\n"
            "Remove that copy (pip uninstall, or PYTHONPATH), then run: box setup",
            name=name,
            place=place,
            within=within,
        )
        raise Verdict("fail", detail)
    if only_locate:
        detail = tr("found at {place}; not imported, since there is no driver", place=place)
        raise Verdict("skip", detail)
    missing = [attribute for attribute in attributes if not hasattr(loaded, attribute)]
    if missing:
        detail = tr(
            "{name} at {place} lacks {missing}", name=name, place=place, missing=", ".join(missing)
        )
        raise Verdict("fail", detail)
    try:  # some vendors label their build in its metadata alone
        version = importlib.import_module("importlib.metadata").version(name)
    except ImportError:
        version = getattr(loaded, "__version__", "")
    return tr("{version} at {place}", version=version, place=place).strip()


def import_error(name: str, with_torch: bool) -> str:
    """What importing a module says, if it fails. Without torch, one that needs it fails at once."""
    if not with_torch:
        sys.modules.setdefault("torch", None)  # type: ignore[arg-type]
    try:
        load(name)
    except Exception as error:
        return words_of(error)
    return ""


def words_of(error: Exception) -> str:
    """With those of the error behind it, which a package may have wrapped in its own."""
    return f"{error}\n{error.__context__ or ''}"[-20_000:]


def compare(what: str, actual: list[float], expected: list[float], dtype: str) -> None:
    if not all(map(math.isfinite, actual)):
        raise Verdict("fail", tr("NaN or infinity in {stage}", stage=what))
    error = max(abs(a - b) for a, b in zip(actual, expected)) / max(map(abs, expected))
    if len(actual) != len(expected) or error > TOLERANCE[dtype]:
        detail = tr(
            "wrong numbers in {stage}: {error:.1%} off the CPU's, and {limit:.1%} is allowed",
            stage=what,
            error=error,
            limit=TOLERANCE[dtype],
        )
        raise Verdict("fail", detail)


def count(cards: Any) -> int:
    begin(tr("the count of cards"))
    # With a mismatched driver, cards are counted and yet not available.
    return int(cards.device_count()) if cards.is_available() else 0


def load_torch(device: Device) -> tuple[Any, Any]:
    """torch, and its module for this kind of device."""
    torch = load("torch")
    load(device["plugin"] or "torch")
    return torch, getattr(torch, device["type"])


def start_card(cards: Any, device: Device, index: int) -> str:
    """Returns torch's name for it."""
    begin(tr("the card's start"))
    cards.set_device(index)
    for function, keywords in device["first_calls"].items():
        getattr(cards, function)(**keywords)
    return f"{device['type']}:{index}"


def count_torch(device: Device) -> int:
    return count(load_torch(device)[1])


def compute_torch(device: Device, index: int) -> str:
    torch, cards = load_torch(device)
    target, title = "cpu", ""
    if device["type"] != "cpu":
        if index == 0 and not count(cards):
            raise Verdict("skip", tr("needs {checks}", checks="cards"))
        target = start_card(cards, device, index)
        memory = cards.get_device_properties(index).total_memory / 2**30
        title = f"{cards.get_device_name(index)}, {memory:.0f} GiB: "
    random = torch.Generator().manual_seed(0)
    inputs = [torch.randn(SIZE, SIZE, generator=random) / SIZE**0.5 for _ in range(3)]

    def numbers(*tensors: Any) -> list[float]:
        return [x for one in tensors for x in one.detach().cpu().double().flatten().tolist()]

    def product(place: str, dtype: Any) -> Iterator[list[float]]:
        a, b = (one.to(dtype).to(place) for one in inputs[:2])
        yield numbers(a @ b)

    def training(place: str, dtype: Any) -> Iterator[list[float]]:
        batch, *weights = (one.to(dtype).to(place).clone() for one in inputs)
        first, second = (one.requires_grad_() for one in weights)
        output = torch.tanh(batch @ first) @ second
        yield numbers(output)
        ((output - batch) ** 2).sum().backward()
        yield numbers(first.grad, second.grad)
        adamw_step(torch, weights)
        yield numbers(*weights)

    trials = [(product, dtype, [f"matmul {dtype}"]) for dtype in device["dtypes"]]
    trials += [(training, device["dtypes"][0], training_stages())]
    for trial, dtype, stages in trials:
        on_card, on_cpu = trial(target, getattr(torch, dtype)), trial("cpu", torch.float64)
        for stage in stages:
            begin(stage)
            compare(stage, next(on_card), next(on_cpu), dtype)
    dtypes = ", ".join(device["dtypes"])
    return title + tr("matmul ({dtypes}) and a training step agree with the CPU", dtypes=dtypes)


def training_stages() -> list[str]:
    return [tr("forward pass"), tr("backward pass"), tr("optimiser step")]


def adamw_step(torch: Any, weights: list[Any]) -> None:
    """The function behind torch.optim.AdamW, since the class spends a second importing dynamo."""
    gradients, steps = [one.grad for one in weights], [torch.tensor(0.0) for _ in weights]
    means, squares = ([torch.zeros_like(one) for one in weights] for _ in range(2))
    usual = {"beta1": 0.9, "beta2": 0.999, "weight_decay": 0.01, "amsgrad": False}
    adamw = importlib.import_module("torch.optim.adamw").adamw
    with torch.no_grad():
        # A large eps keeps the step from depending on the sign of a gradient near zero.
        adamw(weights, gradients, means, squares, [], steps, lr=0.5, eps=1, maximize=False, **usual)


def count_mindspore(device: Device) -> int:
    cards = load(f"mindspore.device_context.{device['mindspore'].lower()}")
    return count(cards)


def compute_mindspore(device: Device, index: int) -> str:
    """NumPy gives the right answers, since a MindSpore process has only one device."""
    ms, numpy = load("mindspore"), load("numpy")
    begin(tr("the card's start"))
    ms.set_device(device["mindspore"], index)
    if device["type"] != "cpu":
        ms.runtime.set_memory(max_size="2GB")  # or it reserves nearly all of the card
    a, b = numpy.random.RandomState(0).randn(2, SIZE, SIZE) / SIZE**0.5

    def tensor(values: Any, dtype: str) -> Any:
        return ms.Tensor(values.astype("float32")).astype(getattr(ms, dtype))

    def check(stage: str, compute: Any, expected: Any, dtype: str) -> None:
        begin(stage)
        actual = compute().astype(ms.float32).asnumpy()
        compare(stage, actual.ravel().tolist(), expected.ravel().tolist(), dtype)

    def product(dtype: str) -> Any:
        return lambda: ms.ops.matmul(tensor(a, dtype), tensor(b, dtype))

    # Its CPU kernels have no bfloat16 matmul.
    dtypes = ["float32"] if device["type"] == "cpu" else device["dtypes"]
    for dtype in dtypes:
        check(f"matmul {dtype}", product(dtype), a @ b, dtype)
    dtype, hidden = dtypes[0], numpy.tanh(a @ b)
    gradient = a.T @ (2 * hidden * (1 - hidden**2))
    weight = ms.Parameter(tensor(b, dtype), name="weight")

    def forward() -> Any:
        return ms.ops.tanh(ms.ops.matmul(tensor(a, dtype), weight))

    def step() -> Any:
        ms.nn.SGD([weight], learning_rate=0.5)(backward())
        return weight

    backward = ms.grad(lambda: (forward() ** 2).sum(), None, [weight])
    forward_pass, backward_pass, optimiser_step = training_stages()
    check(forward_pass, forward, hidden, dtype)
    check(backward_pass, lambda: backward()[0], gradient, dtype)
    check(optimiser_step, step, b - 0.5 * gradient, dtype)
    return tr("matmul ({dtypes}) and a training step agree with NumPy", dtypes=", ".join(dtypes))


def cuda_lands(kind: str) -> dict[str, Any]:
    """Where each way of saying cuda puts a tensor, in a program that imports only torch."""
    torch = load("torch")
    ways: dict[str, Callable[[], Any]] = {
        ".cuda()": lambda: torch.ones(2).cuda(),
        'device="cuda"': lambda: torch.empty(2, device="cuda"),
        '.to("cuda")': lambda: torch.ones(2).to("cuda"),
        "Module.cuda()": lambda: torch.nn.Linear(2, 2).cuda().weight,
    }
    for way, tensor in ways.items():
        begin(way)
        place = tensor().device
        if place.type != kind:
            detail = tr("{way} lands on {place}, not on {kind}", way=way, place=place, kind=kind)
            raise Verdict("fail", detail)
    return {"ways": list(ways), "available": bool(torch.cuda.is_available())}


def all_reduce(device: Device, deadline: float) -> int:
    """Run by torchrun, once for each rank. Returns the number of ranks."""
    signal.alarm(max(1, math.ceil(deadline - time.time())))  # a rank outlives a killed torchrun
    torch, cards = load_torch(device)
    on_cpu = device["type"] == "cpu"
    target = "cpu" if on_cpu else start_card(cards, device, int(os.environ["LOCAL_RANK"]))
    group = importlib.import_module("torch.distributed")
    begin(tr("the ranks' meeting"))
    group.init_process_group(device["backend"])
    rank, ranks = group.get_rank(), group.get_world_size()
    begin("all-reduce")
    pattern = (torch.arange(1 << 18) % 7 + 1).float()  # small whole numbers add up exactly
    total = (pattern * (rank + 1)).to(target)
    group.all_reduce(total)
    if not torch.equal(total.cpu(), pattern * (ranks * (ranks + 1) // 2)):
        raise Verdict("fail", tr("wrong numbers in all-reduce on rank {rank}", rank=rank))
    group.destroy_process_group()
    return int(ranks)


def run(function: str, arguments: dict[str, Any]) -> bool:
    """Whether the process may go on to the next task."""
    try:
        report(status="pass", value=globals()[function](**arguments))
    except Verdict as verdict:
        status, detail = verdict.args
        report(status=status, value=detail)
        return bool(status != "fail")
    except Exception as error:
        traceback.print_exc()
        frames = traceback.extract_tb(error.__traceback__)
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        places = [(frame.filename, frame.lineno) for frame in frames]
        report(status="error", value=words_of(error), missing=missing, frames=places)
        return False
    return True


if __name__ == "__main__":
    REPORT, TASKS = sys.argv[1], json.loads(sys.argv[3])
    TRANSLATIONS = json.loads(Path(sys.argv[2]).read_bytes())
    del sys.argv[1:]  # some packages parse the command line when they are imported
    HERE = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != HERE]
    gc.disable()  # imports are quicker, and this process is short-lived
    succeeded = all(run(*task) for task in TASKS)
    atexit._run_exitfuncs()  # a vendor's handlers release the card and end its compiler's processes
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0 if succeeded else 1)  # torch is slow to tear down
