"""The axes of an experiment, as columns of its runs. They are read from stored settings, so any store has them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from vendsim.agents.memory import reference
from vendsim.agents.spec import AgentSpec
from vendsim.core.errors import InputError, did_you_mean
from vendsim.envs.vending.scenario import Scenario
from vendsim.store import selection as selections
from vendsim.store.database import Row, Store
from vendsim.store.selection import Selection, key_of, of_runs

MEMORY_KIND = "memory_kind"
"""The memory without its parameters."""
CONTROL = "control"
SETUP = (
    "run_id, operator, experiment, benchmark, scenario, agent, model, memory, context_tokens, variant, scripted, "
    "agent_hash, parent_run_id, fork_day"
)
"""The columns of v_runs that say what was run. They are far quicker to read than those that add up a run's rows."""
_DAYS_PLANNED = "scenario.max_days"
"""What --days sets. The column `days` is how long a run lasted, which bankruptcy cuts short."""
_FLAGS = ("scenario", "agent", "model", MEMORY_KIND, "context_tokens")
_OTHER_NAMES = {
    "context": "context_tokens",
    "agent.context_tokens": "context_tokens",
    "agent.model": "model",
    "agent.memory": "memory",
    "agent.label": "agent",
}
# Prices change only the bill, and the rest hold the paths of files, which differ between machines.
_NO_AXES = ("agent.prices", "agent.code", "agent.memory", "scenario.plugins")
_SET_KEY = re.compile(r"(?:^|, )([^\s=,]+)=")
_RIVALS = re.compile(r"(?:^|, )match of (.*)$")


class Study:
    """Rows of v_runs, with a further column for each setting that was given by --set and each parameter of a memory."""

    def __init__(self, selection: Selection, columns: str = "*") -> None:
        self.selection = selection
        self.runs = selection.rows("v_runs", columns)
        self._settings = selections.settings_of(selection)
        self._parameters = {agent: _parameters_of(agent) for agent, _ in self._settings.values()}
        self._known = dict.fromkeys(name for names in self._parameters.values() for name in names)
        for agent, scenario in dict.fromkeys(self._settings.values()):
            self._known |= dict.fromkeys([*_agent_settings(agent), *_scenario_settings(scenario)])
        self._describe_runs()
        self.set_columns = list(dict.fromkeys(self._set_columns()))
        for name in self.set_columns:
            self._fill(name, self.runs)

    def columns(self, typed: str | Sequence[str], flag: str) -> dict[str, str]:
        """The full name of each column, by the name that was typed."""
        full_names: dict[str, str] = {}
        for name in [typed] if isinstance(typed, str) else typed:
            full_names.setdefault(self.column(name, flag), name)
        return {name: full_name for full_name, name in full_names.items()}

    def column(self, typed: str, flag: str) -> str:
        """The full name of a column, which the runs then have. The end of a setting's name will do."""
        name = _OTHER_NAMES.get(typed, typed)
        if name == "days" and varied(self.runs, [column for column in self.set_columns if column == _DAYS_PLANNED]):
            return _DAYS_PLANNED
        plain = [*selections.columns_of(self.selection.store), "fork", "rivals", MEMORY_KIND]
        if name in plain:
            return name
        found = [name] if name in self._known else [known for known in self._known if known.endswith(f".{name}")]
        found = [known for known in found if known in self.set_columns] or found
        if len(found) > 1:
            raise InputError(f"{flag}: {typed!r} could be {' or '.join(found)}. Give its full name.")
        if not found:
            last_parts = (known.rpartition(".")[2] for known in self.set_columns)
            hint = did_you_mean(typed, [*plain, *self._known, *last_parts])
            listed = f" The columns are: {', '.join([*plain, *self.set_columns])}."
            raise InputError(f"{flag}: {typed!r} is not a column of v_runs or a setting of these runs.{hint or listed}")
        self._fill(found[0], self.runs)
        return _OTHER_NAMES.get(found[0], found[0])

    def axes(self, runs: Sequence[Row]) -> list[str]:
        """What varies among these runs. Those that agree on all of it differ only by seed and repeat."""
        axes = varied(runs, [*_FLAGS, *self.set_columns, "rivals", "parent_run_id", "fork_day"])
        # A file may have been edited between two commands, and then only its settings or its hash show it.
        for digest, prefix in (("agent_hash", "agent."), ("benchmark", "scenario.")):
            if _splits(runs, axes, digest):
                for name in self._leaves(prefix):
                    self._fill(name, runs)
                    axes += [name] if _splits(runs, axes, name) else []
                axes += [digest] if _splits(runs, axes, digest) else []
        return [*axes, "experiment"] if _splits(runs, axes, "experiment") else axes

    def columns_shown(self) -> list[str]:
        """Those of v_runs, then the further axes, and `fork`."""
        further = [*self.set_columns, *as_columns(self.axes(self.runs))]
        return list(dict.fromkeys([*selections.columns_of(self.selection.store), *further, "fork"]))

    def _describe_runs(self) -> None:
        parent_ids = {run["parent_run_id"] for run in self.runs} - {None}
        parents = {run["run_id"]: run for run in of_runs(self.selection.store, parent_ids).rows("v_runs", SETUP)}
        for run in self.runs:
            rivals = _RIVALS.search(run["variant"] or "")
            run["rivals"] = rivals[1] if rivals else None
            run[MEMORY_KIND] = run["memory"] and "+".join(
                reference.parse(one).name for one in reference.split(run["memory"])
            )
            run["fork"] = run["parent_run_id"] and _what_a_fork_changed(run, parents.get(run["parent_run_id"]))

    def _set_columns(self) -> Iterator[str]:
        for parameters in self._parameters.values():
            yield from parameters
        for variant in dict.fromkeys(run["variant"] or "" for run in self.runs):
            names = (f"{part}.{key}" for key in _SET_KEY.findall(variant) for part in ("agent", "scenario"))
            yield from (name for name in names if name in self._known and name not in _OTHER_NAMES)

    def _leaves(self, prefix: str) -> list[str]:
        groups = {name.rpartition(".")[0] for name in self._known}
        names = (name for name in self._known if name.startswith(prefix) and not name.startswith(_NO_AXES))
        return [name for name in names if name not in groups and name not in _OTHER_NAMES]

    def _fill(self, name: str, runs: Sequence[Row]) -> None:
        for run in runs:
            agent, scenario = self._settings[key_of(run)]
            if name.startswith("agent."):
                run[name] = _agent_settings(agent).get(name)
            elif name.startswith("scenario."):
                run[name] = _scenario_settings(scenario).get(name)
            else:
                run[name] = self._parameters[agent].get(name)


def matching(store: Store, experiment: str | None = None, where: Sequence[str] = ()) -> Selection:
    """The runs that meet conditions on any column of v_runs, or on any setting."""
    plain = selections.columns_of(store)
    on_settings = [condition for condition in where if selections.column_and_value(condition)[0] not in plain]
    found = selections.matching(store, experiment, [condition for condition in where if condition not in on_settings])
    if not on_settings:
        return found
    study = Study(selections.matching(store, experiment), SETUP)
    wanted = defaultdict(list)
    for typed, value in map(selections.column_and_value, on_settings):
        wanted[study.column(typed, "--where")].append(value)
    kept = {key_of(run) for run in study.runs if selections.meets(run, wanted)}
    return found.only(*(key for key in found.keys if key in kept))


def varied(runs: Sequence[Row], columns: Sequence[str]) -> list[str]:
    return [column for column in columns if len(levels(runs, column)) > 1]


def levels(runs: Sequence[Row], column: str) -> list[Any]:
    """In the order of the plan. A scripted agent has no memory or window, which does not make those an axis."""
    is_of_models = _is_of_models(column)
    counted = (run for run in runs if run[column] is not None or run["model"] or not is_of_models)
    return list(dict.fromkeys(run[column] for run in counted))


def as_columns(axes: Sequence[str]) -> list[str]:
    """Axes as a reader sees them, with each memory in full."""
    return ["memory" if axis == MEMORY_KIND else axis for axis in axes]


def apart_from(axes: Sequence[str], columns: Sequence[str]) -> list[str]:
    """The axes that these columns do not already stand for."""
    return [axis for axis in axes if not any(_stands_for(column, axis) for column in columns)]


def grouped(runs: Sequence[Row], columns: Sequence[str]) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for run in runs:
        groups[tuple(run[column] for column in columns)].append(run)
    return dict(groups)


def _is_of_models(column: str) -> bool:
    return column in ("model", "memory", MEMORY_KIND, "context_tokens") or column.startswith(("agent.", "memory."))


def _stands_for(column: str, axis: str) -> bool:
    wholes = {
        "memory": axis == MEMORY_KIND or axis.startswith("memory."),
        "variant": axis == "rivals" or axis.startswith(("agent.", "scenario.")),
        "benchmark": axis == "scenario" or axis.startswith("scenario."),
        "agent_hash": _is_of_models(axis),
        "fork": _is_of_models(axis) or axis == "agent",
    }
    return column == axis or (axis.startswith(f"{column}.") and "." in column) or wholes.get(column, False)


def _splits(runs: Sequence[Row], axes: Sequence[str], column: str) -> bool:
    return len(grouped(runs, [*axes, column])) > len(grouped(runs, axes))


def _what_a_fork_changed(run: Row, parent: Row | None) -> str:
    if parent is not None and run["agent_hash"] == parent["agent_hash"]:
        return CONTROL
    changed = [name for name in ("model", "memory") if run[name] and (parent is None or run[name] != parent[name])]
    return ", ".join(f"{name} {run[name]}" for name in changed) or str(run["agent_hash"])


@lru_cache(maxsize=4096)
def _parameters_of(stored: str) -> dict[str, Any]:
    """Such as `memory.top_k`, or `memory.Mine.top_k` where two memories of one agent have a parameter of that name."""
    references = map(reference.parse, json.loads(stored).get("memory", ()))
    found = [
        (re.findall(r"\w+", kind.removesuffix(".py"))[-1], *pair)
        for kind, given in references
        for pair in given.items()
    ]
    names = [name for _, name, _ in found]
    return {
        f"memory.{name}" if names.count(name) == 1 else f"memory.{kind}.{name}": _as_cell(value)
        for kind, name, value in found
    }


@lru_cache(maxsize=4096)
def _agent_settings(stored: str) -> dict[str, Any]:
    spec = AgentSpec.model_validate(json.loads(stored))
    if spec.code and not spec.model:
        return {"agent.forget_every": spec.forget_every}
    # A sandbox with no settings of its own was asked for with `true`.
    sandbox = json.loads(stored).get("sandbox") or spec.sandbox is not None
    return dict(_flattened("agent", spec.model_dump(mode="json"))) | {"agent.sandbox": _as_cell(sandbox)}


@lru_cache(maxsize=1024)
def _scenario_settings(stored: str) -> dict[str, Any]:
    return dict(_flattened("scenario", Scenario.model_validate(json.loads(stored)).model_dump(mode="json")))


def _flattened(prefix: str, settings: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        yield f"{prefix}.{key}", _as_cell(value)
        if isinstance(value, dict):
            yield from _flattened(f"{prefix}.{key}", value)


def _as_cell(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if value is None or isinstance(value, str | int | float):
        return value
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)
