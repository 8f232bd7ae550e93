"""The episodes that `vendsim train` has run."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete, select

from vendsim.store.database import Store
from vendsim.store.tables import training


class EpisodeResult(NamedTuple):
    episode: str
    reward: float
    ending: str
    actions: int
    own_tokens: int
    transcript: str


class TrainingLog(NamedTuple):
    store: Store
    training_id: str
    folder: str

    def write(self, stage: str, step: int, episodes: Sequence[EpisodeResult]) -> None:
        """A step that is taken again, after a resume from an earlier checkpoint, replaces its rows."""
        key = {"training_id": self.training_id, "stage": stage, "step": step}
        rows = [key | {"number": n, "folder": self.folder} | row._asdict() for n, row in enumerate(episodes)]
        with self.store.write() as connection:
            connection.execute(delete(training).filter_by(**key))
            connection.execute(training.insert(), rows)

    def read(self, stage: str, step: int) -> list[EpisodeResult]:
        columns = select(*(training.c[name] for name in EpisodeResult._fields)).order_by(training.c.number)
        rows = self.store.rows(columns.filter_by(training_id=self.training_id, stage=stage, step=step))
        return [EpisodeResult(**row) for row in rows]
