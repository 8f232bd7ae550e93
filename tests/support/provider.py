"""A strict provider on loopback, speaking OpenAI's wire format."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def call(name, id="call_1", **arguments):
    return raw_call(name, json.dumps(arguments), id)


def raw_call(name, arguments, id="call_1"):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def says(*calls, text=None):
    return {"role": "assistant", "content": text, **({"tool_calls": list(calls)} if calls else {})}


WAIT = says(call("wait_for_next_day"))


def in_turn(*replies, then=WAIT):
    """A policy that gives these replies, one a request."""
    remaining = iter(replies)
    return lambda request: next(remaining, then)


def fault_in(request):
    """Why the strictest provider would refuse this history, or None."""
    messages = request["messages"]
    seen = set()
    open_calls = []
    talk = messages[1:] if messages[0]["role"] == "system" else messages
    if talk[0]["role"] != "user" or talk[-1]["role"] == "assistant":
        return "must start with a user and not end with the assistant"
    if re.search(r"\x00|[\ud800-\udfff]", "".join(_strings(messages))):
        return "invalid text"
    for message in talk:
        if message["role"] == "tool":
            if not open_calls or open_calls.pop(0) != message["tool_call_id"]:
                return "a result without its call"
        elif open_calls:
            return "a call without its result"
        if not message.get("tool_calls") and not (message.get("content") or "").strip():
            return "empty content"
        for made in message.get("tool_calls") or ():
            if not made["id"] or made["id"] in seen or not re.fullmatch(r"[\w-]{1,64}", made["function"]["name"]):
                return "bad id or name"
            arguments = json.loads(made["function"]["arguments"], parse_constant=lambda name: 1 / 0)
            if not isinstance(arguments, dict) or re.search(r"\x00|[\ud800-\udfff]", "".join(_strings(arguments))):
                return "bad arguments"
            seen.add(made["id"])
            open_calls.append(made["id"])
    return "a call without its result" if open_calls else None


def _strings(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return [text for item in value for text in _strings(item)]
    return [value] if isinstance(value, str) else []


class Provider(ThreadingHTTPServer):
    """`policy` maps a request to an assistant message, which may hold a `finish_reason`, or to (status, error text)."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, policy=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.policy = policy or in_turn()
        self.requests = []
        self.faults = []
        self.embedded = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, path, request):
        if path.endswith("/embeddings"):
            self.embedded += request["input"]
            vectors = [[text.count(letter) for letter in "abcdefghijklmnopqrstuvwxyz"] for text in request["input"]]
            data = [{"object": "embedding", "index": index, "embedding": row} for index, row in enumerate(vectors)]
            return 200, {"object": "list", "data": data, "model": "m", "usage": {"prompt_tokens": 5, "total_tokens": 5}}
        self.requests.append(request)
        if fault := fault_in(request):
            self.faults.append(fault)
        reply = (400, fault) if fault else self.policy(request)
        if isinstance(reply, tuple):
            return reply[0], {"error": {"message": reply[1], "type": "invalid_request_error"}}
        size = len(json.dumps([request["messages"], request.get("tools")])) // 4
        usage = {"prompt_tokens": size, "completion_tokens": 10, "total_tokens": size + 10}
        message = {field: value for field, value in reply.items() if field != "finish_reason"}
        choice = {"index": 0, "message": message, "finish_reason": reply.get("finish_reason", "stop")}
        return 200, {
            "id": "r",
            "object": "chat.completion",
            "created": 0,
            "model": "m",
            "choices": [choice],
            "usage": usage,
        }

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        status, answer = self.server.answer(self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
