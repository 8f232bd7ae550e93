"""What a scenario's `plugins` add to the world: kinds of event, and tools."""

from collections.abc import Iterable
from typing import ClassVar

from vendsim.core import plugins
from vendsim.envs.vending.events import CompetitorPrice, DemandChange, Event, PriceRise, Shortage, SupplierTurns
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world.faults import Breakdown, Jam, Recall

_KINDS = (PriceRise, Shortage, DemandChange, SupplierTurns, CompetitorPrice, Jam, Breakdown, Recall)
BUILT_IN: dict[str, type[Event]] = {kind.kind: kind for kind in _KINDS}
NEED_INVOICES = (SupplierTurns, Breakdown)


class Toolkit:
    """Subclass it and mark methods with `@tool`. One that takes `ctx` is handed the `Shop`, to act on the world.

    Each operator has its own. A resumed run calls the tools again, in order, which restores any attribute."""

    instructions: ClassVar[str] = ""
    """Added to the briefing."""


def event_kinds(files: Iterable[str]) -> dict[str, type[Event]]:
    return BUILT_IN | {kind.kind: kind for file in files for kind in plugins.load_subclasses(file, Event)}


def toolkits(files: Iterable[str]) -> list[type[Toolkit]]:
    return [kind for file in files for kind in plugins.load_subclasses(file, Toolkit)]


def dated_events(scenario: Scenario) -> list[Event]:
    kinds = event_kinds(scenario.plugins)
    return [
        kinds[entry["kind"]].model_validate({name: value for name, value in entry.items() if name != "kind"})
        for entry in scenario.events
    ]
