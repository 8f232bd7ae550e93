"""The two kinds of update, both by TRL: imitation for the warm-up, and reinforcement."""

import json
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import datasets
import torch
from transformers import PrinterCallback
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from vendsim.config.recipe import Recipe, Sampling
from vendsim.store.training import EpisodeResult
from vendsim.train.episodes import EpisodeSpec
from vendsim.train.policy import Policy, has_bfloat16
from vendsim.train.rollout import Rollout, run_rollouts

CLIP_LOW = 0.2
CLIP_HIGH = 0.28


class _OneDevice:
    @property
    def n_gpu(self) -> int:
        """Where it sees several GPUs, Transformers would spread each batch over them, which TRL refuses."""
        return int(min(super().n_gpu, 1))  # type: ignore[misc]


class _SFTConfig(_OneDevice, SFTConfig):  # type: ignore[misc]
    pass


class _GRPOConfig(_OneDevice, GRPOConfig):  # type: ignore[misc]
    pass


def imitate(policy: Policy, demonstrations: Sequence[Rollout], recipe: Recipe, folder: Path) -> None:
    rows = [{"input_ids": rollout.tokens, "assistant_masks": rollout.loss_mask} for rollout in demonstrations]
    config = _SFTConfig(
        **_common_settings(recipe, folder),
        learning_rate=recipe.warm_up.learning_rate,
        gradient_accumulation_steps=recipe.warm_up.batch,
        num_train_epochs=1,
        max_length=None,
        save_strategy="no",
    )
    trainer = _make_trainer(SFTTrainer, policy, args=config, train_dataset=datasets.Dataset.from_list(rows))
    trainer.train()


class _GRPOTrainer(GRPOTrainer):  # type: ignore[misc]
    def compute_loss(self, model: Any, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        if not inputs["advantages"].any():  # There is no gradient, so the passes through the model are skipped.
            return torch.zeros((), device=model.device, requires_grad=True)
        if self.args.use_cpu:
            return self._loss_on_cpu(model, inputs)
        return super().compute_loss(model, inputs, *args, **kwargs)

    def _loss_on_cpu(self, model: Any, inputs: Any) -> Any:
        """It has the gradient of TRL's loss, which takes about 1.7 times as long on a CPU."""
        completion = inputs["completion_ids"]
        logits = model(
            input_ids=torch.cat([inputs["prompt_ids"], completion], dim=1),
            attention_mask=torch.cat([inputs["prompt_mask"], inputs["completion_mask"]], dim=1),
            logits_to_keep=completion.size(1) + 1,
            use_cache=False,
        ).logits
        distributions = (logits[:, :-1].float() / self.args.temperature).log_softmax(-1)
        log_probs = distributions.gather(-1, completion[..., None])[..., 0]
        loss_mask = inputs["completion_mask"] * inputs["tool_mask"]
        # Each batch gets one update, so the ratio of new to old probabilities is 1, and nothing is clipped.
        loss = -(inputs["advantages"][:, None] * log_probs * loss_mask).sum()
        return loss / self.args.max_completion_length / self.args.gradient_accumulation_steps


def grpo_trainer(
    policy: Policy,
    episodes: Sequence[EpisodeSpec],
    recipe: Recipe,
    folder: Path,
    log: Callable[[int, list[EpisodeResult]], None],
) -> Any:
    sample = partial(policy.sample, sampling=Sampling(temperature=recipe.temperature))

    def roll_out(prompts: list[str], trainer: Any) -> dict[str, Any]:
        """TRL has repeated each prompt, which is an episode's index, once for each rollout."""
        rollouts = [Rollout(episodes[int(index)], recipe, policy) for index in prompts]
        results = run_rollouts(rollouts, sample)
        log(trainer.state.global_step + 1, results)
        return {
            "prompt_ids": [rollout.tokens[: rollout.prompt_length] for rollout in rollouts],
            "completion_ids": [rollout.tokens[rollout.prompt_length :] for rollout in rollouts],
            "env_mask": [rollout.loss_mask[rollout.prompt_length :] for rollout in rollouts],
            "logprobs": None,
            "rewards": [result.reward for result in results],
        }

    def outcome(rewards: list[float], **_: Any) -> list[float]:
        return rewards

    os.environ.setdefault("TRL_EXPERIMENTAL_SILENCE", "1")
    # TRL drops a batch that it cannot fill, so a short dataset is repeated.
    indices = [str(index % len(episodes)) for index in range(max(len(episodes), recipe.prompts))]
    return _make_trainer(
        _GRPOTrainer,
        policy,
        args=_grpo_config(recipe, folder),
        train_dataset=datasets.Dataset.from_dict({"prompt": indices}),
        rollout_func=roll_out,
        reward_funcs=outcome,
    )


def latest_checkpoint(folder: Path) -> tuple[int, str | None]:
    """The trainer's state is written last, so a checkpoint without it was cut off."""
    steps: dict[int, str | None] = {0: None}
    for state in folder.glob("checkpoint-*/trainer_state.json"):
        try:
            steps[json.loads(state.read_text(encoding="utf-8"))["global_step"]] = str(state.parent)
        except ValueError:
            continue
    return max(steps.items())


def _grpo_config(recipe: Recipe, folder: Path) -> Any:
    return _GRPOConfig(
        **_common_settings(recipe, folder),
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


def _common_settings(recipe: Recipe, folder: Path) -> dict[str, Any]:
    on_cpu = not torch.accelerator.is_available()
    return {
        "output_dir": str(folder),
        "seed": recipe.seed,
        "per_device_train_batch_size": 1,
        "use_cpu": on_cpu,
        "bf16": has_bfloat16(),
        "activation_checkpointing": not on_cpu,
        "report_to": "none",
        "disable_tqdm": True,
    }


def _make_trainer(kind: Any, policy: Policy, **arguments: Any) -> Any:
    trainer = kind(model=policy.model, processing_class=policy.tokenizer, peft_config=policy.lora_config(), **arguments)
    trainer.remove_callback(PrinterCallback)
    policy.model = trainer.model  # Now with its LoRA.
    return trainer
