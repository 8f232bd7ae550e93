"""One run, from wherever the store left it to its end."""

import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from vendsim.core.agent import Action, Observation
from vendsim.core.errors import INTERRUPTED, Paused
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.solo import SoloEnv
from vendsim.envs.vending.supplier_model import clerk_for
from vendsim.runner.agent_runner import AgentRunner
from vendsim.runner.fork import inherit
from vendsim.runner.model_pool import ModelPool
from vendsim.runner.plan import RunPlan
from vendsim.runner.replay import Replay
from vendsim.store.journal import Journal

# A scripted agent's steps cost nothing to take again, and a commit costs more than the step.
SCRIPTED_STEPS_A_COMMIT = 1000


def play(env: SoloEnv, player: AgentRunner, journal: Journal, stop: threading.Event) -> None:
    observation = env.observe()
    while observation.outcome is None:
        if stop.is_set():
            raise Paused(INTERRUPTED)
        observation = env.step(player.act(observation))
        player.observe(observation)
        if observation.outcome:
            journal.commit({0: observation.outcome})
        elif not player.agent.scripted or observation.step % SCRIPTED_STEPS_A_COMMIT == 0:
            journal.commit()


def play_run(plan: RunPlan, journal: Journal, models: ModelPool) -> None:
    site, players = take_seats(plan, journal, models)
    if len(players) == 1:
        play(SoloEnv(site), players[0], journal, models.stop)
    else:
        play_match(site, players, journal, models.stop)


def take_seats(plan: RunPlan, journal: Journal, models: ModelPool) -> tuple[VendingEnv, list[AgentRunner]]:
    """The site and its players as they stood at the last commit. A new run is one with nothing to replay."""
    inherit(plan, journal)
    replay = Replay(plan, journal)
    site = replay.site
    players = [AgentRunner(plan, operator, site, journal, models, steps) for operator, steps in enumerate(replay.steps)]
    for operator, observation, acts in replay:
        if (player := players[operator]).agent.scripted:
            (player.act if acts else player.observe)(observation)
    site.post.record, site.post.clerk = journal.record, clerk_for(plan, site, journal, models)
    return site, players


def play_match(site: VendingEnv, players: Sequence[AgentRunner], journal: Journal, stop: threading.Event) -> None:
    # Leaving the pool waits for the calls in flight, so that one player's trouble loses no other's paid reply.
    with ThreadPoolExecutor(len(players)) as pool:
        while site.next_operator() is not None:
            _play_day(site, players, pool, stop)
            # Only at dawn is no step half taken. A day played again gets its replies from the meter.
            outcomes = {seat: outcome for seat, desk in enumerate(site.desks) if (outcome := desk.observation.outcome)}
            journal.commit(outcomes if len(outcomes) == len(players) else None)


def _play_day(
    site: VendingEnv, players: Sequence[AgentRunner], pool: ThreadPoolExecutor, stop: threading.Event
) -> None:
    today = site.world.state.day
    news = {seat: desk.observation for seat, desk in enumerate(site.desks) if not desk.observation.outcome}
    decisions: dict[int, Callable[[], Action]] = {}
    while site.world.state.day == today and (seat := site.next_operator()) is not None:
        if stop.is_set():
            raise Paused(INTERRUPTED)
        decisions |= _start_thinking(players, news, pool)
        site.desks[seat].perform(decisions.pop(seat)())
        news = site.advance()
        for told, observation in news.items():
            players[told].observe(observation)


def _start_thinking(
    players: Sequence[AgentRunner], news: Mapping[int, Observation], pool: ThreadPoolExecutor
) -> dict[int, Callable[[], Action]]:
    thoughts = {seat: partial(players[seat].act, observation) for seat, observation in news.items()}
    return {seat: act if players[seat].agent.scripted else pool.submit(act).result for seat, act in thoughts.items()}
