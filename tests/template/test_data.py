"""The catalog and presets as data: their schemas, and what no schema can say."""

import copy
import json
import re

import pytest
import yaml

from tests.support.render import box_json, render, snapshot
from tests.support.shared import shared_file
from tests.template.schemas import problems
from tools.combinations import ROOT, load

VENDORS, PRESETS = load("catalog/vendors"), load("catalog/presets")
DEFAULTS = load("catalog")["defaults"]
FILES = [("catalog/vendors", name) for name in VENDORS] + [
    ("catalog/presets", name) for name in PRESETS
]


@pytest.mark.parametrize("name", VENDORS)
def test_vendor_fits_its_schema(name):
    assert problems(VENDORS[name], "vendor.schema.json") == []


@pytest.mark.parametrize("name", PRESETS)
def test_preset_fits_its_schema(name):
    text = json.dumps(PRESETS[name]).replace("{vendor_index}", "https://example.com/simple")
    assert problems(json.loads(text), "preset.schema.json") == []


def test_defaults_are_a_layer():
    layer = {key: value for key, value in DEFAULTS.items() if "edition" not in key}
    assert problems(layer, "layer.schema.json#/$defs/closed") == []


def test_every_question_has_one_default_and_layers_change_only_those(questionnaire):
    asked = [name for name, q in questionnaire.questions.items() if q.get("when") is not False]
    hardware = questionnaire.macros("template/resolve/answers.jinja").hardware_questions
    assert [name for name in asked if name not in hardware] == list(DEFAULTS["answers"])
    assert [name for name in asked if name in hardware] == hardware
    changes = [data.get("answers", {}) for data in (*VENDORS.values(), *PRESETS.values())]
    for changed in [*changes, *DEFAULTS["earlier_editions"].values()]:
        assert changed.keys() <= DEFAULTS["answers"].keys()
    assert list(DEFAULTS["earlier_editions"]) == [str(n) for n in range(1, DEFAULTS["edition"])]


def test_the_porting_rules_fit_their_schema():
    assert problems(load("catalog")["porting"], "porting.schema.json") == []


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data["releases"]["4.5.0"].pop("source"),
        lambda data: data["releases"]["4.5.0"].update(evidence="rumour"),
        lambda data: data["releases"]["4.5.0"].update(images=[]),
        lambda data: data["releases"]["4.5.0"]["images"][0].update(python=[3.1]),
        lambda data: data["releases"].update({4.6: data["releases"]["4.5.0"]}),
        lambda data: data.update(chips={}),
        lambda data: data["chips"]["bi-v100"].update(smi_name="("),
        lambda data: data["chips"]["bi-v100"].update(enviroment={}),
        lambda data: data.update(steps=[{"packages": ["a"], "ref": "main"}]),
    ],
)
def test_the_schema_notices_a_mistake(spoil):
    data = copy.deepcopy(VENDORS["corex"])
    spoil(data)
    assert problems(data, "vendor.schema.json")


@pytest.mark.parametrize(("folder", "name"), FILES)
def test_a_file_knows_its_name_and_fits_a_line_of_choices(folder, name):
    data = load(folder)[name]
    assert data["name"] == name
    assert len(f" » {name} - {data['title']}") < 80


def test_included_files_hold_no_jinja():
    patterns = ["errors/**/*.yml", "porting.yml", "presets/checks/*.py", "schemas/custom.*"]
    paths = [path for pattern in patterns for path in (ROOT / "catalog").glob(pattern)]
    assert [path for path in paths if re.search("{[{%#]", path.read_text("utf-8"))] == []


@pytest.mark.parametrize(("folder", "name"), FILES)
def test_no_key_is_given_twice(folder, name):
    """YAML keeps the last one without a word."""
    nodes = [yaml.compose((ROOT / folder / f"{name}.yml").read_text("utf-8"))]
    for node in nodes:
        if isinstance(node, yaml.MappingNode):
            keys = [key.value for key, _ in node.value]
            assert len(keys) == len(set(keys)), node.start_mark
            nodes += [value for _, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            nodes += node.value


@pytest.mark.parametrize("name", VENDORS)
def test_no_choice_of_a_vendor_is_empty(name):
    """Copier accepts any answer to a question that has no choices."""
    vendor = VENDORS[name]
    releases = vendor["releases"].values()
    chips = {chip for release in releases for row in release["images"] for chip in row["chips"]}
    assert chips == set(vendor["chips"])
    assert vendor["prefer"]["chip"] in chips
    assert vendor["prefer"].get("sdk") in (None, *vendor["releases"])
    for release in releases:
        assert release.get("access", vendor["access"]) in vendor["routes"]
        assert "sets" not in release or release["prefer"]["torch"] in release["sets"]


@pytest.mark.parametrize("name", PRESETS)
def test_no_choice_of_a_preset_is_empty(name):
    preset = PRESETS[name]
    vendor = VENDORS[preset["vendor"]]
    releases = [
        vendor["releases"][version] for version in preset.get("releases", vendor["releases"])
    ]
    chips = {chip for release in releases for row in release["images"] for chip in row["chips"]}
    assert set(preset.get("chips", chips)) <= chips
    assert (vendor["prefer"] | preset.get("prefer", {}))["chip"] in preset.get("chips", chips)


def test_cann_tags_are_published():
    published = set(shared_file("facts/cann-tags.txt").read_text("utf-8").split())
    tags = {
        f"{version}-{chip}-{os}-py{python}"
        for version, release in VENDORS["ascend"]["releases"].items()
        for row in release["images"]
        for chip in row["chips"]
        for os in row["os"]
        for python in row["python"]
        if "source" not in row  # A row with its own source is newer than that list.
    }
    assert len(tags) > 100
    assert tags - published == set()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edited_data_file_takes_effect_at_once(tmp_path, newline):
    template = snapshot(tmp_path / "template")
    path = template / "catalog/vendors/ascend.yml"
    path.write_text(
        path.read_text("utf-8").replace("quay.io/", "team.lan/"), "utf-8", None, newline
    )
    assert box_json(render(tmp_path / "repo", template))["image"].startswith("team.lan/ascend/")
