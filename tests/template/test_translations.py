"""Every message of the hooks has its Chinese, checked on their source."""

import ast
import json
import re
import string
from pathlib import Path

import yaml

from tests.support.translations import chinese, chinese_by_file

HOOKS = Path(__file__).parents[2] / "hooks"
CATALOG = HOOKS.with_name("catalog")
MARKS = {"tr", "later"}
# What shows a message, and how many of its first arguments are names.
SHOWS = {
    **dict.fromkeys(("Failure", "BadInput", "say"), 0),
    **dict.fromkeys(("BackendFailed", "InstallFailed", "NotOurs", "ToolFailed", "_worded"), 0),
    "Result": 2,
    "Outcome": 2,
}
FOR_SCRIPTS = re.compile(r"is (NOT )?ready\.")
SENTENCE = re.compile(
    r"\b[A-Z][a-z]+ [a-z]+\b"
    r"|(?<![\w./-])(an?|and|are|cannot|for|from|has|in|is|no|not|of|on|or|the|to|was|with) "
)
# Commands, flags, variables and absolute paths.
TO_BE_TYPED = re.compile(
    r"`[^`]+`|(?<![\w-])--[\w-]+|\b[A-Z0-9]+(?:_[A-Z0-9]+)+\b|(?<![^ (])/[\w./-]*\w"
)

TREES = {
    path.relative_to(HOOKS).as_posix(): ast.parse(path.read_text("utf-8"))
    for path in sorted(HOOKS.rglob("*.py"))
}


def called(node):
    function = getattr(node, "func", None)
    return getattr(function, "id", None) or getattr(function, "attr", None)


def calls_of(names, tree):
    return [node for node in ast.walk(tree) if called(node) in names]


MARKED = [(path, call) for path, tree in TREES.items() for call in calls_of(MARKS, tree)]
TEXTS = {getattr(call.args[0], "value", None) for _, call in MARKED}


def rules_in(schema):
    """The descriptions that are quoted when a value does not fit its pattern."""
    if isinstance(schema, dict):
        yield from [schema["description"]] if "pattern" in schema else []
        for part in schema.values():
            yield from rules_in(part)


def values_of(key, data):
    """Wherever in the data the key stands."""
    if isinstance(data, dict) and key in data:
        yield data[key]
    if isinstance(data, (dict, list)):
        for part in data.values() if isinstance(data, dict) else data:
            yield from values_of(key, part)


def diagnostic_texts():
    """The known failures, the smi tools' warnings, and why a conflict is expected."""

    def files(*patterns):
        paths = (path for pattern in patterns for path in CATALOG.glob(pattern))
        return [yaml.load(path.read_text("utf-8"), yaml.CSafeLoader) for path in paths]

    errors, layers = files("errors/**/*.yml"), files("defaults.yml", "vendors/*", "presets/*.yml")
    warnings = (text for signs in values_of("warnings", layers) for text in signs.values())
    reasons = values_of("reason", layers)
    return {*values_of("cause", errors), *values_of("fix", errors), *warnings, *reasons}


def catalog_texts():
    porting = yaml.load((CATALOG / "porting.yml").read_text("utf-8"), yaml.CSafeLoader)
    schema = json.loads((CATALOG / "schemas/custom.schema.json").read_text("utf-8"))
    cuda_only = (entry[key] for entry in porting["cuda_only"] for key in ("why", "advice"))
    return {*cuda_only, *rules_in(schema), *diagnostic_texts()}


def placeholders(text):
    return {parts[1:] for parts in string.Formatter().parse(text) if parts[1] is not None}


def unmarked_texts(node):
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    for child in node.keywords if called(node) in MARKS else ast.iter_child_nodes(node):
        yield from unmarked_texts(child)


def unmarked_sentences(tree):
    for call in calls_of(SHOWS, tree):
        for argument in [*call.args[SHOWS[called(call)] :], *call.keywords]:
            texts = (FOR_SCRIPTS.sub("", text) for text in unmarked_texts(argument))
            yield from filter(SENTENCE.search, texts)


def test_marked_texts_are_literals_that_get_their_values():
    for path, call in MARKED:
        [text] = call.args
        assert isinstance(text, ast.Constant), f"{path}:{call.lineno}"
        if called(call) == "tr":
            given = {keyword.arg for keyword in call.keywords}
            assert given == {name for name, *_ in placeholders(text.value)}, f"{path}:{call.lineno}"


def test_every_marked_text_is_translated_and_every_translation_is_used():
    texts = TEXTS | catalog_texts()
    assert sorted(texts - chinese().keys()) == []
    assert sorted(chinese().keys() - texts) == []


def test_a_translation_keeps_the_placeholders_and_can_pass_through_jinja():
    for english, text in chinese().items():
        assert placeholders(text) == placeholders(english), english
        assert text != english
        assert ("is ready." in text) == ("is ready." in english), english
        assert not re.search(r"\{[{%#]", english + text), english


def test_a_translation_keeps_whatever_is_to_be_typed():
    for english, text in chinese().items():
        assert [typed for typed in TO_BE_TYPED.findall(english) if typed not in text] == [], english


def test_files_that_share_a_text_translate_it_alike():
    merged = chinese()
    for name, file in chinese_by_file().items():
        assert [english for english, text in file.items() if merged[english] != text] == [], name


def test_no_sentence_is_shown_unmarked():
    assert [(path, text) for path, tree in TREES.items() for text in unmarked_sentences(tree)] == []


def test_an_unmarked_sentence_is_noticed():
    source = """
say(tr("It is marked: {why}", why="this is not"))
say(f"{name} is ready.")
Result("name of a check", "fail", f"{path} is missing")
"""
    assert list(unmarked_sentences(ast.parse(source))) == ["this is not", " is missing"]


def test_nothing_is_translated_at_import():
    def at_import(node):
        if called(node) == "tr":
            yield node.lineno
        is_function = isinstance(node, (ast.FunctionDef, ast.Lambda))
        for child in [node.args] if is_function else ast.iter_child_nodes(node):
            yield from at_import(child)

    assert [(path, line) for path, tree in TREES.items() for line in at_import(tree)] == []
