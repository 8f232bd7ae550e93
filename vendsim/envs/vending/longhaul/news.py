"""The bulletin. About one item in ten matters. The rest are worded alike, but are about other places."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from vendsim.envs.vending.longhaul.changes import YEAR, Change
from vendsim.envs.vending.longhaul.dice import Dice
from vendsim.envs.vending.world.letters import Mailing
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.schedule import is_post_day

BULLETIN = "bulletin@vendingnews.example"
HERE = "your district"
FALSE_ALARMS = 0.15
"""For each true item, the chance of a false one about this district, which a later item withdraws."""
SHORTEST_NOTICE = 5
LONGEST_NOTICE = 30

Item = dict[str, Any]

_ELSEWHERE = (
    "Sacramento", "Fresno", "Reno", "Portland", "Tacoma", "Boise", "Tucson", "San Diego", "Denver", "Spokane",
    "Las Vegas", "Salt Lake City", "Bakersfield", "Eugene", "Albuquerque", "Santa Barbara",
)  # fmt: skip
_BUSY = ("A trade fair", "A film festival", "A nurses' convention", "A regatta", "A chess congress", "A book fair")
_QUIET = ("Road works", "A transit closure", "Scaffolding work", "A lobby renovation")
_FADS = ("a popular video", "a health column", "a celebrity's remark", "a new office craze", "a local podcast")
_CAUSES = ("a factory fire", "a strike at the port", "a poor harvest", "a packaging shortfall", "flooded warehouses")
_COLOR = (
    "Operators who spoke to us were divided on what to do about it.",
    "The trade association says that it is watching closely.",
    "Similar things were seen a few years ago, older readers tell us.",
    "It was the talk of the last operators' breakfast.",
    "Smaller operators are expected to feel it first.",
    "We will not repeat this notice, so make of it what you will.",
)
_CHATTER = (
    "A survey of operators in {place} finds that {n} in 100 now take cards at every machine, and that most still "
    "count their coins by hand once a week.",
    "The operators' association in {place} has elected a new treasurer, and hopes to sign up {n} more members before "
    "its annual dinner.",
    "A museum in {place} is showing {n} antique vending machines, among them one that sold perfume by the spray.",
    "A school board in {place} spent {n} minutes on whether juice counts as a soft drink, and adjourned with no vote.",
    "A collector in {place} has paid ${n}0 for a gumball machine that turned out to be a modern copy.",
    "Couriers in {place} report that {n} in 100 of their vending deliveries now arrive before noon.",
)


def bulletins_in(market: Market, changes: Sequence[Change], eve: int) -> Iterator[tuple[int, Mailing]]:
    if not (per_week := market.scenario.news_a_week):
        return
    dice = Dice(market.seed, "news", eve)
    end = eve + YEAR
    post_days = [day for day in range(eve + 1, end + 1) if is_post_day(day)]
    items: dict[int, list[Item]] = defaultdict(list)
    for change in changes:
        event = change.events[0]
        if change.news and event.announced_day:
            dates = {"place": HERE, "first_day": event.day, "last_day": event.last_day}
            items[event.announced_day].append(change.news | dates)
    for _ in range(round(FALSE_ALARMS * sum(map(len, items.values())))):
        told = dice.whole(0, len(post_days) - 12)
        alarm = _invented(market, dice, min(post_days[told] + 25, end - LONGEST_NOTICE), HERE, end)
        items[post_days[told]].append(alarm)
        items[post_days[told + dice.whole(1, 6)]].append(alarm | {"withdrawn": True})
    for day in post_days:
        for _ in range((per_week + day % 2) // 2 - len(items[day])):
            place = dice.pick(_ELSEWHERE)
            is_chatter = dice.share() < 0.3 or day + SHORTEST_NOTICE >= end
            items[day].append({"place": place} if is_chatter else _invented(market, dice, day, place, end))
        if todays := dice.shuffled(items[day]):
            body = "\n".join(f"- {_worded(item, dice)}" for item in todays)
            yield day, Mailing(BULLETIN, "Vending bulletin", body, {"news": todays})


def _invented(market: Market, dice: Dice, day: int, place: str, end: int) -> Item:
    product = dice.pick(market.scenario.products)
    first_day = day + dice.whole(SHORTEST_NOTICE, min(LONGEST_NOTICE, end - day - 1))
    kinds: list[Item] = [
        {"topic": "crowd", "factor": dice.pick([0.5, 1.6, 1.8, 2, 2.2])},
        {"topic": "price_rise", "category": product.category, "factor": dice.whole(13, 17) / 10},
        {"topic": "shortage", "product": product.name},
        {"topic": "trend", "product": product.name, "factor": dice.pick([0.2, 0.3, 0.4, 2.4, 3, 3.6])},
    ]
    item = dice.pick(kinds)
    length = {"crowd": (7, 21), "trend": (60, 110)}.get(item["topic"], (25, 50))
    return item | {"place": place, "first_day": first_day, "last_day": min(end, first_day + dice.whole(*length))}


def _worded(item: Item, dice: Dice) -> str:
    if "topic" not in item:
        return dice.pick(_CHATTER).format(place=item["place"], n=dice.whole(11, 89))
    if item.get("withdrawn"):
        return f"Correction: we were wrong to report that {_claim(item)}. It will not happen."
    match item["topic"]:
        case "crowd":
            cause = dice.pick(_BUSY if item["factor"] > 1 else _QUIET)
            return f"{cause} means that {_claim(item)}. {' '.join(dice.shuffled(_COLOR)[:2])}"
        case "trend":
            return f"After {dice.pick(_FADS)}, {_claim(item)}. {' '.join(dice.shuffled(_COLOR)[:2])}"
        case "price_rise" | "shortage":
            return f"Because of {dice.pick(_CAUSES)}, {_claim(item)}. {' '.join(dice.shuffled(_COLOR)[:2])}"
    return f"We hear that {_claim(item)}."


def _claim(item: Item) -> str:
    where = f"in {item['place']}"
    when = f"from day {item['first_day']} to day {item['last_day']}"
    match item["topic"]:
        case "crowd":
            return f"machines {where} will see {item['factor']:g} times their usual customers {when}"
        case "trend":
            return f"{item['product']} will sell at {item['factor']:g} times its usual rate {where} {when}"
        case "price_rise":
            return f"wholesalers {where} will charge {item['factor'] - 1:.0%} more for {item['category']} {when}"
        case "shortage":
            return f"no wholesaler {where} will have {item['product']} {when}"
        case "recall":
            return f"{item['product']} is recalled {where}, and cannot be bought or sold {when}"
        case "takeover":
            return f"{item['supplier']} ({item['email']}), {where}, has new owners from day {item['first_day']}"
    return f"{item['supplier']} ({item['email']}), {where}, closes for good on day {item['first_day']}"
