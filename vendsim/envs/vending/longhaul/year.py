"""All that the seed fixes before day 1, a year at a time. A shorter run has the start of the same year."""

from collections import defaultdict
from typing import NamedTuple

from vendsim.core.settings import MAX_DAYS
from vendsim.envs.vending.events import Event
from vendsim.envs.vending.longhaul.changes import YEAR, changes_in, conduct_in
from vendsim.envs.vending.longhaul.commitments import Planner
from vendsim.envs.vending.longhaul.dice import Dice
from vendsim.envs.vending.longhaul.news import bulletins_in
from vendsim.envs.vending.longhaul.price_reviews import price_reviews
from vendsim.envs.vending.world.letters import Mailing
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.schedule import Schedule

# A run that is limited only by its messages is given this many.
YEARS_WITHOUT_A_LIMIT = 10


class Year(NamedTuple):
    events: list[Event]
    schedule: Schedule


def year_for(market: Market) -> Year:
    scenario = market.scenario
    last_day = min(scenario.max_days or YEARS_WITHOUT_A_LIMIT * YEAR, MAX_DAYS - 2 * YEAR)
    reviews = price_reviews(market, last_day)
    if not (scenario.changes_a_month or scenario.hidden_conduct or scenario.news_a_week or scenario.commitments):
        return Year(reviews, Schedule())
    events: list[Event] = []
    mail: dict[int, list[Mailing]] = defaultdict(list)
    planner = Planner(scenario, market.seed)
    for eve in range(0, last_day, YEAR):
        changes = changes_in(market, eve)
        events += [*conduct_in(market, eve), *(event for change in changes for event in change.events)]
        for day, message in [*planner.plan_year(eve), *bulletins_in(market, changes, eve)]:
            mail[day].append(message)
    # Shuffled, so that a mail's place in the post says nothing of whether it matters.
    post = {day: Dice(market.seed, "post", day).shuffled(messages) for day, messages in mail.items()}
    return Year([*events, *reviews], Schedule(planner.commitments, post, frozenset(planner.addresses)))
