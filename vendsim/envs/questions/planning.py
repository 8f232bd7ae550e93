"""From the flags of `tasks` to its runs. Everything is checked here, before any call is paid for."""

import inspect
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Literal

from pydantic import Field

from vendsim.agents.spec import AgentSpec
from vendsim.config import presets
from vendsim.config.agent import checked_agent_config
from vendsim.config.document import Document, Origin
from vendsim.config.experiment import MOST_RUNS
from vendsim.core import plugins
from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.model_settings import Transport
from vendsim.core.settings import Name, Settings, Whole
from vendsim.envs.questions.domains import kind_of
from vendsim.envs.questions.env import MOST_STEPS
from vendsim.envs.questions.question import Question
from vendsim.envs.questions.reading import read_questions
from vendsim.envs.questions.scoring import SCORER, check_scorable
from vendsim.envs.questions.task import Marking, Mode, Paper, QuestionPlan, Sitting
from vendsim.runner.matrix import ExperimentRequest, variants
from vendsim.sandbox.settings import SandboxSettings

# Unless --context sets a window, only the model's own limits it.
NO_WINDOW = 10_000_000
_USED: dict[Mode, set[str]] = {"plain": {"model", "params", "prices", "context_tokens"}}
_USED["sandbox"] = _USED["plain"] | {"tool_mode", "json_grammar", "keep_after_cut", "instructions", "sandbox"}


class Exam(Settings):
    """The flags that only `tasks` has."""

    mode: Literal["plain", "sandbox", "both"] = "both"
    steps: Whole = Field(MOST_STEPS, ge=1, le=10_000)
    limit: Whole | None = Field(None, ge=1)
    judge: Name | None = None
    judge_api_base: str | None = None
    scorer: tuple[str, ...] = ()


def read_exam(**flags: object) -> Exam:
    document = Document()
    for name, value in flags.items():
        if value is not None:
            document = Document.of((name,), value, Origin(f"--{name.replace('_', '-')}")).over(document)
    exam = document.validate(Exam)
    Document.of(("api_base",), exam.judge_api_base, Origin("--judge-api-base")).validate(Transport)
    return exam


def plan_questions(source: str, exam: Exam, request: ExperimentRequest) -> list[QuestionPlan]:
    """Question by question, so that a batch cut short leaves whole pairs."""
    experiment, scorers, agents = request.experiment, _scorers(exam), list(_agents(request))
    papers = list(map(Paper, _questions(source, scorers)[: exam.limit]))
    modes: list[Mode] = ["plain", "sandbox"] if exam.mode == "both" else [exam.mode]
    if (count := len(papers) * len(agents) * len(modes) * experiment.repeats) > MOST_RUNS:
        raise InputError(
            f"That is {count:,} runs, and the limit is {MOST_RUNS:,}. Split the questions, or use --limit."
        )
    return [
        QuestionPlan(experiment.name, paper, name, sitting, repeat, experiment.transport)
        for repeat, paper, (name, spec), mode in product(range(experiment.repeats), papers, agents, modes)
        for sitting in [_sitting(spec, mode, exam, _marking(paper.question, spec, exam, scorers))]
    ]


def _questions(source: str, scorers: dict[str, str]) -> list[Question]:
    questions = read_questions(source, lambda q: None if scorers.keys() & {q.domain, ""} else check_scorable(q))
    domains = {question.domain for question in questions}
    if unused := [domain for domain in scorers if domain and domain not in domains]:
        raise InputError(f"--scorer: {source} has no domain {unused[0]!r}.{did_you_mean(unused[0], domains)}")
    return questions


def _scorers(exam: Exam) -> dict[str, str]:
    """Each file by its domain, which is empty for the one that scores all the rest."""
    scorers = {}
    for given in exam.scorer:
        domain, _, file = ("", "", given) if Path(given).exists() else given.rpartition("=")
        if not file.endswith(".py"):
            raise InputError(f"--scorer: {given!r} must be FILE.py or DOMAIN=FILE.py.")
        scorers[domain] = plugins.anchored(file, Path())
        try:
            inspect.signature(plugins.load_function(scorers[domain], SCORER)).bind_partial("answer", "truth")
        except TypeError:
            raise InputError(f"{file}: {SCORER} must take (agent_answer, ground_truth, **kwargs).") from None
    return scorers


def _marking(question: Question, spec: AgentSpec, exam: Exam, scorers: dict[str, str]) -> Marking:
    if scorer := scorers.get(question.domain) or scorers.get(""):
        return Marking(scorer=scorer)
    if kind_of(question) == "judge":
        return Marking(judge=exam.judge or spec.model, judge_api_base=exam.judge_api_base)
    return Marking()


def _sitting(spec: AgentSpec, mode: Mode, exam: Exam, marking: Marking) -> Sitting:
    """With only the settings that the mode uses, so that a change to any other starts no new run."""
    spec = spec.model_copy(update={"sandbox": spec.sandbox or SandboxSettings()})
    agent = AgentSpec(**{name: getattr(spec, name) for name in _USED[mode]})
    return Sitting(agent=agent, mode=mode, steps=exam.steps if mode == "sandbox" else 1, marking=marking)


def _agents(request: ExperimentRequest) -> Iterator[tuple[str, AgentSpec]]:
    experiment, (variant, *more) = request.experiment, variants(request)
    if more or any(not key.startswith("agent.") for key in experiment.set):
        raise InputError("--set: `tasks` takes one value for each key, and only keys that start with agent.")
    given = variant.overrides.part("agent")
    for tokens in experiment.context:
        given = Document.of(("context_tokens",), tokens, Origin("--context")).over(given)
    for name, model in dict.fromkeys(product(experiment.agent or ["default"], experiment.model or [None])):
        chosen = Document.of(("model",), model, Origin("--model")).over(given) if model else given
        yield name, checked_agent_config(name, chosen.over(_own_settings(name)), Origin("--agent")).spec


def _own_settings(name: str) -> Document:
    own = Document({"code": name}) if plugins.is_plugin(name) else presets.read("agents", name, Origin("--agent"))
    if own.values.get("code"):
        raise InputError(f"--agent: {name} is code that keeps a shop. Questions need a model: give --model.")
    # A preset's instructions are about the shop.
    if own.origin("instructions").folder == presets.presets("agents")["default"].parent:
        own = own.without("instructions")
    return own.over(Document({"context_tokens": NO_WINDOW}))
