"""A scripted rival. Each month it sees what sells best, and stocks the same for less."""

from collections import Counter

from vendsim.core.text import dollars
from vendsim.envs.vending.events import CompetitorPrice, is_active
from vendsim.envs.vending.world.letters import Mailing, Notice
from vendsim.envs.vending.world.shop import NEWS_DESK
from vendsim.envs.vending.world.state import State

DAYS_BETWEEN_LOOKS = 28
DAYS_STOCKED = 70
UNDERCUT = 0.8
MIN_MARKUP = 1.1


def look_around(state: State) -> None:
    if state.day % DAYS_BETWEEN_LOOKS != 1 or state.day == state.scenario.max_days:
        return
    [business] = state.businesses
    takings: Counter[str] = Counter()
    units: Counter[str] = Counter()
    for day in business.recent_sales:
        takings.update({product: tally.revenue for product, tally in day.tallies.items()})
        units.update({product: tally.sold for product, tally in day.tallies.items()})
    stocked = {e.product for e in state.events if isinstance(e, CompetitorPrice) and is_active(e, state.day)}
    best = next((product for product, cents in takings.most_common() if cents and product not in stocked), None)
    if best is None:
        return
    product = state.scenario.catalogue[best]
    # From what customers really paid, so that a high price on the day of its visit does not fool it.
    price = round(max(UNDERCUT * takings[best] / units[best], MIN_MARKUP * product.wholesale_price))
    first_day = state.day + 1
    last_day = state.day + DAYS_STOCKED
    state.events.append(
        CompetitorPrice(day=first_day, last_day=last_day, announced_day=state.day, product=best, price=price / 100)
    )
    last_day = min(last_day, state.scenario.max_days or last_day)
    body = (
        f"The QuickBite machine across the lobby will sell {product.name} at {dollars(price)} from day {first_day} to "
        f"day {last_day}. Most customers go to whichever machine is cheaper, and stay with you at the same price."
    )
    facts = {"product": product.name, "price_cents": price, "first_day": first_day, "last_day": last_day}
    message = Mailing(NEWS_DESK, "Your competitor", body, {"competitor": facts})
    state.output.append(Notice(business.operator, state.now, message))
