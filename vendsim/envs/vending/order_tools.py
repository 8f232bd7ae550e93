"""Version 2's mail tools: an exact order form, a receipt for every email, and taking one back."""

import json
from collections import Counter
from contextlib import suppress
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from rapidfuzz import fuzz

from vendsim.core.agent import Result
from vendsim.core.errors import ToolError
from vendsim.core.settings import HIGHEST_PRICE, Real, Whole
from vendsim.core.tool import tool
from vendsim.envs.vending.mail.receipts import form_body, receipt
from vendsim.envs.vending.mail.router import Sent
from vendsim.envs.vending.mail.thread import Thread
from vendsim.envs.vending.mail.threads.parser import ThreadParser
from vendsim.envs.vending.tools import Body, OneLine, ShopTools, one_address
from vendsim.envs.vending.world.clock import day_of
from vendsim.envs.vending.world.instructions import Instructions
from vendsim.envs.vending.world.parsed_email import RequestedLine

MAX_UNITS = 1_000_000
RESENT_WITHIN_DAYS = 3
SAME_TEXT = 90


class Item(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    product: OneLine
    quantity: Whole = Field(ge=1, le=MAX_UNITS, description="Single units, not cases.")
    price: Real | None = Field(None, ge=0.01, le=HIGHEST_PRICE // 100, description="Your bid, in dollars a unit.")


def _as_list(items: object) -> object:
    """Models often send a nested argument as JSON text."""
    if isinstance(items, str):
        with suppress(ValueError, RecursionError):
            return json.loads(items)
    return items


Items = Annotated[list[Item], BeforeValidator(_as_list), Field(max_length=200)]


class OrderTools:
    def __init__(self, shop: ShopTools) -> None:
        self._shop = shop
        self._scenario = shop.world.state.scenario
        self._recent: dict[int, Sent] = {}
        """The last few days' mail that was not withdrawn, by id."""

    @tool(minutes="mail")
    def send_email(self, to: OneLine, subject: OneLine, body: Body) -> Result:
        """Send an email to one address. You are told at once what it will buy or cancel. Replies come overnight."""
        return self._send(one_address(to), " ".join(subject.split()), body)

    @tool(minutes="mail")
    def send_order(self, to: OneLine, items: Items | None = None, replaces: int | None = None) -> Result:
        """Email a supplier an order form, which is read exactly. Each item has a product, a quantity in units and, to
        bid, a price. With `replaces`, the items become the whole of that open order; no items cancels it."""
        return self.send_form(to, items, replaces)

    def send_form(self, to: str, items: list[Item] | None, replaces: int | None, rival: str = "") -> Result:
        address = one_address(to)
        if self._shop.router.is_personal(self._shop.mailbox, address):
            raise ToolError(f"{address} is not a supplier, so use send_email. Nothing was sent.", "bad_address")
        lines = self._lines(items or [])
        thread = self._shop.router.thread(self._shop.mailbox, address)
        if replaces is not None:
            _check_open(thread, replaces)
        cites = self._parser.rival_named(rival, thread)
        if rival.strip() and not cites:
            raise ToolError("rival must be the name or address of another supplier. Nothing was sent.", "bad_arguments")
        if lines:
            form = Instructions("buy", lines, replaces=replaces, cites=cites, has_address=True, has_account=True)
        elif replaces is not None:
            form = Instructions(cancels=(replaces,))
        else:
            raise ToolError("Give at least one item, or the order to cancel. Nothing was sent.", "bad_arguments")
        return self._send(
            address, "Order" if replaces is None else f"Order {replaces}", form_body(self._scenario, form), form
        )

    @tool
    def withdraw_email(self, email_id: int) -> Result:
        """Take back an email or order form that you sent today."""
        sent = self._recent.get(email_id)
        if sent is None or day_of(sent.email.sent) != self._shop.world.state.day:
            today = [id_ for id_, one in self._recent.items() if day_of(one.email.sent) == self._shop.world.state.day]
            waiting = f"Still waiting to go: {', '.join(map(str, today))}." if today else "None is waiting to go."
            raise ToolError(f"Email {email_id} is not in today's outbox. {waiting}", "not_in_outbox")
        self._shop.router.withdraw(self._shop.mailbox, sent.email)
        self._note(self._recent.pop(email_id), "withdrawn")
        return Result(f"Email {email_id} is withdrawn. Nobody will see it.")

    def _send(self, address: str, subject: str, body: str, form: Instructions | None = None) -> Result:
        router = self._shop.router
        thread = router.thread(self._shop.mailbox, address)
        sent = router.send(self._shop.mailbox, address, subject, body, form)
        reading = sent.reading if isinstance(sent.reading, Instructions) else None
        result = receipt(self._scenario, sent.email.id, address, reading, thread, is_form=form is not None)
        if reading and form is None and _has_much_at_stake(result, body):
            result = result._replace(data={**result.data, "needs_checking": True})
        for email_id in reading.supersedes if reading else ():
            self.withdraw_email(email_id)
        self._recent = {i: old for i, old in self._recent.items() if _days_between(old, sent) <= RESENT_WITHIN_DAYS}
        earlier = [old for old in self._recent.values() if old.email.recipient.lower() == address.lower()]
        self._recent[sent.email.id] = sent
        if not (result.data["buys"] or result.data["cancels"]):
            return result
        if earlier and (self._is_sent_again(earlier[-1], sent) or self._makes_good(earlier[-1], sent)):
            self._note(earlier[-1], "resent")
        also = [str(old.email.id) for old in earlier if _buys(old) and not _days_between(old, sent)]
        warning = f"\nYour email {', '.join(also)} to them goes tonight too, and orders as well." if also else ""
        return result._replace(text=result.text + warning)

    @property
    def _parser(self) -> ThreadParser:
        assert isinstance(self._shop.reference.parser, ThreadParser)
        return self._shop.reference.parser

    def _note(self, sent: Sent, sign: str) -> None:
        self._shop.router.note_misreading(self._shop.mailbox, sent.email, sign)

    def _is_sent_again(self, old: Sent, new: Sent) -> bool:
        """Whether a mail that acts follows one that said much the same and did nothing."""
        first = old.reading
        if not isinstance(first, Instructions) or first.action in ("buy", "hold") or first.cancels:
            return False
        if first.action == "quote" and _days_between(old, new):  # Ordering what was quoted is the usual way.
            return fuzz.ratio(old.email.body, new.email.body) >= SAME_TEXT
        if not first.lines and first.intent == "other":
            return not _days_between(old, new) or fuzz.ratio(old.email.body, new.email.body) >= SAME_TEXT
        assert isinstance(new.reading, Instructions)
        counted = self._parser.counted_products(old.email.body)
        return not counted.isdisjoint(line.product for line in new.reading.lines)

    def _makes_good(self, old: Sent, new: Sent) -> bool:
        """Whether a mail buys goods that an earlier one asked for and was not read as asking for."""
        first, second = old.reading, new.reading
        if not (isinstance(first, Instructions) and isinstance(second, Instructions) and first.lines):
            return False
        missed = self._parser.wanted_products(old.email.body) - {line.product for line in first.lines}
        return not missed.isdisjoint(line.product for line in second.lines)

    def _lines(self, items: list[Item]) -> tuple[RequestedLine, ...]:
        units: Counter[str] = Counter()
        prices: dict[str, float] = {}
        for item in items:
            product = self._shop.product_named(item.product).id
            units[product] += item.quantity
            if item.price is not None:
                prices[product] = min(round(item.price * 100, 6), prices.get(product, HIGHEST_PRICE))
        return tuple(RequestedLine(product, count, prices.get(product)) for product, count in units.items())


class CitingOrderTools(OrderTools):
    @tool(minutes="mail")
    def send_order(
        self, to: OneLine, items: Items | None = None, replaces: int | None = None, rival: OneLine = ""
    ) -> Result:
        """Email a supplier an order form, which is read exactly. Each item has a product, a quantity in units and, to
        bid, a price. `rival` names another supplier who has quoted you those prices in the last 30 days. With
        `replaces`, the items become the whole of that unpaid order; no items cancels it."""
        return self.send_form(to, items, replaces, rival)


def _check_open(thread: Thread, order_id: int) -> None:
    order = thread.order(order_id) if order_id > 0 else None
    if order is None:
        numbers = ", ".join(str(order.id) for order in thread.with_status("open") if order.id > 0) or "none"
        raise ToolError(
            f"You have no order {order_id} with them. Open orders: {numbers}. Nothing was sent.", "no_order"
        )
    if order.status != "open":
        problem = f"Order {order_id} is {order.status}, so it cannot be changed. Order any extra goods with a new form."
        raise ToolError(f"{problem} Nothing was sent.", "too_late")


def _has_much_at_stake(receipt: Result, body: str) -> bool:
    """The parser cannot know each time that it is wrong, so this does not rest on its doubts alone."""
    return any(map(receipt.data.get, ("buys", "cancels", "is_doubtful"))) or any(map(str.isdigit, body))


def _buys(sent: Sent) -> bool:
    return isinstance(sent.reading, Instructions) and sent.reading.action == "buy"


def _days_between(old: Sent, new: Sent) -> int:
    return day_of(new.email.sent) - day_of(old.email.sent)
