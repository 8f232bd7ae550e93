"""What the briefing says of each part that is switched on."""

from collections.abc import Iterator
from typing import Any

from vendsim.core.text import dollars
from vendsim.envs.vending.longhaul.firms import MANAGER
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world.upkeep import DAYS_TO_REFUND

_COMMITMENTS = (
    f"Local firms and the site manager ({MANAGER}) will write with dates, codes, prices and warnings. Each is said "
    "once, and may matter months later or never: so may any line of a list. None of them answers mail, and nothing can "
    "be looked up again. The manager is always truthful, and a firm behaves as it did before: an offer from one that "
    "proved honest is good.",
    "Some bills are false or wrong: to refuse one, do not pay. A true bill that you miss becomes a debt, with a "
    "penalty, which comes off your score even if you have closed by then. Your first payment or delivery to a firm "
    "settles the matter, so make it in one go, for the exact sum, and not before it is due. A range of days includes "
    "both ends.",
)


def long_year(scenario: Scenario) -> Iterator[str]:
    if scenario.trip_cost:
        yield (
            f"Each trip to the machine costs {dollars(scenario.trip_cost)}. Stocking, unstocking, setting a price and "
            "collecting cash are done there, and jobs done one after another share a trip."
        )
    if scenario.time_savers:
        yield "A delivery can come at any hour of its day. A wait that ends early does not stop your later calls."
    if scenario.storage_rent:
        rent = f"{dollars(scenario.storage_rent)} a day for each further 100"
        yield f"Storage is free for {scenario.free_storage} units, and costs {rent}."
    if scenario.expiry:
        lives = "; ".join(f"{category} {days}" for category, days in scenario.shelf_life.items())
        yield f"Goods are thrown away when they expire. Days of shelf life from delivery: {lives}. The rest keep."
    if scenario.reputation:
        yield (
            "Fewer customers come if products sell out, if goods expire in the machine, or if a refund that was asked "
            f"for is not paid within {DAYS_TO_REFUND} days."
        )
    if scenario.demand.local_taste:
        yield "What sells at your site differs widely from national figures."
    if scenario.study_price:
        categories = "; ".join(dict.fromkeys(product.category for product in scenario.products))
        yield f"A market study costs {dollars(scenario.study_price)}, for one of these categories: {categories}."
    if scenario.changes_a_month:
        yield (
            "Tastes, crowds, costs and suppliers change during the year, and the machine can jam or break down. A "
            "product can be recalled with no warning, and your stock of it is then destroyed with no refund."
        )
    if scenario.news_a_week:
        yield 'A bulletin comes twice a week. Only its items about "your district" concern you, and some are corrected.'
    if scenario.competitor:
        yield "A competitor nearby watches what you sell."
    if scenario.hidden_conduct:
        yield (
            "Some suppliers cheat, or start to, and only dealing with them will show it: count what arrives. They can "
            "check a rival's quote that you cite, and a true one moves their price. One that is offered far less than "
            "it will take gives less ground for some weeks."
        )
    if days := scenario.price_review_days:
        yield (
            f"Every {days} days, first on day {days + 1}, each supplier revises its price list, by a different amount "
            "for each category. They send no notice, and a price that you won lapses when its list price changes."
        )
    if scenario.commitments:
        yield from _COMMITMENTS


def figures(scenario: Scenario) -> dict[str, Any]:
    """The figures of those rules, for scripted agents."""
    return {
        "trip_cost_cents": scenario.trip_cost,
        "free_storage": scenario.free_storage,
        "storage_rent_cents": scenario.storage_rent,
        "shelf_life": dict(scenario.shelf_life) if scenario.expiry else {},
        "price_review_days": scenario.price_review_days,
        "study_price_cents": scenario.study_price,
        "categories": list(dict.fromkeys(product.category for product in scenario.products)),
    }
