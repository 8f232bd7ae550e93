"""The user's code that a run's settings name. Its text is stored with the run, in the order of `references`."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, delete, select

from vendsim.core import plugins, source_files
from vendsim.core.settings import fingerprint
from vendsim.core.source_files import Files
from vendsim.store.database import Store
from vendsim.store.tables import run_sources, sources

if TYPE_CHECKING:
    from vendsim.store.runs import StoredRun

Change = Callable[[str], str]
_SCRIPT = re.compile(r"(\./)?\w[\w.-]*\.py")


def references(stored: "StoredRun") -> list[str]:
    """Each as FILE.py or FILE.py:Class."""
    found = []

    def note(reference: str) -> str:
        found.append(reference)
        return reference

    with_references(stored, note)
    return found


def with_references(stored: "StoredRun", change: Change) -> "StoredRun":
    """This is the one list of the settings that can name a user's file. Add any new one at its end."""

    def if_a_file(name: str) -> str:
        return change(name) if ".py" in name else name

    run = stored.run | {"environment": if_a_file(stored.run["environment"])}
    scenario = stored.scenario
    if _has_plugins(scenario):
        scenario = _changed(scenario, ["plugins"], lambda files: list(map(change, files)))
    agents = []
    for agent in stored.agents:
        settings = _changed(agent["settings"], ["code"], if_a_file)
        settings = _changed(settings, ["memory"], lambda names: list(map(if_a_file, names)))
        agents.append(agent | {"settings": _with_script(settings, change)})
    if run.get("options"):
        run["options"] = _changed(run["options"], ["scoring", "scorer"], change)
    return stored._replace(run=run, agents=agents, scenario=scenario)


def read(store: Store, run_id: int) -> dict[int, Files]:
    """By position among its references. A run from before code was stored has none."""
    query = select(run_sources.c.position, sources.c.files).where(
        run_sources.c.run_id == run_id, sources.c.hash == run_sources.c.source_hash
    )
    return {position: json.loads(files) for position, files in store.table(query)[1]}


class SourceKeeper:
    """For one transaction, in which each file is read once, however many runs name it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._hashes: dict[Path, str | None] = {}

    def keep(self, run_id: int, stored: "StoredRun", replace: bool = True) -> None:
        if not (named := references(stored)):
            return
        own = run_sources.c.run_id == run_id
        if not replace and self._connection.execute(select(run_sources).where(own)).first():
            return
        self._connection.execute(delete(run_sources).where(own))
        for position, reference in enumerate(named):
            path = plugins.file_of(reference)
            if path not in self._hashes:
                self._hashes[path] = self._store_text(path)
            if digest := self._hashes[path]:
                row = {"run_id": run_id, "position": position, "source_hash": digest}
                self._connection.execute(run_sources.insert(), row)

    def _store_text(self, path: Path) -> str | None:
        if not (files := source_files.with_imports(path)):
            return None
        text = json.dumps(files)
        digest = fingerprint(text)
        # Written afresh, since a row that came from another store might hold any text under this hash.
        self._connection.execute(delete(sources).where(sources.c.hash == digest))
        self._connection.execute(sources.insert(), {"hash": digest, "files": text})
        return digest


def _with_script(settings: str, change: Change) -> str:
    """A command's words are part of its run's identity, so it is the folder that follows its script."""
    first, *arguments = json.loads(settings).get("command") or [""]
    words = [first, *arguments] if first.startswith("./") else arguments  # A bare program is found on the PATH.
    script = next(filter(_SCRIPT.fullmatch, words), None)
    if script is None:
        return settings
    return _changed(settings, ["command_folder"], lambda folder: str(Path(change(str(Path(folder, script)))).parent))


@lru_cache(maxsize=16)
def _has_plugins(scenario: str) -> bool:
    return "plugins" in json.loads(scenario)


def _changed(text: str, path: list[str], change: Callable[[Any], Any]) -> str:
    """JSON with one of its values changed. It stays as it was written if that is absent, or comes out the same."""
    settings = json.loads(text)
    *groups, name = path
    group = settings
    for key in groups:
        group = group.get(key) or {}
    if not group.get(name) or (value := change(group[name])) == group[name]:
        return text
    group[name] = value
    return json.dumps(settings)
