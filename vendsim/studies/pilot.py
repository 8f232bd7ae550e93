"""A pilot: the finished runs in a store that are most like a planned one, and what they took."""

import json
import math
from functools import cache
from typing import NamedTuple

from vendsim.agents.spec import AgentSpec
from vendsim.config.agent import AgentConfig
from vendsim.core.agent import MAIN
from vendsim.core.model import Usage
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.task import scenario_of
from vendsim.runner.plan import RunPlan
from vendsim.store.database import Row, Store
from vendsim.store.selection import Selection, key_of, matching, settings_of

MAX_RUNS_READ = 30
_LIMITS = ("max_days", "max_messages")
_COLUMNS = "run_id, operator, benchmark, model, agent_hash, seed, days, end_reason, score_cents, parent_run_id"


class PilotRun(NamedTuple):
    row: Row
    """Some columns of v_runs."""
    spec: AgentSpec
    scenario: Scenario


class Pilot(NamedTuple):
    runs: list[PilotRun]
    differs_in: list[str]
    """From the planned run, in words."""


class Spending(NamedTuple):
    usage: Usage
    """Of all of a run's calls, whatever their purpose."""
    usd: float | None


class Conversation(NamedTuple):
    """Tokens are by our own count, which is what the window goes by."""

    replies: int
    tokens_added: int


class Pilots:
    def __init__(self, store: Store) -> None:
        self._selection = matching(store, where=["status=finished"])
        settings = settings_of(self._selection)
        spec = cache(lambda stored: AgentSpec.model_validate(json.loads(stored)))
        scenario = cache(lambda stored: Scenario.model_validate(json.loads(stored)))
        self._alike: dict[tuple[str, str], list[PilotRun]] = {}
        # A fork paid only for its own days.
        for row in self._selection.rows("v_runs", _COLUMNS):
            if row["parent_run_id"] is None and row["days"]:
                agent, world = settings[key_of(row)]
                run = PilotRun(row=row, spec=spec(agent), scenario=scenario(world))
                self._alike.setdefault((row["agent_hash"], row["benchmark"]), []).append(run)

    def nearest(self, plan: RunPlan, operator: int) -> Pilot | None:
        """Of the same model or coded agent, in a shop with the same kind of day. Among equals, the longest runs."""
        config = plan.agents[operator]
        scenario = scenario_of(plan)
        found = [
            (_differences(runs[0], config, scenario), runs)
            for runs in self._alike.values()
            if _can_stand_for(runs[0], config, scenario)
        ]
        if not found:
            return None
        differences, runs = min(found, key=lambda pair: (*pair[0].values(), -pair[1][0].row["days"]))
        return Pilot(runs[-MAX_RUNS_READ:], [name for name, differs in differences.items() if differs])

    def stretch(self, run: PilotRun, scenario: Scenario) -> float:
        """How many times as long it would have been under these limits. One that went bankrupt is no longer."""
        if all(getattr(scenario, limit) == getattr(run.scenario, limit) for limit in _LIMITS):
            return 1
        [[messages]] = self._query(run, "SUM(messages)", "actions")
        by_days = (scenario.max_days or math.inf) / run.row["days"]
        by_messages = (scenario.max_messages or math.inf) / max(1, int(messages or 0))
        return float(min(by_days, by_messages, math.inf if run.row["end_reason"] in _LIMITS else 1))

    def conversation(self, run: PilotRun) -> Conversation:
        sums = "SUM(CASE WHEN role = 'assistant' THEN 1 ELSE 0 END), SUM(tokens)"
        [row] = self._query(run, sums, "messages", f"thread = '{MAIN}' AND step > 0")
        return Conversation._make(int(total or 0) for total in row)

    def spending(self, run: PilotRun) -> Spending | None:
        return spending(self._selection.only(key_of(run.row)))

    def _query(self, run: PilotRun, columns: str, table: str, condition: str = "1 = 1") -> list[tuple[int, ...]]:
        own = self._selection.only(key_of(run.row))
        return own.store.table(f"SELECT {columns} FROM {table} WHERE {own.condition} AND {condition}")[1]


def spending(runs: Selection) -> Spending | None:
    """In all. None if they made no call, or their provider did not say what one took."""
    sums = ", ".join(f"SUM({kind}_tokens)" for kind in ("prompt", "cached", "cache_write", "completion"))
    counts = "COUNT(*), COUNT(prompt_tokens), COUNT(cost_usd)"
    query = f"SELECT {counts}, SUM(cost_usd), {sums} FROM v_model_calls WHERE {runs.condition}"
    [(calls, counted, priced, usd, *tokens)] = runs.store.table(query)[1]
    if not calls or counted < calls or not tokens[0]:
        return None
    return Spending(Usage._make(int(total or 0) for total in tokens), usd if priced == calls else None)


def _can_stand_for(run: PilotRun, config: AgentConfig, scenario: Scenario) -> bool:
    is_same_player = run.row["agent_hash"] == config.hash or (
        not config.spec.code and not run.spec.code and run.spec.model == config.spec.model
    )
    return is_same_player and run.scenario.time_savers == scenario.time_savers


def _differences(run: PilotRun, config: AgentConfig, scenario: Scenario) -> dict[str, bool]:
    """Those that move a forecast most come first."""
    spec = config.spec
    is_same_agent = run.row["agent_hash"] == config.hash
    named = {"params", "memory", "context_tokens", "prices"}
    return {
        "benchmark": run.scenario.version != scenario.version,
        "params": run.spec.params != spec.params,
        "other settings": not is_same_agent and run.spec.model_dump(exclude=named) != spec.model_dump(exclude=named),
        "memory": not is_same_agent and run.spec.memory != spec.memory,
        "context": run.spec.context_tokens != spec.context_tokens,
        "rules": run.scenario.model_dump(exclude=set(_LIMITS)) != scenario.model_dump(exclude=set(_LIMITS)),
        "length": any(getattr(run.scenario, limit) != getattr(scenario, limit) for limit in _LIMITS),
    }
