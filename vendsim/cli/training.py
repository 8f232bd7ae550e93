"""Running a training, and the table of what each stage gained."""

import os
import shlex
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

import datasets
import transformers

from vendsim.analysis.statistics import half_width, paired_gap
from vendsim.cli.output import note, print_json, print_table, say
from vendsim.config.recipe import Recipe
from vendsim.core.env import OUT_OF_STEPS
from vendsim.core.errors import InputError
from vendsim.store.database import Store
from vendsim.store.training import TrainingLog
from vendsim.train.episodes import Dataset, ShopSpec
from vendsim.train.folder import open_folder
from vendsim.train.rollout import OUT_OF_TOKENS
from vendsim.train.training import Stage, Training


def train_and_report(recipe: Recipe, dataset: Dataset, out: Path, db: str, as_json: bool) -> None:
    if os.environ.get("WORLD_SIZE", "1") != "1":
        raise InputError("vendsim trains in one process, on one device. Start it without torchrun or accelerate.")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    datasets.disable_progress_bars()
    store = Store(db, create=True)
    with open_folder(out, recipe, dataset) as folder:
        log = TrainingLog(store=store, training_id=folder.training_id, folder=str(out))
        training = Training(recipe=recipe, dataset=dataset, folder=folder, log=log, progress=note)
        stages = list(training.stages())
    rows = [_row(stage, before) for before, stage in pairwise([None, *stages]) if stage]
    if as_json:
        print_json(rows)
    else:
        _print_stages(rows)
        say(_next_steps(stages[-1].model, out, recipe, dataset))


def _row(stage: Stage, before: Stage | None) -> dict[str, Any]:
    rewards = [episode.reward for episode in stage.held_out]
    mean = fmean(rewards)
    margin = float(half_width(rewards))
    gap = None
    if before:
        gap = paired_gap([new - old.reward for new, old in zip(rewards, before.held_out, strict=True)])
    return {
        "stage": stage.name,
        "model": stage.model,
        "episodes": len(rewards),
        "cut_short": sum(episode.ending in (OUT_OF_STEPS, OUT_OF_TOKENS) for episode in stage.held_out),
        "reward": mean,
        "low": mean - margin if margin else None,
        "high": mean + margin if margin else None,
        "gain": gap.mean if gap else None,
        "gain_low": gap.low if gap else None,
        "gain_high": gap.high if gap else None,
    }


def _cells(row: dict[str, Any]) -> list[object]:
    def between(low: float | None, high: float | None) -> str | None:
        return None if low is None else f"{low:.3f} to {high:.3f}"

    reward = [f"{row['reward']:.3f}", between(row["low"], row["high"])]
    gain = [None if row["gain"] is None else f"{row['gain']:+.3f}", between(row["gain_low"], row["gain_high"])]
    return [row["stage"], row["episodes"], row["cut_short"], *reward, *gain]


def _print_stages(rows: list[dict[str, Any]]) -> None:
    print_table(["stage", "held out", "cut short", "reward", "95% interval", "gain", "95% interval"], map(_cells, rows))
    last = rows[-1]
    # With no interval, every episode gained the same.
    if last["gain"] == 0 or (last["gain_low"] is not None and last["gain_low"] <= 0 <= last["gain_high"]):
        say("Reinforcement made no detectable difference.")
    say("Each gain is over the row above, paired by episode. The intervals cover other episodes, not other trainings.")


def _next_steps(model: str, out: Path, recipe: Recipe, dataset: Dataset) -> str:
    if isinstance(dataset.held_out[0], ShopSpec):
        command = ["run"]
    else:
        command = ["tasks", str(out / "held-out.jsonl"), "--steps", str(recipe.most_actions)]
    flags = ["--agent", str(out / "agent.yaml"), "--model", f"openai/{model}", "--api-base", "http://127.0.0.1:8000/v1"]
    serve = ["transformers", "serve", model, "--host", "127.0.0.1", "--port", "8000"]
    return f"\nTo serve and benchmark it:\n  {shlex.join(serve)} &\n  {shlex.join(['vendsim', *command, *flags])}"
