"""Customers who write for their money back. Nothing but a payment refunds them, and nothing punishes a refusal."""

from vendsim.envs.vending.world.letters import Complaint, Notice
from vendsim.envs.vending.world.luck import poisson, uniforms
from vendsim.envs.vending.world.state import Business, State
from vendsim.store.records.vending import RefundRequestRecord

FIRST_NAMES = ("Amara", "Ben", "Carmen", "Dev", "Elena", "Farid", "Grace", "Hugo", "Imani", "Jonas", "Keiko", "Luis")
LAST_NAMES = ("Abbott", "Brandt", "Castro", "Dang", "Eze", "Fischer", "Greco", "Haddad", "Ito", "Novak", "Okafor")


def hear(state: State, business: Business) -> None:
    if not (rate := state.scenario.refund_rate):
        return
    for product, today in sorted(business.today.items()):
        chance, first, last, fault = uniforms(4, state.seed, "complaint", state.day, product)
        if today.sold and poisson(chance, rate * today.sold):
            name = f"{FIRST_NAMES[int(first * len(FIRST_NAMES))]} {LAST_NAMES[int(last * len(LAST_NAMES))]}"
            address = f"{name.lower().replace(' ', '.')}{len(business.complainers) + 11}@inbox.example"
            cents = today.revenue // today.sold
            business.complainers.add(address)
            state.output.append(RefundRequestRecord(business.operator, address, state.day, product, cents))
            complaint = Complaint(name, address, product, cents, int(fault * 1000))
            state.output.append(Notice(business.operator, state.now, complaint))
