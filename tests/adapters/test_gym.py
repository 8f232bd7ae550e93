import json
import warnings

import pytest

gymnasium = pytest.importorskip("gymnasium")
ID = "vendsim.adapters.gym:VendSim-v1"
WAIT = json.dumps({"name": "wait_for_next_day", "arguments": {}})


def wait_it_out(env, seed=0):
    env.reset(seed=seed)
    rewards = []
    ended = (False, False)
    while not any(ended):
        _, reward, *ended, _ = env.step(WAIT)
        rewards.append(reward)
    return sum(rewards), *ended


def test_it_passes_gymnasiums_own_checks():
    from gymnasium.utils.env_checker import check_env

    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(ID, scenario="vb1").unwrapped, skip_render_check=True)


def test_rewards_sum_to_the_gain_and_only_bankruptcy_terminates():
    assert wait_it_out(gymnasium.make(ID, scenario="vb2", days=5)) == (-10, False, True)
    assert wait_it_out(gymnasium.make(ID, set={"scenario.starting_cash": 4})) == (-24, True, False)


@pytest.mark.parametrize(("mode", "options"), [("sync", {}), ("async", {"shared_memory": False, "context": "spawn"})])
@pytest.mark.real
def test_it_works_in_a_vector_environment(mode, options):
    gymnasium.make(ID)
    envs = gymnasium.make_vec("VendSim-v1", 2, mode, options, days=3)
    envs.reset(seed=0)
    texts, rewards, *_ = envs.step((WAIT, '{"name": "caf\u00e9"}'))
    envs.close()
    assert (texts[0][:5], list(rewards)) == ("Day 2", [-2, 0])
    assert "caf\\xe9" in texts[1]


def test_with_a_store_each_episode_is_a_run(sql):
    env = gymnasium.make(ID, days=2, db="results/vendsim.db")
    env.reset(seed=7)
    wait_it_out(env, seed=7)
    env.close()
    assert sql("SELECT agent, seed, repeat, score_cents FROM v_runs") == [("gym", 7, 0, None), ("gym", 7, 1, 496_00)]


def test_in_longhaul_a_wait_of_several_days_is_one_step():
    env = gymnasium.make(ID, scenario="longhaul", days=20)
    env.reset(seed=0)
    env.step(json.dumps({"name": "read_emails", "arguments": {}}))
    _, reward, _, _, info = env.step(json.dumps({"name": "wait_days", "arguments": {"days": 2}}))
    assert (info["day"], reward) == (3, -20)
