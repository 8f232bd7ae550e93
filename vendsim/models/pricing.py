"""Cost from token classes and prices. Unknown is None, never zero."""

from vendsim.core.model import Usage
from vendsim.core.model_settings import ModelSettings, Prices
from vendsim.models.access import litellm

_FIELDS = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cached": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
}


def prices_for(settings: ModelSettings) -> Prices | None:
    return settings.prices or _listed_prices(str(settings.model))


def _listed_prices(model: str) -> Prices | None:
    table = litellm().model_cost
    entry = table.get(model) or table.get(model.partition("/")[2]) or {}
    known = {ours: round(entry[theirs] * 1e6, 6) for ours, theirs in _FIELDS.items() if entry.get(theirs) is not None}
    return Prices(**known) if {"input", "output"} <= known.keys() else None


def cost(usage: Usage, prices: Prices | None) -> float | None:
    if prices is None or usage.prompt is None:
        return None
    cached = usage.cached or 0
    written = usage.cache_write or 0
    dollars = (usage.prompt - cached - written) * prices.input + (usage.completion or 0) * prices.output
    dollars += cached * (prices.input if prices.cached is None else prices.cached)
    dollars += written * (prices.input if prices.cache_write is None else prices.cache_write)
    return dollars / 1e6
