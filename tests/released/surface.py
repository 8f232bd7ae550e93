"""All that a user's program may rely on, one item a line. `python -m tests.released.surface` adds to surface.txt."""

import dataclasses
import inspect
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

import typer.main

import vendsim
from vendsim.agents.memory import BUILT_IN
from vendsim.analysis.breakdowns.detector import Run
from vendsim.cli.main import build_app
from vendsim.cli.schemas import FOLDERS, schema_of
from vendsim.config.presets import presets
from vendsim.core.agent import Briefing, Outcome
from vendsim.core.model import Message, ToolCall
from vendsim.core.tool import ToolSpec, tools_of
from vendsim.envs.questions.env import SubmittingSandbox
from vendsim.envs.vending.order_tools import OrderTools
from vendsim.envs.vending.tools import RivalTools
from vendsim.envs.vending.toolsets import BUILT_IN_TOOLS
from vendsim.store.database import Store
from vendsim.store.views import ALL_VIEWS

PINNED = Path(__file__).with_name("surface.txt")
HANDED_OUT = (Briefing, Outcome, ToolSpec, Message, ToolCall, Run)
"""Users get these from public classes, and never make or import them."""
MADE_BY_USERS = ("Action", "Env", "Finding", "ToolError")
INTERNAL = {
    "Action": {"handled", "messages", "thread"},
    "Message": {"answers", "opaque", "stale", "wire"},
    "ToolCall": {"id", "opaque"},
}


def surface():
    return sorted({*_python(), *_commands(), *_views(), *_settings(), *_names()})


def _python():
    for name in vendsim.__all__:
        thing = getattr(vendsim, name)
        yield f"python {name}{_parameters(thing, name) if name in MADE_BY_USERS or inspect.isfunction(thing) else ''}"
        yield from _members(thing) if inspect.isclass(thing) else ()
    for kind in HANDED_OUT:
        yield from _members(kind)


def _members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("vendsim")]
    names = {name for base in ours for name in [*vars(base), *inspect.get_annotations(base)]}
    names |= {field.name for field in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
    for name in names - INTERNAL.get(kind.__name__, set()):
        if not name.startswith(("_", "model_")):
            member = getattr(kind, name, None)
            yield f"python {kind.__name__}.{name}{_parameters(member) if inspect.isfunction(member) else ''}"


def _parameters(function, owner=None):
    given = inspect.signature(function).parameters.values()
    kept = [p.replace(annotation=p.empty) for p in given if p.name not in {"self", *INTERNAL.get(owner, ())}]
    return str(inspect.Signature(kept))


def _commands():
    app = typer.main.get_command(build_app())
    yield from (f"flag {flag}" for p in app.params for flag in p.opts)
    for name, command in app.commands.items():
        arguments = [p.name.upper() + "?" * (not p.required) for p in command.params if p.param_type_name == "argument"]
        yield " ".join(["command", name, *arguments])
        yield from (f"flag {name} {flag}" for p in command.params for flag in p.opts if flag.startswith("-"))


def _views():
    with tempfile.TemporaryDirectory() as folder, closing(Store(f"{folder}/new.db", create=True)) as store:
        return [f"view {view}.{column}" for view in ALL_VIEWS for column in store.table(f"SELECT * FROM {view}")[0]]


def _settings():
    def keys(prefix, schema, groups):
        if "$ref" in schema:
            schema = groups[schema["$ref"].rpartition("/")[2]]
        for part in [*schema.get("anyOf", ()), *filter(lambda items: isinstance(items, dict), [schema.get("items")])]:
            yield from keys(prefix, part, groups)
        for name, setting in schema.get("properties", {}).items():
            yield f"setting {prefix}.{name}"
            yield from keys(f"{prefix}.{name}", setting, groups) if name != "set" else ()

    for kind in ("scenario", "agent", "experiment", "recipe"):
        schema = schema_of(kind)
        yield from keys(kind, schema, schema["$defs"])


def _names():
    yield from (f"preset {kind} {name}" for kind, folder in FOLDERS.items() for name in presets(folder))
    yield from (f"memory {name}" for name in BUILT_IN)
    kinds = (RivalTools, OrderTools, SubmittingSandbox)
    for name, tool in [*BUILT_IN_TOOLS.items(), *(pair for kind in kinds for pair in tools_of(kind).items())]:
        yield f"tool {name}({', '.join(tool.spec.parameters['properties'])})"
    project = tomllib.loads((PINNED.parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    yield from (f"extra {name}" for name in project["optional-dependencies"])


if __name__ == "__main__":
    lines = sorted({*PINNED.read_text(encoding="utf-8").splitlines(), *surface()})
    PINNED.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
