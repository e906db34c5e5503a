"""Turn answers as people type them into the values that the template's questions expect."""

import json
import re
import sys
import unicodedata
from collections.abc import Iterable
from contextlib import nullcontext
from functools import cache
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader

from hooks.model.cards import Cards
from hooks.support.errors import BadInput, nearest
from hooks.support.files import decode

from . import TEMPLATE, catalog
from .catalog import Data
from .terminal import excerpt

MAX_BYTES = 256 * 1024
MAX_ITEMS = 500
MAX_VALUES = 3000
BOOKKEEPING = ("_commit", "_src_path", "accelbox_format", "accelbox_defaults")  # of answers files
FILTERS = "jinja2_ansible_filters.AnsibleCoreFiltersExtension"  # as Copier loads them
TRUTH = {"true": True, "yes": True, "y": True, "on": True, "1": True}
TRUTH |= {"false": False, "no": False, "n": False, "off": False, "0": False}


def read_input(source: str) -> str:
    """The text of a file or, for `-`, of standard input."""
    name = "Standard input" if source == "-" else source
    if source == "-" and sys.stdin.isatty():
        print("Paste it, then press Enter and Ctrl-D.", file=sys.stderr)
    try:
        with nullcontext(sys.stdin.buffer) if source == "-" else open(source, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise BadInput(f"{name} is over the limit of {MAX_BYTES // 1024} KiB.")
        return decode(data, name)
    except OSError as error:
        raise BadInput(f"Cannot read {name}: {error.strerror}.") from None


class TextLoader(yaml.BaseLoader):
    """Leaves every scalar as text, so that 3.10 is not 3.1, and refuses a repeated key."""

    limit = MAX_VALUES
    values = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.values += 1
        if self.values > self.limit:  # now, since parsing the rest would take seconds
            raise BadInput(f"The YAML is over the limit of {self.limit} keys and values.")
        return super().compose_node(parent, index)

    def construct_scalar(self, node: Any) -> Any:
        empty = not node.style and node.value in ("null", "~")
        return "" if empty else super().construct_scalar(node)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping, seen = super().construct_mapping(node, deep), set()
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} is repeated", key.start_mark)
            seen.add(key.value)
        return mapping


def parse_yaml(text: str, origin: str, loader: type[TextLoader] = TextLoader) -> Any:
    try:
        return yaml.load(text, loader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{origin}, line {mark.line + 1}" if mark and "\n" in text else origin
        problem = getattr(error, "problem", None) or "not readable as YAML"
        problem = re.sub(r" '[^']{3,}'", "", problem)  # an alias or a tag may be an unquoted secret
        hint = "Indent with spaces, and quote text that has : [ ] { } * or !."
        if re.search(r"^<<<<<<< ", text, re.MULTILINE):
            hint = "Resolve the merge conflict."
        raise BadInput(f"{place}: {problem}. {hint}") from None


def _plain_spaces(match: re.Match[str]) -> str:
    return match[0].expandtabs(2).replace("\xa0", " ")


def tidy_yaml(text: str) -> str:
    """YAML as pasted from a chat or a web page: in a code fence, with tabs or no-break spaces."""
    text = re.sub(r"(?m)^```\w*$", "", text)
    return re.sub(r"(?m)^[ \t\xa0]*(-|[\w-]+:)?[ \t\xa0]*", _plain_spaces, text)


def read_mapping(source: str) -> Data:
    text = read_input(source)
    if not text.strip():
        raise BadInput(f"{source} is empty. Write one NAME: VALUE on each line.")
    found = parse_yaml(tidy_yaml(text), source) or {}
    if not isinstance(found, dict):
        raise BadInput(f"{source}: write one NAME: VALUE on each line.")
    return found


def gather(data_file: str | None, assignments: Iterable[str]) -> Data:
    """The answers of --data-file, then those of -d over them."""
    answers: Data = {}
    for key, value in read_mapping(data_file).items() if data_file else ():
        if key not in BOOKKEEPING:
            if (name := question_named(key)) in answers:
                raise BadInput(f"{data_file}: {name} is given twice. Keep one.")
            answers[name] = normalise(name, value)
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise BadInput(f"-d {excerpt(assignment)} has no value. Write -d NAME=VALUE.")
        name = question_named(key)
        answers[name] = normalise(name, value)
    return answers


def question_named(key: str) -> str:
    name = re.sub(r"[\s-]+", "_", key.strip().lower())
    if name not in catalog.questions():
        raise BadInput(
            f'"{excerpt(key)}" is not a question. {nearest(name[:60], catalog.questions())}'
        )
    return name


def normalise(name: str, value: Any) -> Any:
    question = catalog.questions()[name]
    default = catalog.default_answers().get(name)
    if isinstance(default, (list, dict)):
        value = _read(name, value) if isinstance(value, str) else value
        return _as_list(name, value) if isinstance(default, list) else _as_mapping(name, value)
    if name == "cards":
        return _as_cards(",".join(_as_list(name, value)))
    text = _as_text(name, value).strip()
    if question["type"] == "bool":
        if text.lower() not in TRUTH:
            raise BadInput(f'{name}: "{excerpt(text)}" is not known. Use true or false.')
        return TRUTH[text.lower()]
    if name == "shm_size":
        return text.lower().replace(" ", "").replace("ib", "")
    return choice(name, text) if "choices" in question else text


def _read(name: str, text: str) -> Any:
    """A list or mapping, as the template's own prompt would read it."""
    if len(text) > (limit := _lists().longest_text):
        raise BadInput(f"{name} is over the limit of {limit} characters.")
    if json.loads(_lists().is_yaml(name, text.strip())):
        return parse_yaml(text, name)  # here, so that 3.10 stays text
    return json.loads(_lists().read(name, text))


@cache
def _lists() -> Any:
    loader = FileSystemLoader(TEMPLATE)
    jinja = Environment(loader=loader, extensions=[FILTERS], trim_blocks=True, lstrip_blocks=True)
    return jinja.get_template("template/resolve/lists.jinja").module


def _as_cards(text: str) -> str:
    try:
        return Cards.parse(text, falling_ranges=True).text
    except BadInput:
        return text  # the template refuses it, as it does a falling range, and says what to give


def _as_text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise BadInput(f"{name}: found a list or mapping where one value belongs. Quote it.")
    return value


def _as_list(name: str, value: Any) -> list[str]:
    if isinstance(value, dict):
        raise BadInput(f"{name}: give a list, such as [a, b].")
    if isinstance(value, str):
        plain_words = re.fullmatch(r"[\w./, -]*", value)
        value = value.split(",") if plain_words else value.split("\n")
    if len(value) > MAX_ITEMS:
        raise BadInput(f"{name} is over the limit of {MAX_ITEMS} items.")
    items: list[str] = []
    for item in filter(None, (_as_text(name, item).strip() for item in value)):
        # YAML reads [numpy>=1.26,<2] as two items.
        items.append(f"{items.pop()},{item}" if items and re.match(r"<|[>=!~]=", item) else item)
    return items


def _as_mapping(name: str, value: Any) -> dict[str, str]:
    if not isinstance(value, dict):
        pairs = [re.split(r"==?|: ", item, maxsplit=1) for item in _as_list(name, value)]
        if any(len(pair) != 2 for pair in pairs):
            raise BadInput(f"{name}: give a mapping, such as {{KEY: VALUE}}, or KEY=VALUE.")
        value = dict(pairs)
    if len(value) > MAX_ITEMS:
        raise BadInput(f"{name} is over the limit of {MAX_ITEMS} items.")
    return {key.strip(): _as_text(name, item) for key, item in value.items()}


def _squash(text: str) -> str:
    return re.sub(r"[\s_-]", "", text.lower())


@cache
def _spellings() -> dict[str, str]:
    """The catalog's names, by each spelling that people use for them."""
    found = {name: name for name in catalog.presets()}
    for preset in catalog.presets().values():
        found |= {model: model for model in preset.get("models", {})}
    for vendor, data in catalog.vendors().items():
        found |= dict.fromkeys([data["title"], vendor], vendor)
        found |= {image.os: image.os for image in catalog.images(vendor)}
        for chip, facts in data["chips"].items():
            found |= dict.fromkeys([*facts.get("aliases", []), chip], chip)
    return {_squash(spelling): name for spelling, name in found.items()}


def choice(name: str, text: str) -> str:
    """The choice that the text means. Copier refuses one that does not exist."""
    text = unicodedata.normalize("NFKC", text)  # full-width letters
    if known := _spellings().get(_squash(text)):
        return known
    ranked: list[tuple[int, str]] = []
    for vendor, data in catalog.vendors().items():
        if name == "vendor" and f" {text.lower()} " in f" {data['title'].lower()} ":
            ranked.append((0, vendor))
        for chip, facts in data["chips"].items() if name == "chip" else ():
            shown = facts.get("smi_name", "(?!)")  # as the smi tool shows it
            variant = rf"(?:{shown})((?<!\d)\d+|(?<=\d)[a-z]+)?$"  # 310P3, BI-V150S
            signs = [
                re.fullmatch(shown, text, re.IGNORECASE),
                _squash(text) == _squash(vendor + chip),
                re.search(variant, vendor + text, re.IGNORECASE),
            ]
            ranked += [(rank, chip) for rank, sign in enumerate(signs) if sign]
    best = {meant for rank, meant in ranked if rank == min(ranked)[0]}
    return best.pop() if len(best) == 1 else text.lower()
