"""Every combination that the catalog and presets offer, and what the template makes of each."""

import functools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from copier._main import Worker
from copier._user_data import AnswersMap, Question
from jinja2.environment import TemplateModule

ROOT = Path(__file__).parents[1]
FILES = "template/files/{{ out_dir }}"
Data = dict[str, Any]


@functools.cache
def load(folder: str) -> dict[str, Any]:
    """The data files of a folder such as `catalog/vendors`, by name."""
    paths = sorted((ROOT / folder).glob("*.yml"))
    return {path.stem: yaml.safe_load(path.read_text(encoding="utf-8")) for path in paths}


class Questionnaire:
    """Copier's own questionnaire over the working tree, with each Jinja string compiled once.

    A full copy spends most of its time compiling. This takes milliseconds and writes nothing.
    """

    def __init__(self) -> None:
        self._worker = Worker(str(ROOT), Path("/no/such/repository"), defaults=True, quiet=True)
        vars(self._worker.template)["vcs"] = None  # Read the files in place, without a clone.
        self._jinja = self._worker.jinja_env
        self._jinja.auto_reload = False
        compile_once = functools.cache(self._jinja.from_string)
        vars(self._jinja)["from_string"] = compile_once

    @property
    def questions(self) -> Mapping[str, Data]:
        return self._worker.template.questions_data

    def ask(self, answers: Data) -> Data:
        """All that the files in template/files see under `--defaults`, above all `box`."""
        self._worker.data = answers
        self._worker._ask()
        return dict(self._worker._render_context())

    def vary(self, context: Data, answers: Data) -> Data:
        """Like `ask`, for answers that only `box` depends on: the other questions are not rerun."""
        context = dict(context)
        given = AnswersMap(init=answers)
        for name, details in self.questions.items():
            if name in answers or name == "box":
                context |= {name: answers[name]} if name in answers else {}
                question = Question(name, given, context, self._jinja, **details)
                context[name] = question.get_default()
                if name in answers:
                    context["_copier_answers"] = context["_copier_answers"] | {name: context[name]}
        return context

    def question(self, name: str, context: Data) -> Question:
        """One question, as Copier would put it after these answers."""
        return Question(name, AnswersMap(), context, self._jinja, **self.questions[name])

    def render(self, name: str, context: Data) -> str:
        return self._jinja.get_template(f"{FILES}/{name}.jinja").render(context)

    def macros(self, path: str) -> TemplateModule:
        return self._jinja.get_template(path).module

    def message(self, context: Data) -> str:
        return self._jinja.from_string(self._worker.template.message_after_copy).render(context)


def targets() -> Iterator[Data]:
    """Answers for each chip and release that a vendor or a preset serves."""
    for vendor, data in load("catalog/vendors").items():
        yield from _targets({"vendor": vendor}, data, data)
    for preset, data in load("catalog/presets").items():
        yield from _targets({"preset": preset}, load("catalog/vendors")[data["vendor"]], data)


def _targets(answers: Data, vendor: Data, served: Data) -> Iterator[Data]:
    question = vendor["sdk"]["question"]
    for version in served.get("releases") or vendor["releases"]:
        chips = {chip for row in vendor["releases"][version]["images"] for chip in row["chips"]}
        for chip in served.get("chips") or vendor["chips"]:
            if chip in chips:
                yield {**answers, "chip": chip, **({question: version} if question else {})}


def variations(release: Data) -> Iterator[Data]:
    """Answers for each image with each torch that runs on it, then for each framework."""
    for image in release["images"]:
        place = {"os": image["os"], "python_version": image["python"]}
        for torch in release["sets"] or ["auto"]:
            if image["python"] in release["torch"].get(torch, {}).get("python", [image["python"]]):
                yield {**place, "torch_version": torch}
    if release["device"]["mindspore"] and "mindspore" in release["versions"]:
        for python in sorted({image["python"] for image in release["images"]}):
            yield {"python_version": python, "framework": "mindspore"}
            yield {"python_version": python, "framework": "both"}


def combinations(questionnaire: Questionnaire) -> Iterator[tuple[Data, Data]]:
    """Each combination's answers and context. A preset's models do not vary by target."""
    models_seen: set[tuple[str, str]] = set()
    for target in targets():
        context = questionnaire.ask(target)
        yield target, context
        models = [
            m
            for m in context["release"].get("models", [])
            if (context["preset"], m) not in models_seen
        ]
        models_seen |= {(context["preset"], model) for model in models}
        for variation in [*variations(context["release"]), *({"model": m} for m in models)]:
            yield {**target, **variation}, questionnaire.vary(context, variation)
