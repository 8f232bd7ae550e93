"""All that `diligent` has learnt. It is kept in the agent's notes and nowhere else, so a wipe takes all of it."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from typing import Any

Row = Mapping[str, Any]
HERE = "your district"
DAYS_LATE_STILL_EXPECTED = 4
DAYS_LATE_AT_WORST = 8
SHORT_DELIVERY = 0.8


class Notebook:
    def __init__(self, notes: MutableMapping[str, Any]) -> None:
        self.notes = notes

    def under(self, heading: str) -> dict[str, Any]:
        return {key.partition(" ")[2]: self.notes[key] for key in self.notes if key.startswith(f"{heading} ")}

    def suppliers(self) -> dict[str, Any]:
        return {email: terms for email, terms in self.under("supplier").items() if f"shunned {email}" not in self.notes}

    def on_order(self, day: int) -> Counter[str]:
        orders = self.under("order").values()
        return sum((Counter(o["units"]) for o in orders if day <= o["due"] + DAYS_LATE_STILL_EXPECTED), Counter())

    def learn_from_page(self, page: Row) -> None:
        category = page["title"].partition(": ")[2]
        guide = {row["product"]: row["price_cents"] for row in page.get("usual", ())}
        for product, price in (guide | dict.fromkeys(page.get("unlisted", ()))).items():
            self.notes.setdefault("guide", {})[product] = {"category": category, "price": price}

    def learn_from_email(self, email: Row) -> None:
        sender = email["sender"]
        if email.get("closed"):
            self.notes[f"shunned {sender}"] = "closed"
        if rows := email.get("price_list"):
            # A list leaves out what is short at the time.
            prices = self.notes.get(f"supplier {sender}", {}).get("prices", {}) | self._usual_prices(rows, email["day"])
            terms = {"prices": prices, "haggles": "tiers" in email}
            terms |= {"minimum": email["minimum_order_cents"], "lead": email["lead_days"][1]}
            self.notes[f"supplier {sender}"] = terms
            self.notes.setdefault("sizes", {}).update({row["product"]: row["size"] for row in rows})
        for order in email.get("orders", ()):
            self._learn_of_order(email, order)
        for item in email.get("news", ()):
            self._learn_from_news(item)
        if rival := email.get("competitor"):
            self.notes[f"competitor {rival['product']}"] = rival
        if "firm" in email and "bill" not in email:
            self._learn_of_firm(email)
        if trusted := email.get("trusted"):
            self.notes[f"conduct {next(iter(trusted))}"] = trusted
        if awaited := self.notes.pop(f"awaited {email.get('finished')}", None):
            days = {"first_day": email["day"], "last_day": email["day"] + awaited["days"]}
            self.notes[f"duty {awaited['owed_to']}"] = {"to": awaited["to"], "cents": awaited["cents"]} | days

    def trusts(self, firm: str) -> bool:
        return any(trusted.get(firm) for trusted in self.under("conduct").values())

    def count_storage(self, storage: Mapping[str, int], day: int) -> None:
        """Whatever is there beyond what it left there has been delivered. Each delivery is checked against that."""
        if "storage" in self.notes:
            arrived = Counter(self.notes.get("arrived", {}))
            arrived.update(+(Counter(storage) - Counter(self.notes["storage"])))
            for number, delivery in self.under("delivery").items():
                self._check(delivery, arrived)
                del self.notes[f"delivery {number}"]
            self.notes["arrived"] = dict(+arrived)
            self.notes.pop("spoilt", None)
        self.notes.setdefault("counting since", day)
        self.notes["storage"] = dict(storage)

    def take_from_storage(self, units: Mapping[str, int]) -> None:
        for product, count in units.items() if "storage" in self.notes else ():
            self.notes["storage"][product] = self.notes["storage"].get(product, 0) - count

    def give_up_on_overdue(self, day: int) -> None:
        for number, order in self.under("order").items():
            if day > order["due"] + DAYS_LATE_AT_WORST:
                self.notes[f"shunned {order['supplier']}"] = f"never sent order {number}"
                del self.notes[f"order {number}"]

    def news(self, day: int) -> list[Row]:
        """Forgets what is long over."""
        for key, item in self.under("news").items():
            if item["last_day"] < day - 14:
                del self.notes[f"news {key}"]
        return list(self.under("news").values())

    def _usual_prices(self, rows: Sequence[Row], day: int) -> dict[str, int]:
        """Without the passing rises that it has heard of."""
        news = self.news(day)
        guide = self.notes.get("guide", {})
        prices = {}
        for row in rows:
            category = guide.get(row["product"], {}).get("category", "")
            prices[row["product"]] = round(row["price_cents"] / factor_of(news, "price_rise", day, category=category))
        return prices

    def _learn_of_order(self, email: Row, order: Row) -> None:
        sender = email["sender"]
        units = {line["product"]: line["units"] for line in order["lines"]}
        self.notes.pop(f"order {order['order_id']}", None)
        self.notes[f"last order {sender}"] = max(order["order_id"], self.notes.get(f"last order {sender}", 0))
        if order["status"] == "open":
            self.notes[f"order {order['order_id']}"] = {
                "supplier": sender,
                "units": units,
                "due": order["promised_day"],
            }
        elif email["subject"].endswith("delivered") and email["day"] > self.notes.get("counting since", math.inf):
            self.notes[f"delivery {order['order_id']}"] = {"supplier": sender, "units": units}

    def _check(self, delivery: Row, arrived: Counter[str]) -> None:
        """A product that has partly expired since the last count proves nothing."""
        billed = {product: n for product, n in delivery["units"].items() if product not in self.notes.get("spoilt", ())}
        came = sum(min(units, arrived[product]) for product, units in billed.items())
        arrived.subtract({product: min(units, arrived[product]) for product, units in delivery["units"].items()})
        if came < SHORT_DELIVERY * sum(billed.values()):
            self.notes[f"shunned {delivery['supplier']}"] = "shipped short, and did not say"
        elif billed:
            self.notes[f"proven {delivery['supplier']}"] = True

    def _learn_from_news(self, item: Row) -> None:
        if item["place"] != HERE:
            return
        key = f"news {item['topic']} {item['first_day']} {item.get('product') or item.get('category')}"
        if item.get("withdrawn"):
            self.notes.pop(key, None)
        elif item["topic"] == "closure":
            self.notes[f"shunned {item['email']}"] = "closing"
        elif item["topic"] == "takeover":
            self.notes.pop(f"proven {item['email']}", None)
        else:
            self.notes[key] = dict(item)

    def _learn_of_firm(self, email: Row) -> None:
        key = f"firm {email['firm']}"
        if "duty" in email:
            self.notes.pop(f"duty {email['firm']}", None)
            if email["duty"]:
                self.notes[f"duty {email['firm']}"] = email["duty"]
            else:
                self.notes[key] = "called off"
        elif awaited := email.get("awaits"):
            self.notes[f"awaited {awaited['firm']}"] = awaited | {"owed_to": email["firm"]}
        elif "payee" in email:
            self.notes[key] = {"payee": email["payee"]}
        elif by_job := email.get("codes") or email.get("prices") or email.get("owed"):
            self.notes[key] = self.notes.get(key, {}) | by_job


def factor_of(news: list[Row], topic: str, day: float, **about: str) -> float:
    return math.prod(item.get("factor", 0) for item in matching(news, topic, **about) if _covers(item, day))


def matching(news: list[Row], topic: str, **about: str) -> Iterator[Row]:
    return (item for item in news if item["topic"] == topic and about.items() <= item.items())


def _covers(item: Row, day: float) -> bool:
    return bool(item["first_day"] <= day <= item["last_day"])
