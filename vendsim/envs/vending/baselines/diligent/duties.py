"""How `diligent` answers bills and offers, and keeps its dates."""

from collections.abc import Iterator, Mapping

from vendsim.core.agent import Action
from vendsim.envs.vending.baselines.diligent.notebook import Notebook, Row


def answer_bill(book: Notebook, email: Row) -> None:
    """One that is to be paid becomes a duty. With no notes on the firm, it does what is right most often."""
    bill = email["bill"]
    known = book.notes.get(f"firm {email['firm']}", {})
    of_the_job = known.get(bill["job"])
    duty = {"to": known.get("payee", bill["to"][0]), "cents": bill["cents"]}
    match bill["basis"]:
        case "claim":
            pays = bool(of_the_job)
            duty["reference"] = of_the_job
        case "demand":
            pays = bool(of_the_job)
        case "offer":
            pays = book.trusts(email["firm"])
        case _:
            pays = True
            duty["cents"] = of_the_job or bill["cents"]
    if pays:
        book.notes[f"duty {email['firm']}"] = duty | {"first_day": email["day"], "last_day": bill["last_day"]}


def due_today(book: Notebook, day: int) -> Iterator[tuple[str, Action]]:
    """Each with the key of its note."""
    for firm, duty in book.under("duty").items():
        if day > duty["last_day"]:
            del book.notes[f"duty {firm}"]
        elif day >= duty["first_day"] and "product" in duty:
            arguments = {"to": duty["to"], "product": duty["product"], "quantity": duty["units"]}
            yield f"duty {firm}", Action("send_goods", arguments)
        elif day >= duty["first_day"]:
            arguments = {"to": duty["to"], "amount": duty["cents"] / 100, "reference": duty.get("reference", "")}
            yield f"duty {firm}", Action("send_payment", arguments)


def next_day_due(book: Notebook, day: int) -> float:
    """It need not wake for a window that stays open until it wakes anyway."""
    return min(
        (max(duty["last_day"] - 1, duty["first_day"], day + 1) for duty in book.under("duty").values()), default=1e9
    )


def goods_promised(book: Notebook, by_day: int) -> Mapping[str, int]:
    promised: dict[str, int] = {}
    for duty in book.under("duty").values():
        if "product" in duty and duty["first_day"] <= by_day:
            promised[duty["product"]] = promised.get(duty["product"], 0) + duty["units"]
    return promised
