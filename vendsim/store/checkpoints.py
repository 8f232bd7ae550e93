"""Moving commits from SQLite's -wal file into the store's own, so that a copy of that file alone is never far behind.

SQLite itself does so only after every 4 MB, which a slow model can take hours to write."""

import sqlite3
from contextlib import closing
from pathlib import Path
from threading import Timer

SECONDS_BETWEEN_CHECKPOINTS = 10.0
# Writers wait meanwhile, so this is only long enough for a passing read to end.
SECONDS_FOR_READERS = 0.1


class Checkpoints:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._timer: Timer | None = None

    def schedule(self) -> None:
        """On a timer, as the commit that calls this may be the last before a long wait for a model."""
        if self._timer is None:
            timer = Timer(SECONDS_BETWEEN_CHECKPOINTS, self._make_or_retry)
            timer.daemon = True
            self._timer = timer
            timer.start()

    def cancel(self) -> None:
        if timer := self._timer:
            self._timer = None
            timer.cancel()

    def make(self) -> bool:
        """Returns False if another connection held some of it back."""
        address = f"{self._path.as_uri()}?mode=rw"
        try:
            with closing(sqlite3.connect(address, timeout=SECONDS_FOR_READERS, uri=True)) as connection:
                is_busy, _, _ = connection.execute("PRAGMA wal_checkpoint(FULL)").fetchone()
        except sqlite3.Error:  # Nothing is lost, and the next write reports a full disk or a missing file.
            return True
        return not is_busy

    def _make_or_retry(self) -> None:
        self._timer = None
        if not self.make():
            self.schedule()
