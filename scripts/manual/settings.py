"""Every setting of the files that users write, from the schemas that `vendsim new` gives to editors."""

import inspect
import json
from collections.abc import Iterator

from pydantic import BaseModel

from scripts.manual.markdown import described, table
from vendsim.agents.memory import BUILT_IN as MEMORIES
from vendsim.cli.schemas import FOLDERS, FileKind, Schema, schema_of, schema_of_group
from vendsim.config.presets import presets
from vendsim.envs.vending.events import Event
from vendsim.envs.vending.extensions import BUILT_IN as EVENTS

_INTRODUCTION = """\
# Settings

These are the keys of the four kinds of YAML file: [experiment](#experiment), [agent](#agent), [scenario](#scenario) and
[recipe](#recipe). The settings of [events](#events) and [memories](#memories) follow them.

A dot stands for nesting, so `demand.months` is the key `months` under `demand`. `products[].id` is the key `id` of each
item in the list `products`. On the command line, write `--set scenario.demand.crowd=2` or `--set agent.subagent=true`.
A default applies only if neither your file nor a preset that it extends gives a value. An empty default means that
the setting is unset or empty."""
_KINDS: dict[FileKind, str] = {
    "experiment": "A list makes an axis. See [experiment files](../experiments.md#experiment-files).",
    "agent": "A scenario may give other defaults. See [agents](../experiments.md#agents).",
    "scenario": "See [scenarios](../experiments.md#scenarios), and the [rules](../rules.md) that use these settings.",
    "recipe": "See [training](../training.md#recipes).",
}
_HEADINGS = ["Setting", "Values", "Default", "Meaning"]
_WORDS = {
    "integer": "whole number",
    "number": "number",
    "string": "text",
    "object": "mapping",
    "boolean": "true or false",
}


def page() -> Iterator[str]:
    yield _INTRODUCTION
    for kind, about in _KINDS.items():
        schema = schema_of(kind)
        yield f"## {kind.capitalize()}"
        yield about
        if kind in FOLDERS:
            yield f"The presets are {', '.join(f'`{name}`' for name in presets(FOLDERS[kind]))}."
        yield table(_HEADINGS, _rows("", schema, schema["$defs"]))
    yield from _events()
    yield "## Memories"
    yield "Parameters go in brackets, as in `--memory 'recall(top_k=5)'`. [Memory](../memory.md) explains them."
    yield table(["Memory", "What it does"], [(_call(name, kind), kind.__doc__) for name, kind in MEMORIES.items()])


def _events() -> Iterator[str]:
    yield "## Events"
    yield "Each item of a scenario's `events` has a `kind` and these settings. See [events](../events.md)."
    yield table(_HEADINGS, _rows_of(Event))
    for name, kind in EVENTS.items():
        yield f"### {name}"
        yield described(name, kind.__doc__)
        yield table(_HEADINGS, [row for row in _rows_of(kind) if row not in _rows_of(Event)])


def _rows_of(model: type[BaseModel]) -> list[list[str]]:
    return list(_rows("", schema_of_group(model), {}))


def _call(name: str, kind: type) -> str:
    parameters = ", ".join(f"{one.name}={one.default}" for one in inspect.signature(kind).parameters.values())
    return f"`{name}({parameters})`" if parameters else f"`{name}`"


def _rows(prefix: str, group: Schema, groups: Schema) -> Iterator[list[str]]:
    for name, setting in group["properties"].items():
        key = prefix + name
        meaning = described(key, setting.get("description"))
        inner = _group_in(setting, groups)
        # A scenario's `agent` holds the settings of an agent, which have a table of their own.
        if inner is None or name == "agent":
            yield [f"`{key}`", _values(setting), _default(setting, name), meaning]
        elif "items" in setting:
            yield [f"`{key}`", "list", "", meaning]
            yield from _rows(f"{key}[].", inner, groups)
        else:
            yield [f"`{key}`", "group", "", meaning]
            yield from _rows(f"{key}.", _with_defaults(inner, setting.get("default") or {}), groups)


def _with_defaults(group: Schema, defaults: Schema) -> Schema:
    """A group's default may differ from the defaults of its own settings."""
    settings = dict(group["properties"])
    for name, default in defaults.items():
        settings[name] = settings[name] | {"default": default}
    return group | {"properties": settings}


def _group_in(setting: Schema, groups: Schema) -> Schema | None:
    for choice in (setting, setting.get("items"), *setting.get("anyOf", ())):
        if isinstance(choice, dict) and "$ref" in choice:
            return groups[choice["$ref"].rpartition("/")[2]]
    return None


def _values(setting: Schema) -> str:
    """The first choice is the plain form. The others are further ways to write it."""
    if "anyOf" in setting:
        return _values(setting["anyOf"][0])
    if "enum" in setting:
        return ", ".join(f"`{value}`" for value in setting["enum"])
    if setting.get("title") == "Dollars":
        return "dollars"
    if "type" not in setting:
        return "date"
    kind = setting["type"][0] if isinstance(setting["type"], list) else setting["type"]
    if kind == "array":
        items = setting["items"]
        count = f" of {setting['minItems']}" if setting.get("minItems", -1) == setting.get("maxItems") else ""
        return f"list{count}: {_values(items[0] if isinstance(items, list) else items)}"
    return _WORDS[kind] + _range(setting)


def _range(setting: Schema) -> str:
    words = {"minimum": "from", "exclusiveMinimum": "above", "maximum": "to", "exclusiveMaximum": "to under"}
    return "".join(
        f" {word} {setting[bound]:,}".removesuffix(".0") for bound, word in words.items() if bound in setting
    )


def _default(setting: Schema, name: str) -> str:
    if setting.get("default") in (None, "", [], {}):
        return "" if "default" in setting or name == "extends" else "required"
    default = setting["default"]
    return f"`{default if isinstance(default, str) else json.dumps(default).removesuffix('.0')}`"
