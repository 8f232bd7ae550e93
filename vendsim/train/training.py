"""A training from start to end. Each stage that is already done is skipped, so the same command resumes."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from transformers import set_seed

from vendsim.config.recipe import Recipe
from vendsim.core.errors import InputError
from vendsim.store.training import Played, TrainingLog
from vendsim.train import learning
from vendsim.train.episodes import Course
from vendsim.train.folder import Folder
from vendsim.train.policy import Policy
from vendsim.train.rollout import Rollout, play


class Stage(NamedTuple):
    name: str
    model: str
    held_out: list[Played]


@dataclass(frozen=True)
class Training:
    recipe: Recipe
    course: Course
    folder: Folder
    log: TrainingLog
    tell: Callable[[str], None]

    def stages(self) -> Iterator[Stage]:
        model: str | Path = self.recipe.model
        yield self._measured("untrained", 0, model)
        if self.recipe.warm_up.episodes:
            model = self._warmed_up(model)
            yield self._measured("warmed_up", 0, model)
        yield self._measured("reinforced", self.recipe.steps, self._reinforced(model))

    def _measured(self, stage: str, step: int, model: str | Path) -> Stage:
        """Always of the saved weights, since merging a LoRA rounds them."""
        if not self.log.read(stage, step):
            self.tell(f"Measuring {model} on {len(self.course.held_out)} held-out episodes.")
            policy = Policy(model, self.recipe, learns=False)
            rollouts = [Rollout(episode, self.recipe, policy) for episode in self.course.held_out]
            self._check_room(rollouts)
            set_seed(self.recipe.seed)
            self.log.write(stage, step, play(rollouts, partial(policy.sample, sampling=self.recipe.held_out_sampling)))
        return Stage(stage, str(model), self.log.read(stage, step))

    def _check_room(self, rollouts: list[Rollout]) -> None:
        if (longest := max(rollout.prompt_length for rollout in rollouts)) >= self.recipe.episode_tokens:
            raise InputError(
                f"episode_tokens is {self.recipe.episode_tokens:,}, but a prompt alone takes {longest:,}. "
                "Raise it with --set episode_tokens=N."
            )

    def _warmed_up(self, model: str | Path) -> Path:
        if not self.folder.warmed_up.exists():
            self.tell(f"Warming up on {self.recipe.warm_up.episodes} scripted episodes.")
            policy = Policy(model, self.recipe)
            dice = random.Random(self.recipe.seed)
            episodes = dice.choices(self.course.training, k=self.recipe.warm_up.episodes)
            shown = [Rollout(episode, self.recipe, policy) for episode in episodes]
            for rollout in shown:
                rollout.follow_teacher(dice)
            learning.imitate(policy, shown, self.recipe, self.folder.checkpoints)
            policy.save(self.folder.warmed_up)
        return self.folder.warmed_up

    def _reinforced(self, model: str | Path) -> Path:
        trained = self.folder.model(self.recipe.steps)
        checkpoints = self.folder.checkpoints
        if not trained.exists():
            done, checkpoint = learning.latest_checkpoint(checkpoints)
            if done > self.recipe.steps:
                raise InputError(f"steps is {self.recipe.steps}, but {self.folder.path} is already at step {done}.")
            self.tell(f"Going on from step {done}." if done else "Reinforcing.")
            policy = Policy(model, self.recipe)
            trainer = learning.reinforcer(policy, self.course.training, self.recipe, checkpoints, self._note_step)
            if done < self.recipe.steps:
                trainer.train(resume_from_checkpoint=checkpoint)
            else:  # `train` would take one step more.
                trainer._load_from_checkpoint(checkpoint)
            policy.save(trained)
        return trained

    def _note_step(self, step: int, played: list[Played]) -> None:
        self.log.write("training", step, played)
        self.tell(f"Step {step} of {self.recipe.steps}: mean reward {fmean(episode.reward for episode in played):.3f}")
