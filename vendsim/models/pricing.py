"""What a call cost: the provider's own figure, else the agent's prices, else litellm's table. Unknown is None."""

from typing import Any, NamedTuple

from vendsim.core.model import Usage
from vendsim.core.model_settings import ModelSettings, Prices
from vendsim.models.access import listed_name, litellm

_FIELDS = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cached": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
}


class Bill(NamedTuple):
    """What an answer says of its own price, beside its tokens."""

    usd: float | None = None
    service_tier: str | None = None
    terms: dict[str, Any] = {}
    """Fields of its usage that change the rate, such as Anthropic's `speed`."""


def charge(settings: ModelSettings, usage: Usage, bill: Bill) -> float | None:
    model = str(settings.model)
    # Of a maker's own model, a `cost` in the answer is some proxy's estimate.
    if bill.usd is not None and (_reports_cost(model) or not _listed_prices(model)):
        return bill.usd
    if settings.prices or usage.prompt is None or not _listed_prices(model):
        return cost(usage, settings.prices)
    asked_tier = settings.params.get("service_tier")
    return _listed_cost(model, usage, bill._replace(service_tier=bill.service_tier or asked_tier))  # type: ignore[arg-type]


def has_price(settings: ModelSettings) -> bool:
    return bool(prices_for(settings)) or _reports_cost(str(settings.model))


def _reports_cost(model: str) -> bool:
    return model.startswith("openrouter/")


def prices_for(settings: ModelSettings) -> Prices | None:
    """The rates for a short prompt on the usual tier."""
    return settings.prices or _listed_prices(str(settings.model))


def cost(usage: Usage, prices: Prices | None) -> float | None:
    if prices is None or usage.prompt is None:
        return None
    cached = usage.cached or 0
    written = usage.cache_write or 0
    dollars = (usage.prompt - cached - written) * prices.input + (usage.completion or 0) * prices.output
    dollars += cached * (prices.input if prices.cached is None else prices.cached)
    dollars += written * (prices.input if prices.cache_write is None else prices.cache_write)
    return dollars / 1e6


def _listed_prices(model: str) -> Prices | None:
    entry = litellm().model_cost.get(listed_name(model)) or {}
    entry = entry | next(iter(entry.get("tiered_pricing") or ()), {})
    known = {ours: round(entry[theirs] * 1e6, 6) for ours, theirs in _FIELDS.items() if entry.get(theirs) is not None}
    return Prices(**known) if {"input", "output"} <= known.keys() else None


def _listed_cost(model: str, usage: Usage, bill: Bill) -> float | None:
    """litellm knows the tiers: by service, by the prompt's length, by region and by the hour."""
    name = listed_name(model)
    counts = litellm().Usage(
        prompt_tokens=usage.prompt,
        completion_tokens=usage.completion,
        total_tokens=(usage.prompt or 0) + (usage.completion or 0),
        cache_read_input_tokens=usage.cached,
        cache_creation_input_tokens=usage.cache_write,
        **bill.terms,
    )
    try:
        parts = litellm().cost_per_token(
            model=name, prompt_tokens=usage.prompt, usage_object=counts, service_tier=bill.service_tier
        )
    except Exception:  # It has no class for a model that it cannot price, and a paid reply must not be lost to that.
        return None
    return float(sum(parts))
