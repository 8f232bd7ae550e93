"""From an experiment's file and flags to its runs. Everything is checked here, before any work."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from vendsim.config.agent import AgentConfig, ReservedNames, agent_config_for
from vendsim.config.document import Document, Origin
from vendsim.config.experiment import MAX_RUNS, Experiment
from vendsim.core.errors import InputError
from vendsim.runner.plan import RunPlan
from vendsim.runner.task import Task

# The settings of an agent that have an axis of their own.
_AGENT_AXES = {"model": "model", "memory": "memory", "context": "context_tokens"}
# Prices change the bill and not the result, and a label is shown as the agent's name.
_UNLABELLED = ("agent.prices", "agent.label")


class ExperimentRequest(NamedTuple):
    experiment: Experiment
    document: Document


class Variant(NamedTuple):
    overrides: Document
    label: str | None


class Cell(NamedTuple):
    """A configuration, which is run on each seed."""

    task: Task
    agents: tuple[AgentConfig, ...]
    variant: str | None


TaskSource = Callable[[ExperimentRequest, Variant], Iterable[tuple[Task, Document]]]
"""Gives each task with the default settings of its model agents."""


def read_request(
    file: str | PathLike[str] | None, flags: Mapping[str, Any], flag_prefix: str = ""
) -> ExperimentRequest:
    """Flags win over the file. An experiment file with no `name` is named after itself."""
    document = Document()
    if file is not None:
        document = Document.read(Path(file)).over(Document({"name": Path(file).stem}))
    given = {name: value for name, value in flags.items() if value is not None}
    if given.keys() & {"seed", "seeds"}:
        document = document.without("seed").without("seeds")
    for name, value in given.items():
        origin = Origin(flag_prefix + name.replace("_", "-") if flag_prefix else "argument")
        document = Document.of((name,), value, origin).over(document)
    return ExperimentRequest(document.validate(Experiment), document)


def plan_matrix(request: ExperimentRequest, tasks: TaskSource) -> list[RunPlan]:
    """Every combination of the request's axes, on each task that `tasks` gives for a variant."""
    _check_size(request.experiment)
    cells = [
        Cell(task, lineup, _label(variant, lineup))
        for variant in variants(request)
        for task, defaults in tasks(request, variant)
        for lineup in _lineups(request, variant, defaults, task.reserved_names)
    ]
    _check_axes_are_used(request, [config for cell in cells for config in cell.agents])
    return plan_cells(request.experiment, cells)


def plan_cells(experiment: Experiment, cells: Sequence[Cell]) -> list[RunPlan]:
    """Seed by seed, so that a batch cut short leaves all its configurations with the same seeds."""
    for cell in cells:
        cell.task.check_agents(cell.agents)
    return distinct(
        RunPlan(
            experiment=experiment.name,
            task=cell.task,
            agents=_rotated(cell.agents, seed),
            seed=seed,
            repeat=repeat,
            variant=cell.variant,
            transport=experiment.transport,
        )
        for repeat, seed, cell in product(range(experiment.repeats), experiment.all_seeds, cells)
    )


def distinct(plans: Iterator[RunPlan]) -> list[RunPlan]:
    """A scripted agent is the same run whatever the model, memory or context."""
    unique: dict[str, RunPlan] = {}
    for plan in plans:
        unique.setdefault(plan.identity, plan)
    return list(unique.values())


def variants(request: ExperimentRequest) -> Iterator[Variant]:
    axes = {key: _values(value) for key, value in request.experiment.set.items()}
    origins = {key: request.document.origin("set", key) for key in axes}
    if request.experiment.days:
        if "scenario.max_days" in axes:
            raise request.document.error(("days",), "and scenario.max_days are the same setting. Give one of them.")
        axes["scenario.max_days"] = request.experiment.days
        origins["scenario.max_days"] = request.document.origin("days")
    for values in product(*axes.values()):
        overrides = Document()
        for key, value in zip(axes, values, strict=True):
            overrides = Document.of(tuple(key.split(".")), value, origins[key]).over(overrides)
        shown = {key: value for key, value in zip(axes, values, strict=True) if not key.startswith(_UNLABELLED)}
        labels = (f"{key.partition('.')[2]}={_written(value)}" for key, value in shown.items())
        yield Variant(overrides, ", ".join(labels) or None)


def _lineups(
    request: ExperimentRequest, variant: Variant, defaults: Document, reserved: ReservedNames
) -> Iterator[tuple[AgentConfig, ...]]:
    """Who takes part in one run: a lone agent, or the players of a match."""
    experiment = request.experiment
    origin = request.document.origin
    if experiment.player:
        for overrides in _agent_overrides(request, variant):
            players = enumerate(experiment.player)
            yield tuple(
                _player(player, origin("player", index), defaults, overrides, reserved) for index, player in players
            )
        return
    if not experiment.agent and not experiment.model:
        raise InputError(
            "Say which agent to run: --agent steady for a scripted baseline, or --model with a litellm name."
        )

    def configs(lends_model: bool) -> list[AgentConfig]:
        return [
            agent_config_for(name, origin("agent", index), defaults, overrides, reserved, lends_model)
            for index, name in enumerate(experiment.agent or ["default"])
            for overrides in _agent_overrides(request, variant)
        ]

    found = configs(lends_model=False)
    # Beside a model agent, a user's class is a baseline that --model is not meant for.
    if experiment.model and all(config.spec.code for config in found):
        found = configs(lends_model=True)
    yield from ((config,) for config in found)


def _agent_overrides(request: ExperimentRequest, variant: Variant) -> Iterator[Document]:
    experiment = request.experiment
    origin = request.document.origin
    axes = [
        [Document.of((setting,), value, origin(axis, index)) for index, value in enumerate(getattr(experiment, axis))]
        for axis, setting in _AGENT_AXES.items()
    ]
    for choices in product(*filter(None, axes)):
        yield reduce(lambda base, choice: choice.over(base), choices, variant.overrides.part("agent"))


def _player(
    typed: str, origin: Origin, defaults: Document, overrides: Document, reserved: ReservedNames
) -> AgentConfig:
    name, _, model = (part.strip() for part in typed.partition("="))
    own_model = Document.of(("model",), model, origin) if model else Document()
    config = agent_config_for(name, origin, defaults, own_model.over(overrides), reserved, lends_model=bool(model))
    if model and not config.spec.model:
        raise InputError(f"{origin.label}: {name} uses no model, so leave out ={model}.")
    return config


def _rotated(lineup: tuple[AgentConfig, ...], seed: int) -> tuple[AgentConfig, ...]:
    turn = seed % len(lineup)
    return lineup[turn:] + lineup[:turn]


def _label(variant: Variant, lineup: tuple[AgentConfig, ...]) -> str | None:
    """A score in a match means little without the rivals, so they are part of what sets it apart."""
    rivals = f"match of {' v '.join(config.spec.model or config.name for config in lineup)}" if lineup[1:] else None
    return ", ".join(filter(None, [variant.label, rivals])) or None


def _check_size(experiment: Experiment) -> None:
    axes: list[Sequence[Any]] = [
        experiment.scenario,
        experiment.agent,
        experiment.model,
        experiment.memory,
        experiment.context,
        experiment.days,
        experiment.all_seeds,
        *map(_values, experiment.set.values()),
    ]
    count = experiment.repeats * math.prod(len(axis) or 1 for axis in axes)
    if count > MAX_RUNS:
        raise InputError(f"This experiment has {count:,} runs, and the limit is {MAX_RUNS:,}. Split it up.")


def _check_axes_are_used(request: ExperimentRequest, configs: Sequence[AgentConfig]) -> None:
    for axis, setting in _AGENT_AXES.items():
        if getattr(request.experiment, axis) and f"agent.{setting}" in request.experiment.set:
            raise request.document.error((axis,), f"and agent.{setting} are the same setting. Give one of them.")
    if not any(config.spec.model for config in configs) and request.experiment.model:
        raise request.document.error(
            ("model",), "is given, but none of these agents uses one. Add the agent `default`."
        )


def _values(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list) else [value]


def _written(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str)
