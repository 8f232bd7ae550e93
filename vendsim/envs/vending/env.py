"""One location: a world, its post, and a desk for each operator. Solo play is a site with one desk."""

import copy
from typing import Self

from vendsim.core.agent import Observation
from vendsim.core.records import Recorder, discard
from vendsim.core.tool import tools_of
from vendsim.envs.vending.briefing import briefing
from vendsim.envs.vending.desk import Desk
from vendsim.envs.vending.mail.email import EmailParser
from vendsim.envs.vending.mail.router import MailRouter
from vendsim.envs.vending.reference import reference_for
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.tools import PaymentTools, RivalTools, ShopTools
from vendsim.envs.vending.world.clock import day_of
from vendsim.envs.vending.world.world import World

_TOOLS = {kind: tools_of(kind) for kind in (ShopTools, PaymentTools, RivalTools)}


class VendingEnv:
    def __init__(
        self,
        scenario: Scenario,
        seed: int,
        operators: int = 1,
        record: Recorder = discard,
        clerk: EmailParser | None = None,
    ) -> None:
        scenario.check_players(operators)
        self._reference = reference_for(scenario)
        self.world = World.open(scenario, seed, operators)
        self.post = MailRouter(self.world, clerk or self._reference.clerk, record)
        kind = RivalTools if scenario.rivals else PaymentTools if scenario.payment == "invoice" else ShopTools
        shops, tools = [kind(self.world, self.post, box, self._reference) for box in self.post.mailboxes], _TOOLS[kind]
        self.desks = [Desk(shop, tools, briefing(scenario, tools, seat, operators)) for seat, shop in enumerate(shops)]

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
            if isinstance(event, tuple):
                self.post.record(event)
            else:
                self.post.deliver(event)
        if len(self.desks) > 1:
            self.post.carry_between_operators()
        return {operator: news for operator, desk in enumerate(self.desks) if (news := desk.report_back())}

    def clone(self) -> Self:
        """A copy with the same luck to come, which stores nothing and calls no model."""
        swaps = {id(self.post.record): discard, id(self.post.clerk): self._reference.clerk}
        return copy.deepcopy(self, swaps | {id(tools): tools for tools in _TOOLS.values()})
