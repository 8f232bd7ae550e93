"""Planning a year's commitments: which stories are told, on which days, and which are never heard of again."""

import math
from collections.abc import Iterator

from vendsim.envs.vending.longhaul.changes import YEAR, staples
from vendsim.envs.vending.longhaul.dice import Dice
from vendsim.envs.vending.longhaul.firms import MANAGER, Firm, firms
from vendsim.envs.vending.longhaul.stories import DECKS, notice
from vendsim.envs.vending.longhaul.teller import CUE_DAYS, Dates, Story, Teller
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world.letters import Mailing
from vendsim.envs.vending.world.schedule import Commitment, Kind, post_day_from

IDLE_NOTICES_A_STORY = 0.1
MEDIAN_LAG = 50
LONGEST_LAG = 240
DAYS_TO_A_REVISION = (6, 40)


class Planner:
    def __init__(self, scenario: Scenario, seed: int) -> None:
        self.commitments: list[Commitment] = []
        self.addresses = {MANAGER} if scenario.commitments else set()
        self._scenario = scenario
        self._seed = seed
        self._staples = staples(scenario)
        self._firms = self._firms_that_take_payments()

    def plan_year(self, eve: int) -> Iterator[tuple[int, Mailing]]:
        """The needed ones are drawn first, so that the load does not change them."""
        per_kind = math.ceil(self._scenario.commitments / len(DECKS))
        # Only a story that waits for a later mail can come to nothing.
        cued: list[tuple[Kind, Story]] = []
        for kind, deck in DECKS.items():
            dice = Dice(self._seed, "commitments", kind, eve)
            # Each run of neighbouring lags gets one of every story, so that twins are balanced at every lag.
            stories = [story for _ in range(0, per_kind, len(deck)) for story in dice.shuffled(deck)]
            for place, story in enumerate(stories[:per_kind]):
                lag = _lag((place + dice.share()) / per_kind)
                yield from self._tell(kind, story, _dates(dice, eve, lag, story), dice, is_needed=True)
            cued += [(kind, story) for story in stories[:per_kind] if story.has_cue]
        dice = Dice(self._seed, "decoys", eve)
        for _ in range(round((self._scenario.commitment_load - 1) * per_kind * len(DECKS))):
            kind, story = dice.pick(cued)
            yield from self._tell(kind, story, _dates(dice, eve, _lag(dice.share()), story), dice, is_needed=False)
        dice = Dice(self._seed, "notices", eve)
        for _ in range(round(IDLE_NOTICES_A_STORY * self._scenario.commitment_load * per_kind * len(DECKS))):
            yield post_day_from(eve + dice.whole(2, YEAR - 3)), notice(next(self._firms), dice)

    def _firms_that_take_payments(self) -> Iterator[Firm]:
        """All of them do, or trying an address would show which firms are to matter."""
        for firm in firms(Dice(self._seed, "firms")):
            self.addresses.add(firm.address)
            yield firm

    def _tell(
        self, kind: Kind, story: Story, dates: Dates, dice: Dice, is_needed: bool
    ) -> Iterator[tuple[int, Mailing]]:
        number = len(self.commitments) + 1 if is_needed else None
        teller = Teller(
            number=number,
            kind=kind,
            story=story,
            firm=next(self._firms),
            other_firms=self._firms,
            details=self._scenario.commitment_details,
            dates=dates,
            dice=dice,
            staples=self._staples,
        )
        commitment = story.tell(teller)
        self.addresses.update(commitment.addresses)
        if is_needed:
            self.commitments.append(commitment)
        yield from ((day, message) for day, message in teller.mail if is_needed or message.role != "cue")


def _lag(quantile: float) -> int:
    """Even on a log scale below the median, and even in days above it, where good memories differ."""
    if quantile < 0.5:
        return round(math.pow(MEDIAN_LAG, 2 * quantile))
    return round(MEDIAN_LAG + (LONGEST_LAG - MEDIAN_LAG) * (2 * quantile - 1))


def _dates(dice: Dice, eve: int, lag: int, story: Story) -> Dates:
    """Mail comes only on post days, so a story with a cue takes at least a week."""
    if story.has_cue:
        lag = min(max(lag, CUE_DAYS + 3), LONGEST_LAG - 3)
    # The first fortnight has nothing due, while goods are on their way. The first post day is left for earlier mail.
    told = post_day_from(eve + dice.whole(max(5, 15 - lag), YEAR - lag - 8))
    earlier = post_day_from(max(eve + 1, told - dice.whole(*DAYS_TO_A_REVISION)))
    later = post_day_from(told + dice.whole(*DAYS_TO_A_REVISION))
    if story.has_cue:
        cue = post_day_from(told + lag - CUE_DAYS)
        return Dates(earlier=earlier, told=told, later=later, first=cue, due=cue + CUE_DAYS)
    first = told + max(1, lag - dice.whole(3, 8))
    return Dates(earlier=earlier, told=told, later=later, first=first, due=told + lag)
