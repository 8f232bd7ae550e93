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
from vendsim.store.training import EpisodeResult, TrainingLog
from vendsim.train import learning
from vendsim.train.episodes import Dataset
from vendsim.train.folder import OutputFolder
from vendsim.train.policy import Policy
from vendsim.train.rollout import Rollout, run_rollouts


class Stage(NamedTuple):
    name: str
    model: str
    held_out: list[EpisodeResult]


@dataclass(frozen=True)
class Training:
    recipe: Recipe
    dataset: Dataset
    folder: OutputFolder
    log: TrainingLog
    progress: Callable[[str], None]

    def stages(self) -> Iterator[Stage]:
        model: str | Path = self.recipe.model
        yield self._evaluate("untrained", 0, model)
        if self.recipe.warm_up.episodes:
            model = self._warm_up(model)
            yield self._evaluate("warmed_up", 0, model)
        model = self._reinforce(model)
        yield self._evaluate("reinforced", self.recipe.steps, model)

    def _evaluate(self, stage: str, step: int, model: str | Path) -> Stage:
        """Always on the saved weights, since merging a LoRA rounds them."""
        if not self.log.read(stage, step):
            self.progress(f"Evaluating {model} on {len(self.dataset.held_out)} held-out episodes.")
            policy = Policy(model, self.recipe, trainable=False)
            rollouts = [Rollout(episode, self.recipe, policy) for episode in self.dataset.held_out]
            self._check_prompts_fit(rollouts)
            set_seed(self.recipe.seed)
            sample = partial(policy.sample, sampling=self.recipe.held_out_sampling)
            self.log.write(stage, step, run_rollouts(rollouts, sample))
        return Stage(name=stage, model=str(model), held_out=self.log.read(stage, step))

    def _check_prompts_fit(self, rollouts: list[Rollout]) -> None:
        longest = max(rollout.prompt_length for rollout in rollouts)
        if longest >= self.recipe.episode_tokens:
            raise InputError(
                f"episode_tokens is {self.recipe.episode_tokens:,}, but a prompt alone takes {longest:,}. "
                "Raise it with --set episode_tokens=N."
            )

    def _warm_up(self, model: str | Path) -> Path:
        if not self.folder.warmed_up.exists():
            self.progress(f"Warming up on {self.recipe.warm_up.episodes} scripted episodes.")
            policy = Policy(model, self.recipe)
            rng = random.Random(self.recipe.seed)
            episodes = rng.choices(self.dataset.training, k=self.recipe.warm_up.episodes)
            demonstrations = [Rollout(episode, self.recipe, policy) for episode in episodes]
            for rollout in demonstrations:
                rollout.follow_teacher(rng)
            learning.imitate(policy, demonstrations, self.recipe, self.folder.checkpoints)
            policy.save(self.folder.warmed_up)
        return self.folder.warmed_up

    def _reinforce(self, model: str | Path) -> Path:
        trained = self.folder.model(self.recipe.steps)
        checkpoints = self.folder.checkpoints
        if not trained.exists():
            done, checkpoint = learning.latest_checkpoint(checkpoints)
            if done > self.recipe.steps:
                raise InputError(f"steps is {self.recipe.steps}, but {self.folder.path} is already at step {done}.")
            self.progress(f"Resuming from step {done}." if done else "Reinforcing.")
            policy = Policy(model, self.recipe)
            if checkpoint and done == self.recipe.steps:  # The trainer would take one step more.
                policy.load_checkpoint(checkpoint)
            else:
                trainer = learning.grpo_trainer(policy, self.dataset.training, self.recipe, checkpoints, self._log_step)
                trainer.train(resume_from_checkpoint=checkpoint)
            policy.save(trained)
        return trained

    def _log_step(self, step: int, results: list[EpisodeResult]) -> None:
        self.log.write("training", step, results)
        reward = fmean(result.reward for result in results)
        self.progress(f"Step {step} of {self.recipe.steps}: mean reward {reward:.3f}")
