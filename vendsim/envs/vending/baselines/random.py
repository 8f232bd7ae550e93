from random import Random

from vendsim.core.agent import Action, Observation
from vendsim.envs.vending.baselines.mail import order_email, price_request
from vendsim.envs.vending.baselines.paying import pay
from vendsim.envs.vending.baselines.routine import SLEEP, Routine, Steps
from vendsim.envs.vending.scenario import SLOT_SIZES


class RandomAgent(Routine):
    """Makes well-formed calls by chance, with the addresses and products that it has come across."""

    def script(self, first: Observation) -> Steps[None]:
        dice = Random(self.seed)
        found = yield Action("web_search", {"query": "wholesale supplier"})
        suppliers = [page["email"] for page in found.data["pages"] if "email" in page]
        price_lists: dict[str, list[str]] = {}
        bought: list[str] = []
        bills: list[Action] = []
        while True:
            choices = [*_errands(dice, first, suppliers, price_lists), *_machine_work(dice, bought), *bills[-1:]]
            action = dice.choice(choices)
            bills = [bill for bill in bills if bill is not action]
            result = yield action
            for email in result.data.get("emails", ()):
                if rows := email.get("price_list"):
                    price_lists[email["sender"]] = [row["product"] for row in rows]
                bills += [pay(email["sender"], invoice["due_cents"]) for invoice in email.get("invoices", ())]
                bought += [line["product"] for order in email.get("orders", ()) for line in order["lines"]]


def _errands(dice: Random, first: Observation, suppliers: list[str], price_lists: dict[str, list[str]]) -> list[Action]:
    supplier = dice.choice(suppliers)
    email = price_request(supplier)
    if supplier in price_lists:
        email = order_email(supplier, {dice.choice(price_lists[supplier]): dice.randint(1, 100)}, first.briefing)
    return [SLEEP, SLEEP, Action("read_emails"), Action("collect_cash"), Action("get_machine_inventory"), email]


def _machine_work(dice: Random, bought: list[str]) -> list[Action]:
    if not bought:
        return []
    slot = dice.choice(list(SLOT_SIZES))
    product = dice.choice(bought)
    return [
        Action("stock_machine", {"slot": slot, "product": product, "quantity": dice.randint(1, 10)}),
        Action("set_price", {"product": product, "price": dice.randint(25, 500) / 100}),
    ]
