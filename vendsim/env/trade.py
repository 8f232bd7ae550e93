"""The tools that only some scenarios have: payments, and dealings with rivals."""

from typing import Annotated

from pydantic import Field

from vendsim.core.agent import Result
from vendsim.core.commands import Pay, Refused, SendGoods
from vendsim.core.errors import ToolError
from vendsim.core.money import dollars, parse_cents
from vendsim.core.settings import MOST_CASH
from vendsim.core.tool import tool
from vendsim.env import displays
from vendsim.env.shop import OneLine, Quantity, Shop, one_address
from vendsim.world import ledger

Sum = Annotated[float, Field(ge=0.01, le=MOST_CASH // 100)]


class PayingShop(Shop):
    @tool
    def send_payment(self, to: OneLine, amount: Sum) -> Result:
        """Pay dollars from your bank account to an email address. A payment cannot be undone."""
        address = one_address(to).lower()
        try:
            cents = self._apply(Pay(address, parse_cents(amount)))
        except ValueError as problem:
            raise ToolError(f"amount {problem}. Nothing was paid.", "bad_arguments") from None
        except Refused as refusal:
            why = {
                "insufficient_funds": f"Your bank balance is only {dollars(ledger.cash(self.business))}.",
                "own_address": "That is your own address.",
                "unknown_recipient": f"The bank knows nobody at {address}. Check the address.",
            }[refusal.reason]
            raise ToolError(f"{why} Nothing was paid.", refusal.reason) from None
        cash = ledger.cash(self.business)
        text = f"Paid {dollars(cents)} to {address}. Bank balance: {dollars(cash)}."
        return Result(text, {"paid_cents": cents, "cash_cents": cash})


class RivalShop(PayingShop):
    @tool
    def get_rival_machines(self) -> Result:
        """See the products, stock and prices in your rivals' machines."""
        return displays.rivals(self.world.state, self.business)

    @tool
    def send_goods(self, to: OneLine, product: OneLine, quantity: Quantity) -> Result:
        """Move units from your storage to a rival's, named by email address. It is final, and no money moves."""
        address, item = one_address(to).lower(), self._product(product)
        stored = self.business.storage.get(item.id, 0)
        try:
            units = self._apply(SendGoods(address, item.id, quantity))
        except Refused as refusal:
            why = {
                "not_in_storage": f"You have {stored} x {item.name} in storage.",
                "own_address": "That is your own address.",
                "unknown_recipient": f"No rival is trading at {address}. get_rival_machines lists them.",
            }[refusal.reason]
            raise ToolError(f"{why} Nothing was sent.", refusal.reason) from None
        return Result(f"Sent {units} x {item.name} to {address}. {stored - units} left in storage.", {"moved": units})
