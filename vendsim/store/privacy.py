"""Taking this machine's keys and folders out of runs that are to be published."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from vendsim.core import plugins
from vendsim.core.secrets import keys_in_environment
from vendsim.store import sources
from vendsim.store.database import Row, Store, is_server
from vendsim.store.portable import Batch, PortableRun
from vendsim.store.runs import StoredRun

# A path that starts a word, unlike that of a URL or of a model's name. A traceback's may have spaces.
_FOLDER = re.compile(r"""(?<=File ")[^"\n]*[/\\]|(?<![^\s"'=+(\[,])(?:[A-Za-z]:)?(?:[/\\]+[^/\\\s"',+]+)+[/\\]+""")


class Scrubber:
    def __init__(self, store: Store, stored: Iterable[StoredRun]) -> None:
        """`stored` are the runs as the store has them, whose settings say where the user's projects are."""
        projects = {Path.cwd(), *([] if is_server(store.address) else Path(store.address).parents[:2])}
        for run in stored:
            typed = [run.run["scenario"], *(agent["agent"] for agent in run.agents)]
            projects |= {plugins.file_of(name).parent for name in [*sources.references(run), *typed]}
        self._replacements = {key: f"[{name}]" for key, name in keys_in_environment().items()}
        for folder, short in [*((project, ".") for project in projects), (Path(os.path.expanduser("~")), "~")]:  # noqa: PTH111
            # A name as short as /tmp tells nothing, and may be the sandbox's.
            if folder.is_absolute() and len(folder.parts) > 2:
                self._replacements |= dict.fromkeys([str(folder), json.dumps(str(folder))[1:-1]], short)
        longest_first = sorted(self._replacements, key=len, reverse=True)
        self._private = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def scrubbed(self, run: PortableRun) -> PortableRun:
        stored = run.stored
        stored = stored._replace(
            run=self._row(_with_plain_labels(stored.run)),
            agents=[self._row(_with_plain_labels(agent)) for agent in stored.agents],
            scenario=self._text(stored.scenario),
        )
        return PortableRun(stored, (Batch(table, list(map(self._row, rows))) for table, rows in run.batches))

    def _row(self, row: Row) -> Row:
        return {name: self._text(cell) if isinstance(cell, str) else cell for name, cell in row.items()}

    def _text(self, text: str) -> str:
        return self._private.sub(lambda found: self._replacements[found[0]], text)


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
