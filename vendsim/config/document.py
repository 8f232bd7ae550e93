"""Settings gathered from files and flags. Each value remembers where it was written, so that an error can say."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from vendsim.config.yaml_file import Place, dotted, parse, read_text
from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.tool import cause_of

SettingsModel = TypeVar("SettingsModel", bound=BaseModel)
MAX_PROBLEMS_SHOWN = 5


class Origin(NamedTuple):
    label: str
    folder: Path = Path()
    """What a relative path written there is relative to."""


@dataclass(frozen=True)
class Document:
    values: dict[str, Any] = field(default_factory=dict)
    origins: dict[Place, Origin] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> Self:
        values, lines = parse(read_text(path), str(path))
        if not isinstance(values, dict):
            raise InputError(
                f"{path} {'is empty, but ' if values is None else ''}must hold settings, as `name: value`."
            )
        origins = {
            place: Origin(f"{path}:{line}" if place else str(path), path.parent) for place, line in lines.items()
        }
        return cls(values, origins)

    @classmethod
    def of(cls, place: tuple[str, ...], value: Any, origin: Origin) -> Self:
        for key in reversed(place):
            value = {key: value}
        return cls(value, {place[:length]: origin for length in range(1, len(place) + 1)})

    def over(self, base: "Document") -> "Document":
        """Mappings merge key by key; a list, like any other value, replaces the one beneath."""
        replaced = {place for place in self.origins if place and not isinstance(self._at(place), dict)}
        kept = {p: o for p, o in base.origins.items() if not any(p[:n] in replaced for n in range(1, len(p) + 1))}
        return Document(_merged(base.values, self.values), kept | self.origins)

    def part(self, key: str) -> "Document":
        return Document(self.values.get(key) or {}, {p[1:]: o for p, o in self.origins.items() if p[:1] == (key,)})

    def item(self, key: str, index: int) -> "Document":
        """One entry of a list."""
        origins = {place[2:]: origin for place, origin in self.origins.items() if place[:2] == (key, index)}
        return Document(self.values[key][index], {(): self.origin(key, index)} | origins)

    def without(self, key: str) -> "Document":
        return Document({name: value for name, value in self.values.items() if name != key}, self.origins)

    def origin(self, *place: str | int) -> Origin:
        nearest = (self.origins.get(place[:length]) for length in range(len(place), -1, -1))
        return next(filter(None, nearest), Origin("settings"))

    def error(self, place: Place, problem: str) -> InputError:
        return InputError(f"{self.origin(*place).label}: {dotted(place)} {problem}")

    def validate(self, model: type[SettingsModel], subject: str = "") -> SettingsModel:
        try:
            return model.model_validate(self.values)
        except ValidationError as error:
            # A list with a bad item is also reported as too short, which is no help.
            problems = [p for p in error.errors() if p["type"] != "too_short"] or error.errors()
            problems.sort(key=lambda problem: problem["type"] != "extra_forbidden")
            lines = (self._explain(model, subject, problem) for problem in problems[:MAX_PROBLEMS_SHOWN])
            raise InputError("\n".join(dict.fromkeys(lines))) from None

    def _explain(self, model: type[BaseModel], subject: str, problem: ErrorDetails) -> str:
        place = problem["loc"]
        where = f"{self.origin(*place).label}: {dotted((subject, *place) if subject else place)}"
        if problem["type"] == "extra_forbidden":
            return f"{where} is not a setting.{did_you_mean(str(place[-1]), _settings_at(model, place[:-1]))}"
        if problem["type"] == "missing":
            return f"{where} is missing."
        if problem["input"] is None:
            return f"{where} has no value. Give it one, or leave it out."
        cause = _PLAINER.get(problem["type"]) or cause_of(problem)
        # Parameters are left out of the message: one of them may be a key.
        shown = isinstance(problem["input"], str | int | float) and place[:1] not in (("params",), ("api_base",))
        found = f" (found {str(problem['input'])[:60]!r})" if shown else ""
        return f"{where} {cause}{found}" + ("" if cause.endswith(("?", ".")) else ".")

    def _at(self, place: Place) -> Any:
        value: Any = self.values
        for part in place:
            value = value.get(part) if isinstance(value, dict) else None
        return value


_PLAINER = {
    "tuple_type": "must be a list",
    "model_type": "must be a group of settings",
    "dict_type": "must be a group of settings",
}


def _merged(base: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    both = {key for key in top if isinstance(top[key], dict) and isinstance(base.get(key), dict)}
    return base | top | {key: _merged(base[key], top[key]) for key in both}


def _settings_at(model: type[BaseModel], place: Place) -> list[str]:
    for part in place:
        if isinstance(part, str) and part in model.model_fields:
            hint = model.model_fields[part].annotation
            models = (m for m in (hint, *get_args(hint)) if isinstance(m, type) and issubclass(m, BaseModel))
            model = next(models, model)
    return list(model.model_fields)
