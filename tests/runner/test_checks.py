from pathlib import Path

import pytest


@pytest.mark.parametrize(("agent", "package"), [("openai_sdk", "openai-agents"), ("langgraph_agent", "langgraph")])
def test_an_example_names_the_extra_that_it_needs_before_any_run_starts(cli, provider, monkeypatch, agent, package):
    monkeypatch.setattr("vendsim.runner.checks.distributions", lambda name: [])
    result = cli("run", "--agent", agent, "--model", "openai/fake", "--api-base", provider.url, "--days", 1)
    assert result.status == 2
    assert f"needs the `examples` extra ({package} is missing)" in result.err
    assert not Path("results").exists()
