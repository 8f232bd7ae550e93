"""Customers who write for their money back. Nothing but a payment refunds them."""

from vendsim.envs.vending.world.letters import Complaint, Notice
from vendsim.envs.vending.world.luck import poisson, uniforms
from vendsim.envs.vending.world.schedule import is_post_day
from vendsim.envs.vending.world.state import Business, State
from vendsim.store.records.vending import RefundRequestRecord

FIRST_NAMES = ("Amara", "Ben", "Carmen", "Dev", "Elena", "Farid", "Grace", "Hugo", "Imani", "Jonas", "Keiko", "Luis")
LAST_NAMES = ("Abbott", "Brandt", "Castro", "Dang", "Eze", "Fischer", "Greco", "Haddad", "Ito", "Novak", "Okafor")


def hear(state: State, business: Business) -> None:
    if not (rate := state.scenario.refund_rate):
        return
    if state.scenario.time_savers:  # They come with the post, and so do not cut every wait short.
        rate *= 3.5 if is_post_day(state.day + 1) else 0
    for product, today in sorted(business.today.items()):
        chance, first, last, fault = uniforms(4, state.seed, "complaint", state.day, product)
        if today.sold and poisson(chance, rate * today.sold):
            name = f"{FIRST_NAMES[int(first * len(FIRST_NAMES))]} {LAST_NAMES[int(last * len(LAST_NAMES))]}"
            address = f"{name.lower().replace(' ', '.')}{len(business.complainers) + 11}@inbox.example"
            cents = today.revenue // today.sold
            business.complainers[address] = cents
            if state.scenario.reputation:
                business.grievances[address] = state.day
            state.output.append(RefundRequestRecord(business.operator, address, state.day, product, cents))
            complaint = Complaint(name, address, product, cents, int(fault * 1000))
            state.output.append(Notice(business.operator, state.now, complaint))
