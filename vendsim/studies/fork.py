"""Planning forks: the changed agent, and beside it the unchanged one as a control."""

from collections.abc import Iterable
from dataclasses import replace

from vendsim.agents.spec import AgentSpec
from vendsim.config.agent import GUEST, AgentConfig, agent_config_for, checked_agent_config
from vendsim.config.document import Document, Origin
from vendsim.core.errors import InputError, did_you_mean
from vendsim.envs.vending.task import scenario_of
from vendsim.runner.matrix import ExperimentRequest, distinct
from vendsim.runner.plan import RunPlan
from vendsim.runner.resume import with_transport
from vendsim.runner.stored_code import CodeFinder
from vendsim.store import runs, selection
from vendsim.store.database import Store

SETTINGS = ("model", "memory", "repeats", "api_base", "concurrency", "budget", "token_budget", "timeout")
TAKES_OVER = "You are taking over a business that is already running, so look at how it stands before you act."
FROM_OUTSIDE = "was driven from outside (play, mcp, Gymnasium or Inspect), so its agent cannot be run again"


def plan_forks(
    store: Store, run_id: int, day: int, request: ExperimentRequest, use_stored_code: bool = False
) -> list[RunPlan]:
    """`day` is the first that is run again. Any control comes first; with nothing changed, it is all there is."""
    stored = CodeFinder(store, use_stored_code).runnable(run_id, or_question=False)
    experiment = request.experiment
    parent = RunPlan.restore(stored)
    if len(parent.agents) > 1:
        raise InputError(f"Run {run_id} is a match of {len(parent.agents)} operators. Only a solo run can be forked.")
    if parent.code_changed_since(stored):
        raise InputError(
            f"The code of run {run_id}'s agent, memory or scenario has changed, so it would be no control. "
            "Give --use-stored-code to fork it with the code as it was."
        )
    controls = _controls(parent)
    if not controls and not experiment.model:
        raise InputError(f"Run {run_id} {FROM_OUTSIDE}. Give --model to have a model take over.")
    _check_day(store, run_id, day)
    fork = replace(with_transport(parent, experiment), parent_run_id=run_id, fork_day=day)
    models = experiment.model or (None,)
    memories = experiment.memory or (None,)
    configs = [*controls, *(_changed(parent, model, memory) for model in models for memory in memories)]
    # A coded agent's seed follows its repeat, so its first control has the parent's.
    repeats = range(parent.repeat, parent.repeat + experiment.repeats)
    return distinct(replace(fork, agents=(config,), repeat=repeat) for repeat in repeats for config in configs)


def check_fork_settings(names: Iterable[str]) -> None:
    for name in names:
        if name not in SETTINGS:
            hint = did_you_mean(name, SETTINGS) or f" It takes {', '.join(SETTINGS)}."
            raise InputError(f"{name} is not a setting of a fork.{hint}")


def has_control(store: Store, run_id: int) -> bool:
    return bool(_controls(RunPlan.restore(runs.load(store, run_id))))


def _controls(parent: RunPlan) -> list[AgentConfig]:
    return [config for config in parent.agents if config.spec.code != GUEST]


def _check_day(store: Store, run_id: int, day: int) -> None:
    [run] = selection.of_runs(store, [run_id]).rows("v_runs", "days, status")
    last = run["days"] if run["status"] == "finished" else run["days"] + 1
    if not 1 <= day <= last:
        raise InputError(f"--day: run {run_id} can be forked from day 1 to day {last}, not from day {day}.")


def _changed(parent: RunPlan, model: str | None, memory: str | None) -> AgentConfig:
    [config] = parent.agents
    changes = Document.of(("model",), model, Origin("--model")) if model else Document()
    if memory:
        changes = Document.of(("memory",), memory, Origin("--memory")).over(changes)
    if not changes.values:
        return config
    if config.spec.code and config.spec.model and memory:
        raise InputError(
            f"--memory: the agent {config.name} keeps its own memory, so a fork can only change its model."
        )
    if config.spec.code and not model:
        raise InputError(f"--memory: the agent {config.name} has no model to give a memory to. Give --model too.")
    if config.spec.code and not config.spec.model:
        defaults = Document(scenario_of(parent).agent)
        return agent_config_for(
            "default",
            Origin("--model"),
            defaults,
            changes.over(Document({"instructions": TAKES_OVER})),
            parent.task.reserved_names,
        )
    document = changes.over(Document(_settings(config.spec, model)))
    changed = checked_agent_config(config.name, document, Origin("--model"), parent.task.reserved_names)
    changed = replace(changed, window_rules=config.window_rules)  # Like its control.
    return changed if memory else replace(changed, memory=config.memory)


def _settings(spec: AgentSpec, model: str | None) -> dict[str, object]:
    """One model's prices are not another's."""
    return spec.model_dump(exclude_defaults=True, exclude={"prices"} if model not in (None, spec.model) else None)
