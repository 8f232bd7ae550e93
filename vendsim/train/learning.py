"""The two kinds of update, both by TRL: imitation for the warm-up, and reinforcement."""

import json
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from transformers import PrinterCallback
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from vendsim.config.recipe import Recipe, Sampling
from vendsim.store.training import Played
from vendsim.train.episodes import Episode
from vendsim.train.policy import Policy, has_bfloat16
from vendsim.train.rollout import Rollout, play

CLIP_LOW = 0.2
CLIP_HIGH = 0.28


def imitate(policy: Policy, shown: Sequence[Rollout], recipe: Recipe, folder: Path) -> None:
    rows = [{"input_ids": rollout.tokens, "assistant_masks": rollout.own} for rollout in shown]
    config = _configured(
        SFTConfig,
        recipe,
        folder,
        learning_rate=recipe.warm_up.learning_rate,
        gradient_accumulation_steps=recipe.warm_up.batch,
        num_train_epochs=1,
        max_length=None,
        save_strategy="no",
    )
    _quietly(SFTTrainer(**_parts(policy), args=config, train_dataset=Dataset.from_list(rows)), policy).train()


class _Trainer(GRPOTrainer):  # type: ignore[misc]
    def compute_loss(self, model: Any, inputs: Any, *more: Any, **named: Any) -> Any:
        """A rollout with no advantage has no gradient, so its passes through the model are saved."""
        if not inputs["advantages"].any():
            return torch.zeros((), device=model.device, requires_grad=True)
        return super().compute_loss(model, inputs, *more, **named)

    def _get_per_token_logps_and_entropies(
        self, model: Any, tokens: Any, mask: Any, kept: int, *more: Any, **named: Any
    ) -> Any:
        """On a CPU, TRL's own scores the prompt too, in full precision, which is nearly half the cost of an update."""
        if not self.args.use_cpu:
            return super()._get_per_token_logps_and_entropies(model, tokens, mask, kept, *more, **named)
        logits = model(input_ids=tokens, attention_mask=mask, logits_to_keep=kept + 1, use_cache=False).logits
        chances = (logits[:, :-1].float() / self.temperature).log_softmax(-1)
        entropies = torch.special.entr(chances.detach().exp()).sum(-1)
        return chances.gather(-1, tokens[:, -kept:, None])[..., 0], entropies, None


def reinforcer(
    policy: Policy, episodes: Sequence[Episode], recipe: Recipe, folder: Path, log: Callable[[int, list[Played]], None]
) -> Any:
    def roll_out(prompts: list[str], trainer: Any) -> dict[str, Any]:
        """TRL has repeated each prompt, which is an episode's index, once for each rollout."""
        rollouts = [Rollout(episodes[int(index)], recipe, policy) for index in prompts]
        played = play(rollouts, partial(policy.sample, sampling=Sampling(temperature=recipe.temperature)))
        log(trainer.state.global_step + 1, played)
        return {
            "prompt_ids": [rollout.tokens[: rollout.prompt_length] for rollout in rollouts],
            "completion_ids": [rollout.tokens[rollout.prompt_length :] for rollout in rollouts],
            "env_mask": [rollout.own[rollout.prompt_length :] for rollout in rollouts],
            "logprobs": None,
            "earned": [episode.reward for episode in played],
        }

    def outcome(earned: list[float], **_: Any) -> list[float]:
        return earned

    os.environ.setdefault("TRL_EXPERIMENTAL_SILENCE", "1")
    # TRL drops a batch that it cannot fill, so a short course is gone through more than once.
    indices = [str(index % len(episodes)) for index in range(max(len(episodes), recipe.prompts))]
    course = {"train_dataset": Dataset.from_dict({"prompt": indices}), "rollout_func": roll_out}
    return _quietly(_Trainer(**_parts(policy), **course, reward_funcs=outcome, args=_config(recipe, folder)), policy)


def latest_checkpoint(folder: Path) -> tuple[int, str | None]:
    """The trainer's state is written last, so a checkpoint without it was cut off."""
    steps: dict[int, str | None] = {0: None}
    for state in folder.glob("checkpoint-*/trainer_state.json"):
        try:
            steps[json.loads(state.read_text(encoding="utf-8"))["global_step"]] = str(state.parent)
        except ValueError:
            continue
    return max(steps.items())


def _config(recipe: Recipe, folder: Path) -> Any:
    return _configured(
        GRPOConfig,
        recipe,
        folder,
        learning_rate=recipe.learning_rate,
        lr_scheduler_type="constant",
        max_steps=recipe.steps,
        num_generations=recipe.rollouts,
        gradient_accumulation_steps=recipe.prompts * recipe.rollouts,
        temperature=recipe.temperature,
        # TRL takes away the group's mean. Times n / (n - 1), that is taking away the mean of the other rollouts.
        scale_rewards="none",
        reward_weights=[recipe.rollouts / (recipe.rollouts - 1)],
        # Summed over tokens and averaged over rollouts, then divided by the constant max_completion_length.
        loss_type="dr_grpo",
        max_completion_length=recipe.reply_tokens,
        epsilon=CLIP_LOW,
        epsilon_high=CLIP_HIGH,
        beta=0.0,
        pad_to_multiple_of=None,
        save_steps=recipe.save_every,
        save_total_limit=2,
    )


def _configured(kind: Any, recipe: Recipe, folder: Path, **settings: Any) -> Any:
    on_cpu = not torch.accelerator.is_available()
    machine = {"use_cpu": on_cpu, "bf16": has_bfloat16(), "activation_checkpointing": not on_cpu}
    silent = {"report_to": "none", "disable_tqdm": True}
    config = kind(str(folder), seed=recipe.seed, per_device_train_batch_size=1, **machine, **silent, **settings)
    # Where it sees several GPUs, Transformers would spread each batch over them, which TRL refuses.
    config._n_gpu = min(config.n_gpu, 1)
    return config


def _parts(policy: Policy) -> dict[str, Any]:
    return {"model": policy.model, "processing_class": policy.tokenizer, "peft_config": policy.lora()}


def _quietly(trainer: Any, policy: Policy) -> Any:
    trainer.remove_callback(PrinterCallback)
    policy.model = trainer.model  # Now with its LoRA.
    return trainer
