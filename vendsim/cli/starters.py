"""Files for a user to start from: copies of presets, each with its schema beside it."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Literal

from vendsim.cli.schemas import FOLDERS, FileKind, schema_of
from vendsim.config.document import Document
from vendsim.config.presets import presets
from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.files import user_path

Kind = FileKind | Literal["memory"]
_USUAL = {"scenario": "vb1", "agent": "default", "recipe": "cpu"}
_EXTENDS = re.compile(r"^extends:.*\n", re.M)
_EXPERIMENT = """\
# The keys are the flags of `vendsim run`, and any list is an axis. As it stands it runs scripted agents, at no cost.
scenario: vb1-year
agent: [steady, idle]
seeds: 5

# To compare a model's memories, put these in place of `agent`, and see the bill first with --dry-run.
# model: anthropic/claude-sonnet-4-5
# memory: [none, scratchpad, scratchpad+summary]
# budget: 200
"""


def write_starter(kind: Kind, typed: str, preset: str | None) -> list[Path]:
    """Returns the files written. None that exists is ever changed."""
    path = user_path(typed)
    text = _text(kind, preset)
    suffixes = (".py",) if kind == "memory" else (".yaml", ".yml")
    if path.suffix not in suffixes:
        raise InputError(f"{typed}: the name of this file must end in {suffixes[0]}.")
    schema = path.with_name(f"vendsim-{kind}.schema.json")
    heading = "" if kind == "memory" else f"# yaml-language-server: $schema=./{schema.name}\n"
    if not _create(path, heading + text):
        raise InputError(f"{path} already exists, and is left as it is. Choose another name.")
    wrote_schema = kind != "memory" and _create(schema, json.dumps(schema_of(kind), indent=1) + "\n")
    return [path, schema] if wrote_schema else [path]


def _text(kind: Kind, preset: str | None) -> str:
    if kind in ("experiment", "memory") and preset is not None:
        raise InputError(f"--from: there is one {kind} to start from, so leave it out.")
    if kind == "experiment":
        return _EXPERIMENT
    if kind == "memory":
        example = presets("agents")["default"].with_name("handover.py").read_text(encoding="utf-8")
        return example.replace("agents/handover.py", "FILE.py")
    known = _model_agents() if kind == "agent" else presets(FOLDERS[kind])
    name = _USUAL[kind] if preset is None else preset
    if name not in known:
        raise InputError(f"--from: {name!r} is not one of {', '.join(known)}.{did_you_mean(name, known)}")
    return _with_its_parts(known[name])


def _model_agents() -> dict[str, Path]:
    """A scripted agent's file only names its code."""
    return {name: path for name, path in presets("agents").items() if "code" not in Document.read(path).values}


def _with_its_parts(preset: Path) -> str:
    """The files that it extends are written into the copy, which could not find them. Presets stay as names."""
    parents = Document.read(preset).values.get("extends", [])
    parents = parents if isinstance(parents, list) else [parents]
    parts = [(preset.parent / name).read_text(encoding="utf-8") for name in parents if Path(name).suffix]
    names = ", ".join(name for name in parents if not Path(name).suffix)
    if "," in names:
        names = f"[{names}]"
    line = f"extends: {names}\n" if names else ""
    return "\n".join([_EXTENDS.sub(line, preset.read_text(encoding="utf-8")), *parts])


def _create(path: Path, text: str) -> bool:
    try:
        with suppress(FileExistsError):  # A file in the folder's place is reported by what follows.
            path.parent.mkdir(parents=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    return True
