"""The flags that several commands share. Values stay text until the experiment's own checks read them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vendsim.core.errors import InputError

if TYPE_CHECKING:
    from vendsim.experiment.planning.matrix import Request
    from vendsim.store.selection import Selection


def _option(panel: str, metavar: str, help_text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help_text, show_default=False, rich_help_panel=panel)


_WHAT, _HOW, _WHICH = "What to run (repeat a flag to add an axis)", "How to run it", "Which runs"
Many = list[str] | None

Db = Annotated[str, typer.Option(metavar="PATH|URL", help="The store.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON array and nothing else.")]
ExperimentFile = Annotated[str | None, typer.Argument(metavar="[EXPERIMENT.yaml]", help="These flags, as keys.")]
RunId = Annotated[
    int, typer.Argument(metavar="RUN", help="A run's id, as `vendsim runs` lists it.", show_default=False)
]
RunIds = Annotated[
    list[int] | None, typer.Argument(metavar="[RUN]...", help="Ids, in place of the flags.", show_default=False)
]

Scenarios = Annotated[Many, _option(_WHAT, "NAME|FILE", "A preset or your own file. Default: vb1.")]
Agents = Annotated[Many, _option(_WHAT, "NAME|FILE", "A preset, a YAML file, or FILE.py:Class.")]
Models = Annotated[Many, _option(_WHAT, "LITELLM_NAME", "Such as anthropic/claude-sonnet-4-5.")]
Memories = Annotated[Many, _option(_WHAT, "SPEC", "Such as none, scratchpad+kv or FILE.py:Class.")]
Contexts = Annotated[Many, _option(_WHAT, "TOKENS", "The size of the window.")]
Seeds = Annotated[str | None, _option(_WHAT, "N|LIST", "A count (5 is seeds 0 to 4), or 3,7,10-19. Default: 1.")]
Seed = Annotated[Many, _option(_WHAT, "SEED", "This one seed.", "--seed")]
Repeats = Annotated[str | None, _option(_WHAT, "N", "Runs of each seed.")]
Days = Annotated[Many, _option(_WHAT, "N", "End after this day.")]
Set = Annotated[Many, _option(_WHAT, "KEY=VALUE", "Such as scenario.daily_fee=5 or agent.subagent=true.", "--set")]

Name = Annotated[str | None, _option(_HOW, "EXPERIMENT", "The experiment that the runs join.")]
ApiBase = Annotated[str | None, _option(_HOW, "URL", "The address of your own model server.")]
Concurrency = Annotated[str | None, _option(_HOW, "RUNS", "Runs at once. Default: 16.")]
Workers = Annotated[str | None, _option(_HOW, "PROCESSES", "Local processes to spread the runs over.")]
Scheduler = Annotated[str | None, _option(_HOW, "DASK_ADDRESS", "Play on a Dask cluster.")]
Budget = Annotated[str | None, _option(_HOW, "USD", "Pause once these runs have cost this much.")]
TokenBudget = Annotated[str | None, _option(_HOW, "TOKENS", "Pause once these runs have used this many.")]
Timeout = Annotated[str | None, _option(_HOW, "SECONDS", "The deadline of one model call. Default: 600.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the runs and a cost forecast.", rich_help_panel=_HOW)]

Experiment = Annotated[str | None, _option(_WHICH, "NAME", "Default: the latest.")]
All = Annotated[bool, typer.Option("--all", help="Every experiment in the store.", rich_help_panel=_WHICH)]
Where = Annotated[Many, _option(_WHICH, "COLUMN=VALUE", "A condition on v_runs. May repeat.")]


def request_from(file: str | None, overrides: Many, **flags: Any) -> "Request":
    from vendsim.experiment.planning.matrix import read_request

    given = {name: value for name, value in flags.items() if value != []}
    return read_request(file, given | {"set": assignments_in(overrides) or None}, flag_prefix="--")


def select(db: str, experiment: str | None, everything: bool, where: Many) -> "Selection":
    return chooser(db, experiment, everything, where)()


def chooser(db: str, experiment: str | None, everything: bool, where: Many) -> Callable[[], "Selection"]:
    """Each call gives the runs that match by then. The latest experiment stays the one that is latest now."""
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
    return lambda: selection.matching(store, experiment, where or ())


def select_by_id(
    db: str, run_ids: list[int] | None, experiment: str | None, everything: bool, where: Many
) -> "Selection":
    """Or with no ids, by the flags."""
    from vendsim.store import runs, selection
    from vendsim.store.database import Store

    if not run_ids:
        return select(db, experiment, everything, where)
    if experiment is not None or everything or where:
        raise InputError("Give either run ids, or --experiment, --where or --all.")
    store = Store(db)
    return selection.of_runs(store, [runs.load(store, run_id).run["run_id"] for run_id in run_ids])


def assignments_in(assignments: Many) -> dict[str, list[Any]]:
    """Each key with its values: a key given twice is an axis, and a value in brackets is one list."""
    from vendsim.experiment.planning.yaml_file import parse

    overrides: dict[str, list[Any]] = {}
    for assignment in assignments or ():
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError(f"--set: {assignment!r} must be KEY=VALUE, such as scenario.daily_fee=5.")
        # Free text, such as an address with a # or a colon in it, is not YAML and is taken as it stands.
        is_yaml = value.startswith(("[", "{", '"', "'")) or not set(value) & set(" :#*&!%@`|>")
        overrides.setdefault(key, []).append(parse(value, f"--set {key}")[0] if is_yaml else value)
    return overrides
