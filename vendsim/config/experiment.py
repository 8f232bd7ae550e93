"""An experiment: the flags of `run`, which are also the keys of its file. Any list is an axis."""

import re
from os import PathLike, fspath
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from vendsim.core.model_settings import Transport
from vendsim.core.settings import MAX_DAYS, Name, Real, Whole
from vendsim.core.text import parse_whole

MAX_RUNS = 100_000
MAX_PLAYERS = 5
LARGEST_SEED = 2**63 - 1


def _listed(value: object) -> object:
    if value is None:
        return []
    values = value if isinstance(value, list | tuple | range) else [value]
    if not values:
        raise ValueError("must list at least one value")
    return [fspath(item) if isinstance(item, PathLike) else item for item in values]


def _memory(value: object) -> object:
    return "+".join(map(str, value)) or "none" if isinstance(value, list) else value


def _seeds(value: object) -> list[int]:
    """A bare count N is seeds 0 to N-1. Anything else lists them: 3,7,10-19."""
    if isinstance(value, list | tuple | range):
        return _distinct([seed for part in value for seed in _seed_range(str(part))])
    text = str(value).strip()
    if not re.fullmatch(r"\d{1,20}", text):
        return _distinct([seed for part in text.removesuffix(",").split(",") for seed in _seed_range(part)])
    if not 0 < int(text) <= MAX_RUNS:
        raise ValueError(f"must be a count from 1 to {MAX_RUNS:,}. For that one seed, use seed")
    return list(range(int(text)))


def _seed_range(text: str) -> range:
    ends = re.fullmatch(r"\s*(0|[1-9]\d{0,19})\s*(?:[-–]\s*(\d{1,20})\s*)?", text)
    if not ends:
        raise ValueError("must be a count such as 5, or a list such as 3,7,10-19")
    first = parse_whole(ends[1])
    last = parse_whole(ends[2] or ends[1])
    if not 0 <= last - first < MAX_RUNS:
        raise ValueError(f"has a range that runs backwards or holds more than {MAX_RUNS:,} seeds")
    return range(first, last + 1)


def _distinct(seeds: list[int]) -> list[int]:
    if not seeds:
        raise ValueError("must list at least one seed")
    return list(dict.fromkeys(seeds))


Axis = BeforeValidator(_listed)
Reference = Annotated[str, Field(min_length=1, max_length=4096)]


class Experiment(Transport):
    name: Name = Field("default", description="The experiment that the runs join. A file's default is its own name.")
    scenario: Annotated[tuple[Reference, ...], Axis] = Field(
        (), description="Presets or scenario files. By default, vb1."
    )
    agent: Annotated[tuple[Reference, ...], Axis] = Field((), description="Presets, agent files or FILE.py:Class.")
    player: Annotated[tuple[Reference, ...], Axis] = Field(
        (), description="The players of one match, each AGENT or AGENT=MODEL. This list is not an axis."
    )
    model: Annotated[tuple[Name, ...], Axis] = Field((), description="Models, by their litellm names.")
    memory: Annotated[tuple[Annotated[Reference, BeforeValidator(_memory)], ...], Axis] = Field(
        (), description="Memories, such as none, scratchpad+kv or FILE.py:Class."
    )
    context: Annotated[tuple[Whole, ...], Axis] = Field((), description="Sizes of the window, in tokens.")
    days: Annotated[tuple[Annotated[Whole, Field(ge=1, le=MAX_DAYS)], ...], Axis] = Field(
        (), description="End each run after this day."
    )
    set: dict[str, Any] = Field({}, description="Other settings, with keys such as `scenario.daily_fee`.")
    seeds: Annotated[tuple[int, ...], BeforeValidator(_seeds)] = Field(
        (), description="A count (5 is seeds 0 to 4), or a list such as 3,7,10-19."
    )
    seed: Annotated[tuple[Annotated[Whole, Field(ge=0, le=LARGEST_SEED)], ...], Axis] = Field(
        (), description="Single seeds, added to `seeds`. With neither, seed 0 is run."
    )
    repeats: Whole = Field(1, ge=1, le=MAX_RUNS, description="The runs of each arm on each seed.")
    concurrency: Whole = Field(16, ge=1, le=10_000, description="The runs that go on at once.")
    workers: Whole = Field(1, ge=1, le=256, description="The local processes that share the runs.")
    scheduler: Name | None = Field(None, description="The address of a Dask scheduler.")
    budget: Real | None = Field(None, gt=0, description="Pause once these runs have cost this many dollars.")
    token_budget: Whole | None = Field(None, gt=0, description="Pause once these runs have used this many tokens.")

    @field_validator("player")
    @classmethod
    def _makes_a_match(cls, players: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if not 2 <= len(players) <= MAX_PLAYERS:
            raise ValueError(f"must list 2 to {MAX_PLAYERS} players, not {len(players)}")
        if info.data.get("agent"):
            raise ValueError("cannot go with agent: a match names each of its players")
        return players

    @field_validator("set")
    @classmethod
    def _names_its_target(cls, overrides: dict[str, Any]) -> dict[str, Any]:
        for key, value in overrides.items():
            if not re.fullmatch(r"(scenario|agent)(\.[^.\s]+)+", key):
                raise ValueError(
                    f"has {key}, but each key must start with scenario. or agent., as scenario.daily_fee does"
                )
            if value == []:
                raise ValueError(f"has no values for {key}. A list is an axis, so write an empty list as [[]]")
        return overrides

    @property
    def all_seeds(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys((*self.seeds, *self.seed))) or (0,)

    @property
    def budget_kind(self) -> Literal["dollars", "tokens"] | None:
        if self.budget:
            return "dollars"
        return "tokens" if self.token_budget else None

    @property
    def transport(self) -> Transport:
        return Transport(api_base=self.api_base, timeout=self.timeout, patience=self.patience)
