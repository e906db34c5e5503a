"""Regenerate the tables in docs/ from the data: `python -m tools.tables`."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from tools.combinations import ROOT, Data, Questionnaire, load

MARKERS = re.compile(r"(<!-- table: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
PAGES = (ROOT / "docs/reference.md", ROOT / "docs/troubleshooting.md", ROOT / "docs/cluster.md")
SAME_CHOICES = ("language", "mirror", "user", "stack", "network")  # whatever the hardware


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(c.replace('|', '&#124;') for c in line)} |\n" for line in lines)


def code(words: Iterable[object], joint: str = ", ") -> str:
    return joint.join(f"`{word}`" for word in words)


def prose(text: str) -> str:
    """Keep Markdown from reading <NAME> as a tag, outside code spans."""
    return re.sub(r"(`[^`]*`)|<", lambda found: found[1] or "&lt;", text)


def credit(entry: Data) -> str:
    return f"[{entry['evidence']}]({entry['source']})"


def vendor_asking(question: str) -> Data:
    """As much of a vendor as the help of its version question needs."""
    sdks = (vendor["sdk"] for vendor in load("catalog/vendors").values())
    names = [sdk["name"] for sdk in sdks if sdk["question"] == question]
    return {"sdk": {"name": names[0] if len(names) == 1 else "SDK"}}


def questions(questionnaire: Questionnaire) -> str:
    defaults = questionnaire.ask({})
    rows = []
    for name, question in questionnaire.questions.items():
        when = question.get("when", "")
        if when is False:
            continue
        asked = questionnaire.question(name, defaults | {"vendor_data": vendor_asking(name)})
        text = asked.get_message().partition("\n")[0]
        values = code(c.value for c in asked._formatted_choices) if name in SAME_CHOICES else ""
        value = defaults["box"]["answers"].get(name, defaults.get(name, ""))
        shown = value if isinstance(value, str) else json.dumps(value)
        default = "" if value in ("", [], {}) else code([shown])
        rows.append([code([name]), prose(text), values, default, "yes" if "more " in when else ""])
    return table(["Name", "Question", "Choices", "Default", "Behind `more`"], rows)


def stacks(release: Data) -> Iterator[str]:
    """A line for each version set, the default in bold, and one for what goes with them all."""

    def pins(versions: Data) -> str:
        return ", ".join(f"{name} {version}" for name, version in versions.items())

    for torch, versions in release.get("sets", {}).items():
        line = pins({"torch": torch, **versions})
        yield f"**{line}**" if torch == release["prefer"]["torch"] else line
    if "versions" in release:
        yield pins(release["versions"])
    if "provides" in release:
        yield f"in the image: {pins(release['provides'])}"


def images(release: Data) -> Iterator[str]:
    for row in release["images"]:
        parts = (", ".join(row["chips"]), ", ".join(row["os"]), ", ".join(row["python"]))
        yield " / ".join(parts) + (f" ({credit(row)})" if "source" in row else "")


def vendors() -> str:
    sections = []
    for name, vendor in load("catalog/vendors").items():
        rows = [
            [
                code([version]),
                "<br>".join(images(release)),
                "<br>".join(stacks(release)),
                release.get("access", vendor["access"]),
                release.get("host", {}).get("minimum_driver", ""),
                credit(release),
            ]
            for version, release in vendor["releases"].items()
        ]
        chips = "; ".join(f"`{chip}` {facts['title']}" for chip, facts in vendor["chips"].items())
        version = code([vendor["sdk"]["question"]]) if vendor["sdk"]["question"] else "Release"
        header = [version, "Chips / OS / Python", "Packages", "Access", "Oldest driver", "Evidence"]
        sections.append(
            f"### `{name}`: {vendor['title']}\n\nChips: {chips}.\n\n"
            f"`access`: {code(vendor['routes'])}. Evidence: {credit(vendor)}.\n\n"
            + table(header, rows)
        )
    return "\n".join(sections)


def presets() -> str:
    rows = [
        [
            code([name]),
            preset["title"],
            ", ".join(preset.get("chips", ["any"])),
            ", ".join(preset.get("releases", ["any"])),
            code(preset.get("options", [])),
            credit(preset),
        ]
        for name, preset in load("catalog/presets").items()
    ]
    return table(["`preset`", "Setup", "Chips", "SDK versions", "`options`", "Evidence"], rows)


def failures() -> str:
    """A row for each kind of failure. The entries themselves are too many to list."""
    schema = json.loads((ROOT / "catalog/schemas/errors.schema.json").read_text("utf-8"))
    common = [entry for entries in load("catalog/errors/common").values() for entry in entries]
    rows = []
    for kind in schema["items"]["properties"]["kind"]["enum"]:
        shared = [entry for entry in common if entry["kind"] == kind]
        own = {
            vendor: [entry for entry in entries if entry["kind"] == kind]
            for vendor, entries in load("catalog/errors").items()
        }
        counts = ", ".join(f"{vendor} {len(entries)}" for vendor, entries in own.items() if entries)
        samples = [entry["signature"][0].strip() for entry in chain(shared, *own.values())]
        quotable = [sample for sample in dict.fromkeys(samples) if "`" not in sample]
        rows.append([kind, str(len(shared)), counts, code(quotable[:3], "<br>")])
    return table(["Kind", "Entries for any vendor", "Further entries", "For example"], rows)


def clusters() -> str:
    def sourced(entry: Data, *words: str | None) -> str:
        return ", ".join(f"[`{word}`]({entry['source']})" for word in words if word)

    rows = []
    for name, vendor in load("catalog/vendors").items():
        if "cluster" not in vendor:
            continue
        pods, slurm, network = (
            vendor["cluster"].get(part, {}) for part in ("kubernetes", "slurm", "network")
        )
        variables = [network.get("interface_variable"), network.get("host_address_variable")]
        variables += [f"{variable}={value}" for variable, value in network.get("env", {}).items()]
        rows.append(
            [
                code([name]),
                sourced(pods, pods.get("resource")),
                code(pods.get("driver_paths", [])),
                sourced(slurm, slurm.get("gres")),
                sourced(network, *variables),
            ]
        )
    return table(["Vendor", "`--resource`", "A pod mounts", "`--gres`", "Network variables"], rows)


def current(page: Path) -> str:
    """The page's text, with fresh tables between its markers."""
    makers = {
        "questions": lambda: questions(Questionnaire()),
        "vendors": vendors,
        "presets": presets,
        "failures": failures,
        "clusters": clusters,
    }
    text = page.read_text(encoding="utf-8")
    return MARKERS.sub(lambda found: f"{found[1]}\n{makers[found[2]]()}\n{found[3]}", text)


def main() -> None:
    for page in PAGES:
        page.write_text(current(page), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
