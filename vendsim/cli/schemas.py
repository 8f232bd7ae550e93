"""JSON Schemas of the files that users write, for editors. They take all that the loaders take, and a little more."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from vendsim.agents.memory import BUILT_IN
from vendsim.agents.spec import AgentSpec
from vendsim.config.experiment import Experiment
from vendsim.config.presets import Kind, presets
from vendsim.config.recipe import Recipe
from vendsim.envs.vending.scenario import Scenario

Schema = dict[str, Any]
FileKind = Literal["scenario", "agent", "experiment", "recipe"]
_MODELS: dict[FileKind, type[BaseModel]] = {
    "scenario": Scenario,
    "agent": AgentSpec,
    "experiment": Experiment,
    "recipe": Recipe,
}
FOLDERS: dict[FileKind, Kind] = {"scenario": "scenarios", "agent": "agents", "recipe": "recipes"}
_NULL = {"type": "null"}
_TEXT = {"type": ["string", "number"]}
_WRITTEN_NUMBER = r"^\s*-?((US)?\$)?\s*[-+]?[0-9.][0-9.,_\s]*([eE][-+]?[0-9]+)?\s*(USD|\$)?\s*%?\s*$"
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
_DOLLARS = {"type": ["number", "string"], "pattern": _WRITTEN_NUMBER, "minimum": 0, "title": "Dollars"}


def schema_of(kind: FileKind) -> Schema:
    _, generated = models_json_schema([(m, "validation") for m in _MODELS.values()], schema_generator=_AsWritten)
    groups = generated["$defs"]
    for model in (Scenario, AgentSpec, Recipe):
        _make_partial(groups[model.__name__], groups)
    groups["Scenario"]["properties"]["agent"] |= {"allOf": [{"$ref": "#/$defs/AgentSpec"}]}
    root: Schema = groups[_MODELS[kind].__name__]
    properties = dict(root["properties"])
    for name, setting in _more_keys(kind, groups).items():
        said = {key: value for key, value in properties.get(name, {}).items() if key in ("description", "default")}
        properties[name] = said | setting
    # Draft 7 is the latest that every editor reads.
    heading = {"$schema": "http://json-schema.org/draft-07/schema#", "title": f"vendsim {kind}"}
    return root | heading | {"properties": properties, "$defs": groups}


def schema_of_group(model: type[BaseModel]) -> Schema:
    return model.model_json_schema(schema_generator=_AsWritten)


def _more_keys(kind: FileKind, groups: Schema) -> Schema:
    known = {kind: _one_or_many(_suggesting(presets(folder))) for kind, folder in FOLDERS.items()}
    if kind != "experiment":
        about = {"description": "Presets or files. Groups of settings merge, and a list replaces its parent's."}
        return {"extends": known[kind] | about}
    keys = [*_dotted("scenario", groups["Scenario"], groups), *_dotted("agent", groups["AgentSpec"], groups)]
    overrides = {"type": "object", "properties": dict(keys), "additionalProperties": False}
    overrides["patternProperties"] = {r"^(scenario\.)?agent\.params\.": {}}
    return {"scenario": known["scenario"], "agent": known["agent"], "set": overrides}


def _make_partial(group: Schema, groups: Schema) -> None:
    """What a group lacks may come through `extends`. The items of a list never merge, so they must be whole."""
    group.pop("required", None)
    for setting in group["properties"].values():
        if inner := _group_in(setting, groups):
            _make_partial(inner, groups)


def _dotted(prefix: str, group: Schema, groups: Schema) -> Iterator[tuple[str, Schema]]:
    for name, setting in group["properties"].items():
        yield f"{prefix}.{name}", {"anyOf": [setting, {"type": "array", "items": setting}]}
        if inner := _group_in(setting, groups):
            yield from _dotted(f"{prefix}.{name}", inner, groups)


def _group_in(setting: Schema, groups: Schema) -> Schema | None:
    choices = (setting, *setting.get("anyOf", ()), *setting.get("allOf", ()))
    found = (groups[choice["$ref"].rpartition("/")[2]] for choice in choices if "$ref" in choice)
    return next((group for group in found if "properties" in group), None)


def _suggesting(names: Iterable[str]) -> Schema:
    return _TEXT | {"examples": list(names)}


def _one_or_many(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}, _NULL]}


def _number(checked: Schema) -> Schema:
    return checked | {"type": [checked["type"], "string"], "pattern": _WRITTEN_NUMBER}


def _memories(_: Schema) -> Schema:
    return _one_or_many(_suggesting(["none", *BUILT_IN]))


# What each validator takes, by its name, given the schema of what it gives. pydantic knows only the latter.
_TAKES: dict[str, Callable[[Schema], Schema]] = {
    "parse_cents": lambda _: dict(_DOLLARS),
    "parse_whole": _number,
    "_real": _number,
    "_listed": lambda checked: _one_or_many(checked["items"]),
    "_seeds": lambda _: _one_or_many({"type": ["integer", "string"], "pattern": r"^[0-9\s,–-]+$", "minimum": 0}),
    "_memory": _memories,
    "_split": _memories,
    "_words": lambda checked: {"anyOf": [_TEXT, checked]},
    "_switched": lambda checked: {"anyOf": [{"type": "boolean"}, *checked["anyOf"]]},
}


class _AsWritten(GenerateJsonSchema):
    def generate_inner(self, schema: Any) -> Schema:
        """Bounds that follow a validator come out under pydantic's own names."""
        generated = super().generate_inner(schema)
        return {_BOUNDS.get(key, key): value for key, value in generated.items()}

    def function_before_schema(self, schema: Any) -> Schema:
        return _TAKES[schema["function"]["function"].__name__](super().function_before_schema(schema))

    def str_schema(self, schema: Any) -> Schema:
        return super().str_schema(schema) | _TEXT

    def bool_schema(self, schema: Any) -> Schema:
        words = {"type": "string", "pattern": "^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|true|false|[ynYNtfTF01])$"}
        return {"anyOf": [{"type": "boolean"}, words, {"type": "integer", "minimum": 0, "maximum": 1}]}

    def date_schema(self, schema: Any) -> Schema:
        """With no type: to some readers of YAML a date is not text."""
        return {"pattern": r"^\d{4}-\d\d-\d\d"}

    def tuple_schema(self, schema: Any) -> Schema:
        listed = super().tuple_schema(schema)
        if "prefixItems" in listed:
            listed["items"] = listed.pop("prefixItems")
        return listed

    def default_schema(self, schema: Any) -> Schema:
        setting = super().default_schema(schema)
        if setting.get("title") == _DOLLARS["title"]:
            setting["default"] /= 100
        return setting

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False
