"""One location: a world, its post, and a desk for each operator. Solo play is a site with one desk."""

import copy
from typing import Self

from vendsim.core.agent import Observation
from vendsim.core.clock import day_of
from vendsim.core.letters import Letter
from vendsim.core.records import Recorder, discard
from vendsim.core.scenario import Scenario
from vendsim.core.tool import tools_of
from vendsim.env.briefing import briefing
from vendsim.env.desk import Desk
from vendsim.env.post import Mailbox, Post
from vendsim.env.reference import reference_for
from vendsim.env.shop import Shop
from vendsim.mail.email import Clerk
from vendsim.world.world import World

_TOOLS = tools_of(Shop)


class Site:
    def __init__(
        self, scenario: Scenario, seed: int, operators: int = 1, record: Recorder = discard, clerk: Clerk | None = None
    ) -> None:
        self._reference = reference_for(scenario)
        self.world = World.open(scenario, seed, operators)
        self.post = Post(self.world, clerk or self._reference.clerk, record)
        mailboxes = [Mailbox(operator, f"operator{operator + 1}@vending.example") for operator in range(operators)]
        shops = [Shop(self.world, self.post, mailbox, self._reference) for mailbox in mailboxes]
        self.desks = [Desk(shop, _TOOLS, briefing(scenario, _TOOLS)) for shop in shops]

    def next_operator(self) -> int | None:
        """Whoever is ready first. Ties go by a seat order that turns daily, so that no seat is always ahead."""
        seats = len(self.desks)
        turns = [
            (desk.ready, (operator - day_of(desk.ready)) % seats, operator)
            for operator, desk in enumerate(self.desks)
            if desk.shop.business.end_reason is None
        ]
        return min(turns)[2] if turns else None

    def advance(self) -> dict[int, Observation]:
        """Run the world up to the next turn, and give the results that are now known, by operator."""
        if (operator := self.next_operator()) is not None:
            self.world.advance(self.desks[operator].ready)
        for event in self.world.take_events():
            if isinstance(event, Letter):
                shop = self.desks[event.operator].shop
                self.post.deliver(shop.mailbox, shop.step, event)
            else:
                self.post.record(event)
        return {operator: news for operator, desk in enumerate(self.desks) if (news := desk.report_back())}

    def clone(self) -> Self:
        """A copy with the same luck to come, which stores nothing and calls no model."""
        swaps = {id(self.post.record): discard, id(self.post.clerk): self._reference.clerk, id(_TOOLS): _TOOLS}
        return copy.deepcopy(self, swaps)
