"""Finding the runs that answer questions, which no other selection includes."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select, update

from vendsim.store.database import Store
from vendsim.store.tables import runs


def in_experiment(store: Store, experiment: str | None) -> list[int]:
    """With no experiment, those of all."""
    query = select(runs.c.run_id).where(runs.c.question.is_not(None)).order_by(runs.c.run_id)
    query = query if experiment is None else query.where(runs.c.experiment == experiment)
    return [run_id for (run_id,) in store.table(query)[1]]


def latest_experiment(store: Store) -> str | None:
    """Whether of questions or of shops."""
    latest = store.rows(select(runs.c.experiment).order_by(runs.c.requested_at.desc()).limit(1))
    return latest[0]["experiment"] if latest else None


def reopen(store: Store, run_ids: Sequence[int]) -> None:
    """So that their answers are marked again."""
    one_run = update(runs).where(runs.c.run_id == bindparam("id"), runs.c.status == "finished").values(status="planned")
    if run_ids:
        with store.write() as connection:
            connection.execute(one_run, [{"id": run_id} for run_id in run_ids])
