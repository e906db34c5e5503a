"""Check the catalog and presets against the world: `python -m tools.check_catalog`.

Every pinned package must exist for its Python on both CPU architectures, every version set must
resolve by the wheels' own metadata, and every image tag and Git ref must exist. Whatever cannot
be reached is reported as unchecked. The exit status is 1 if anything failed.
"""

import argparse
import collections
import functools
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from hooks.support.indexes import PipSettings
from hooks.support.secrets import without_login
from tools.check_catalog_images import check_image
from tools.check_catalog_network import Finding, Network, Unreachable
from tools.check_catalog_packages import ARCHITECTURES, Indexes, Need, Stack
from tools.combinations import Data, Questionnaire, combinations

Check = Callable[[], Finding]


def stack_of(box: Data, arch: str) -> Stack:
    """What the generated Dockerfile asks pip for."""
    needs = []
    for name, version in box["versions"].items():
        index = box["indexes"].get(name)
        label = "+cpu" if index == "torch" and arch == "x86_64" else ""
        address = box["addresses"][index] if index else ""
        needs.append(Need(f"{name}=={version}{label}", address, also_pypi=index != "torch"))
    loose = (*box["image_packages"], *box["guard"]["caps"])
    return Stack(tuple(needs), loose, box["python"], arch)


def step_needs(box: Data) -> Iterator[Need]:
    yield Need(f"uv=={box['uv_version']}")
    for step in box["steps"]:
        index = step.get("index") or next(iter(step.get("extra_indexes", [])), "")
        for requirement in step.get("packages", []):
            yield Need(requirement, index, also_pypi="index" not in step, source_will_do=True)


def check_ref(network: Network, url: str, ref: str) -> Finding:
    finding = functools.partial(Finding, "ref", f"{url} {ref}")
    try:
        network.permit(url)
        command = ["git", "-c", "credential.interactive=false", "ls-remote", url]
        listing = subprocess.run(command, capture_output=True, text=True, timeout=120)
    except (Unreachable, subprocess.TimeoutExpired) as error:
        return finding("unchecked", str(error))
    if listing.returncode:
        return finding("unchecked", listing.stderr.strip().partition("\n")[0])
    if re.search(
        rf"^{re.escape(ref)}\t|\t(refs/(heads|tags)/)?{re.escape(ref)}$", listing.stdout, re.M
    ):
        return finding("pass")
    if re.fullmatch("[0-9a-f]{40}", ref):
        return finding("unchecked", "the repository exists; only a clone would show this commit")
    return finding("fail", "no such branch or tag")


def plan(boxes: Iterable[Data], network: Network, indexes: Indexes) -> list[Check]:
    """One check for each distinct thing that any combination depends on."""
    images: dict[str, bool] = {}
    needs: dict[tuple[Need, str, str], None] = {}
    stacks: dict[Stack, None] = {}
    refs: dict[tuple[str, str], None] = {}
    for box in boxes:
        # Images that bring their own stack are published for one architecture.
        portable = bool(box["sets"])
        images[box["image"]] = portable
        for arch in ARCHITECTURES if portable else ARCHITECTURES[:1]:
            stack = stack_of(box, arch)
            needs |= {(need, box["python"], arch): None for need in (*stack.pins, *step_needs(box))}
            stacks |= {stack: None} if stack.pins else {}
        for step in box["steps"]:
            refs |= (
                {(step["checkout"], step.get("ref", "HEAD")): None} if "checkout" in step else {}
            )
    return [
        *(functools.partial(indexes.check_package, *need) for need in needs),
        *(functools.partial(indexes.check_set, stack) for stack in stacks),
        *(functools.partial(check_image, network, *image) for image in images.items()),
        *(functools.partial(check_ref, network, *ref) for ref in refs),
    ]


def report(findings: list[Finding], verbose: bool) -> int:
    for finding in findings:
        if verbose or finding.status == "fail":
            print(
                f"{finding.status}: {finding.subject}", *filter(None, [finding.detail]), sep="\n  "
            )
    reasons = collections.Counter((f.kind, f.detail) for f in findings if f.status == "unchecked")
    for (kind, reason), count in reasons.items():
        print(f"unchecked: {count} x {kind}: {reason}")
    for kind in dict.fromkeys(finding.kind for finding in findings):
        counts = collections.Counter(f.status for f in findings if f.kind == kind)
        passed, failed, unchecked = counts["pass"], counts["fail"], counts["unchecked"]
        print(f"{kind}s: {passed} passed, {failed} failed, {unchecked} unchecked")
    return int(any(finding.status == "fail" for finding in findings))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="vendors and presets (default: all)"
    )
    parser.add_argument(
        "--pypi", metavar="URL", help="PyPI, or a mirror of it (default: pip's index)"
    )
    parser.add_argument(
        "--pypi-only", action="store_true", help="contact no other index, registry or Git host"
    )
    parser.add_argument("--verbose", action="store_true", help="list each check, not only failures")
    args = parser.parse_args()

    boxes = collections.defaultdict(list)
    for answers, context in combinations(Questionnaire()):
        boxes[answers.get("preset") or answers["vendor"]].append(context["box"])
    if unknown := set(args.names) - set(boxes):
        parser.error(f"no vendor or preset is named {min(unknown)}. Give: {', '.join(boxes)}")
    pypi = args.pypi or without_login(PipSettings.read().indexes[0])
    network = Network(only=pypi if args.pypi_only else None)
    chosen = (box for name in args.names or boxes for box in boxes[name])
    with ThreadPoolExecutor(4) as pool:
        checks = plan(chosen, network, Indexes(network, pypi))
        return report(list(pool.map(lambda check: check(), checks)), args.verbose)


if __name__ == "__main__":
    sys.exit(main())
