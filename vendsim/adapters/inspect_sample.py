"""One of Inspect's samples as one stored run, from its setup to its cleanup."""

import re
from contextlib import ExitStack
from os import PathLike, fspath
from typing import Annotated, Any

from inspect_ai._util.error import PrerequisiteError
from inspect_ai.agent import AgentState, as_solver
from inspect_ai.dataset import Sample
from inspect_ai.log import EvalLog, read_eval_log_async
from inspect_ai.log._samples import sample_active
from inspect_ai.solver import Generate, TaskState
from inspect_ai.util import registry_create
from pydantic import BeforeValidator, Field
from rich.text import Text

from vendsim.adapters.inspect_visit import Visit
from vendsim.agents.llm_agent import BEGIN
from vendsim.agents.spec import AgentSpec
from vendsim.config.agent import AgentConfig
from vendsim.config.document import Document, Origin
from vendsim.config.experiment import Reference
from vendsim.core.errors import InputError
from vendsim.core.files import DEFAULT_STORE
from vendsim.core.settings import Name, Settings, Whole
from vendsim.envs.vending.hosting import guest_config, guest_plan, hosting
from vendsim.runner.matrix import ExperimentRequest, read_request

_OURS = "vendsim"
_RUN = "vendsim:run"
_DEFAULT_SOLVER = "vendsim/shopkeeper"
_CANNOT_CHANGE_A_RESULT = re.compile("timeout|retries|connections|cache|batch")
# By the sample's uuid. Inspect logs all that a sample's own store holds, so a live shop cannot be kept there.
_open: dict[str, tuple[Visit, ExitStack]] = {}


def _as_text(value: object) -> object:
    return fspath(value) if isinstance(value, PathLike) else value


class Arguments(Settings):
    """What -T takes. Those of any type are checked as the keys of an experiment file."""

    scenario: Any = None
    seeds: Any = None
    seed: Any = None
    days: Any = None
    set: Any = None
    name: Any = None
    context: Whole = Field(AgentSpec().context_tokens, ge=2000)
    agent: Name | None = None
    db: Annotated[Reference, BeforeValidator(_as_text)] = DEFAULT_STORE

    def request(self, **changes: object) -> ExperimentRequest:
        return read_request(None, self.model_dump(exclude={"context", "agent", "db"}) | changes, flag_prefix="-T ")


def samples_for(settings: dict[str, Any]) -> tuple[list[Sample], str]:
    """One for each seed, and the benchmark's version."""
    try:
        arguments = Document(settings, {(): Origin("-T")}).validate(Arguments)
        seeds = arguments.request().experiment.all_seeds
        plan = guest_plan(arguments.request(seeds=None, seed=seeds[0]))
    except InputError as error:
        raise PrerequisiteError(Text(str(error))) from None  # The one error that Inspect shows with no traceback.
    given = arguments.model_dump(mode="json", exclude={"seeds", "seed"})
    samples = [Sample(BEGIN, id=f"seed-{seed}", metadata={_OURS: given | {"seed": seed}}) for seed in seeds]
    return samples, plan.task.columns["benchmark"]


async def begin(state: TaskState, generate: Generate) -> TaskState:
    arguments = Arguments(**state.metadata[_OURS])
    header = await _header()
    held = ExitStack()
    with held:
        # A repeat that is running is another epoch's.
        env = held.enter_context(hosting(arguments.db, arguments.request(), _seat(arguments, header), ["running"]))
        visit = Visit(env, state, arguments.context)
        _open[state.uuid] = visit, held.pop_all()
    state.messages = visit.opening(as_system=_solver_in(header) == _DEFAULT_SOLVER)
    state.tools = visit.tools()
    visit.fit(state.messages)
    if header.eval.solver in ("react", "inspect_ai/react"):
        # Inspect hands an agent the messages but not the tools, so `--solver react` is built again here, with them.
        state = await keep_shop(state, generate, header.eval.solver_args_passed or {})
        state.completed = True
    return state


async def keep_shop(state: TaskState, generate: Generate, options: dict[str, Any]) -> TaskState:
    visit, _ = _open[state.uuid]

    async def carry_on(agent: AgentState) -> bool | str:
        visit.catch_up()
        visit.fit(agent.messages)
        return not visit.env.observe().outcome and (visit.take_news(not agent.output.message.tool_calls) or True)

    if fixed := options.keys() & {"submit", "on_continue"}:
        raise InputError(f"-S {min(fixed)} cannot be given: only the shop ends a run.")
    ours = {"tools": [*state.tools, *options.get("tools", ())], "submit": False, "on_continue": carry_on}
    agent = registry_create("agent", "react", **{"truncation": "auto"} | options | ours)
    return await as_solver(agent)(state, generate)


def standing(state: TaskState) -> dict[str, Any]:
    """Kept in the sample's store too, for `inspect score`, which has only the log."""
    if state.uuid in _open:
        visit, _ = _open[state.uuid]
        visit.catch_up()
        now = visit.env.observe()
        score, reason = (now.outcome.score_cents / 100, now.outcome.reason) if now.outcome else (None, None)
        state.store.set(_RUN, {"run_id": visit.env.run_id, "day": now.day, "score": score, "end_reason": reason})
    return dict(state.store.get(_RUN) or {"run_id": None, "day": 1, "score": None})


async def close(state: TaskState) -> None:
    """A run that has not ended is left paused."""
    if state.uuid in _open:
        visit, held = _open.pop(state.uuid)
        with held:
            visit.catch_up(may_step=False)


async def _header() -> EvalLog:
    """Only the log says which solver follows the setup, and with what settings."""
    sample = sample_active()
    assert sample, "The setup runs within a sample."
    return await read_eval_log_async(sample.log_location, header_only=True)


def _solver_in(header: EvalLog) -> str:
    return header.eval.solver or header.plan.steps[-1].solver


def _seat(arguments: Arguments, header: EvalLog) -> AgentConfig:
    steps = [(step.solver, step.params) for step in header.plan.steps]
    solver = _solver_in(header)
    name = arguments.agent or ("inspect" if solver == _DEFAULT_SOLVER else f"inspect-{re.split('[/@]', solver)[-1]}")
    config = header.plan.config.model_dump(mode="json", exclude_none=True)
    config = {key: value for key, value in config.items() if not _CANNOT_CHANGE_A_RESULT.search(key)}
    return guest_config(name, header.eval.model, arguments.context, [steps, config])
