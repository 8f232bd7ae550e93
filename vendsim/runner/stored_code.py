"""Finding a stored run's code once its files have been moved or edited, or the run has come from elsewhere."""

import json
import logging
from itertools import count
from pathlib import Path

from vendsim.core import plugins, source_files
from vendsim.core.errors import InputError
from vendsim.core.files import DEFAULT_STORE
from vendsim.core.settings import fingerprint
from vendsim.core.source_files import Files
from vendsim.core.text import shorten
from vendsim.store import runs, sources
from vendsim.store.database import Store, is_server
from vendsim.store.runs import StoredRun

CODE_FOLDER = Path(DEFAULT_STORE).with_name("code")


class CodeFinder:
    """A file on this machine with the stored text is the user's own. The stored copy is used only when asked for."""

    def __init__(self, store: Store, use_stored_code: bool, folder: Path = CODE_FOLDER) -> None:
        """`folder` is where stored code is written out."""
        self._store = store
        self._use_stored_code = use_stored_code
        self._folder = folder
        # The default store lies one folder below the project's.
        self._projects = [Path.cwd(), *([] if is_server(store.address) else Path(store.address).parents[:2])]
        self._places: dict[tuple[Path, str], Path] = {}
        self._moved: dict[int, StoredRun] = {}

    def runnable(self, run_id: int, or_question: bool = True) -> StoredRun:
        """With each file where it now is. Raises if one is nowhere, but not if its text has changed."""
        stored = self.located(runs.load(self._store, run_id, or_question))
        for position, reference in enumerate(sources.references(stored)):
            if source_files.text_of(plugins.file_of(reference)) is None:
                raise InputError(self._how_to_supply(stored, position, plugins.file_of(reference)))
        commands = [command for agent in stored.agents if (command := json.loads(agent["settings"]).get("command"))]
        if commands and stored.run["imported"] and not self._use_stored_code:
            raise InputError(
                f"Run {run_id} came from another store, and its agent is the command {shorten(str(commands[0]), 300)}. "
                "Give --use-stored-code to run that."
            )
        return stored

    def located(self, stored: StoredRun) -> StoredRun:
        run_id = stored.run["run_id"]
        if not sources.references(stored):
            return stored
        stored_files = sources.read(self._store, run_id)
        positions = count()

        def locate(reference: str) -> str:
            path = plugins.file_of(reference)
            files = stored_files.get(next(positions), {})
            key = (path, fingerprint(files))
            if key not in self._places:
                self._places[key] = self._place_of(path, files)
            return plugins.with_file(reference, self._places[key])

        found = sources.with_references(stored, locate)
        if found != stored:
            self._moved[run_id] = found
        return found

    def remember_places(self) -> None:
        """Call it once the runs have passed their checks. Workers and later commands then find the same files."""
        if self._moved:
            runs.move_code(self._store, self._moved.values())

    def _place_of(self, path: Path, files: Files) -> Path:
        tails = [Path(*path.parts[start:]) for start in range(1, len(path.parts))]
        candidates = [path, *(project / tail for tail in tails for project in self._projects)]
        texts = {place: text for place in candidates if (text := source_files.text_of(place)) is not None}
        stored_text = next(iter(files.values()), None)
        unchanged = [place for place, text in texts.items() if text == stored_text]
        if files and self._use_stored_code:
            is_whole = (place for place in unchanged if source_files.with_imports(place) == files)
            return next(is_whole, None) or source_files.write(files, self._folder)
        # A run from elsewhere may not choose which of this machine's files is run just by naming it.
        edited = [] if plugins.is_detached(path) else list(texts)
        place = path if path in edited else next(iter([*unchanged, *edited]), path)
        if place != path:
            logging.getLogger("vendsim").warning("%s is taken to be the file that was %s.", place, path)
        return place

    def _how_to_supply(self, stored: StoredRun, position: int, path: Path) -> str:
        run_id = stored.run["run_id"]
        if stored.run["imported"]:
            problem = f"Run {run_id} came from another store, and needs its {path.name}."
        else:
            problem = f"Run {run_id} needs {path}, which cannot be read."
        advice = f"{problem} Give this command in the folder that holds that file"
        if position not in sources.read(self._store, run_id):
            return f"{advice}."
        reading = f"`vendsim export {run_id} --format code` writes it out for you to read first"
        return f"{advice}, or give --use-stored-code to run the copy that is stored with the run. {reading}."


def named_by_text(store: Store, run_id: int) -> StoredRun:
    """For comparing runs' settings: each file is named by a hash of the text that it had, wherever it lay."""
    stored_files = sources.read(store, run_id)
    positions = count()

    def rename(reference: str) -> str:
        files = stored_files.get(next(positions))
        text = next(iter(files.values())) if files else source_files.text_of(plugins.file_of(reference))
        return plugins.with_file(reference, f"{fingerprint(text)}.py")

    return sources.with_references(runs.load(store, run_id), rename)
