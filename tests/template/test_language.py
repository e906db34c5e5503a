"""All that Copier shows has its Chinese, and fits a terminal of 80 columns in both languages."""

import re
import string

import pytest
import yaml
from jinja2 import Environment, nodes
from wcwidth import wcswidth

from tools.combinations import ROOT, load

CHINESE = yaml.load(
    (ROOT / "catalog/translations/zh/template/texts.yml").read_text("utf-8"), yaml.CSafeLoader
)
HAN = "[\u4e00-\u9fff]"
LANGUAGES = ["en", "zh"]
SECRET = "hf_" + "a" * 16
# For each free-text question, a bad answer for each way in which it can be refused.
BAD = {
    "checkouts": ["MindSpeed", {"a": "b"}, "a" * 70000],
    "model_requirements_file": ["-r"],
    "requirements_file": ["-r"],
    "extras": ["a!", "a" * 70000],
    "adapt": ["flase"],
    "cuda_redirect": ["flase"],
    "packages": ["-e ."],
    "system_packages": ["a!", "a" * 70000],
    "weights": ["Qwen3"],
    "options": ["a", "a-b=1", "a=!"],
    "pins": ["a", "a-=1", "a=b"],
    "base_image": ["a b"],
    "cards": ["a", "17-14", "0," * 3000],
    "data_dir": ["data"],
    "project": ["a b"],
    "addresses": ["a=b", "pip=b", "registry=!"],
    "git_mirrors": ["a", "a=b", "a" * 70000],
    "shm_size": ["64"],
    "mounts": ["/a"],
    "env": ["a", "a-b=1", "A=${B}"],
    "run_args": ["-v"],
}


def asked(questionnaire):
    return {name: q for name, q in questionnaire.questions.items() if q.get("when") is not False}


def marked_texts(questionnaire):
    """The literal texts given to `tr`, and the titles given to `labelled` and `titled_choices`."""
    sources = [path.read_text("utf-8") for path in (ROOT / "template").glob("*/*.jinja")]
    sources.append((ROOT / "template/message.jinja").read_text("utf-8"))
    sources += [
        str(q.get(key)) for q in asked(questionnaire).values() for key in ("help", "choices")
    ]
    for call in Environment().parse("".join(sources)).find_all(nodes.Call):
        name = getattr(call.node, "name", None)
        if name == "tr" and isinstance(call.args[1], nodes.Const):
            yield call.args[1].value
        elif name in ("labelled", "titled_choices"):
            yield from (pair.value.value for pair in call.find_all(nodes.Pair))


def titles():
    vendors = load("catalog/vendors").values()
    chips = [chip for vendor in vendors for chip in vendor["chips"].values()]
    mirrors = load("catalog")["defaults"]["mirrors"].values()
    return {x["title"] for x in (*vendors, *chips, *mirrors, *load("catalog/presets").values())}


def test_every_text_is_translated_and_every_translation_is_used(questionnaire):
    shapes = questionnaire.macros("template/questions/validators.jinja").shapes.values()
    texts = {*marked_texts(questionnaire), *(text for shape in shapes for text in shape[1:])}
    names_only = re.compile(r"(?:[A-Z0-9][\w-]*[ ,()]*)+")  # such as MTT S5000
    worded = {t for t in titles() if not names_only.fullmatch(t)}
    worded |= {vendor["title"] for vendor in load("catalog/vendors").values()} - {"AMD ROCm"}
    assert sorted((texts | worded) - CHINESE.keys()) == []
    assert sorted(CHINESE.keys() - texts - titles()) == []


def test_no_refusal_is_left_unmarked():
    for path in (ROOT / "template").glob("*/*.jinja"):
        for call in Environment().parse(path.read_text("utf-8")).find_all(nodes.Call):
            if getattr(call.node, "name", None) in ("refuse", "refusal"):
                assert all(isinstance(text, nodes.Call) for text in call.args), (path, call.lineno)


def test_a_translation_keeps_the_placeholders_and_chinese_typography():
    def placeholders(text):
        return {part[1] for part in string.Formatter().parse(text.replace("${", ""))} - {None}

    for english, text in CHINESE.items():
        assert placeholders(text) == placeholders(english), english
        assert not re.search(f"{HAN}[A-Za-z0-9,?;()]|[A-Za-z0-9,?;()]{HAN}", text), text


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_question_fits_and_is_in_its_language(questionnaire, language):
    context = questionnaire.ask({"language": language, "preset": "verl"})
    unnarrowed = context | {"preset_data": {}}
    for name in asked(questionnaire).keys() - {"language"}:
        question = questionnaire.question(name, unnarrowed)
        message = question.get_message()
        assert bool(re.search(HAN, message)) == (language == "zh"), name
        lines = [*message.splitlines(), *(c.title for c in question._formatted_choices)]
        assert [line for line in lines if wcswidth(f" » {line}") > 80] == []
        assert not re.search(r"[][{}]", message), name


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_line_of_a_refusal_that_a_prompt_shows_fits(questionnaire, language):
    assert BAD.keys() == {name for name, q in asked(questionnaire).items() if "validator" in q}
    context = questionnaire.ask({"language": language}) | {"_copier_answers": {}}
    for name, answers in BAD.items():
        for answer in [*answers, SECRET]:
            with pytest.raises(ValueError) as refusal:
                questionnaire.question(name, context).validate_answer(answer)
            lines = str(refusal.value).splitlines()
            assert wcswidth(lines[0]) <= 80, lines[0]
            assert all(bool(re.search(HAN, line)) == (language == "zh") for line in lines), lines


@pytest.mark.parametrize(
    "answers",
    [
        {"accelbox_format": 1, "env": {"HF_TOKEN": SECRET}, "pins": {"a": "1"}},
        {"vendor": "corex", "chip": "bi-v150", "base_image": "a:1", "access": "privileged"},
        {"base_image": "a:1"},
    ],
    ids=["older", "privileged", "own image"],
)
def test_the_closing_message_and_the_readme_in_both_languages(questionnaire, answers):
    contexts = [questionnaire.ask(answers | {"language": language}) for language in LANGUAGES]
    messages = [questionnaire.message(context) for context in contexts]
    readmes = [questionnaire.render("README.md", context) for context in contexts]
    assert [line for line in "".join(messages).splitlines() if wcswidth(line) > 80] == []
    prose = r"\b(?:and|for|it|the|to|with|your)\b"
    assert re.findall(prose, messages[1] + readmes[1]) == []
    english, chinese = (
        [sorted(re.findall("`.*?`", part)) for part in text.split("\n\n")] for text in readmes
    )
    assert english == chinese


@pytest.mark.parametrize("key", ["vendor", "preset"])
def test_a_newcomer_answers_at_most_ten_questions(questionnaire, key):
    for name in load(f"catalog/{key}s"):
        answered = [n for n in questionnaire.ask({key: name})["_copier_answers"] if n[0] != "_"]
        assert {"language", "mirror", "more"} <= set(answered) and len(answered) <= 10, answered
    assert list(asked(questionnaire))[:2] == ["language", "mirror"]
