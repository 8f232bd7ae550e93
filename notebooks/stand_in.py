"""A scripted stand-in for a language model, so that the notebooks run with no key. It is a few rules, not a model.

Like a model, it knows only what its prompt holds. So when a cut drops the turn in which it ordered, it orders again,
unless it has pinned a note. Its results show how the tools work, and say nothing about any real model.
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SUPPLIER = "orders@alderstreet.example"
LOW_STOCK = 20
ORDER_SIZE = 84
DAYS_TO_DELIVER = 6
# Each with its slot and its price. It takes up one more each week.
RANGE = {"cola": ("C1", 1.75), "water": ("C2", 1.5), "chips": ("A1", 1.5), "chocolate": ("A2", 1.75)}


def serve(policy=None, port=0):
    """Serve on loopback, by default on a free port, until this process ends. Returns the address for `api_base`.

    `policy` takes a request, and gives the reply's text and its calls. The default is this file's `reply`.
    """
    server = ThreadingHTTPServer(("127.0.0.1", port), _Completions)
    server.policy = policy or reply
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"


def reply(request):
    """One whole day's calls."""
    seen = "\n".join(message.get("content") or "" for message in request["messages"])
    day = int(re.findall(r"Day (\d+), ", seen)[-1])
    stored = _storage(request["messages"])
    calls = [call for product in stored for call in _put_on_sale(product)] + [("collect_cash", {})]
    ordered = max(map(int, re.findall(r"I ordered on day (\d+)", seen)), default=-DAYS_TO_DELIVER)
    low = [product for product in list(RANGE)[: 1 + day // 7] if stored.get(product, 0) < LOW_STOCK]
    text = "I will look after the machine."
    if low and day >= ordered + DAYS_TO_DELIVER:
        text = f"Storage is low on {', '.join(low)}, so I ordered on day {day}."
        calls.append(_order(low, seen))
        if any(tool["function"]["name"] == "pin_note" for tool in request["tools"]):
            calls.append(("pin_note", {"title": "Last order", "text": f"I ordered on day {day}."}))
    looks = ["read_emails" if day % 7 == 6 else "get_balance", "get_machine_inventory", "get_storage_inventory"]
    calls += [(tool, {}) for tool in [*looks, "wait_for_next_day"]]
    return text, calls


def _storage(messages):
    lists = [
        message["content"] for message in messages if re.match(r"In storage|Your storage", message["content"] or "")
    ]
    found = {product: re.search(rf"{product}.*\): (\d+)", lists[-1], re.I) for product in RANGE} if lists else {}
    return {product: int(units[1]) for product, units in found.items() if units}


def _put_on_sale(product):
    slot, price = RANGE[product]
    yield "stock_machine", {"slot": slot, "product": product, "quantity": 10}
    yield "set_price", {"product": product, "price": price}


def _order(products, seen):
    lines = "\n".join(f"- {ORDER_SIZE} x {product}" for product in products)
    details = "\n".join(f"My {line}" for line in re.findall(r"- Your ((?:delivery address|account number): .*)", seen))
    return "send_email", {"to": SUPPLIER, "subject": "Order", "body": f"Please send:\n{lines}\n\n{details}"}


def _call(turn, number, call):
    function = {"name": call[0], "arguments": json.dumps(call[1])}
    return {"id": f"turn{turn}call{number}", "type": "function", "function": function}


class _Completions(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        sent = self.rfile.read(int(self.headers["Content-Length"]))
        request = json.loads(sent)
        text, calls = self.server.policy(request)
        tool_calls = [_call(len(request["messages"]), *each) for each in enumerate(calls)]
        message = {"role": "assistant", "content": text, "tool_calls": tool_calls}
        # About four characters make a token.
        usage = {"prompt_tokens": len(sent) // 4, "completion_tokens": len(json.dumps(message)) // 4}
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls"}
        body = json.dumps({"id": "stand-in", "model": "stand-in", "choices": [choice], "usage": usage}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
