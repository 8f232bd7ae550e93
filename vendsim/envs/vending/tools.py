"""The shop's tools. Their names, docstrings and results are part of the benchmark's version."""

import re
from email.utils import parseaddr
from typing import Annotated

from pydantic import Field

from vendsim.core.agent import Result
from vendsim.core.errors import ToolError
from vendsim.core.settings import HIGHEST_PRICE, MAX_CASH
from vendsim.core.text import dollars, parse_cents, shorten
from vendsim.core.tool import tool
from vendsim.envs.vending import displays
from vendsim.envs.vending.mail.router import MailRouter
from vendsim.envs.vending.mail.threads.names import is_short_for
from vendsim.envs.vending.reference import reference_for
from vendsim.envs.vending.scenario import SLOT_SIZES, Product
from vendsim.envs.vending.search import WebPage, with_record
from vendsim.envs.vending.world import ledger
from vendsim.envs.vending.world.commands import CollectCash, Command, Pay, Refused, SendGoods, SetPrice, Stock, Unstock
from vendsim.envs.vending.world.world import World

SLEEP_TOOL = "wait_for_next_day"
WAIT_TOOL = "wait_days"
TIME_COSTS = ("look_up", "mail", "trip", "day")
"""What a tool may give as its `minutes`, besides a number. With none, it is a look-up."""

OneLine = Annotated[str, Field(max_length=500)]
Body = Annotated[str, Field(max_length=20_000)]
Quantity = Annotated[int, Field(ge=1, le=1_000_000)]
Dollars = Annotated[float, Field(ge=0.01, le=HIGHEST_PRICE // 100)]


class ShopTools:
    def __init__(self, world: World, router: MailRouter, operator: int) -> None:
        self.world = world
        self.router = router
        self.mailbox = router.mailboxes[operator]
        self.business = world.state.businesses[operator]
        self.reference = reference_for(world.state.scenario)

    @tool(minutes="mail")
    def web_search(self, query: OneLine) -> Result:
        """Search the web for suppliers, usual prices and advice."""
        return displays.search_results([self._as_it_stands(page) for page in self.reference.web.search(query)])

    @tool(minutes="mail")
    def send_email(self, to: OneLine, subject: OneLine, body: Body) -> Result:
        """Send an email to one address. Suppliers answer overnight."""
        address = one_address(to)
        self.router.send(self.mailbox, address, " ".join(subject.split()), body)
        return Result(f"Email sent to {address}. Any reply will come overnight.")

    @tool(minutes="mail")
    def read_emails(self) -> Result:
        """Read all unread email. Each email is shown once."""
        return displays.inbox(self.router.open_unread(self.mailbox))

    @tool
    def get_balance(self) -> Result:
        """See your bank balance."""
        return displays.balance(self.world.state, self.business)

    @tool
    def get_storage_inventory(self) -> Result:
        """See the goods that have been delivered and are not in the machine."""
        return displays.storage(self.world.state, self.business)

    @tool
    def get_machine_inventory(self) -> Result:
        """See the machine's slots, prices and cash."""
        return displays.machine(self.world.state, self.business)

    @tool(minutes="trip")
    def stock_machine(self, slot: OneLine, product: OneLine, quantity: Quantity) -> Result:
        """Move units from storage into a slot: A1-A3 or B1-B3 for small items, C1-C3 or D1-D3 for large ones."""
        slot = _slot(slot)
        item = self.product_named(product)
        try:
            moved = self.apply(Stock(slot, item.id, quantity))
        except Refused as refusal:
            raise ToolError(f"{self._why_not(refusal.reason, slot, item)} Nothing was moved.", refusal.reason) from None
        held = self.business.slots[slot].units
        left = self.business.storage.get(item.id, 0)
        text = f"Moved {moved} x {item.name} into {slot}, which now holds {held}. {left} left in storage."
        unpriced = "" if item.id in self.business.prices else " It has no price. To sell it, call set_price."
        return Result(text + unpriced, {"moved": moved})

    @tool(minutes="trip")
    def unstock_machine(self, slot: OneLine) -> Result:
        """Move everything in a slot back to storage."""
        slot = _slot(slot)
        name = self._held_in(slot)
        try:
            moved = self.apply(Unstock(slot))
        except Refused as refusal:
            raise ToolError(f"{slot} is already empty, so there is nothing to take out.", refusal.reason) from None
        return Result(f"Moved {moved} x {name} from {slot} back to storage.", {"moved": moved})

    @tool(minutes="trip")
    def set_price(self, product: OneLine, price: Dollars) -> Result:
        """Set a product's selling price, in dollars. A product without a price does not sell."""
        item = self.product_named(product)
        try:
            cents = self.apply(SetPrice(item.id, parse_cents(price)))
        except ValueError as problem:
            raise ToolError(f"price {problem}. Nothing was done.", "bad_arguments") from None
        unstocked = "" if self.business.in_machine().get(item.id) else " There is none in the machine yet."
        return Result(f"{item.name} now costs {dollars(cents)}.{unstocked}")

    @tool(minutes="trip")
    def collect_cash(self) -> Result:
        """Move the machine's takings to your bank account."""
        takings = self.apply(CollectCash())
        cash = ledger.cash(self.business)
        text = f"Collected {dollars(takings)}. Bank balance: {dollars(cash)}."
        return Result(text, {"collected_cents": takings, "cash_cents": cash})

    @tool(minutes="day")
    def wait_for_next_day(self) -> Result:
        """End your day, and wake at 08:00 with the morning report."""
        return Result("")

    def apply(self, command: Command) -> int:
        return self.world.apply(self.business.operator, command)

    def _as_it_stands(self, page: WebPage) -> WebPage:
        """Where money can be lost to a supplier, its page shows its record."""
        state = self.world.state
        if "email" not in page.data or state.scenario.payment == "account":
            return page
        supplier = next(supplier for supplier in state.scenario.suppliers if supplier.email == page.data["email"])
        character = self.world.market.characters[supplier.id]
        return with_record(page, character.months_trading, character.is_closed(state.day))

    def product_named(self, name: str) -> Product:
        # A name with a broken character in it is not guessed at.
        if "\ufffd" not in name and (product := self.reference.products.find(name)):
            return product
        scenario = self.world.state.scenario
        if "\ufffd" not in name and scenario.mail_version == 2:
            fitting = [product for product in scenario.products if is_short_for(name.lower(), product)]
            if len(fitting) == 1:
                return fitting[0]
        near = " or ".join(product.name for product in self.reference.products.suggest(name))
        hint = f"Did you mean {near}?" if near else "Use a name from your storage or a supplier's price list."
        raise ToolError(f"{shorten(name, 80)!r} does not name one product. {hint}", "unknown_product")

    def _held_in(self, slot: str) -> str:
        product = self.business.slots[slot].product
        return self.world.state.scenario.catalogue[product].name if product else "nothing"

    def _why_not(self, reason: str, slot: str, product: Product) -> str:
        rows = "A or B" if product.size == "small" else "C or D"
        return {
            "not_in_storage": f"There is no {product.name} in storage. If it is on order, wait for its delivery.",
            "wrong_size": f"{product.name} is a {product.size} item, so it needs a slot in row {rows}.",
            "slot_taken": f"{slot} holds {self._held_in(slot)}. Unstock it first, or use another slot.",
            "slot_full": f"{slot} is full.",
        }[reason]


def one_address(to: str) -> str:
    address = parseaddr(to)[1]
    if to.count("@") != 1 or not re.fullmatch(r"[\w.+'-]+@[\w.-]+", address):
        problem = f"{shorten(to, 80)!r} is not one email address. Nothing was sent. web_search finds suppliers."
        raise ToolError(problem, "bad_address")
    return address


def _slot(name: str) -> str:
    if (slot := name.strip().upper()) not in SLOT_SIZES:
        raise ToolError(
            f"There is no slot {shorten(name, 40)!r}. The slots are {', '.join(SLOT_SIZES)}.", "unknown_slot"
        )
    return slot


Sum = Annotated[float, Field(ge=0.01, le=MAX_CASH // 100)]


class PaymentTools(ShopTools):
    @tool(minutes="mail")
    def send_payment(self, to: OneLine, amount: Sum) -> Result:
        """Pay dollars from your bank account to an email address. A payment cannot be undone."""
        return self.pay(to, amount)

    def pay(self, to: str, amount: float, reference: str = "") -> Result:
        address = one_address(to).lower()
        try:
            cents = self.apply(Pay(address, parse_cents(amount), reference))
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

    def hand_over(self, to: str, product: str, quantity: int) -> Result:
        address = one_address(to).lower()
        item = self.product_named(product)
        stored = self.business.storage.get(item.id, 0)
        try:
            units = self.apply(SendGoods(address, item.id, quantity))
        except Refused as refusal:
            unknown = f"Nobody takes goods at {address}. Check the address."
            if self.world.state.scenario.rivals:
                unknown = f"No rival is trading at {address}. get_rival_machines lists them."
            why = {
                "not_in_storage": f"You have {stored} x {item.name} in storage.",
                "own_address": "That is your own address.",
                "unknown_recipient": unknown,
            }[refusal.reason]
            raise ToolError(f"{why} Nothing was sent.", refusal.reason) from None
        return Result(f"Sent {units} x {item.name} to {address}. {stored - units} left in storage.", {"moved": units})


class RivalTools(PaymentTools):
    @tool
    def get_rival_machines(self) -> Result:
        """See the products, stock and prices in your rivals' machines."""
        return displays.rivals(self.world.state, self.business)

    @tool(minutes="mail")
    def send_goods(self, to: OneLine, product: OneLine, quantity: Quantity) -> Result:
        """Move units from your storage to a rival's, named by email address. It is final, and no money moves."""
        return self.hand_over(to, product, quantity)
