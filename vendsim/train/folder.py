"""The folder that a training keeps its checkpoints and its model in."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

from vendsim.config.recipe import FREE_TO_CHANGE, Recipe
from vendsim.core.errors import InputError
from vendsim.core.files import write_whole
from vendsim.envs.questions.question import Question
from vendsim.train.episodes import Dataset
from vendsim.train.rollout import agent_for

_RECORD = "training.json"
_LOCK = ".lock"


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    training_id: str

    @property
    def checkpoints(self) -> Path:
        return self.path / "checkpoints"

    @property
    def warmed_up(self) -> Path:
        return self.path / "warmed-up"

    def model(self, steps: int) -> Path:
        return self.path / f"model-{steps}"


@contextmanager
def open_folder(path: Path, recipe: Recipe, dataset: Dataset) -> Iterator[OutputFolder]:
    """Lock the folder for a new training, or for the one that is in it, if that has this recipe and dataset."""
    try:
        if path.exists() and not (path / _RECORD).exists() and any(file.name != _LOCK for file in path.iterdir()):
            raise InputError(f"--out: {path} holds other files. Give an empty or new folder.")
        path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path / _LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"--out: another command is training in {path}.") from None
    except OSError as error:
        raise InputError(f"--out: {path} cannot be written: {error.strerror}.") from None
    with lock:
        folder = OutputFolder(path=path, training_id=_training_id(path, recipe, dataset))
        _write_benchmark(path, recipe, dataset)
        yield folder


def _training_id(path: Path, recipe: Recipe, dataset: Dataset) -> str:
    record = path / _RECORD
    wanted = recipe.model_dump(mode="json", exclude=FREE_TO_CHANGE) | {"the episodes": dataset.fingerprint}
    # Until there are weights nothing can be lost, so a mistyped model or an early crash does not spoil the folder.
    has_weights = any(path.rglob("*.safetensors"))
    try:
        found = json.loads(record.read_text(encoding="utf-8"))
    except (FileNotFoundError, ValueError):
        if has_weights:
            raise InputError(f"--out: {record} is damaged. Give another folder.") from None
        found = {}
    # A setting that the record lacks was added by a later release.
    changed = [name for name, value in wanted.items() if found.get(name, value) != value]
    if changed and has_weights:
        raise InputError(f"--out: the training in {path} differs in {', '.join(changed)}. Give another folder.")
    if changed or not found:
        found = wanted | {"id": secrets.token_hex(6)}
        write_whole(record, json.dumps(found, indent=1))
    return str(found["id"])


def _write_benchmark(path: Path, recipe: Recipe, dataset: Dataset) -> None:
    """The agent file and questions with which a served model is evaluated as it is here."""
    sampling = recipe.held_out_sampling
    params = {"max_tokens": recipe.reply_tokens, "temperature": sampling.temperature, "top_p": sampling.top_p}
    agent = agent_for(recipe).model_dump(mode="json", exclude_defaults=True)
    agent |= {"context_tokens": max(500, recipe.episode_tokens), "memory": [], "params": params}
    write_whole(path / "agent.yaml", yaml.safe_dump(agent, allow_unicode=True))
    lines = [episode.model_dump_json() + "\n" for episode in dataset.held_out if isinstance(episode, Question)]
    if lines:
        write_whole(path / "held-out.jsonl", "".join(lines))
