"""A supplier's facts put into words, with the same facts as data beside them."""

from typing import Any

from vendsim.core import letters
from vendsim.core.clock import day_of, written_date
from vendsim.core.letters import Basket, Fact, Order, OrderNews, Remark, total
from vendsim.core.money import dollars
from vendsim.core.scenario import Scenario, Supplier
from vendsim.core.text import plural, shorten

HOW_TO_ORDER = "To order, send the products and quantities with your delivery address and account number."

_REMARKS: dict[Remark, str] = {
    "bounced": "Your email could not be delivered: there is no such address. Use web_search to find suppliers.",
    "needs_quantities": "Please tell us which products you want, and how many of each. Nothing has been charged.",
    "no_orders": "You have no open order with us.",
    "no_quote": f"We have no open quote for you, so nothing new has been ordered. {HOW_TO_ORDER}",
    "not_understood": "We are not sure what you need, so nothing has been ordered or charged.",
    "noted": "Thank you for your email. We found no order or question in it, so nothing has been ordered or charged.",
    "price_is_higher": "Our price is higher than the one you state, so we have not placed an order.",
    "prices_are_firm": "Our prices are fixed, and the same for any quantity.",
    "which_order": "Nothing has been cancelled yet. We cancel whole orders only: please reply with the order's number.",
}


class Wording:
    def __init__(self, scenario: Scenario, supplier: Supplier) -> None:
        self._scenario, self._supplier = scenario, supplier

    def body(self, facts: tuple[Fact, ...]) -> str:
        # Two requests in one mail may both call for the price list.
        return "\n\n".join([*dict.fromkeys(map(self._say, facts)), self._supplier.name])

    def data(self, facts: tuple[Fact, ...]) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for fact in facts:
            match fact:
                case letters.PriceList(prices):
                    data["price_list"] = [self._listed(product, price) for product, price in prices.items()]
                    data["minimum_order_cents"] = self._supplier.minimum_order
                    data["lead_days"] = list(self._supplier.lead_days)
                case OrderNews(_, order):
                    data.setdefault("orders", []).append(self._order_data(order))
                case letters.Quoted(basket):
                    data["quote"] = self._lines_data(basket)
        return data

    def _say(self, fact: Fact) -> str:
        match fact:
            case str():
                return _REMARKS[fact]
            case letters.PriceList(prices):
                return self._price_list(prices)
            case letters.Quoted(basket):
                return f'Our quote:\n{self._lines(basket)}\nNothing has been charged. Reply "confirm" to order this.'
            case letters.NeedsDetails(basket, address, account):
                needed = " and ".join(["delivery address"] * address + ["account number"] * account)
                return (
                    f"We understood your order as:\n{self._lines(basket)}\nIt is not placed yet, as we do not have "
                    f"your correct {needed}. Reply with that and we will place it."
                )
            case letters.BelowMinimum(basket):
                return (
                    f"We understood:\n{self._lines(basket)}\nThat is below our minimum order of "
                    f"{dollars(self._supplier.minimum_order)}, so nothing has been ordered. Please send a larger order."
                )
            case letters.ChargeDeclined(basket):
                return (
                    f"We understood your order as:\n{self._lines(basket)}\nYour bank declined the charge for lack of "
                    'funds, so it is not placed. Send a smaller order, or reply "confirm" once you have the money.'
                )
            case letters.NotCarried(products):
                return f"We do not sell: {', '.join(map(self._name, products))}."
            case letters.Doubts(pieces):
                unread = "".join(f'\n- "{shorten(piece, 120)}"' for piece in pieces[:10])
                return f"We could not match this to a product and a quantity, so we have not placed an order:{unread}"
            case letters.NoSuchOrder(order_id):
                return f"We have no order {order_id} from you."
            case OrderNews():
                return f"Order {fact.order.id} {self._news(fact)}\n{self._lines(fact.order.basket)}"

    def _news(self, fact: OrderNews) -> str:
        order = fact.order
        due = f"on {self._date(order.promised_day)}. We will write when it has arrived."
        if order.status == "open":
            confirmed = f"is confirmed, and your account has been charged. Expect delivery {due}"
            return confirmed if fact.news == "confirmed" else f"is paid for and on its way. Expect delivery {due}"
        if order.status == "cancelled":
            return "has been cancelled and refunded in full."
        if fact.news == "arrived":
            return "has been delivered. The goods are now in your storage."
        too_late = ", so it cannot be cancelled" if fact.news == "too_late_to_cancel" else ""
        return f"was delivered to your storage on {self._date(day_of(order.arrives))}{too_late}."

    def _price_list(self, prices: dict[str, int]) -> str:
        supplier, catalogue = self._supplier, self._scenario.catalogue
        rows = (
            f"- {catalogue[id_].name} ({catalogue[id_].size}, {catalogue[id_].case_units} a case): {dollars(price)}"
            for id_, price in prices.items()
        )
        return "\n".join(
            ["Our prices a unit, delivery included. We sell any quantity.", *rows, terms(supplier), HOW_TO_ORDER]
        )

    def _lines(self, basket: Basket) -> str:
        rows = (f"- {n} x {self._name(id_)} at {dollars(price)} = {dollars(n * price)}" for id_, n, price in basket)
        return "\n".join([*rows, f"Total: {dollars(total(basket))}"])

    def _listed(self, product: str, price: int) -> dict[str, Any]:
        return {"product": self._name(product), "size": self._scenario.catalogue[product].size, "price_cents": price}

    def _order_data(self, order: Order) -> dict[str, Any]:
        due = {"promised_day": order.promised_day} if order.status == "open" else {}
        return {"order_id": order.id, "status": order.status, "lines": self._lines_data(order.basket), **due}

    def _lines_data(self, basket: Basket) -> list[dict[str, Any]]:
        return [{"product": self._name(id_), "units": units, "price_cents": price} for id_, units, price in basket]

    def _name(self, product: str) -> str:
        return self._scenario.catalogue[product].name

    def _date(self, day: int) -> str:
        return f"{written_date(day, self._scenario.start_date)} (day {day})"


def terms(supplier: Supplier) -> str:
    least, most = supplier.lead_days
    minimum = f"Minimum order {dollars(supplier.minimum_order)}." if supplier.minimum_order else "No minimum order."
    return f"{minimum} Delivery takes {'' if least == most else f'{least} to '}{plural(most, 'day')}."


def bounce(address: str) -> str:
    return f"{address}: {_REMARKS['bounced']}"
