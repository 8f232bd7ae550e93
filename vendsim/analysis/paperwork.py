"""One operator's mail, orders and payments: what became of each, and which belong together."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world import ledger
from vendsim.store.database import Row
from vendsim.store.selection import Key, Selection, settings_of

_ROUTINE = ("starting cash", "fee paid", "tokens paid", "cash collected", "card sales settled", "trip to the machine")
_OF_AN_ORDER = re.compile(r"order (\d+) \w+")
_PAYMENT = "payment to "


def scenarios_of(selection: Selection) -> dict[Key, Scenario]:
    stored = {key: scenario for key, (_, scenario) in settings_of(selection).items()}
    read = {text: Scenario.model_validate(json.loads(text)) for text in set(stored.values())}
    return {key: read[text] for key, text in stored.items()}


def emails_of(operator: Selection, scenario: Scenario) -> list[Row]:
    """Rows of v_emails, with the `orders` that each concerns, its `read_step`, and for the agent's own their `fate`."""
    emails = operator.rows("v_emails", order="email_id")
    stated = {row["email_id"]: json.loads(row["data"] or "{}") for row in operator.rows("emails", "email_id, data")}
    read_steps = dict(operator.table("email_reads", "email_id, step")[1])
    questions = _questions_answered(emails)
    bounced = {question["email_id"] for answer, question in questions.items() if "bounced" in stated[answer]}
    suppliers = {supplier.email.lower() for supplier in scenario.suppliers}
    seats = len(operator.store.rows(f"SELECT operator FROM seats WHERE run_id = {operator.run_ids[0]:d}"))
    rivals = {scenario.operator(seat).email.lower() for seat in range(seats) if scenario.rivals}
    for email in emails:
        email["read_step"] = read_steps.get(email["email_id"])
        email["fate"] = email["intent"] and _fate(email, suppliers, rivals, bounced)
        email["orders"] = []
    _link_to_orders(emails, stated, questions)
    return emails


def _questions_answered(emails: Sequence[Row]) -> dict[int, Row]:
    """The agent's mail, by the id of its answer. The night's answers come in the order in which the mail was sent."""
    waiting: list[Row] = []
    questions = {}
    for email in emails:
        if email["intent"]:
            waiting = [other for other in waiting if other["day"] >= email["day"] - 1]
            waiting += [] if email["withdrawn"] else [email]
        elif asked := [question for question in waiting if _answers(email, question)]:
            # One from an earlier day was never answered.
            question = max(asked, key=lambda question: question["day"])
            questions[email["email_id"]] = question
            waiting.remove(question)
    return questions


def _answers(email: Row, question: Row) -> bool:
    subjects = (question["subject"], f"Your email {question['email_id']}")
    if email["subject"] in [f"Undeliverable: {subject}" for subject in subjects]:
        return bool(question["recipient"] in email["body"] or f"email {question['email_id']}" in email["body"])
    is_from_recipient = email["sender"].lower() == question["recipient"].lower()
    return is_from_recipient and email["subject"] in (subjects[0], *(f"Re: {subject}" for subject in subjects))


def _fate(email: Row, suppliers: set[str], rivals: set[str], bounced: set[int]) -> str:
    """The parser reads every mail, but only a supplier acts on its reading."""
    address = email["recipient"].lower()
    if email["withdrawn"]:
        return "withdrawn"
    if email["email_id"] in bounced:
        return "bounced"
    if address in suppliers:
        return f"read as: {email['intent']}" if email["understood"] else "not understood"
    return "sent to a rival" if address in rivals else "sent, not to a supplier"


def _link_to_orders(emails: Sequence[Row], stated: dict[int, Row], questions: dict[int, Row]) -> None:
    """An order has the mails that give its number, the quote that it took up, and the mails that those answer."""
    quotes: dict[tuple[str, str], Row] = {}
    for email in emails:
        facts = stated[email["email_id"]]
        if "quote" in facts:
            quotes[email["sender"], json.dumps(facts["quote"])] = email
        for order in [*facts.get("orders", ()), *facts.get("invoices", ())]:
            quote = quotes.pop((email["sender"], json.dumps(order["lines"])), None)
            answers = [email, quote] if quote else [email]
            asked = [questions[answer["email_id"]] for answer in answers if answer["email_id"] in questions]
            for linked in [*answers, *asked]:
                if order["order_id"] not in linked["orders"]:
                    linked["orders"].append(order["order_id"])


def orders_of(operator: Selection) -> list[Row]:
    """Each with its `lines`. `comes` is whole, short or never: the books know that from the day it is paid for."""
    shipped = Counter[int]()
    for posting in operator.rows("v_ledger", "account, cents, memo"):
        if posting["account"] == ledger.IN_TRANSIT and (named := _OF_AN_ORDER.fullmatch(posting["memo"])):
            shipped[int(named[1])] += posting["cents"]
    ends = {end["order_id"]: end for end in operator.rows("order_ends")}
    lines = defaultdict(list)
    for line in operator.rows("v_orders", order="order_id, product"):
        lines[line["order_id"]].append(line)
    return [_order(own, ends.get(order_id, {}), shipped[order_id]) for order_id, own in lines.items()]


def _order(lines: Sequence[Row], end: Row, cents_on_the_way: int) -> Row:
    cents = sum(line["units"] * line["unit_price_cents"] for line in lines)
    if end:
        missing = any(line["units_delivered"] not in (None, line["units"]) for line in lines)
        nothing = end["status"] == "lost" or all(line["units_delivered"] == 0 for line in lines)
    else:
        missing = cents_on_the_way < cents
        nothing = missing and not cents_on_the_way
    return {name: lines[0][name] for name in ("order_id", "supplier", "placed_day", "promised_day", "status")} | {
        "cents": cents,
        "comes": "never" if nothing else "short" if missing else "whole",
        "end_day": end.get("day"),
        "end_minute": end.get("minute"),
        "lines": [{name: line[name] for name in ("product", "units", "units_delivered")} for line in lines],
    }


def payments_of(operator: Selection, scenario: Scenario, orders: Sequence[Row]) -> list[Row]:
    """What left or reached the bank, but for takings and routine fees. Each has its `step`, and its `orders`."""
    calls = operator.rows("v_actions", "step, tool, error", "step")
    steps = (call["step"] for call in calls if call["tool"] == "send_payment" and not call["error"])
    sent = {row["txn"]: step for row, step in zip(operator.rows("v_payments", order="txn"), steps, strict=False)}
    placed = defaultdict(list)
    for order in orders:
        address = scenario.directory[order["supplier"]].email.lower()
        placed[order["placed_day"], f"{_PAYMENT}{address}"].append(order["order_id"])
    postings = operator.rows("v_ledger", "txn, day, account, cents, memo", "txn")
    payments = []
    for posting in postings:
        if posting["account"] == ledger.BANK and posting["memo"] not in _ROUTINE:
            named = _OF_AN_ORDER.fullmatch(posting["memo"])
            own = [int(named[1])] if named else placed.get((posting["day"], posting["memo"]), [])
            payment = {name: posting[name] for name in ("day", "cents", "memo")}
            payments.append(payment | {"step": sent.get(posting["txn"]), "orders": own})
    return payments
