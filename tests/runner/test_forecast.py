import re
from contextlib import closing

import numpy as np
import pytest
from scipy import stats

import vendsim
from tests.support.questions import candidate, record, write_questions
from tests.support.shop import HARBOR
from tests.support.stand_in import StandIn


@pytest.mark.real
def test_a_short_pilot_forecasts_a_longer_run_with_another_window_within_a_quarter():
    with closing(StandIn()) as server:
        study = {"scenario": HARBOR, "model": "openai/gpt-5-mini", "api_base": server.url, "context": 4000, "days": 24}
        vendsim.run(**study | {"context": 9000, "days": 8, "seed": 100})
        [forecast] = vendsim.forecast(**study).itertuples()
        [run] = vendsim.run(**study).runs.itertuples()
    assert forecast.basis == "a pilot of 1 run that differs in context, length"
    assert forecast.tokens == pytest.approx(run.prompt_tokens + run.completion_tokens, rel=0.25)
    assert forecast.cost_usd == pytest.approx(run.cost_usd, rel=0.25)


def test_another_models_runs_are_no_pilot_and_an_unknown_price_is_no_zero(play):
    play(days=1)
    [forecast] = vendsim.forecast(scenario=HARBOR, model="openai/other", days=1).itertuples()
    assert (forecast.basis, forecast.cost_usd) == ("guesses", None)


def test_a_program_with_no_pilot_is_not_forecast_to_use_no_tokens(cli):
    printed = cli("run", "--agent", "openai_sdk", "--model", "openai/gpt-5-mini", "--dry-run").out
    assert "The total is unknown" in printed
    assert "0 tokens" not in printed
    assert vendsim.forecast(agent="openai_sdk", model="openai/gpt-5-mini").tokens.isna().all()


def test_the_seeds_said_to_detect_a_gap_detect_it_four_times_in_five(cli):
    study = {"scenario": HARBOR, "agent": ["steady", "idle"], "days": 10}
    scores = vendsim.run(**study, seeds=4).runs.pivot(index="seed", columns="agent", values="score_cents") / 100
    spread = (scores.steady - scores.idle).std()
    gap = round(spread / 2, 2)
    seeds = vendsim.forecast(**study, gap=gap).attrs["seeds_needed"]
    drawn = np.random.default_rng(0).normal(gap, spread, (4000, seeds))
    assert 0.78 < np.mean(stats.ttest_1samp(drawn, 0, axis=1).pvalue < 0.05) < 0.84
    flags = ["--scenario", HARBOR, "--agent", "steady", "--agent", "idle", "--days", 10, "--gap", gap]
    assert re.search(rf"\${gap:.2f} +{seeds} ", cli("run", *flags, "--dry-run").out)
    assert "goes with --dry-run" in cli("run", *flags).err


def test_questions_are_forecast_from_those_already_answered(cli, provider, sql):
    provider.policy = candidate()
    source = write_questions(*(record(id=f"q{number}") for number in range(6)))
    command = ["tasks", source, "--model", "openai/fake", "--api-base", provider.url, "--mode", "plain"]
    assert "guesses" in cli(*command, "--dry-run").out
    assert provider.requests == []
    cli(*command, "--limit", 2)
    [[tokens]] = sql("SELECT SUM(prompt_tokens + completion_tokens) FROM v_model_calls")
    out = cli(*command, "--dry-run").out
    assert f"Forecast: about {3 * tokens:,} tokens" in out
    assert f"The rest would take about {2 * tokens:,} tokens" in out
