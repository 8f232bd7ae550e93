"""Does longhaul need memory? python benchmarks/longhaul.py table [--first-seed N] [--seeds N] | cost

Every agent here is scripted. Seeds 0 to 9 were used for tuning, so the table starts at 1000.
"""

import argparse
import itertools
import json
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

import vendsim
from vendsim import Action
from vendsim.envs.vending.presets import load_scenario
from vendsim.envs.vending.task import plan_runs
from vendsim.models.tokens import count_tokens
from vendsim.runner import matrix
from vendsim.runner.batch import register_runs, run_batch
from vendsim.store.database import Store

OFF = {"scenario.commitments": 0}
PLAYERS: dict[str, tuple[str, dict[str, int]]] = {
    "diligent": ("diligent", {}),
    "wiped every 90 days": ("diligent", {"agent.forget_every": 90}),
    "wiped every 30 days": ("diligent", {"agent.forget_every": 30}),
    "wiped every 7 days": ("diligent", {"agent.forget_every": 7}),
    "diligent, commitments off": ("diligent", OFF),
    "wiped every 7 days, commitments off": ("diligent", OFF | {"agent.forget_every": 7}),
    "a fixed loop from day 46": (str(Path(__file__).with_name("longhaul_autopilot.py")) + ":Autopilot", {}),
    "oracle": ("oracle", {}),
}
EXPERIMENTS = 2000
TOKENS_A_CALL = 30
"""For the call itself, and the framing of its two messages."""


def table(db: Path, seeds: list[int]) -> None:
    cash = load_scenario("longhaul").starting_cash
    profit = {}
    kept = {}
    print("| Scripted player | Mean profit | Share of diligent's | Commitments kept | Most tool calls |")
    for name, (agent, settings) in PLAYERS.items():
        runs = vendsim.run(scenario="longhaul", agent=agent, seed=seeds, set=settings, name=name, db=db, workers=2).runs
        assert (runs.status == "finished").all(), runs.error.dropna().iloc[0]
        profit[name] = (runs.sort_values("seed").score_cents.to_numpy() - cash) / 100
        kept[name] = _by_seed(db, name, "v_commitments", "AVG(COALESCE(kept, 0))")
        share = profit[name].mean() / profit["diligent, commitments off" if "off" in name else "diligent"].mean()
        shown = f"{kept[name].mean():.0%}" if kept[name].size else "-"
        calls = _by_seed(db, name, "v_actions", "COUNT(*)").max()
        print(f"| {name} | ${profit[name].mean():,.0f} | {share:.0%} | {shown} | {calls:,.0f} |", flush=True)
    for measure, values in (("commitments kept", kept), ("net worth", profit)):
        gaps = values["diligent"] - values["wiped every 30 days"]
        powers = ", ".join(f"{size} seeds {_power(gaps, size):.0%}" for size in (3, 4, 5, 6, 8, 10))
        print(f"Experiments in which {measure} tells a wipe every 30 days from none: {powers}")


def cost(db: Path) -> None:
    cases = (("vb2", "steady"), ("longhaul", "diligent"))
    rounds = [[_cpu_seconds(db.with_name(f"{turn}{case[0]}.db"), *case) for case in cases] for turn in range(3)]
    steady, diligent = map(min, zip(*rounds, strict=True))
    print(f"A stored year: steady's vb2 {steady:.2f} s, diligent's longhaul {diligent:.2f} s: {diligent / steady:.1f}x")
    env = vendsim.Env("longhaul", 1000)
    briefing = env.observe().briefing
    head = count_tokens(briefing.text + json.dumps([vars(tool) for tool in briefing.tools]))
    tokens = 0
    for action in itertools.cycle([Action("read_emails"), Action("wait_days", {"days": 30})]):
        observation = env.step(action)
        tokens += count_tokens(observation.text) + TOKENS_A_CALL
        if observation.outcome:
            break
    print(f"The briefing and tools take {head:,} tokens. Only waiting and reading adds {tokens:,} in a year.")


def _by_seed(db: Path, experiment: str, view: str, figure: str) -> Any:
    query = (
        f"SELECT {figure} FROM {view} JOIN v_runs USING (run_id) WHERE experiment = :name GROUP BY seed ORDER BY seed"
    )
    return np.array([value for (value,) in Store(db).table(query, {"name": experiment})[1]])


def _power(gaps: Any, size: int) -> float:
    """The share of experiments, each of `size` of these seeds, whose paired t-test is significant at 5%."""
    dice = np.random.default_rng(0)
    samples = np.array([dice.choice(gaps, size, replace=False) for _ in range(EXPERIMENTS)])
    margins = stats.t.ppf(0.975, size - 1) * stats.sem(samples, axis=1)
    return float((samples.mean(axis=1) > margins).mean())


def _cpu_seconds(db: Path, scenario: str, agent: str) -> float:
    """For one year, as the mean of three seeds."""
    request = matrix.read_request(None, {"scenario": scenario, "agent": agent, "seed": [1000, 1001, 1002]})
    runs = register_runs(db, plan_runs(request), request.experiment)
    started = time.process_time()
    run_batch(runs.store, runs.run_ids, request.experiment)
    return (time.process_time() - started) / 3


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["table", "cost"])
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=30, help="how many, from 10")
    parser.add_argument("--db", type=Path, help="a store to keep the runs in, so that they can be resumed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        store = options.db or Path(folder) / "longhaul.db"
        if options.measure == "table":
            table(store, list(range(options.first_seed, options.first_seed + options.seeds)))
        else:
            cost(store)
