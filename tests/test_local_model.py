from pathlib import Path

import pytest

from tests.support.servers import serving


@pytest.fixture
def smallest_model():
    with serving(["scripts/serve-local-model", "135M"], Path(__file__).parents[1]) as address:
        yield address


@pytest.mark.real
def test_the_smallest_real_model_takes_a_few_steps(smallest_model, cli, sql):
    flags = ["--agent", "small", "--model", "openai/smollm2-135m", "--set", "scenario.max_messages=10"]
    assert cli("run", *flags, "--api-base", smallest_model).status == 0
    assert sql("SELECT COUNT(*), MIN(prompt_tokens) > 1000 FROM v_model_calls") == [(5, 1)]
    assert sql("SELECT COUNT(*) > 0 FROM v_actions WHERE error IS NULL") == [(1,)]
