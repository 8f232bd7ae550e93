"""The exports that write files for each run: its transcript for other tools, or its user's code."""

import json
from dataclasses import replace
from pathlib import Path

from vendsim.core import source_files
from vendsim.core.errors import InputError
from vendsim.core.files import write_whole
from vendsim.core.model import Prompt
from vendsim.core.model_settings import ModelSettings
from vendsim.models.history import request_for
from vendsim.report.atif import trajectory
from vendsim.store import runs, sources
from vendsim.store.database import Row, Store
from vendsim.studies.transcripts import Transcript, transcripts_of

FORMATS = ("chat", "atif", "code")


def export_run(store: Store, run_id: int, folder: Path, kind: str) -> list[Path]:
    """Returns what it wrote, which is nothing for a run that has no step, or no code."""
    if kind == "code":
        return [source_files.write(files, folder) for files in sources.read(store, run_id).values()]
    with store.snapshot() as frozen:  # The run may be under way.
        run = runs.load(frozen, run_id, or_question=True).run
        transcripts = transcripts_of(frozen, run_id)
    if not transcripts:
        return []
    path = folder / f"{run_id}.{'jsonl' if kind == 'chat' else 'json'}"
    records = map(_chat, transcripts) if kind == "chat" else [trajectory(run, transcripts)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(path, "".join(json.dumps(record) + "\n" for record in records))
    except OSError as error:
        raise InputError(f"--out: {path} cannot be written: {error.strerror}.") from None
    return [path]


def _chat(transcript: Transcript) -> Row:
    """In the form that a model was sent, but without what only its own provider understands."""
    messages = [
        replace(entry.message, opaque={}, calls=tuple(replace(call, opaque={}) for call in entry.message.calls))
        for entry in transcript.entries
    ]
    json_calls = json.loads(transcript.agent["settings"]).get("tool_mode") == "json"
    chat = {"messages": request_for(Prompt(messages, json_calls=json_calls), ModelSettings())["messages"]}
    return chat | {"tools": list(transcript.tools)} if transcript.tools else chat
