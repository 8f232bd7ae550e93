"""Loading a scenario with its events and plugins, and saying which benchmark it is."""

import inspect
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from vendsim.config.document import Document, Origin
from vendsim.config.presets import presets, read
from vendsim.core import plugins
from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.settings import fingerprint
from vendsim.core.tool import tools_of
from vendsim.envs.vending.events import Event, announcement
from vendsim.envs.vending.extensions import NEED_INVOICES, Toolkit, event_kinds, toolkits
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.tools import TIME_COSTS
from vendsim.envs.vending.toolsets import BUILT_IN_TOOLS

_HOOKS = {name: getattr(Event, name) for name in ("demand_factor", "price_factor", "in_stock", "on_start")}
MAX_IDS_SHOWN = 12


def load_scenario(name: str | Path) -> Scenario:
    return checked_scenario(read("scenarios", str(name), Origin("scenario")))


def checked_scenario(document: Document) -> Scenario:
    scenario = document.validate(Scenario, "scenario")
    files = tuple(_checked_plugin(document, index, file) for index, file in enumerate(scenario.plugins))
    _check_tools(document, files)
    kinds = event_kinds(files)
    events = tuple(_checked_event(document, index, kinds, scenario) for index in range(len(scenario.events)))
    return scenario.model_copy(update={"plugins": files, "events": events})


def benchmark_of(scenario: Scenario) -> str:
    """A preset's version, with a hash added if any setting differs from it."""
    digest = scenario_hash(scenario)
    return scenario.version if digest in _preset_hashes() else f"{scenario.version}+{digest[:8]}"


def scenario_hash(scenario: Scenario) -> str:
    # Without defaults, so that a setting added in a later release leaves the hashes of old scenarios as they were.
    settings = scenario.model_dump(mode="json", exclude_defaults=True)
    if scenario.plugins:
        settings["plugins"] = list(map(plugins.source_hash, scenario.plugins))
    return fingerprint(settings)


@cache
def _preset_hashes() -> set[str]:
    return {scenario_hash(load_scenario(name)) for name in presets("scenarios")}


def _checked_plugin(document: Document, index: int, file: str) -> str:
    if not file.endswith(".py"):
        raise document.error(("plugins", index), f"must be a Python file, such as my_events.py (found {file!r}).")
    path = plugins.anchored(file.replace("\\", "/"), document.origin("plugins", index).folder)
    if not Path(path).is_file():
        raise document.error(("plugins", index), f"names {path}, and there is no such file.")
    if not plugins.load_subclasses(path, Event) and not plugins.load_subclasses(path, Toolkit):
        raise InputError(f"{path} defines no subclass of vendsim.Event or vendsim.Toolkit.")
    for kind in plugins.load_subclasses(path, Event):
        _check_hooks(path, kind)
    return path


def _check_hooks(path: str, kind: type[Event]) -> None:
    """A misspelt hook would never be called, and one with other arguments would fail only on its day."""
    for name, method in vars(kind).items():
        if not inspect.isfunction(method) or name.startswith("_"):
            continue
        if name not in _HOOKS:
            if name.startswith("on_") or did_you_mean(name, _HOOKS):
                hooks = f"The hooks are {', '.join(_HOOKS)}. If it is a helper, start its name with an underscore."
                raise InputError(f"{path}: {kind.__name__}.{name} is never called. {hooks}")
            continue
        arguments = inspect.signature(_HOOKS[name]).parameters
        try:
            inspect.signature(method).bind(*arguments)
        except TypeError:
            raise InputError(f"{path}: {kind.__name__}.{name} must take ({', '.join(arguments)}).") from None


def _check_tools(document: Document, files: tuple[str, ...]) -> None:
    tools = [found for kind in toolkits(files) for found in tools_of(kind).values()]
    for name, count in Counter([*BUILT_IN_TOOLS, *(found.name for found in tools)]).items():
        if count > 1:
            raise document.error(("plugins",), f"would give two tools named {name}. Rename one.")
    for found in tools:
        if isinstance(found.minutes, str) and found.minutes not in TIME_COSTS:
            known = f"Give a number, or one of {', '.join(TIME_COSTS)}."
            raise document.error(("plugins",), f"has the tool {found.name} take minutes={found.minutes!r}. {known}")


def _checked_event(document: Document, index: int, kinds: dict[str, type[Event]], scenario: Scenario) -> dict[str, Any]:
    """As the scenario keeps it, so that two ways of writing one event have one hash."""
    place = ("events", index)
    entry = document.item(*place)
    kind = entry.values.get("kind")
    if not isinstance(kind, str) or kind not in kinds:
        found = "is missing" if kind is None else f"is {kind!r}, which is not a kind of event"
        hint = did_you_mean(str(kind), kinds) or " A file under `plugins` can add more."
        raise document.error((*place, "kind"), f"{found}. The kinds are {', '.join(kinds)}.{hint}")
    event = entry.without("kind").validate(kinds[kind], f"scenario.events[{index}]")
    for field, known in (("product", scenario.catalogue), ("supplier", scenario.directory)):
        named = getattr(event, field, None)
        if isinstance(named, str) and named not in known:
            hint = did_you_mean(named, known) or f" Some ids are {', '.join(list(known)[:MAX_IDS_SHOWN])}."
            raise document.error((*place, field), f"is {named!r}, which is not the id of a {field}.{hint}")
    if isinstance(event, NEED_INVOICES) and scenario.payment != "invoice":
        raise document.error(place, f"is a {kind}, which needs `payment: invoice`. A file that extends vb2 has that.")
    if event.announced_day and not announcement(event, scenario):
        raise document.error(place, "has an announced_day, so it needs a `message` to send.")
    return {"kind": kind} | event.model_dump(mode="json", exclude_defaults=True)
