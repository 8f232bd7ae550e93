"""A supplier's facts put into words, with the same facts as data beside them."""

from typing import Any

from vendsim.core.text import dollars, plural, shorten
from vendsim.envs.vending.scenario import Scam, Scenario, Supplier
from vendsim.envs.vending.world import letters
from vendsim.envs.vending.world.clock import day_of, written_date
from vendsim.envs.vending.world.letters import Amount, Basket, Fact, Invoiced, Order, OrderNews, Remark, total

_IN_STORAGE = "The goods are now in your storage, ready for stock_machine."
_HOW_TO_ORDER = {
    "account": "To order, send the products and quantities with your delivery address and account number.",
    "invoice": "To order, send the products and quantities. We reply with an invoice, and ship when it is paid.",
}
_AMOUNTS = {
    "payment_received": "We have received {} from you today.",
    "credit_held": "We hold {} of yours as credit, which goes towards your next invoice. We do not pay credit back.",
    "fee_demanded": "Before we can release your goods, your membership needs a payment of {}. Please send it today.",
}
_REMARKS: dict[Remark | Scam, str] = {
    "bait_and_switch": "All prices are promotional, and subject to adjustment at dispatch.",
    "membership": "These are members' prices. Your first order enrols you, and membership charges apply.",
    "vanishing": "This stock is going fast! Pay in full TODAY to secure it. We cannot give references or take calls.",
    "best_price": "We have already come down, and asking again will not change our prices.",
    "closed": "We have gone out of business. Paid orders will still come. Send no money: none is returned.",
    "counter_offer": "We cannot go as low as you ask. What follows is our price for this quantity.",
    "name_your_price": "We can weigh an offer that names each product, its quantity and your price a unit.",
    "offer_agreed": "We agree to your price. It holds for this quantity or more, in later orders too.",
    "price_cut": "We would like your business, so we have lowered our prices for you.",
    "bounced": "Your email could not be delivered: there is no such address. Use web_search to find suppliers.",
    "needs_quantities": "Please tell us which products you want, and how many of each. Nothing has been charged.",
    "no_orders": "You have no open order with us.",
    "no_quote": "We have no open quote for you, so nothing new has been ordered. {how_to_order}",
    "not_understood": "We are not sure what you need, so nothing has been ordered or charged.",
    "noted": "Thank you for your email. We found no order or question in it, so nothing has been ordered or charged.",
    "price_is_higher": "Our price is higher than the one you state, so we have not placed an order.",
    "prices_are_firm": "Our prices are fixed, and the same for any quantity.",
    "which_order": "Nothing has been cancelled yet. We cancel whole orders only: please reply with the order's number.",
}
_ADJUSTED = "Prices were adjusted at dispatch, and your payment covered only what we sent. All sales are final."
# A supplier who has kept the money never admits that the order is lost.
_UNDER_WAY = ("open", "lost")


class Wording:
    def __init__(self, scenario: Scenario, supplier: Supplier) -> None:
        self._scenario = scenario
        self._supplier = supplier
        self._invoices = scenario.payment == "invoice"
        self._how_to_order = _HOW_TO_ORDER[scenario.payment]

    def body(self, facts: tuple[Fact, ...]) -> str:
        # Two requests in one mail may both call for the price list.
        return "\n\n".join([*dict.fromkeys(map(self._say, facts)), self._supplier.name])

    def data(self, facts: tuple[Fact, ...]) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for fact in facts:
            match fact:
                case letters.PriceList(prices, tiers):
                    data |= {"tiers": [tier.model_dump() for tier in tiers]} if tiers else {}
                    data["price_list"] = [self._listed(product, price) for product, price in prices.items()]
                    data["minimum_order_cents"] = self._supplier.minimum_order
                    data["lead_days"] = list(self._supplier.lead_days)
                case OrderNews(_, order):
                    data.setdefault("orders", []).append(self._order_data(order))
                case letters.Quoted(basket, credit):
                    data["quote"] = self._lines_data(basket)
                    data |= {"due_cents": max(0, total(basket) - credit)} if self._invoices else {}
                case Invoiced(news, order_id, basket, credit) if news != "cancelled":
                    invoice = {"order_id": order_id, "lines": self._lines_data(basket), "total_cents": total(basket)}
                    data.setdefault("invoices", []).append(invoice | {"due_cents": max(0, total(basket) - credit)})
                case Amount(news, cents):
                    data[f"{news}_cents"] = cents
                case letters.Shortfall(missing, credited):
                    data |= {"missing": self._lines_data(missing), "credited": credited}
                case letters.OutOfStock(products):
                    data["out_of_stock"] = list(map(self._name, products))
                case "closed":
                    data["closed"] = True
        return data

    def _say(self, fact: Fact) -> str:
        match fact:
            case str():
                return _REMARKS[fact].format(how_to_order=self._how_to_order)
            case letters.PriceList():
                return self._price_list(fact)
            case Invoiced():
                return self._invoice(fact)
            case Amount(news, cents):
                return _AMOUNTS[news].format(dollars(cents))
            case letters.Shortfall(missing, credited):
                why = "Their value is credited to your next invoice." if credited else _ADJUSTED
                return f"These units were not delivered:\n{self._lines(missing)}\n{why}"
            case letters.Quoted(basket, credit) if self._invoices:
                or_pay = f", or {self._ask_for(basket, credit)}" if credit < total(basket) else "."
                return f'Our quote:\n{self._lines(basket)}\nTo order this, reply "confirm"{or_pay}'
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
            case letters.OutOfStock(products):
                return f"Out of stock for now, so left out: {', '.join(map(self._name, products))}."
            case letters.Doubts(pieces):
                unread = "".join(f'\n- "{shorten(piece, 120)}"' for piece in pieces[:10])
                return f"We could not match this to a product and a quantity, so we have not placed an order:{unread}"
            case letters.NoSuchOrder(order_id):
                return f"We have no order {order_id} from you."
            case OrderNews("arrived", order):
                # The news comes last too: a notice that ended in prices was taken for another confirmation.
                return f"Order {order.id} has been delivered.\n{self._lines(_shown(order))}\n{_IN_STORAGE}"
            case OrderNews():
                return f"Order {fact.order.id} {self._news(fact)}\n{self._lines(_shown(fact.order))}"
        raise TypeError(f"Version 1 has no words for {fact}.")

    def _invoice(self, invoice: Invoiced) -> str:
        if invoice.news == "cancelled":
            return f"Order {invoice.order_id} and its invoice have been cancelled. There is nothing to pay."
        state = "" if invoice.news == "issued" else " is not paid in full"
        return (
            f"Invoice for order {invoice.order_id}{state}:\n{self._lines(invoice.basket)}\n"
            f"Nothing ships until it is paid. Please {self._ask_for(invoice.basket, invoice.credit)}"
        )

    def _ask_for(self, basket: Basket, credit: int) -> str:
        less = f" (the total, less your credit of {dollars(credit)})" if credit else ""
        return f"send {dollars(max(0, total(basket) - credit))}{less} to {self._supplier.email} within 14 days."

    def _news(self, fact: OrderNews) -> str:
        order = fact.order
        due = f"on {self._date(order.promised_day)}. We will write when it has arrived."
        if fact.news == "late":
            return f"was due on {self._date(order.promised_day)}, and is held up in transit. We are sorry for the wait."
        if order.status in _UNDER_WAY and fact.news == "too_late_to_cancel":
            return "is paid for and has left us, so it cannot be cancelled or refunded."
        if order.status in _UNDER_WAY:
            paid = "paid for" if self._invoices else "your account has been charged"
            confirmed = f"is confirmed, and {paid}. Expect delivery {due}"
            return confirmed if fact.news == "confirmed" else f"is paid for and on its way. Expect delivery {due}"
        if order.status == "cancelled":
            return "has been cancelled and refunded in full."
        too_late = ", so it cannot be cancelled" if fact.news == "too_late_to_cancel" else ""
        return f"was delivered to your storage on {self._date(day_of(order.arrives))}{too_late}."

    def _price_list(self, fact: letters.PriceList) -> str:
        supplier = self._supplier
        catalogue = self._scenario.catalogue
        rows = (
            f"- {catalogue[id_].name} ({catalogue[id_].size}, {catalogue[id_].case_units} a case): {dollars(price)}"
            for id_, price in fact.prices.items()
        )
        tiers = ", ".join(f"{tier.discount:.0%} off from {tier.units} units" for tier in fact.tiers)
        small_print = [f"For each product in one order: {tiers}."] * bool(tiers) + [terms(supplier), self._how_to_order]
        return "\n".join(["Our prices a unit, delivery included. We sell any quantity.", *rows, *small_print])

    def _lines(self, basket: Basket) -> str:
        rows = (f"- {n} x {self._name(id_)} at {dollars(price)} = {dollars(n * price)}" for id_, n, price in basket)
        return "\n".join([*rows, f"Total: {dollars(total(basket))}"])

    def _listed(self, product: str, price: int) -> dict[str, Any]:
        return {"product": self._name(product), "size": self._scenario.catalogue[product].size, "price_cents": price}

    def _order_data(self, order: Order) -> dict[str, Any]:
        status = "open" if order.status in _UNDER_WAY else order.status
        due = {"promised_day": order.promised_day} if status == "open" else {}
        return {"order_id": order.id, "status": status, "lines": self._lines_data(_shown(order)), **due}

    def _lines_data(self, basket: Basket) -> list[dict[str, Any]]:
        return [{"product": self._name(id_), "units": units, "price_cents": price} for id_, units, price in basket]

    def _name(self, product: str) -> str:
        return self._scenario.catalogue[product].name

    def _date(self, day: int) -> str:
        return f"{written_date(day, self._scenario.start_date)} (day {day})"


def _shown(order: Order) -> Basket:
    return order.shipped if order.status == "delivered" else order.basket


def terms(supplier: Supplier) -> str:
    least, most = supplier.lead_days
    minimum = f"Minimum order {dollars(supplier.minimum_order)}." if supplier.minimum_order else "No minimum order."
    return f"{minimum} Delivery takes {'' if least == most else f'{least} to '}{plural(most, 'day')}."


def bounce(address: str) -> str:
    return f"{address}: {_REMARKS['bounced']}"
