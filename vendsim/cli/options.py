"""The flags that several commands share. Values stay text until the experiment's own checks read them."""

import inspect
import re
from collections.abc import Callable
from functools import partial
from inspect import Parameter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vendsim.core.errors import InputError

if TYPE_CHECKING:
    from vendsim.runner.matrix import ExperimentRequest
    from vendsim.store.selection import Selection


def option(metavar: str, help_text: str, *names: str, panel: str | None = None) -> Any:
    return typer.Option(*names, metavar=metavar, help=help_text, show_default=False, rich_help_panel=panel)


_HOW = "How to run it"
_WHICH = "Which runs"
_what = partial(option, panel="What to run (repeat a flag to add an axis)")
_how = partial(option, panel=_HOW)
_which = partial(option, panel=_WHICH)
Many = list[str] | None
Command = Callable[..., None]

Db = Annotated[str, typer.Option(metavar="PATH|URL", help="The store.")]
UnusedDb = Annotated[str, typer.Option(hidden=True)]
"""Every command takes --db, even one that stores nothing."""
Json = Annotated[bool, typer.Option("--json", help="Print one JSON array and nothing else.")]
ExperimentFile = Annotated[str | None, typer.Argument(metavar="[EXPERIMENT.yaml]", help="These flags, as keys.")]
RunId = Annotated[
    int,
    typer.Argument(
        metavar="RUN", help="A run's id, as `vendsim runs` or `vendsim tasks` lists it.", show_default=False
    ),
]
RunIds = Annotated[
    list[int] | None, typer.Argument(metavar="[RUN]...", help="Ids, in place of the flags.", show_default=False)
]


UseStoredCode = Annotated[
    bool, typer.Option("--use-stored-code", help="Run the user's code that is stored with a run. Read it first.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the runs and a cost forecast.", rich_help_panel=_HOW)]
Gap = Annotated[Many, _how("DOLLARS", "With --dry-run: the seeds that would detect this gap in score.")]

Experiment = Annotated[str | None, _which("NAME", "Default: the latest.")]
All = Annotated[bool, typer.Option("--all", help="Every experiment in the store.", rich_help_panel=_WHICH)]
Where = Annotated[Many, _which("COLUMN=VALUE", "A condition on a column or a setting. May repeat.")]


# Each is also a key of an experiment's file, but for `overrides`, which is its `set`.
_EXPERIMENT_FLAGS = {
    "scenario": Annotated[Many, _what("NAME|FILE", "A preset or your own file. Default: vb1, or arena for a match.")],
    "agent": Annotated[Many, _what("NAME|FILE", "A preset, a YAML file, or FILE.py:Class.")],
    "model": Annotated[Many, _what("LITELLM_NAME", "Such as anthropic/claude-sonnet-4-5.")],
    "memory": Annotated[Many, _what("SPEC", "Such as none, scratchpad+kv or FILE.py:Class.")],
    "context": Annotated[Many, _what("TOKENS", "The size of the window.")],
    "seeds": Annotated[str | None, _what("N|LIST", "A count (5 is seeds 0 to 4), or 3,7,10-19. Default: 1.")],
    "seed": Annotated[Many, _what("SEED", "This one seed.", "--seed")],
    "repeats": Annotated[str | None, _what("N", "Runs of each seed.")],
    "days": Annotated[Many, _what("N", "End after this day.")],
    "overrides": Annotated[Many, _what("KEY=VALUE", "Such as scenario.daily_fee=5 or agent.subagent=true.", "--set")],
    "name": Annotated[str | None, _how("EXPERIMENT", "The experiment that the runs join.")],
    "api_base": Annotated[str | None, _how("URL", "The address of your own model server.")],
    "concurrency": Annotated[str | None, _how("RUNS", "Runs at once. Default: 16.")],
    "workers": Annotated[str | None, _how("PROCESSES", "Local processes to spread the runs over.")],
    "scheduler": Annotated[str | None, _how("DASK_ADDRESS", "Run on a Dask cluster.")],
    "budget": Annotated[str | None, _how("USD", "Pause once these runs have cost this much.")],
    "token_budget": Annotated[str | None, _how("TOKENS", "Pause once these runs have used this many.")],
    "timeout": Annotated[str | None, _how("SECONDS", "The deadline of one model call. Default: 600.")],
}
MATRIX = ("memory", "context", "seeds", "seed", "repeats", "days", "overrides", "name")
ONE_RUN = ("scenario", "seed", "days", "overrides", "name")
ENGINE = ("api_base", "concurrency", "workers", "scheduler")
LIMITS = ("budget", "token_budget", "timeout")


def with_flags(*names: str) -> Callable[[Command], Command]:
    """Give a command these flags of an experiment, before its keyword-only ones. They arrive in its `**flags`."""

    def add(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        shared = [Parameter(n, Parameter.KEYWORD_ONLY, default=None, annotation=_EXPERIMENT_FLAGS[n]) for n in names]
        # Typer reads a command's flags from its signature.
        command.__dict__["__signature__"] = inspect.Signature(sorted([*shared, *own], key=lambda one: one.kind))
        return command

    return add


def request_from(file: str | None = None, overrides: Many = None, **flags: Any) -> "ExperimentRequest":
    from vendsim.runner.matrix import read_request

    given = {name: value for name, value in flags.items() if value != []}
    return read_request(file, given | {"set": assignments_in(overrides) or None}, flag_prefix="--")


def select(db: str, experiment: str | None, everything: bool, where: Many) -> "Selection":
    return chooser(db, experiment, everything, where)()


def chooser(db: str, experiment: str | None, everything: bool, where: Many) -> Callable[[], "Selection"]:
    """Each call gives the runs that match by then. The latest experiment stays the one that is latest now."""
    from vendsim.analysis.axes import matching
    from vendsim.cli.output import note
    from vendsim.store import selection
    from vendsim.store.database import Store

    if everything and experiment is not None:
        raise InputError("Give --experiment or --all, not both.")
    store = Store(db)
    named = any(condition.partition("=")[0].strip() in ("experiment", "run_id") for condition in where or ())
    if experiment is None and not everything and not named and (known := selection.experiments(store)):
        experiment = known[0]
        others = f" The store has {len(known) - 1} more: see --experiment and --all." if known[1:] else ""
        note(f"Experiment: {experiment} (the latest).{others}")
    return lambda: matching(store, experiment, where or ())


def select_by_id(
    db: str,
    run_ids: list[int] | None,
    experiment: str | None,
    everything: bool,
    where: Many,
    or_questions: bool = False,
) -> "Selection":
    """Or with no ids, by the flags. `or_questions` takes in the runs of `tasks`, which no --where can match."""
    from vendsim.store import runs, selection
    from vendsim.store.database import Store

    if not run_ids:
        shops = select(db, experiment, everything, where)
        questions = runs.on_questions(shops.store, experiment) if or_questions and not where else []
        return selection.of_runs(shops.store, shops.run_ids + questions) if questions else shops
    if experiment is not None or everything or where:
        raise InputError("Give either run ids, or --experiment, --where or --all.")
    store = Store(db)
    return selection.of_runs(store, [runs.load(store, run_id, or_questions).run["run_id"] for run_id in run_ids])


def select_with_questions(
    db: str, run_ids: list[int] | None, experiment: str | None, everything: bool, where: Many
) -> "Selection":
    """The latest experiment may then be one of `tasks`."""
    from vendsim.cli.output import note
    from vendsim.store import runs
    from vendsim.store.database import Store

    if not (run_ids or where or everything) and experiment is None:
        experiment = runs.latest_experiment(Store(db))
        note(f"Experiment: {experiment} (the latest).")
    return select_by_id(db, run_ids, experiment, everything, where, or_questions=True)


def assignments_in(assignments: Many) -> dict[str, list[Any]]:
    """Each key with its values: a key given twice is an axis, and a value in brackets is one list."""
    from vendsim.config.yaml_file import parse

    overrides: dict[str, list[Any]] = {}
    for assignment in assignments or ():
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError(f"--set: {assignment!r} must be KEY=VALUE, such as scenario.daily_fee=5.")
        # Free text, such as an address with a # or a colon in it, is not YAML and is taken as it stands.
        is_yaml = value.startswith(("[", "{", '"', "'")) or not set(value) & set(" :#*&!%@`|>")
        overrides.setdefault(key, []).append(parse(value, f"--set {key}")[0] if is_yaml else value)
    return overrides


def new_names_in(assignments: Many) -> dict[str, str]:
    names: dict[str, str] = {}
    for assignment in assignments or ():
        # An equals sign in brackets is part of a memory's name.
        parts = re.fullmatch(r"((?:\([^()]*\)|[^=(])+)=(.+)", assignment, re.S)
        if not parts:
            raise InputError(f'--label: {assignment!r} must be OLD=NEW, such as "none=No memory".')
        old, new = (part.strip() for part in parts.groups())
        if names.setdefault(old, new) != new:
            raise InputError(f"--label: {old!r} was given two names.")
    return names
