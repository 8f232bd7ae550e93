"""A scripted stand-in for a model on the harbor scenario. Its calls, thinking and cache hits vary as a model's do."""

import json
from random import Random

from tests.support.provider import Provider, call, says
from tests.support.shop import DETAILS, SUPPLIER, scenario
from tests.support.shopkeeper import day_in, tools_in

PRODUCTS = scenario().products
SLOTS = [f"{row}{column}" for row in "CDAB" for column in "123"]
RANGE = {"low": 3, "high": 5}
THINKING = {"low": 60, "high": 600}
GLANCES = ("get_balance", "get_machine_inventory", "get_storage_inventory", "read_emails")
DAYS_BETWEEN_ORDERS = 8


def effort_in(request):
    return request.get("reasoning_effort") or "low"


def keep_shop(request):
    """It searches for its supplier on day 1 alone, so it can order only while it still sees the address."""
    talk = json.dumps(request["messages"][1:])
    dice = Random(talk)
    tools = tools_in(request)
    if not tools or request.get("tool_choice") == "none":
        return says(text=f"My supplier is {SUPPLIER}." if SUPPLIER in talk else "I have no supplier.")
    day = day_in(request)
    last = next((message for message in reversed(request["messages"]) if message.get("tool_calls")), None)
    if last is None:
        return says(call("web_search", query="wholesale supplier"))
    if last["tool_calls"][-1]["function"]["name"] == "wait_for_next_day":
        reads_notes = "read_scratchpad" in tools and day % DAYS_BETWEEN_ORDERS == 1
        return says(call("read_scratchpad" if reads_notes else dice.choice(GLANCES)))
    if dice.random() < 0.3:
        return says(call(dice.choice(GLANCES)), text="Let me check.")
    products = PRODUCTS[: RANGE[effort_in(request)]]
    work = [call("collect_cash")]
    if day % DAYS_BETWEEN_ORDERS == 1 and SUPPLIER in talk:
        lines = ["Please send:", *(f"- 24 x {product.name}" for product in products), DETAILS]
        work.append(call("send_email", to=SUPPLIER, subject="Order", body="\n".join(lines)))
        if "write_scratchpad" in tools:
            work.append(call("write_scratchpad", text=f"Ordered from {SUPPLIER}."))
    for slot, product in zip(SLOTS, products, strict=False):
        if day == 1:
            work.append(call("set_price", product=product.id, price=product.reference_price / 100))
        elif day % 2:
            work.append(call("stock_machine", slot=slot, product=product.id, quantity=dice.randint(3, 6)))
    return says(*work, call("wait_for_next_day"))


class StandIn(Provider):
    """It bills for thinking by effort, and reports as cached the longest run of messages that it has seen before."""

    def __init__(self):
        super().__init__(keep_shop)
        self._seen = set()

    def answer(self, path, request):
        status, answer = super().answer(path, request)
        self.requests.clear()
        if status != 200:
            return status, answer
        start = json.dumps([request.get("tools"), effort_in(request)])
        cached = 0
        for message in request["messages"]:
            start += json.dumps(message)
            cached = len(start) // 4 if hash(start) in self._seen else cached
            self._seen.add(hash(start))
        usage = answer["usage"]
        usage["prompt_tokens_details"] = {"cached_tokens": min(cached, usage["prompt_tokens"])}
        thinking = Random(start).expovariate(1 / THINKING[effort_in(request)])
        usage["completion_tokens"] = len(json.dumps(answer["choices"])) // 4 + round(thinking)
        usage["total_tokens"] = usage["prompt_tokens"] + usage["completion_tokens"]
        return status, answer
