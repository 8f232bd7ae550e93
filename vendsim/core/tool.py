"""Tools: typed methods that a model may call, with a flat schema and forgiving but safe arguments."""

import inspect
import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import UnionType
from typing import Annotated, Any, Self, TypeVar, Union, get_args, get_origin, get_type_hints, overload

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model
from pydantic_core import ErrorDetails

from vendsim.core.errors import ToolError, did_you_mean
from vendsim.core.settings import Real, Whole
from vendsim.core.text import clean, shorten

Method = TypeVar("Method", bound=Callable[..., Any])


def _text(value: object) -> object:
    return clean(value) if isinstance(value, str) else value


# Models send "3" for 3 and true for 1. The first is harmless; the second is never what was meant.
_CHECKED: dict[object, Any] = {int: Whole, float: Real, str: Annotated[str, BeforeValidator(_text)]}


@dataclass(frozen=True)
class ToolSpec:
    """What a model is told about a tool."""

    name: str
    """The name by which it is called."""
    description: str
    """What it does."""
    parameters: dict[str, Any]
    """A JSON Schema."""


class Tool:
    def __init__(self, method: Callable[..., Any], minutes: int | str | None = None) -> None:
        self.method = method
        self.minutes = minutes
        self.name = method.__name__
        self._parameters = dict(list(inspect.signature(method).parameters.items())[1:])
        self._takes_context = self._parameters.pop("ctx", None) is not None

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # It never changes, so clones of an environment share it.

    @cached_property
    def spec(self) -> ToolSpec:
        schema = self._arguments.model_json_schema()
        properties = {name: _flatten(field, schema.get("$defs", {})) for name, field in schema["properties"].items()}
        parameters = {"type": "object", "properties": properties, "required": schema.get("required", [])}
        return ToolSpec(self.name, " ".join((inspect.getdoc(self.method) or self.name).split()), parameters)

    def call(self, owner: object, arguments: object, context: object = None) -> Any:
        checked = self.check(arguments)
        return self.method(owner, ctx=context, **checked) if self._takes_context else self.method(owner, **checked)

    def check(self, arguments: object) -> dict[str, Any]:
        if arguments == {} and not self._parameters:
            return {}
        try:
            return dict(zip(self._parameters, vars(self._arguments.model_validate(arguments)).values(), strict=True))
        except ValidationError as error:
            problems = " ".join(_explain(problem) for problem in error.errors()[:4])
            usage = f"{self.name}({', '.join(self._parameters)})"
            raise ToolError(f"{problems} Nothing was done. Call it as {usage}.", "bad_arguments") from None

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        hints = get_type_hints(self.method, include_extras=True)
        # Aliases leave authors free to name an argument "json" or "copy", which pydantic keeps for itself.
        fields: dict[str, Any] = {
            f"argument_{name}": (_checked(hints.get(name, str)), Field(_default(parameter), alias=name))
            for name, parameter in self._parameters.items()
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid", coerce_numbers_to_str=True), **fields)


@overload
def tool(method: Method) -> Method: ...


@overload
def tool(*, minutes: int | str) -> Callable[[Method], Method]: ...


def tool(method: Method | None = None, *, minutes: int | str | None = None) -> Method | Callable[[Method], Method]:
    """Offer a method to the model. Its docstring and typed arguments are what the model is told.

    `minutes` is the simulated time that a call takes: a number, or the name of one of the environment's time costs.
    """
    if isinstance(minutes, int | float) and (minutes < 1 or minutes != int(minutes)):
        raise ValueError(f"minutes must be a whole number from 1, not {minutes}")

    def offer(method: Method) -> Method:
        method.__dict__["_vendsim_tool"] = Tool(method, minutes)
        return method

    return offer if method is None else offer(method)


def result_text(returned: object) -> str:
    """What a model is shown of the value that a tool returned."""
    if isinstance(returned, str):
        return returned
    return "Done." if returned is None else json.dumps(returned, default=str)


def tools_of(owner: type) -> dict[str, Tool]:
    """In the order written, so that the prompt is the same every time."""
    members = {name: member for base in reversed(owner.__mro__) for name, member in vars(base).items()}
    tools = (member.__dict__.get("_vendsim_tool") for member in members.values() if inspect.isfunction(member))
    return {found.name: found for found in tools if found}


def unknown_tool(name: str, known: Mapping[str, object]) -> ToolError:
    text = (
        f"There is no tool named {shorten(name, 60)!r}.{did_you_mean(name, known)} The tools are: {', '.join(known)}."
    )
    return ToolError(text, "unknown_tool")


def _default(parameter: inspect.Parameter) -> Any:
    return ... if parameter.default is parameter.empty else parameter.default


def _checked(hint: Any) -> Any:
    if get_origin(hint) is Annotated:
        base, *rules = get_args(hint)
        return Annotated[_checked(base), *rules]
    if get_origin(hint) in (Union, UnionType):
        return Union[*map(_checked, get_args(hint))]
    return _CHECKED.get(hint, hint)


def _flatten(field: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Keep to the part of JSON Schema that every provider takes. Bounds are ours to check."""
    field = {**field.get("anyOf", [{}])[0], **field}
    if "$ref" in field:
        field = definitions[field["$ref"].rpartition("/")[2]]
    flat: dict[str, Any] = {key: field[key] for key in ("type", "enum", "description", "required") if key in field}
    if "items" in field:
        flat["items"] = _flatten(field["items"], definitions)
    if "properties" in field:
        flat["properties"] = {name: _flatten(inner, definitions) for name, inner in field["properties"].items()}
    return flat


def _explain(problem: ErrorDetails) -> str:
    if not problem["loc"]:
        return "The arguments must be a JSON object."
    name = shorten(str(problem["loc"][0]), 40)
    match problem["loc"]:
        case (_, int(index), str(field)):
            name = f"{name}[{index}].{shorten(field, 40)}"
        case (_, int(index)) if problem["type"] == "model_type":
            return f"{name}[{index}] must be a JSON object."
    if problem["type"] == "missing":
        return f"The argument {name} is missing."
    if problem["type"] == "extra_forbidden":
        return f"There is no argument {name!r}."
    return f"{name} {cause_of(problem)}."


def cause_of(problem: ErrorDetails) -> str:
    """Pydantic's complaint as the end of a sentence about the field."""
    message = problem["msg"].removeprefix("Value error, ")
    subject, should, rest = message.partition(" should ")
    return f"must {rest}" if should and subject in ("Input", "String", "Value", "Tuple", "List") else message


DEEPEST = 8


def parse_arguments(written: str) -> dict[str, Any]:
    """An object that any provider will take back in a later request. Broken JSON is never repaired."""
    try:
        value = _decode(written)
        # Some servers encode the arguments twice.
        value = _decode(value) if isinstance(value, str) else value
        if not isinstance(value, dict | None):
            raise ValueError("they must be one JSON object")
        return {clean(name): _checked_value(item, 1) for name, item in (value or {}).items()}
    except (ValueError, RecursionError) as error:
        cause = "they are nested too deeply" if isinstance(error, RecursionError) else str(error)[:120]
        problem = f"The arguments could not be read: {cause}. Nothing was done. Send them again as a valid JSON object."
        raise ToolError(problem, "bad_arguments") from None


def _decode(written: str) -> Any:
    # Not strict: models often put real line breaks in an email's body, and the meaning is plain.
    return json.loads(written, strict=False) if written.strip() else None


def _checked_value(value: Any, depth: int) -> Any:
    if depth > DEEPEST:
        raise RecursionError
    match value:
        case str():
            return clean(value)
        case int() | float() if abs(value) >= 2**63 or math.isnan(value):
            raise ValueError("a number is infinite or far too large")
        case list():
            return [_checked_value(item, depth + 1) for item in value]
        case dict():
            return {clean(name): _checked_value(item, depth + 1) for name, item in value.items()}
    return value
