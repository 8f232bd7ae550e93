import gc
import os
import sqlite3
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
from hypothesis import settings

import vendsim
from tests.support.provider import Provider
from tests.support.shop import HARBOR, Shop
from vendsim.cli.main import main

pytest_plugins = ["tests.support.night", "tests.support.postgres", "tests.support.studies"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")
# With litellm and pandas loaded, each full collection takes longer than most tests.
gc.set_threshold(50_000, 20, 100)


@pytest.fixture(autouse=True)
def own_folder_and_no_keys(tmp_path, monkeypatch):
    """No test may reach a real provider with the developer's key, or write into the checkout."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VENDSIM_SANDBOX", "bubblewrap")  # Never the developer's Docker engine.
    for name in [name for name in os.environ if name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL", "_AUTH_TOKEN"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def shop():
    return Shop()


@pytest.fixture
def provider():
    server = Provider()
    yield server
    server.close()
    assert server.faults == []


@pytest.fixture
def play(provider):
    """Run a model on the harbor scenario, against `provider`."""

    def play(policy=None, **settings):
        provider.policy = policy or provider.policy
        return vendsim.run(**{"scenario": HARBOR, "model": "openai/fake", "api_base": provider.url} | settings)

    return play


@pytest.fixture
def sql():
    """Query the default store."""

    def sql(query, *parameters, db="results/vendsim.db"):
        with closing(sqlite3.connect(db)) as connection, connection:
            return connection.execute(query, parameters).fetchall()

    return sql


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command in this process."""

    def cli(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["vendsim", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=ending.value.code or 0, out=out, err=err)

    return cli
