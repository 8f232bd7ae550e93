"""How near the forecast of --dry-run comes to what a study then takes: python -m benchmarks.forecast

The model is a scripted stand-in on loopback, billed at the prices of gpt-5-mini.
"""

import tempfile
from pathlib import Path

import vendsim
from tests.support.shop import HARBOR
from tests.support.stand_in import StandIn

STUDY = {
    "scenario": HARBOR,
    "model": "openai/gpt-5-mini",
    "memory": ["none", "scratchpad", "summary"],
    "context": [3500, 9000],
    "set": {"agent.params.reasoning_effort": ["low", "high"]},
    "days": 40,
    "seeds": 2,
}
PILOTS = {
    "None": None,
    "Each arm, for 10 days": {"seeds": [100], "days": 10},
    "One memory and one window, for 10 days": {"seeds": [100], "days": 10, "memory": "scratchpad", "context": 9000},
    "One memory and one window, for 40 days": {"seeds": [100], "memory": "scratchpad", "context": 9000},
}


def errors(forecast, actual):
    by_arm = forecast.to_numpy() / actual.to_numpy() - 1
    return f"{forecast.sum() / actual.sum() - 1:+.0%}", f"{by_arm.min():+.0%} to {by_arm.max():+.0%}"


def main():
    server = StandIn()
    study = STUDY | {"api_base": server.url, "concurrency": 2}
    with tempfile.TemporaryDirectory() as folder:
        runs = vendsim.run(db=Path(folder, "study.db"), **study).runs
        arms = runs.groupby("agent_hash", sort=False)
        tokens = arms.prompt_tokens.sum() + arms.completion_tokens.sum()
        dollars = arms.cost_usd.sum()
        print(f"The study took {tokens.sum():,} tokens and ${dollars.sum():.2f}.")
        print("Pilot | tokens: in all | by arm | dollars: in all | by arm")
        for number, (name, changes) in enumerate(PILOTS.items()):
            db = Path(folder, f"pilot-{number}.db")
            if changes:
                vendsim.run(db=db, **study | changes)
            forecast = vendsim.forecast(db=db, **study)
            print(name, *errors(forecast.tokens, tokens), *errors(forecast.cost_usd, dollars), sep=" | ")
    server.close()


if __name__ == "__main__":
    main()
