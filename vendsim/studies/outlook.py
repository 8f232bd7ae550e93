"""What a planned study might cost, arm by arm, and what gap in score it could detect."""

from collections.abc import Sequence
from typing import NamedTuple

from vendsim.analysis.axes import grouped
from vendsim.analysis.groups import by_configuration
from vendsim.analysis.statistics import draws_to_detect, smallest_gap
from vendsim.core.errors import InputError
from vendsim.core.files import user_path
from vendsim.core.text import plural
from vendsim.envs.vending.task import scenario_of
from vendsim.models.access import provider_of
from vendsim.runner.plan import RunPlan
from vendsim.store.database import Location, Row, Store, is_server
from vendsim.studies.forecast import Forecast, forecast, forecast_from
from vendsim.studies.pilot import Pilots
from vendsim.studies.power import Spread, gap_spread
from vendsim.studies.question_forecast import answers_from_pilot, guess_answers

GUESSES = "guesses"
NOTHING = "nothing, since it has its own loop: run a pilot"


class ArmForecast(NamedTuple):
    label: str
    task: str
    """Its benchmark, or the domain and mode of its questions."""
    runs: Sequence[Row]
    """Like rows of v_runs, each with its `plan`."""
    forecast: Forecast
    """Of all its runs."""
    basis: str | None
    """In words. None for an agent that calls no model."""

    @property
    def row(self) -> Row:
        return {
            "label": self.label,
            "benchmark": self.task,
            "runs": len(self.runs),
            "calls": None if self.basis == NOTHING else round(self.forecast.calls),
            "tokens": None if self.basis == NOTHING else round(self.forecast.tokens),
            "cost_usd": self.forecast.usd,
            "uncached_cost_usd": self.forecast.usd_uncached,
            "basis": self.basis,
        }


class Outlook(NamedTuple):
    arms: list[ArmForecast]
    spread: Spread | None
    has_pilot: bool

    @property
    def comparisons(self) -> int:
        """Each arm is taken to be tested against one baseline."""
        return max(1, len(self.arms) - 1)

    def detectable_gap(self, seeds: int) -> float | None:
        return smallest_gap(self.spread.dollars, seeds, self.comparisons) if self.spread and seeds > 1 else None

    def seeds_needed(self, gap: float) -> int | None:
        if not gap > 0:
            raise InputError(f"gap: {gap!r} must be more than zero.")
        return draws_to_detect(gap, self.spread.dollars, self.comparisons) if self.spread else None


def existing_store(db: Location) -> Store | None:
    """A forecast never creates one."""
    if not is_server(str(db)) and not user_path(str(db).removeprefix("sqlite:///")).exists():
        return None
    return Store(db)


def study_outlook(plans: Sequence[RunPlan], store: Store | None) -> Outlook:
    pilots = Pilots(store) if store else None
    arms = []
    piloted = []
    for label, runs in by_configuration(_planned_runs(plans)).items():
        first = runs[0]
        pilot = pilots.nearest(first["plan"], first["operator"]) if pilots else None
        one_run = None
        basis = GUESSES if first["model"] else None
        if pilots and pilot:
            piloted.append((pilot, scenario_of(first["plan"])))
            if one_run := forecast_from(pilots, pilot, first["plan"], first["operator"]):
                basis = _pilot_in_words(len(pilot.runs), pilot.differs_in)
        if basis == GUESSES and first["plan"].agents[first["operator"]].spec.code:
            basis = NOTHING
        whole = (one_run or forecast(first["plan"], first["operator"])).times(len(runs))
        arms.append(ArmForecast(label=label, task=first["benchmark"], runs=runs, forecast=whole, basis=basis))
    return Outlook(arms=arms, spread=gap_spread(pilots, piloted) if pilots else None, has_pilot=bool(piloted))


def question_outlook(plans: Sequence[RunPlan], store: Store | None) -> list[ArmForecast]:
    arms = []
    groups = grouped(_planned_runs(plans), ("model", "agent", "variant", "scenario"))
    for (model, agent, mode, domain), runs in groups.items():
        own = [run["plan"] for run in runs]
        measured = answers_from_pilot(store, own) if store else None
        arm = ArmForecast(
            label=model if agent == "default" else f"{model} ({agent})",
            task=f"{domain}, {mode}",
            runs=runs,
            forecast=measured[0] if measured else guess_answers(own),
            basis=_pilot_in_words(measured[1], []) if measured else GUESSES,
        )
        arms.append(arm)
    return arms


def _planned_runs(plans: Sequence[RunPlan]) -> list[Row]:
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
