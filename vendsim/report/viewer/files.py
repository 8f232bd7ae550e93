"""The viewer as files: the static ones, and one script of data for each page."""

import base64
import gzip
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vendsim.analysis import breakdowns, losses
from vendsim.analysis.retention import locate_missing_facts
from vendsim.core.errors import InputError
from vendsim.report.viewer.overview import overview
from vendsim.report.viewer.run import run_page
from vendsim.store.database import Row, StoreFailed
from vendsim.store.selection import Key, Selection

OVERVIEW = "overview"
_STATIC = Path(__file__).parent / "static"
_GENERATOR_TAG = b'<meta name="generator" content="vendsim">'


def static_files() -> dict[str, bytes]:
    return {path.relative_to(_STATIC).as_posix(): path.read_bytes() for path in _STATIC.rglob("*") if path.is_file()}


def page_name(key: Key) -> str:
    return "run-{}-{}".format(*key)


def page_data(selection: Selection, key: Key | None) -> Row:
    """Of that operator's page, or with none, of the first page."""
    if key:
        locate_missing_facts(selection.only(key))
    with selection.store.snapshot() as frozen:  # A batch may be writing.
        still = Selection(frozen, selection.keys)
        return run_page(still, key) if key else overview(still)


def script(data: Row | None) -> bytes:
    """A page on disk may load scripts but not JSON. Packed as base64, no text in the data can be taken for code."""
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), compresslevel=6, mtime=0)
    return f'receive("{base64.b64encode(packed).decode()}");\n'.encode()


def write_report(selection: Selection, out: Path) -> Iterator[Key]:
    """Yields each operator as its page is written."""
    if not selection.keys:
        raise InputError("No run matches, so there is nothing to report. `vendsim runs --all` lists them.")
    try:
        _clear(out)
        for name, content in static_files().items():
            (out / name).parent.mkdir(exist_ok=True)
            (out / name).write_bytes(content)
        for key in selection.keys:
            with suppress(StoreFailed):  # The pages say which runs a read-only store left unread.
                breakdowns.refresh(selection.only(key))
                losses.refresh(selection.only(key))
            _write(out, page_name(key), page_data(selection, key))
            yield key
        _write(out, OVERVIEW, page_data(selection, None))
    except OSError as error:
        raise InputError(f"--out: {error.filename or out} cannot be written: {error.strerror}.") from None


def _clear(out: Path) -> None:
    """Runs left from an earlier report would be shared unseen."""
    index = out / "index.html"
    if out.is_dir() and any(out.iterdir()) and not (index.is_file() and _GENERATOR_TAG in index.read_bytes()):
        raise InputError(f"--out: {out} holds files that are not a vendsim report. Name a new or empty folder.")
    out.mkdir(parents=True, exist_ok=True)
    index.write_bytes(_GENERATOR_TAG)  # So that a report that is cut short can be written again.
    (out / "data").mkdir(exist_ok=True)
    for old in [*out.glob("data/run-*-*.js"), *out.glob(f"data/{OVERVIEW}.js")]:
        old.unlink()


def _write(out: Path, name: str, data: Row) -> None:
    (out / "data" / f"{name}.js").write_bytes(script(data))
