"""One of Inspect's samples as one stored run, from its setup to its cleanup."""

import re
from contextlib import ExitStack
from os import PathLike, fspath
from typing import Annotated, Any

from click import ClickException
from inspect_ai.agent import AgentState, as_solver
from inspect_ai.dataset import Sample
from inspect_ai.hooks import Hooks, SampleAttemptStart, TaskEnd, TaskStart, hooks
from inspect_ai.solver import Generate, TaskState
from inspect_ai.util import registry_create
from pydantic import BeforeValidator, Field
from pydantic_core import to_jsonable_python

from vendsim.adapters.inspect_tools import SolverRun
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

_METADATA_KEY = "vendsim"
_STORE_KEY = "vendsim:run"
_DEFAULT_SOLVER = "vendsim/shopkeeper"
_CANNOT_CHANGE_A_RESULT = re.compile("timeout|retries|connections|cache|batch")
# By the sample's uuid. Inspect logs all that a sample's own store holds, so a live shop cannot be kept there.
_open_runs: dict[str, tuple[SolverRun, ExitStack]] = {}
_running_tasks: dict[str, tuple[TaskStart, set[str]]] = {}
"""By eval id, each with the uuids of its samples."""


@hooks(name="task-settings", description="Tells vendsim's setup which solver follows it.")
class _TaskTracker(Hooks):
    """Inspect tells only a hook which solver follows the setup, and with what settings."""

    async def on_task_start(self, data: TaskStart) -> None:
        _running_tasks[data.eval_id] = (data, set())

    async def on_sample_attempt_start(self, data: SampleAttemptStart) -> None:
        if data.eval_id in _running_tasks:
            _, samples = _running_tasks[data.eval_id]
            samples.add(data.sample_id)

    async def on_task_end(self, data: TaskEnd) -> None:
        _running_tasks.pop(data.eval_id, None)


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
        raise ClickException(str(error)) from None  # Inspect's command line shows it with no traceback.
    given = arguments.model_dump(mode="json", exclude={"seeds", "seed"})
    samples = [Sample(BEGIN, id=f"seed-{seed}", metadata={_METADATA_KEY: given | {"seed": seed}}) for seed in seeds]
    return samples, plan.task.columns["benchmark"]


async def begin(state: TaskState, generate: Generate) -> TaskState:
    arguments = Arguments(**state.metadata[_METADATA_KEY])
    task = next(task for task, samples in _running_tasks.values() if state.uuid in samples)
    config = _agent_config(arguments, task)
    with ExitStack() as held:
        # A repeat that is running is another epoch's.
        env = held.enter_context(hosting(arguments.db, arguments.request(), config, passes_over=["running"]))
        run = SolverRun(env, state, arguments.context)
        _open_runs[state.uuid] = run, held.pop_all()
    state.messages = run.conversation.opening(as_system=_solver_in(task) == _DEFAULT_SOLVER)
    state.tools = run.tools()
    run.conversation.trim(state.messages)
    if task.spec.solver in ("react", "inspect_ai/react"):
        # Inspect hands an agent the messages but not the tools, so `--solver react` is built again here, with them.
        state = await run_react(state, generate, _as_logged(task.spec.solver_args_passed) or {})
        state.completed = True
    return state


async def run_react(state: TaskState, generate: Generate, options: dict[str, Any]) -> TaskState:
    run, _ = _open_runs[state.uuid]

    async def on_continue(agent: AgentState) -> bool | str:
        run.read_events()
        run.conversation.trim(agent.messages)
        if run.env.observe().outcome:
            return False
        return run.take_pending_text(called_nothing=not agent.output.message.tool_calls) or True

    if fixed := options.keys() & {"submit", "on_continue"}:
        raise InputError(f"-S {min(fixed)} cannot be given: only the shop ends a run.")
    ours = {"tools": [*state.tools, *options.get("tools", ())], "submit": False, "on_continue": on_continue}
    agent = registry_create("agent", "react", **{"truncation": "auto"} | options | ours)
    return await as_solver(agent)(state, generate)


def run_summary(state: TaskState) -> dict[str, Any]:
    """Kept in the sample's store too, for `inspect score`, which has only the log."""
    if state.uuid in _open_runs:
        run, _ = _open_runs[state.uuid]
        run.read_events()
        now = run.env.observe()
        summary = {
            "run_id": run.env.run_id,
            "day": now.day,
            "score": now.outcome.score_cents / 100 if now.outcome else None,
            "end_reason": now.outcome.reason if now.outcome else None,
        }
        state.store.set(_STORE_KEY, summary)
    return dict(state.store.get(_STORE_KEY) or {"run_id": None, "day": 1, "score": None})


async def close(state: TaskState) -> None:
    """A run that has not ended is left paused."""
    if state.uuid in _open_runs:
        run, held = _open_runs.pop(state.uuid)
        with held:
            run.read_events(may_step=False)


def _as_logged(value: object) -> Any:
    """As Inspect writes it to its log, so that it is the same in every process."""
    return to_jsonable_python(value, exclude_none=True, inf_nan_mode="null", fallback=lambda _: None)


def _solver_in(task: TaskStart) -> str:
    return task.spec.solver or task.plan.steps[-1].solver


def _agent_config(arguments: Arguments, task: TaskStart) -> AgentConfig:
    steps = [(step.solver, _as_logged(step.params)) for step in task.plan.steps]
    solver = _solver_in(task)
    name = arguments.agent or ("inspect" if solver == _DEFAULT_SOLVER else f"inspect-{re.split('[/@]', solver)[-1]}")
    config = task.plan.config.model_dump(mode="json", exclude_none=True)
    config = {key: value for key, value in config.items() if not _CANNOT_CHANGE_A_RESULT.search(key)}
    return guest_config(name, task.spec.model, arguments.context, [steps, config])
