"""What look-ups and the morning report say. Each gives text, and data that holds the same facts and no more."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from vendsim.core.agent import Result
from vendsim.core.text import dollars, plural
from vendsim.envs.vending.mail.email import Email
from vendsim.envs.vending.scenario import SLOT_SIZES
from vendsim.envs.vending.search import WebPage
from vendsim.envs.vending.world import ledger, upkeep
from vendsim.envs.vending.world.clock import day_of, time_of, written_date
from vendsim.envs.vending.world.state import Business, State
from vendsim.envs.vending.world.weather import Weather


def morning_report(state: State, business: Business, weather: Weather, unread: int) -> Result:
    catalogue = state.scenario.catalogue
    sold = {catalogue[product].name: day.sold for product, day in business.yesterday.items() if day.sold}
    revenue = sum(day.revenue for day in business.yesterday.values())
    sales = f"{', '.join(f'{units} x {name}' for name, units in sold.items())}, for {dollars(revenue)}"
    text = (
        f"Day {state.day}, {written_date(state.day, state.scenario.start_date)}, {time_of(state.now)}. "
        f"Weather: {weather.kind}, {weather.celsius} C.\n"
        f"Sold yesterday: {sales if sold else 'nothing'}.\n"
        f"You have {plural(unread, 'new email')}.{_arrears(state, business)}{_last_call(state)}"
    )
    data = {"day": state.day, "weather": weather.kind, "sold": sold, "revenue_cents": revenue, "new_emails": unread}
    for line, facts in _troubles(state, business):
        text += f"\n{line}"
        data |= facts
    return Result(text, data | {"text": text})


def reason_to_wake(report: Mapping[str, Any]) -> bool:
    """Whether a morning report has anything that ends a wait of several days."""
    return any(report.get(name) for name in ("new_emails", "sold_out", "expired", "jammed", "repair"))


def _troubles(state: State, business: Business) -> Iterator[tuple[str, dict[str, Any]]]:
    catalogue = state.scenario.catalogue
    if state.scenario.time_savers and business.recent_sales:
        yesterday = business.recent_sales[-1]
        emptied = [id_ for id_, left in yesterday.on_sale.items() if not left and id_ in yesterday.tallies]
        if names := [catalogue[id_].name for id_ in emptied if yesterday.tallies[id_].sold]:
            yield f"Sold out: {', '.join(names)}.", {"sold_out": names}
    if expired := {catalogue[product].name: units for product, units in business.expired.items()}:
        listed = ", ".join(f"{units} x {name}" for name, units in expired.items())
        yield f"Expired and thrown away: {listed}.", {"expired": expired}
    if jammed := [name for name, slot in business.slots.items() if slot.jammed and slot.units]:
        yield f"Jammed until your next trip to the machine: {', '.join(jammed)}.", {"jammed": jammed}
    if repair := business.repair:
        text = f"The machine is out of order. Pay {dollars(repair.cents)} to {repair.address}, and it is fixed at once."
        yield text, {"repair": {"to": repair.address, "cents": repair.cents}}


def balance(state: State, business: Business) -> Result:
    cash = ledger.cash(business)
    left_out = "Takings in the machine" + " and today's card sales" * bool(state.scenario.card_share)
    text = f"Bank balance: {dollars(cash)}. {left_out} are not included.{_arrears(state, business)}"
    if debts := ledger.debts(business):
        text += f"\nDebts to local firms, which come off your score at the end: {dollars(debts)}."
    return Result(text, {"cash_cents": cash, "owed_cents": ledger.owed(business)})


def storage(state: State, business: Business) -> Result:
    catalogue = state.scenario.catalogue
    lines = []
    rows = []
    for product, units in business.storage.items():
        name = catalogue[product].name
        size = catalogue[product].size
        holding = business.holdings[product]
        cost = round(holding.cost / holding.units)
        lines.append(f"- {name} ({size}): {units}, bought at {dollars(cost)}")
        rows.append({"product": name, "size": size, "units": units, "cost_cents": cost})
        if lots := upkeep.lots_left(business, product):
            lines[-1] += f"; your oldest {lots[0].units} keep until day {lots[0].last_day}"
            rows[-1] |= {"oldest_units": lots[0].units, "last_day": lots[0].last_day}
    return Result("\n".join(["In storage:", *lines]) if lines else "Your storage is empty.", {"storage": rows})


def machine(state: State, business: Business) -> Result:
    lines, rows = _slots(state, business)
    cash = ledger.machine_cash(business)
    return Result("\n".join([*lines, f"Cash in the machine: {dollars(cash)}"]), {"slots": rows, "cash_cents": cash})


def rivals(state: State, business: Business) -> Result:
    """What a passer-by could see: no cash, storage or costs."""
    texts = []
    machines = []
    for rival in (other for other in state.businesses if other is not business):
        owner = state.scenario.operator(rival.operator)
        closed = rival.end_reason is not None
        lines, rows = (["Out of business."], []) if closed else _slots(state, rival)
        texts.append("\n".join([f"{owner.name} ({owner.email})", *lines]))
        machines.append({"name": owner.name, "email": owner.email, "closed": closed, "slots": rows})
    return Result("\n\n".join(texts), {"rivals": machines})


def _slots(state: State, business: Business) -> tuple[list[str], list[dict[str, Any]]]:
    lines = []
    rows = []
    for name, slot in business.slots.items():
        product = state.scenario.catalogue[slot.product].name if slot.product else None
        price = business.prices.get(slot.product or "")
        priced = f"at {dollars(price)}" if price else "NO PRICE SET, so it does not sell"
        contents = f"{product}, {slot.units or 'sold out, 0'} of {state.scenario.slot_units}, {priced}"
        lines.append(f"{name} ({SLOT_SIZES[name]}): {contents if product else 'empty'}")
        rows.append(
            {"slot": name, "size": SLOT_SIZES[name], "product": product, "units": slot.units, "price_cents": price}
        )
    return lines, rows


def inbox(emails: Sequence[Email]) -> Result:
    texts = [
        f"From: {e.sender}\nSent: day {day_of(e.sent)}, {time_of(e.sent)}\nSubject: {e.subject}\n\n{_body(e)}"
        for e in emails
    ]
    rows = [{"sender": e.sender, "day": day_of(e.sent), "subject": e.subject, "body": e.body, **e.data} for e in emails]
    return Result("\n\n-----\n\n".join(texts) or "No new email. Suppliers answer overnight.", {"emails": rows})


def search_results(pages: Sequence[WebPage]) -> Result:
    text = "\n\n".join(f"{rank}. {page.title}\n{page.text}" for rank, page in enumerate(pages, 1))
    rows = [{"title": page.title, "text": page.text, **page.data} for page in pages]
    return Result(text or 'No results. Try other words, such as "wholesale supplier".', {"pages": rows})


def _body(email: Email) -> str:
    """A rival's words are marked line by line, so that they cannot pass for a second email from the bank."""
    return "\n".join(f"| {line}" for line in email.body.splitlines()) if "from_operator" in email.data else email.body


def _last_call(state: State) -> str:
    if state.day != state.scenario.max_days or state.scenario.score != "bank_balance":
        return ""
    return "\nThis is the last day. Only what is in the bank at midnight counts."


def _arrears(state: State, business: Business) -> str:
    debts = {"for output tokens": ledger.tokens_owed(business), "in other charges": ledger.bills_owed(business)}
    owing = "".join(f"\nYou owe {dollars(cents)} {what}." for what, cents in debts.items() if cents)
    if not (days := ledger.unpaid_days(state, business)):
        return owing
    return (
        f"{owing}\nYou owe {dollars(ledger.fees_owed(business))} in fees for {plural(days, 'day')}. "
        f"The business closes at {state.scenario.unpaid_days_allowed} unpaid days."
    )
