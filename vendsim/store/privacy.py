"""Taking this machine's keys and folders out of runs that are to be published."""

import base64
import json
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from vendsim.core import plugins
from vendsim.core.records import ChunkRecord, NoteRecord
from vendsim.core.secrets import keys_in_environment
from vendsim.store import sources
from vendsim.store.database import Row, Store, is_server
from vendsim.store.portable import Batch, PortableRun
from vendsim.store.runs import StoredRun
from vendsim.store.tables import TABLE_OF

# A path that starts a word, unlike that of a URL or of a model's name. A traceback's may have spaces.
_FOLDER = re.compile(r"""(?<=File ")[^"\n]*[/\\]|(?<![^\s"'=+(\[,])(?:[A-Za-z]:)?(?:[/\\]+[^/\\\s"',+]+)+[/\\]+""")
_POSSIBLE_PATH = re.compile(r"""(?<![\w.:])/[^\s"'\\,)]+""")
# Of a key. A shorter one tells nothing, and would be found by chance.
_SHORTEST_PART = 5


class Scrubber:
    def __init__(self, store: Store, stored: Iterable[StoredRun]) -> None:
        """`stored` are the runs as the store has them, whose settings say where the user's files are."""
        folders = {Path.cwd(), Path(sys.prefix), Path(sys.base_prefix)}
        if not is_server(store.address):
            folders.update(Path(store.address).parents[:2])
        for run in stored:
            folders.update(_folders_of(run))
        short_forms = dict.fromkeys(folders, ".") | {Path.home(): "~"}
        keys = {key: f"[{name}]" for key, name in keys_in_environment().items()}
        paths = {
            written: short
            for folder, short in short_forms.items()
            if _is_telling(folder)
            for written in (str(folder), json.dumps(str(folder))[1:-1])
        }
        patterns = {key: re.escape(key) for key in keys} | {path: rf"{re.escape(path)}(?![\w-])" for path in paths}
        longest_first = sorted(patterns, key=len, reverse=True)
        self._private = re.compile("|".join(patterns[text] for text in longest_first) or "(?!)")
        parts = [(key, length) for key in keys for length in range(_SHORTEST_PART, len(key))]
        self._starts = tuple(key[:length] for key, length in parts)
        self._ends = tuple(key[-length:] for key, length in parts)
        self._replacements = keys | paths

    def scrubbed(self, run: PortableRun) -> PortableRun:
        stored = run.stored
        stored = stored._replace(
            run=self._row(_with_plain_labels(stored.run)),
            agents=[self._row(_with_plain_labels(agent)) for agent in stored.agents],
            scenario=self._text(stored.scenario),
        )
        return PortableRun(stored, map(self._batch, run.batches))

    def _batch(self, batch: Batch) -> Batch:
        scrub = {TABLE_OF[NoteRecord]: self._note, TABLE_OF[ChunkRecord]: self._chunk}.get(batch.table, self._row)
        return batch._replace(rows=list(map(scrub, batch.rows)))

    def _note(self, row: Row) -> Row:
        """It keeps its length, since later writes are stored as changes at offsets."""
        return self._row(row | {"value": row["value"] and self._masked(row["value"], len)})

    def _chunk(self, row: Row) -> Row:
        """It keeps its size, since its file may be a database."""
        text = zlib.decompress(base64.b64decode(row["data"])).decode(errors="surrogateescape")
        masked = self._masked(text, lambda private: len(private.encode(errors="surrogateescape")))
        if masked == text:
            return row
        return row | {"data": base64.b64encode(zlib.compress(masked.encode(errors="surrogateescape"))).decode()}

    def _masked(self, piece: str, size: Callable[[str], int]) -> str:
        """The piece was cut from a longer text, so it may start or end within a key."""
        piece = self._private.sub(lambda found: "_" * size(found[0]), piece)
        if piece.startswith(self._ends):
            end = max(filter(piece.startswith, self._ends), key=len)
            piece = "_" * size(end) + piece.removeprefix(end)
        if piece.endswith(self._starts):
            start = max(filter(piece.endswith, self._starts), key=len)
            piece = piece.removesuffix(start) + "_" * size(start)
        return piece

    def _row(self, row: Row) -> Row:
        return {name: self._text(cell) if isinstance(cell, str) else cell for name, cell in row.items()}

    def _text(self, text: str) -> str:
        return self._private.sub(lambda found: self._replacements[found[0]], text)


def _folders_of(stored: StoredRun) -> Iterator[Path]:
    typed = [stored.run["scenario"], *(agent["agent"] for agent in stored.agents)]
    for name in [*sources.references(stored), *typed]:
        yield plugins.file_of(name).parent
    for agent in stored.agents:  # Such as a model's weights, a memory's argument or a command's program.
        for path in map(Path, _POSSIBLE_PATH.findall(agent["settings"])):
            with suppress(OSError):
                if path.exists():
                    yield path.parent


def _is_telling(folder: Path) -> bool:
    """/tmp or /usr/bin says nothing of a user, and in a transcript it may be the sandbox's."""
    return folder.is_absolute() and len(folder.parts) > 2 and folder.parent not in (Path("/usr"), Path("/usr/local"))


def _with_plain_labels(row: Row) -> Row:
    """Labels are as they were typed, and errors quote files: in these, any folder at all is left out."""
    plain = dict(row)
    for name in ("scenario", "agent"):
        if (label := row.get(name)) and PureWindowsPath(label).root:  # It reads either kind of path.
            plain[name] = PureWindowsPath(label).name
    for name in ("memory", "variant", "error"):
        if text := row.get(name):
            plain[name] = _FOLDER.sub("", text)
    return plain
