"""One run, from wherever the store left it to its end."""

import threading

from vendsim.core.errors import INTERRUPTED, Paused
from vendsim.env.env import SoloEnv
from vendsim.env.site import Site
from vendsim.experiment.planning.plan import RunPlan
from vendsim.experiment.playing.inheritance import inherit
from vendsim.experiment.playing.match import play_match
from vendsim.experiment.playing.models import Models
from vendsim.experiment.playing.player import Player
from vendsim.experiment.playing.replay import Replay
from vendsim.experiment.playing.supplier_model import clerk_for
from vendsim.store.journal import Journal

# A scripted agent's steps cost nothing to take again, and a commit costs more than the step.
SCRIPTED_STEPS_A_COMMIT = 1000


def play(env: SoloEnv, player: Player, journal: Journal, stop: threading.Event) -> None:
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


def play_run(plan: RunPlan, journal: Journal, models: Models) -> None:
    site, players = take_seats(plan, journal, models)
    if len(players) == 1:
        play(SoloEnv(site), players[0], journal, models.stop)
    else:
        play_match(site, players, journal, models.stop)


def take_seats(plan: RunPlan, journal: Journal, models: Models) -> tuple[Site, list[Player]]:
    """The site and its players as they stood at the last commit. A new run is one with nothing to replay."""
    inherit(plan, journal)
    replay = Replay(plan, journal)
    site = replay.site
    players = [Player(plan, operator, site, journal, models, steps) for operator, steps in enumerate(replay.steps)]
    for operator, observation, acts in replay:
        if (player := players[operator]).agent.scripted:
            (player.act if acts else player.observe)(observation)
    site.post.record, site.post.clerk = journal.record, clerk_for(plan, site, journal, models)
    return site, players
