"""Writing runs as a bundle, and opening one as a store that can only be read."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, create_engine, select
from sqlalchemy.exc import OperationalError, StatementError

from vendsim.core.errors import InputError
from vendsim.core.files import replacing
from vendsim.core.text import shorten
from vendsim.store import bundle_file, portable, runs, schema, sources, tables
from vendsim.store.database import Store
from vendsim.store.overlay import Overlay
from vendsim.store.portable import PortableRun
from vendsim.store.privacy import Scrubber
from vendsim.store.sqlite import Sqlite, is_zip


def with_parents(store: Store, run_ids: Sequence[int]) -> list[int]:
    """A fork's early prompts and its comparison need the run that it came from."""
    parents = dict(store.table(select(tables.runs.c.run_id, tables.runs.c.parent_run_id))[1])
    found: set[int] = set()
    for run_id in run_ids:
        while run_id in parents and run_id not in found:
            found.add(run_id)
            run_id = parents[run_id]
    return sorted(found)


def without_code(store: Store, run_ids: Sequence[int]) -> list[int]:
    """Those that were planned before code was stored."""

    def lacks_code(run_id: int) -> bool:
        named = sources.references(runs.load(store, run_id, or_question=True))
        return bool(named) and len(sources.read(store, run_id)) < len(named)

    return list(filter(lacks_code, run_ids))


def write_bundle(store: Store, run_ids: Sequence[int], path: Path) -> None:
    if path.exists() and not is_zip(path) and (path.stat().st_size or not path.is_file()):
        raise InputError(f"--out: {path} exists, and is no bundle. Give another name.")
    scrubber = Scrubber(store, (runs.load(store, run_id, or_question=True) for run_id in run_ids))

    def scrubbed_runs() -> Generator[PortableRun, None, None]:
        for run_id in run_ids:
            with store.snapshot() as frozen:
                yield scrubber.scrubbed(portable.read(frozen, run_id))

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, closing(scrubbed_runs()) as scrubbed:
            bundle_file.write(draft, str(path), scrubbed)
    except OSError as error:
        raise InputError(f"--out: {path} cannot be written: {error.strerror}.") from None


class Bundle(Sqlite):
    """It is unpacked into a store of our own making, in a temporary folder."""

    def why_read_only(self) -> str:
        return "it is a bundle. `vendsim merge` adds its runs to a store"

    def overlay(self) -> Overlay:
        found = self._path.stat()
        self._folder = _unpacked(self._path, self.name, (found.st_size, found.st_mtime_ns))
        return Overlay(Path(self._folder.name, "store.db"), self.name)


@lru_cache(maxsize=1)
def _unpacked(path: Path, name: str, version: tuple[int, int]) -> TemporaryDirectory[str]:
    """A command may open its store several times. The folder is removed once nothing refers to it."""
    folder = TemporaryDirectory(prefix="vendsim-", ignore_cleanup_errors=True)
    engine = create_engine(URL.create("sqlite", database=str(Path(folder.name, "store.db"))))
    try:
        with engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA synchronous = OFF")
            schema.bring_up_to_date(connection, name)
            for run in bundle_file.read(path, name):
                portable.insert(connection, run, run.stored.run["run_id"])
    except InputError:
        raise
    except (OSError, OperationalError) as error:
        raise InputError(f"{name} cannot be unpacked into {folder.name}: {getattr(error, 'orig', error)}.") from None
    except (*bundle_file.DAMAGE, StatementError) as error:
        cause = shorten(repr(getattr(error, "orig", error)), 200)
        raise InputError(f"{name} has been altered, or is no vendsim bundle: {cause}.") from None
    finally:
        engine.dispose()
    return folder
