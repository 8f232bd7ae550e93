"""A store with a study of 3 memories, 2 windows and 2 efforts on 3 seeds, whose scores are planted."""

import shutil
import sqlite3
from contextlib import closing
from functools import cache

import pytest

import vendsim
from tests.support.provider import Provider
from tests.support.shop import HARBOR

# Effort does nothing, and kv gains $40 more than the others from the large window.
_PLANT = """
UPDATE seats SET score_cents = 100 * (
    1000 + 10 * (SELECT seed FROM runs WHERE runs.run_id = seats.run_id)
    + 100 * (memory = 'scratchpad') + 200 * (memory = 'kv')
    + 50 * (context_tokens = 9000) + 40 * (memory = 'kv' AND context_tokens = 9000)
) + run_id * run_id * 37 % 101"""


@pytest.fixture
def planted_study(tmp_path, tmp_path_factory):
    """A copy of it, as the default store."""
    (tmp_path / "results").mkdir()
    shutil.copy(_made_once(tmp_path_factory.getbasetemp()), tmp_path / "results" / "vendsim.db")


@cache
def _made_once(folder):
    store = folder / "planted.db"
    with closing(Provider()) as provider:
        vendsim.run(
            scenario=HARBOR,
            model="openai/gpt-5-mini",
            api_base=provider.url,
            memory=["none", "scratchpad", "kv"],
            context=[4000, 9000],
            set={"agent.params.reasoning_effort": ["low", "high"]},
            days=1,
            seeds=3,
            db=store,
        )
    with closing(sqlite3.connect(store)) as connection:
        connection.execute(_PLANT)
        connection.commit()
        connection.execute("VACUUM INTO ?", [str(folder / "whole.db")])
    return folder / "whole.db"
