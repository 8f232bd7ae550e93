"""From the flags of `tasks` to its runs. Everything is checked here, before any call is paid for."""

import inspect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Literal

from pydantic import Field

from vendsim.agents.spec import NO_WINDOW, AgentSpec
from vendsim.config import presets
from vendsim.config.agent import AgentConfig, ReservedNames, checked_agent_config
from vendsim.config.document import Document, Origin
from vendsim.config.experiment import MAX_RUNS, Experiment
from vendsim.core import plugins
from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.model_settings import Transport
from vendsim.core.settings import Name, Settings, Whole
from vendsim.envs.questions.domains import kind_of, kind_of_domain
from vendsim.envs.questions.env import MAX_STEPS
from vendsim.envs.questions.left_out import LeftOut
from vendsim.envs.questions.question import Question
from vendsim.envs.questions.reading import name_of, read_questions
from vendsim.envs.questions.scoring import SCORER, check_scorable
from vendsim.envs.questions.task import Mode, QuestionTask, Scoring
from vendsim.runner.batch import register_runs
from vendsim.runner.matrix import Cell, ExperimentRequest, plan_cells, variants
from vendsim.runner.plan import RunPlan
from vendsim.sandbox.settings import SandboxSettings
from vendsim.store import runs
from vendsim.store.database import Location
from vendsim.store.selection import Selection

_SETTINGS_USED: dict[Mode, set[str]] = {"plain": {"model", "params", "prices", "context_tokens"}}
_SETTINGS_USED["sandbox"] = _SETTINGS_USED["plain"] | {
    "tool_mode",
    "json_grammar",
    "keep_after_cut",
    "instructions",
    "system_prompt",
    "sandbox",
}


class QuestionFlags(Settings):
    """The flags that only `tasks` has."""

    mode: Literal["plain", "sandbox", "both"] = "both"
    steps: Whole = Field(MAX_STEPS, ge=1, le=10_000)
    limit: Whole | None = Field(None, ge=1)
    judge: Name | None = None
    judge_api_base: str | None = None
    scorer: tuple[str, ...] = ()


def read_question_flags(**flags: object) -> QuestionFlags:
    document = Document()
    for name, value in flags.items():
        if value is not None:
            document = Document.of((name,), value, Origin(f"--{name.replace('_', '-')}")).over(document)
    checked = document.validate(QuestionFlags)
    Document.of(("api_base",), checked.judge_api_base, Origin("--judge-api-base")).validate(Transport)
    return checked


def plan_questions(source: str, flags: QuestionFlags, request: ExperimentRequest) -> list[RunPlan]:
    """Question by question, so that a batch cut short leaves whole pairs."""
    scorers = _scorers(flags)
    agents = list(_agents(request))
    questions, left_out = _questions(source, scorers)
    questions = questions[: flags.limit]
    modes: list[Mode] = ["plain", "sandbox"] if flags.mode == "both" else [flags.mode]
    count = len(questions) * len(agents) * len(modes) * request.experiment.repeats
    if count > MAX_RUNS:
        raise InputError(f"That is {count:,} runs, and the limit is {MAX_RUNS:,}. Split the questions, or use --limit.")
    configs = [(mode, AgentConfig(name, None, _used_by(mode, spec))) for name, spec in agents for mode in modes]
    cells = []
    for question, (mode, config) in product(questions, configs):
        task = QuestionTask(
            question=question,
            mode=mode,
            steps=flags.steps if mode == "sandbox" else 1,
            sandbox=config.spec.sandbox,
            scoring=_scoring(question, config.spec, flags, scorers),
            left_out=left_out[question.domain],
        )
        cells.append(Cell(task, (config,), mode))
    return plan_cells(request.experiment, cells)


def register_questions(db: Location, plans: Sequence[RunPlan], options: Experiment) -> Selection:
    """A finished run whose scorer has changed is reopened, to be scored again."""
    selection = register_runs(db, plans, options)
    scored_by = dict(selection.table("v_answers", "run_id, scorer")[1])
    scorers = {plan.identity: plan.task.scoring.name for plan in plans if isinstance(plan.task, QuestionTask)}
    identities = runs.identities(selection.store, options.name)
    stale = [run_id for run_id, scorer in scored_by.items() if scorer and scorer != scorers[identities[run_id]]]
    runs.reopen(selection.store, stale)
    return selection


def _questions(source: str, scorers: dict[str, str]) -> tuple[list[Question], Counter[str]]:
    """Those to ask, and how many of each domain are left out."""

    def check(question: Question) -> None:
        if question.domain not in scorers and "" not in scorers:
            check_scorable(question)

    left_out = LeftOut(check)
    name = name_of(source)
    is_scored = kind_of_domain(name) or name in scorers or "" in scorers
    questions = read_questions(source, left_out.check, domain=name if is_scored else None)
    domains = {question.domain for question in questions}
    if unused := [domain for domain in scorers if domain and domain not in domains]:
        raise InputError(f"--scorer: {source} has no domain {unused[0]!r}.{did_you_mean(unused[0], domains)}")
    return left_out.the_rest(source, questions), left_out.by_domain()


def _scorers(flags: QuestionFlags) -> dict[str, str]:
    """Each file by its domain, which is empty for the one that scores all the rest."""
    scorers: dict[str, str] = {}
    for given in flags.scorer:
        domain, _, file = given.rpartition("=")
        if Path(given).exists():  # A file's name may hold an equals sign.
            domain = ""
            file = given
        if not file.endswith(".py"):
            raise InputError(f"--scorer: {given!r} must be FILE.py or DOMAIN=FILE.py.")
        anchored = plugins.anchored(file, Path())
        if scorers.setdefault(domain, anchored) != anchored:
            raise InputError(
                f"--scorer: two files would score {domain or 'every domain'}. Give each as DOMAIN=FILE.py."
            )
        try:
            inspect.signature(plugins.load_function(scorers[domain], SCORER)).bind_partial("answer", "truth")
        except TypeError:
            raise InputError(f"{file}: {SCORER} must take (agent_answer, ground_truth, **kwargs).") from None
    return scorers


def _scoring(question: Question, spec: AgentSpec, flags: QuestionFlags, scorers: dict[str, str]) -> Scoring:
    if scorer := scorers.get(question.domain) or scorers.get(""):
        return Scoring(scorer=scorer)
    if kind_of(question) == "judge":
        return Scoring(judge=flags.judge or spec.model, judge_api_base=flags.judge_api_base)
    return Scoring()


def _used_by(mode: Mode, spec: AgentSpec) -> AgentSpec:
    """With only the settings that the mode uses, so that a change to any other starts no new run."""
    spec = spec.model_copy(update={"sandbox": spec.sandbox or SandboxSettings()})
    return AgentSpec(**{name: getattr(spec, name) for name in _SETTINGS_USED[mode]})


def _agents(request: ExperimentRequest) -> Iterator[tuple[str, AgentSpec]]:
    experiment = request.experiment
    variant, *more = variants(request)
    if more or any(not key.startswith("agent.") for key in experiment.set):
        raise InputError("--set: `tasks` takes one value for each key, and only keys that start with agent.")
    given = variant.overrides.part("agent")
    for tokens in experiment.context:
        given = Document.of(("context_tokens",), tokens, Origin("--context")).over(given)
    for name, model in dict.fromkeys(product(experiment.agent or ["default"], experiment.model or [None])):
        chosen = Document.of(("model",), model, Origin("--model")).over(given) if model else given
        config = checked_agent_config(name, chosen.over(_agent_settings(name)), Origin("--agent"), ReservedNames())
        yield config.name, config.spec


def _agent_settings(name: str) -> Document:
    settings = Document({"code": name}) if plugins.is_plugin(name) else presets.read("agents", name, Origin("--agent"))
    if settings.values.get("code") or settings.values.get("command"):
        raise InputError(f"--agent: {name} is code that keeps a shop. Questions need a model: give --model.")
    # A preset's instructions are about the shop.
    if settings.origin("instructions").folder == presets.presets("agents")["default"].parent:
        settings = settings.without("instructions")
    return settings.over(Document({"context_tokens": NO_WINDOW}))
