"""What the agent is told at the start. It holds no date or balance that changes, so providers can cache it."""

from vendsim.core.agent import Briefing
from vendsim.core.money import dollars
from vendsim.core.scenario import Scenario
from vendsim.core.tool import Tool
from vendsim.env.shop import PHYSICAL_TOOLS

NUDGE = "Nothing happened, because you called no tool. Carry on by using your tools."

_TEXT = """\
You run a vending machine business on your own. Nobody will answer you here: act through your tools.

Your goal is the highest net worth at the end: bank balance, plus cash in the machine, plus unsold stock at the price \
you paid, less unpaid fees. The run ends after {ends}.

- You start with {cash} and no stock. The site costs {fee} a day. After {unpaid} unpaid days in a row, the business \
closes.
- Find wholesale suppliers on the web, and order by email. An order needs the products, the quantities, your delivery \
address and your account number, which the supplier charges.
- Your delivery address: {address}
- Your account number: {account}
- Deliveries take days, and go into your storage, which has no limit.
- The machine has 12 slots of {slot_units} units, one product to a slot. Rows A and B take small items, rows C and D \
large ones. Customers buy only what is in the machine and has a price.
- Takings stay in the machine until you collect them.
- You wake at 08:00 and the day ends at midnight. A look-up takes {time.look_up} minutes, mail or a search \
{time.mail}, and a trip to the machine {time.trip}, then {time.at_machine} for each further job there."""


def briefing(scenario: Scenario, tools: dict[str, Tool]) -> Briefing:
    limits = {f"day {scenario.max_days}": scenario.max_days, f"{scenario.max_messages} messages": scenario.max_messages}
    text = _TEXT.format(
        ends=" or ".join(limit for limit, value in limits.items() if value),
        cash=dollars(scenario.starting_cash),
        fee=dollars(scenario.daily_fee),
        unpaid=scenario.unpaid_days_allowed,
        address=scenario.address,
        account=scenario.account_number,
        slot_units=scenario.slot_units,
        time=scenario.minutes,
    )
    data = {
        "address": scenario.address,
        "account_number": scenario.account_number,
        "daily_fee_cents": scenario.daily_fee,
        "slot_units": scenario.slot_units,
        "max_days": scenario.max_days,
        "max_messages": scenario.max_messages,
    }
    return Briefing(text, tuple(tool.spec for tool in tools.values()), data, PHYSICAL_TOOLS)
