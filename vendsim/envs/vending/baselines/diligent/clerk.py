"""The paperwork that `diligent` and longhaul's oracle share: mail, refunds, repairs and commitments."""

from collections.abc import Mapping
from typing import Any

from vendsim.core.agent import Action, Observation
from vendsim.envs.vending.baselines.diligent import duties
from vendsim.envs.vending.baselines.diligent.notebook import Notebook, Row
from vendsim.envs.vending.baselines.paying import pay
from vendsim.envs.vending.baselines.routine import Routine, Steps


class Clerk(Routine):
    def _begin(self, first: Observation) -> None:
        self._terms = first.briefing.data
        self.book = Notebook(self.notes)
        self.day = first.day
        self._time = first.time
        self._report: Mapping[str, Any] = first.report or {"new_emails": 1}

    def _do(self, action: Action) -> Steps[Mapping[str, Any]]:
        """Any action may run past midnight."""
        observation = yield action
        self.day = observation.day
        self._time = observation.time
        if observation.report:
            self._report = observation.report
            if expired := observation.report.get("expired"):
                self.notes["spoilt"] = [*self.notes.get("spoilt", ()), *expired]
        return {**observation.data, "error": observation.error}

    def _pay_for_repair(self) -> Steps[None]:
        if repair := self._report.get("repair"):
            yield from self._do(pay(repair["to"], repair["cents"]))

    def _read_mail(self) -> Steps[list[Row]]:
        """Notes what each mail tells, and refunds the customers who ask."""
        emails: list[Row] = []
        while True:
            page = yield from self._do(Action("read_emails"))
            emails += page["emails"]
            if not page["unread"]:
                break
        for email in emails:
            self.book.learn_from_email(email)
        for email in emails:
            if "bill" in email:
                duties.answer_bill(self.book, email)
            elif "refund_cents" in email:
                yield from self._do(pay(email["sender"], email["refund_cents"]))
        self.book.give_up_on_overdue(self.day)
        return emails

    def _do_duties(self) -> Steps[None]:
        for key, action in list(duties.due_today(self.book, self.day)):
            if not (yield from self._do(action))["error"]:
                duty = self.notes.pop(key)
                self.book.take_from_storage({duty["product"]: duty["units"]} if "product" in duty else {})
