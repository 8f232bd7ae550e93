"""What `--dry-run` prints: the runs that a command would start, what they might cost, and what they could detect."""

from collections.abc import Sequence

from vendsim.analysis.statistics import MAX_DRAWS, draws_to_detect, smallest_gap
from vendsim.cli.output import cost, money, note, print_table, say
from vendsim.config.experiment import Experiment
from vendsim.core.errors import InputError, Paused
from vendsim.core.text import plural
from vendsim.models.pricing import prices_for
from vendsim.runner.plan import RunPlan
from vendsim.store import runs as stored_runs
from vendsim.store.database import Store
from vendsim.studies import question_forecast
from vendsim.studies.forecast import ASSUMPTIONS, Forecast, total
from vendsim.studies.outlook import GUESSES, NOTHING, ArmForecast, existing_store, question_outlook, study_outlook
from vendsim.studies.power import Spread

_HEADINGS = ("runs", "calls a run", "tokens", "cost", "with no cache", "going by")


def print_forecast(plans: Sequence[RunPlan], options: Experiment, db: str, gaps: Sequence[float] = ()) -> None:
    store = _readable_store(db)
    outlook = study_outlook(plans, store)
    heading = f"{plural(len(plans), 'run')} on {plural(len(options.all_seeds), 'seed')}"
    _print_arms(("agent", "benchmark"), outlook.arms, heading, options, store)
    if any(arm.basis == GUESSES for arm in outlook.arms):
        say(f"{ASSUMPTIONS} For a far better figure, first run a pilot into this store: a seed or two of each arm.")
    if outlook.spread:
        _print_power(outlook.spread, len(options.all_seeds), outlook.comparisons, gaps)
    elif gaps or outlook.has_pilot:
        say("To say how many seeds would detect a gap, the store needs a pilot whose scores differ over two seeds.")
    say("Nothing was run or stored.")


def print_question_forecast(plans: Sequence[RunPlan], options: Experiment, db: str) -> None:
    store = _readable_store(db)
    arms = question_outlook(plans, store)
    _print_arms(("model", "questions"), arms, plural(len(plans), "run"), options, store)
    if any(arm.basis == GUESSES for arm in arms):
        say(f"{question_forecast.ASSUMPTIONS} For a far better figure, first answer a few of each domain.")
    say("Nothing was run or stored.")


def _readable_store(db: str) -> Store | None:
    try:
        return existing_store(db)
    except (InputError, Paused) as error:
        note(f"No pilot was read. {error}")
        return None


def _print_arms(
    headings: tuple[str, str], arms: Sequence[ArmForecast], runs: str, options: Experiment, store: Store | None
) -> None:
    print_table((*headings, *_HEADINGS), map(_row, arms))
    whole = total([arm.forecast for arm in arms])
    if not any(arm.basis for arm in arms):
        say(f"{runs}, with no model agent.")
        return
    if any(arm.basis == NOTHING for arm in arms):
        say(f"{runs}. The total is unknown until each agent with its own loop has a pilot in this store.")
        return
    say(f"{runs}. Forecast: {_bill(whole)}.")
    if store and (done := _finished(store, options.name)) & {run["identity"] for arm in arms for run in arm.runs}:
        shares = [sum(run["identity"] not in done for run in arm.runs) / len(arm.runs) for arm in arms]
        rest = total([arm.forecast.times(share) for arm, share in zip(arms, shares, strict=True)])
        say(f"That includes the runs that the store has finished. The rest would take {_bill(rest)}.")
    if (whole.usd or 0) > (options.budget or float("inf")) or whole.tokens > (options.token_budget or float("inf")):
        say("That is more than the budget, so expect the runs to pause before they end.")
    specs = [agent.spec for arm in arms for agent in arm.runs[0]["plan"].agents if agent.spec.model]
    for spec in {(spec.model, spec.prices): spec for spec in specs}.values():
        prices = prices_for(spec)
        listed = prices and ", ".join(f"{name} ${usd:g}" for name, usd in prices if usd is not None)
        if listed:
            say(f"{spec.model}: {listed} a million tokens.")
        else:
            say(f"{spec.model}: no price is known. Give it `prices`.")


def _row(arm: ArmForecast) -> Sequence[object]:
    if arm.basis == NOTHING:
        return arm.label, arm.task, len(arm.runs), *["unknown"] * 4, arm.basis
    whole = arm.forecast
    figures = (
        f"{whole.calls / len(arm.runs):,.0f}",
        f"{whole.tokens:,.0f}",
        cost(whole.usd),
        cost(whole.usd_uncached),
    )
    return arm.label, arm.task, len(arm.runs), *figures, arm.basis


def _bill(whole: Forecast) -> str:
    dollars = "an unknown cost" if whole.usd is None else cost(whole.usd)
    saves_nothing = whole.usd_uncached is None or cost(whole.usd_uncached) == dollars
    uncached = "" if saves_nothing else f", or {cost(whole.usd_uncached)} with no cache"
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
