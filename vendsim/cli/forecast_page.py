"""What `--dry-run` prints: the runs that a command would start, what they might cost, and what they could detect."""

from collections.abc import Sequence
from typing import NamedTuple

from vendsim.analysis.axes import grouped
from vendsim.analysis.groups import by_configuration
from vendsim.analysis.statistics import MAX_DRAWS, draws_to_detect, smallest_gap
from vendsim.cli.output import cost, money, note, print_table, say
from vendsim.config.experiment import Experiment
from vendsim.core.errors import InputError, Paused
from vendsim.core.files import user_path
from vendsim.core.text import plural
from vendsim.envs.vending.task import scenario_of
from vendsim.models.access import provider_of
from vendsim.models.pricing import prices_for
from vendsim.runner.plan import RunPlan
from vendsim.store import runs as stored_runs
from vendsim.store.database import Row, Store, is_server
from vendsim.studies import question_forecast
from vendsim.studies.forecast import ASSUMPTIONS, Forecast, forecast, forecast_from, total
from vendsim.studies.pilot import Pilots
from vendsim.studies.power import Spread, gap_spread

_HEADINGS = ("runs", "calls a run", "tokens", "cost", "with no cache", "going by")
_GUESSES = "guesses"


class _Line(NamedTuple):
    names: tuple[str, str]
    runs: Sequence[Row]
    forecast: Forecast
    """Of all its runs."""
    basis: str | None


def print_forecast(plans: Sequence[RunPlan], options: Experiment, db: str, gaps: Sequence[float] = ()) -> None:
    store = _existing_store(db)
    pilots = Pilots(store) if store else None
    lines = []
    arms = []
    groups = by_configuration(_planned_runs(plans))
    for label, runs in groups.items():
        plan = runs[0]["plan"]
        operator = runs[0]["operator"]
        pilot = pilots and pilots.nearest(plan, operator)
        one = None
        basis = _GUESSES if runs[0]["model"] else None
        if pilots and pilot:
            arms.append((pilot, scenario_of(plan)))
            if one := forecast_from(pilots, pilot, plan, operator):
                basis = _pilot_in_words(len(pilot.runs), pilot.differs_in)
        lines.append(
            _Line((label, runs[0]["benchmark"]), runs, (one or forecast(plan, operator)).times(len(runs)), basis)
        )
    heading = f"{plural(len(plans), 'run')} on {plural(len(options.all_seeds), 'seed')}"
    _print_lines(("agent", "benchmark"), lines, heading, options, store)
    if any(line.basis == _GUESSES for line in lines):
        say(f"{ASSUMPTIONS} For a far better figure, first run a pilot into this store: a seed or two of each arm.")
    spread = gap_spread(pilots, arms) if pilots else None
    if spread:
        _print_power(spread, len(options.all_seeds), max(1, len(groups) - 1), gaps)
    elif gaps or arms:
        say("To say how many seeds would detect a gap, the store needs a pilot whose scores differ over two seeds.")
    say("Nothing was run or stored.")


def print_question_forecast(plans: Sequence[RunPlan], options: Experiment, db: str) -> None:
    store = _existing_store(db)
    lines = []
    for (model, agent, mode, domain), runs in grouped(
        _planned_runs(plans), ("model", "agent", "variant", "scenario")
    ).items():
        own = [run["plan"] for run in runs]
        names = (model if agent == "default" else f"{model} ({agent})", f"{domain}, {mode}")
        if measured := store and question_forecast.answers_from_pilot(store, own):
            lines.append(_Line(names, runs, measured[0], _pilot_in_words(measured[1], [])))
        else:
            lines.append(_Line(names, runs, question_forecast.guess_answers(own), _GUESSES))
    _print_lines(("model", "questions"), lines, plural(len(plans), "run"), options, store)
    if any(line.basis == _GUESSES for line in lines):
        say(f"{question_forecast.ASSUMPTIONS} For a far better figure, first answer a few of each domain.")
    say("Nothing was run or stored.")


def _existing_store(db: str) -> Store | None:
    if not is_server(db) and not user_path(db.removeprefix("sqlite:///")).exists():
        return None
    try:
        return Store(db)
    except (InputError, Paused) as error:
        note(f"No pilot was read. {error}")
        return None


def _planned_runs(plans: Sequence[RunPlan]) -> list[Row]:
    """Like rows of v_runs, each with its `plan`."""
    for model, api_base in {(agent.spec.model, plan.transport.api_base) for plan in plans for agent in plan.agents}:
        if model:
            provider_of(model, api_base)
    return [
        stored.run | agent | {"plan": plan, "run_id": number}
        for number, (plan, stored) in enumerate((plan, plan.stored()) for plan in plans)
        for agent in stored.agents
    ]


def _pilot_in_words(runs: int, differs_in: Sequence[str]) -> str:
    return f"a pilot of {plural(runs, 'run')}" + (f" that differs in {', '.join(differs_in)}" if differs_in else "")


def _print_lines(
    headings: tuple[str, str], lines: Sequence[_Line], runs: str, options: Experiment, store: Store | None
) -> None:
    print_table((*headings, *_HEADINGS), map(_row, lines))
    whole = total([line.forecast for line in lines])
    if not any(line.basis for line in lines):
        say(f"{runs}, with no model agent.")
        return
    say(f"{runs}. Forecast: {_bill(whole)}.")
    if store and (done := _finished(store, options.name)) & {run["identity"] for line in lines for run in line.runs}:
        shares = [sum(run["identity"] not in done for run in line.runs) / len(line.runs) for line in lines]
        rest = total([line.forecast.times(share) for line, share in zip(lines, shares, strict=True)])
        say(f"That includes the runs that the store has finished. The rest would take {_bill(rest)}.")
    if (whole.usd or 0) > (options.budget or float("inf")) or whole.tokens > (options.token_budget or float("inf")):
        say("That is more than the budget, so expect the runs to pause before they end.")
    specs = [agent.spec for line in lines for agent in line.runs[0]["plan"].agents if agent.spec.model]
    for spec in {(spec.model, spec.prices): spec for spec in specs}.values():
        prices = prices_for(spec)
        listed = prices and ", ".join(f"{name} ${usd:g}" for name, usd in prices if usd is not None)
        if listed:
            say(f"{spec.model}: {listed} a million tokens.")
        else:
            say(f"{spec.model}: no price is known. Give it `prices`.")


def _row(line: _Line) -> Sequence[object]:
    whole = line.forecast
    figures = (
        f"{whole.calls / len(line.runs):,.0f}",
        f"{whole.tokens:,.0f}",
        cost(whole.usd),
        cost(whole.usd_uncached),
    )
    return *line.names, len(line.runs), *figures, line.basis


def _bill(whole: Forecast) -> str:
    dollars = "an unknown cost" if whole.usd is None else cost(whole.usd)
    uncached = "" if whole.usd_uncached is None else f", or {cost(whole.usd_uncached)} with no cache"
    return f"about {whole.tokens:,.0f} tokens and {dollars}{uncached}"


def _finished(store: Store, experiment: str) -> set[str]:
    identities = stored_runs.identities(store, experiment)
    unfinished = set(stored_runs.unfinished(store, identities))
    return {identity for run_id, identity in identities.items() if run_id not in unfinished}


def _print_power(spread: Spread, seeds: int, comparisons: int, gaps: Sequence[float]) -> None:
    source = f"Going by {plural(spread.seeds, 'seed')} of the pilot"
    source += "" if spread.is_paired else ", with no gain from pairing"
    source += ", scaled to this length" if spread.is_stretched else ""
    say(f"\n{source}, the gap in score between two arms varies by {money(spread.dollars)} from seed to seed.")
    if seeds > 1:
        say(f"These {seeds:,} seeds would detect a gap of {money(smallest_gap(spread.dollars, seeds, comparisons))}.")
    rows = []
    for gap in gaps or [float(f"{spread.dollars * factor:.1g}") for factor in (0.5, 1, 2)]:
        counts = (draws_to_detect(gap, dollars, comparisons) for dollars in (spread.dollars, spread.at_worst))
        rows.append([money(gap), *(count or f"over {MAX_DRAWS:,}" for count in counts)])
    print_table(("gap", "seeds to detect it", "seeds to be safe"), rows)
    allowing = f", allowing for {comparisons} comparisons with a baseline" if comparisons > 1 else ""
    say(
        f"To detect is to find it four times in five{allowing}. The safe count allows for a pilot that understates the "
        "spread, but not for a collapse that it did not show. --gap DOLLARS asks about another gap."
    )
