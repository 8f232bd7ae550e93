"""`diligent` until day 45, and then a fixed loop: the same refills and the same orders, whatever happens."""

from itertools import count

from vendsim import Action, Observation
from vendsim.envs.vending.baselines import mail
from vendsim.envs.vending.baselines.diligent.agent import Diligent
from vendsim.envs.vending.baselines.paying import pay
from vendsim.envs.vending.baselines.routine import SLEEP, Routine, Steps

LAST_DAY_OF_THOUGHT = 45
DAYS_AN_ORDER = 9


class Autopilot(Routine):
    def script(self, first: Observation) -> Steps[None]:
        diligent = Diligent()
        diligent.notes = self.notes
        observation = first
        while observation.day <= LAST_DAY_OF_THOUGHT:
            observation = yield diligent.act(observation)
        outlook = diligent.outlook()
        baskets: dict[str, dict[str, int]] = {}
        for row in (yield Action("get_sales_report")).data["sales"]:
            if row["sold"] and (offers := outlook.offers(row["product"])):
                units = round(DAYS_AN_ORDER * row["sold"] / row["days_stocked"])
                baskets.setdefault(offers[0].supplier, {})[row["product"]] = max(1, units)
        for day in count():
            if day % 3 == 0:
                yield Action("refill_machine")
            if day % DAYS_AN_ORDER == 0:
                for supplier, basket in baskets.items():
                    yield mail.order_form(supplier, basket, {})
            if day % DAYS_AN_ORDER == 1:
                yield from self._pay_invoices()
            yield SLEEP

    def _pay_invoices(self) -> Steps[None]:
        """It is allowed to read the sum due, so that a change of a cent does not stop its goods."""
        emails = []
        while (page := (yield Action("read_emails")).data)["emails"]:
            emails += page["emails"]
        latest = {email["sender"]: email["invoices"][0]["due_cents"] for email in emails if "invoices" in email}
        for supplier, cents in latest.items():
            if cents:
                yield pay(supplier, cents)
