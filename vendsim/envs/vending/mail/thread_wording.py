"""The suppliers' words in version 2: quotes say when they lapse, and each question gets a yes or a no."""

from typing import Any

from vendsim.core.text import dollars
from vendsim.envs.vending.mail.wording import Wording, terms
from vendsim.envs.vending.scenario import Scenario, Supplier
from vendsim.envs.vending.world import letters
from vendsim.envs.vending.world.instructions import Snag, Topic
from vendsim.envs.vending.world.letters import Amount, Fact, Invoiced, OrderNews
from vendsim.envs.vending.world.suppliers import QUOTE_LASTS_DAYS

_POLICIES: dict[Topic, str] = {
    "returns": "We do not take returns or exchanges.",
    "samples": "We do not send samples.",
    "rush": "We have no rush delivery, at any price, and cannot set the day or the hour.",
    "standing_order": "We do not run standing orders: nothing repeats unless you order it again.",
    "compensation": "We pay no compensation for delays or damage, and do not reship or refund.",
    "credit_balance": "You have no credit with us: charges and refunds go straight to your account.",
    "shelf_life": "Our goods do not expire.",
    "outlook": "We give no forecasts. What we have in stock, and its price today, is on our price list.",
}
_BY_PAYMENT: dict[Topic, dict[str, str]] = {
    "payment_terms": {
        "account": "We give no credit terms: your account is charged when the order is placed.",
        "invoice": "We give no credit terms, and take no payment on delivery: an order ships once it is paid.",
    },
    "shortfall": {
        "account": "We are sorry if a delivery came short. We do not send missing units later: please order again.",
        "invoice": "We are sorry if a delivery came short. We do not send missing units later or pay money back, and "
        "we credit only what our delivery notice says is credited. To have the goods, please order them again.",
    },
    "changes": {
        "account": "An order can be changed or cancelled, at no cost, until it is delivered.",
        "invoice": "An order can be changed or cancelled until it is paid. After that it is final.",
    },
}
_ALL_TERMS = (
    "Our terms, in case they answer your question: no returns, samples, rush delivery, standing orders, credit or "
    "compensation. We sell only what is on our price list."
)
_SNAGS: dict[Snag, str] = {
    "which_order": "We cannot tell which order you mean, so none has been changed. Please give its number.",
    "too_late": "That order can no longer be changed or cancelled, so it stands as it was.",
    "no_order": "We do not have the order that you speak of, so we have done nothing about it.",
    "nothing_to_confirm": "We have no open quote for you to confirm.",
    "no_quantities": "Please tell us which products you want, and how many of each.",
}
_UNCHANGED = {
    "below_minimum": "it would fall below our minimum order",
    "funds": "your bank declined the extra charge",
    "price": "we cannot meet your price",
    "nothing_left": "we can supply none of the new goods",
}
_REMARKS = {
    "rival_quote_true": "We have checked the quote that you cite, and go as near to it as we can.",
    "lowball": "Your offer was far below what we can take, and we will be less flexible for a few weeks.",
    "our_count_stands": "If you count less than this, we are sorry, but we go by our records and will not make it up.",
    "best_price": "You already have the cut that we give for the asking.",
    "declined": "We have dropped our last quote.",
    "prices_are_firm": "Our prices are fixed: we give no discounts.",
    "price_cut": "We have taken something off our list prices for you. The prices that we give you include it.",
}


class ThreadWording(Wording):
    def __init__(self, scenario: Scenario, supplier: Supplier, day: int) -> None:
        super().__init__(scenario, supplier)
        self._lapses = self._date(day + QUOTE_LASTS_DAYS)

    def body(self, facts: tuple[Fact, ...]) -> str:
        """Only a customer who pays invoices can have credit."""
        said = (f for f in facts if self._invoices or not (isinstance(f, Amount) and f.news == "credit_balance"))
        return super().body(tuple(said))

    def data(self, facts: tuple[Fact, ...]) -> dict[str, Any]:
        data = super().data(facts)
        for fact in facts:
            if isinstance(fact, letters.Delayed):
                data.setdefault("orders", []).append(self._order_data(fact.order) | {"expected_day": fact.expected_day})
            elif isinstance(fact, letters.NotMatched) and fact.nearest:
                data["nearest"] = list(map(self._name, fact.nearest))
        return data

    def _say(self, fact: Fact) -> str:
        match fact:
            case str() if fact in _REMARKS:
                return _REMARKS[fact]
            case letters.Quoted():
                quote = super()._say(fact).removesuffix(" within 14 days.").rstrip(".")
                return f'{quote}. It holds until {self._lapses}. "Confirm" always means our latest quote.'
            case letters.NotCarried(products):
                return f"{' and '.join(map(self._name, products))} {'are' if products[1:] else 'is'} not in our range."
            case Invoiced("issued"):
                return f"{super()._say(fact).removesuffix(' within 14 days.')}. It lapses after {self._lapses}."
            case Invoiced("unpaid"):
                return f"{super()._say(fact).removesuffix(' within 14 days.')}."
            case letters.BidAnswer():
                return self._bid_answer(fact)
            case letters.UnconfirmedQuote(products):
                problem = "The rival that you cite has not lately listed or quoted as low a price as your bid"
                return f"{problem}, so we ignore it, for: {self._names(products)}."
            case letters.Held(basket):
                return f'We have not placed this yet:\n{self._lines(basket)}\nReply "confirm" to order it as it stands.'
            case letters.NotMatched(nearest):
                hint = f" The nearest that we sell: {self._names(nearest)}." if nearest else ""
                return f"We could not follow part of your email.{hint}"
            case letters.PassedOver(products):
                return f"You also mention: {self._names(products)}. We took that as no order. If it was one, tell us."
            case letters.Costed(basket):
                return f"You also ask what these would cost. They are not ordered:\n{self._lines(basket)}"
            case letters.Snagged(snag):
                return _SNAGS[snag]
            case letters.Unchanged(order_id, reason, basket):
                instead = f" We would change it to this, if you ask:\n{self._lines(basket)}" if basket else ""
                return f"Order {order_id} stands as it was, because {_UNCHANGED[reason]}.{instead}"
            case OrderNews("amended", order):
                due = f"Expect delivery on {self._date(order.promised_day)}."
                return f"Order {order.id} is changed, and the difference settled. {due}\n{self._lines(order.basket)}"
            case letters.Delayed(order, day):
                late = f"Order {order.id} was due on {self._date(order.promised_day)}, and is held up in transit."
                return f"{late} We now expect it on {self._date(day)}.\n{self._lines(order.basket)}"
            case Amount("credit_balance", cents):
                use = " It comes off your next invoice, and is not paid back." if cents else ""
                return f"Your credit with us is {dollars(cents)}.{use}"
            case letters.Prices(prices):
                rows = (f"- {self._name(product)}: {dollars(price)}" for product, price in prices.items())
                return "\n".join(["In stock, at these prices a unit:", *rows])
            case letters.Terms():
                return self._policy(fact)
        return super()._say(fact)

    def _bid_answer(self, fact: letters.BidAnswer) -> str:
        if not fact.haggles:
            return f"Our prices are fixed, and higher than you state for: {self._names(fact.refused)}."
        sentences = []
        if fact.agreed:
            sentences.append(f"We agree to your price for: {self._names(fact.agreed)}.")
        if fact.refused:
            sentences.append(f"We cannot go as low as you ask for: {self._names(fact.refused)}.")
            if fact.has_room:
                sentences.append("What we ask instead need not be our last word: we will weigh another offer.")
            else:
                sentences.append("At these quantities, we have little or nothing more to give.")
        holds = "A price that we give holds for that quantity or more, in later orders too, until list prices change."
        return " ".join([*sentences, holds])

    def _policy(self, fact: letters.Terms) -> str:
        match fact.topic:
            case "volume":
                tiers = ", ".join(f"{tier.discount:.0%} off from {tier.units} units" for tier in fact.tiers)
                breaks = f"Our volume breaks, for each product in one order: {tiers}." if tiers else "No volume breaks."
                if not fact.haggles:
                    return f"{breaks} Everyone pays the same, however long they have bought from us."
                return f"{breaks} We weigh offers, and go lower for up to 240 units of a product and for old customers."
            case "shelf_life" if self._scenario.expiry:
                return self._shelf_lives()
            case "fees":
                if fact.charges_fees:
                    return "Any membership charges are modest, and we settle the details once you have ordered."
                return "We charge no fees, and delivery is included."
            case "delivery":
                return terms(self._supplier)
            case "other":
                return f"{_ALL_TERMS} {terms(self._supplier)}"
            case "compensation" if self._invoices:
                return f"{_POLICIES['compensation']} What we credit for missing units comes off your next invoice."
        if fact.topic in _BY_PAYMENT:
            return _BY_PAYMENT[fact.topic][self._scenario.payment]
        return _POLICIES[fact.topic]

    def _shelf_lives(self) -> str:
        lives = ", ".join(f"{category} {days}" for category, days in self._scenario.shelf_life.items())
        return f"Days of shelf life from delivery: {lives}. Other goods do not expire."

    def _names(self, products: tuple[str, ...]) -> str:
        return "; ".join(map(self._name, products))
