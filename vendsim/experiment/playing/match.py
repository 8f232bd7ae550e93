"""Several players at one site. They think in parallel and act in simulated order, so speed wins nothing."""

import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from vendsim.core.agent import Action, Observation
from vendsim.core.errors import INTERRUPTED, Paused
from vendsim.env.site import Site
from vendsim.experiment.playing.player import Player
from vendsim.store.journal import Journal


def play_match(site: Site, players: Sequence[Player], journal: Journal, stop: threading.Event) -> None:
    # Leaving the pool waits for the calls in flight, so that one player's trouble loses no other's paid reply.
    with ThreadPoolExecutor(len(players)) as pool:
        while site.next_operator() is not None:
            _play_day(site, players, pool, stop)
            # Only at dawn is no step half taken. A day played again gets its replies from the meter.
            outcomes = {seat: outcome for seat, desk in enumerate(site.desks) if (outcome := desk.observation.outcome)}
            journal.commit(outcomes if len(outcomes) == len(players) else None)


def _play_day(site: Site, players: Sequence[Player], pool: ThreadPoolExecutor, stop: threading.Event) -> None:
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
    players: Sequence[Player], news: Mapping[int, Observation], pool: ThreadPoolExecutor
) -> dict[int, Callable[[], Action]]:
    thoughts = {seat: partial(players[seat].act, observation) for seat, observation in news.items()}
    return {seat: act if players[seat].agent.scripted else pool.submit(act).result for seat, act in thoughts.items()}
