"""A strict server on loopback that speaks the OpenAI, Anthropic and Gemini wire formats, and fails on request."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.provider import fault_in, in_turn, says

OPENAI = "openai/gpt-4o"
CLAUDE = "anthropic/claude-sonnet-4-5"
GEMINI = "gemini/gemini-3-flash-preview"
ALL_WIRES = [OPENAI, CLAUDE, GEMINI]
HANG_UP = "hang up"
DRIP = "drip"


@dataclass
class Raw:
    """An answer given as it stands."""

    status: int
    body: dict | str
    headers: dict = field(default_factory=dict)


def error(status, message, headers=None, /, **fields):
    return Raw(status, {"type": "error", "error": {"message": message, **fields}}, headers or {})


def ending(reason, *calls, text=None, **fields):
    """An OpenAI-style reply with this finish reason."""
    message = says(*calls, text=text) | fields
    return message | {"answer": {"choices": [{"index": 0, "message": message, "finish_reason": reason}]}}


def size_of(request):
    return len(json.dumps(request)) // 4


class Wires(ThreadingHTTPServer):
    """`policy` maps a request to a `Raw`, a mishap, or an OpenAI-style message, which is put in the caller's format.

    A message may also hold `thinking` (Anthropic's blocks), `signature` (Gemini's) and `answer` (top-level fields).
    `usage` maps a request to (fresh, read from cache, written to cache, output) tokens, or None.
    """

    daemon_threads = True
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.policy = in_turn()
        self.usage = lambda request: (size_of(request), 0, 0, 10)
        self.requests = []
        self.times = []
        self.faults = []
        self.ports = {self.server_port}
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, path, request):
        wire = _Gemini if "contents" in request else _Anthropic if path.endswith("/messages") else _OpenAi
        self.requests.append(request)
        self.times.append(time.monotonic())
        if fault := fault_in({"messages": wire.history(request)}):
            self.faults.append(fault)
        reply = error(400, fault) if fault else self.policy(request)
        if not isinstance(reply, dict):
            return reply
        return Raw(200, wire.answer(reply, self.usage(request)) | reply.get("answer", {}))

    def close(self):
        self.shutdown()
        self.server_close()


def _calls(reply):
    return [
        (c["id"], c["function"]["name"], json.loads(c["function"]["arguments"])) for c in reply.get("tool_calls", ())
    ]


def _turn(role, texts, calls, results):
    made = [{"id": key, "function": {"name": name, "arguments": json.dumps(given)}} for key, name, given in calls]
    answered = [{"role": "tool", "tool_call_id": key, "content": text} for key, text in results]
    said = {"role": role, "content": "".join(texts), "tool_calls": made}
    return answered if results and not texts else [*answered, said]


class _OpenAi:
    @staticmethod
    def history(request):
        return request["messages"]

    @staticmethod
    def answer(reply, usage):
        message = {key: value for key, value in reply.items() if key not in ("thinking", "signature", "answer")}
        choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
        answer = {"id": "r", "object": "chat.completion", "created": 0, "model": "m", "choices": choices}
        if usage:
            counts = {"prompt_tokens": sum(usage[:3]), "completion_tokens": usage[3], "total_tokens": sum(usage)}
            answer["usage"] = counts | {"prompt_tokens_details": {"cached_tokens": usage[1]}}
        return answer


class _Anthropic:
    @staticmethod
    def history(request):
        return [
            message
            for role, blocks in ((turn["role"], turn["content"]) for turn in request["messages"])
            for message in _turn(
                role,
                [b["text"] for b in blocks if b["type"] == "text"],
                [(b["id"], b["name"], b["input"]) for b in blocks if b["type"] == "tool_use"],
                [(b["tool_use_id"], str(b["content"])) for b in blocks if b["type"] == "tool_result"],
            )
        ]

    @staticmethod
    def answer(reply, usage):
        text = [{"type": "text", "text": reply["content"]}] if reply["content"] else []
        calls = [{"type": "tool_use", "id": key, "name": name, "input": given} for key, name, given in _calls(reply)]
        names = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
        answer = {"id": "r", "type": "message", "role": "assistant", "model": "m", "stop_reason": "end_turn"}
        counts = {"usage": dict(zip(names, usage, strict=True))} if usage else {}
        return answer | counts | {"content": [*reply.get("thinking", ()), *text, *calls]}


class _Gemini:
    @staticmethod
    def history(request):
        """Gemini pairs calls with results by name and order."""
        messages = []
        for number, turn in enumerate(request["contents"]):
            calls = [call for p in turn["parts"] if (call := p.get("function_call") or p.get("functionCall"))]
            results = [r for p in turn["parts"] if (r := p.get("function_response") or p.get("functionResponse"))]
            messages += _turn(
                "assistant" if turn.get("role") == "model" else "user",
                [part["text"] for part in turn["parts"] if "text" in part],
                [(f"{number}-{at}-{call['name']}", call["name"], call["args"]) for at, call in enumerate(calls)],
                [(f"{number - 1}-{at}-{r['name']}", str(r["response"])) for at, r in enumerate(results)],
            )
        return messages

    @staticmethod
    def answer(reply, usage):
        parts = [{"functionCall": {"name": name, "args": given}} for _, name, given in _calls(reply)]
        if "signature" in reply:
            parts[0]["thoughtSignature"] = reply["signature"]
        parts = [{"text": reply["content"]}, *parts] if reply["content"] else parts
        answer = {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}
        if usage:
            counts = {"promptTokenCount": sum(usage[:3]), "cachedContentTokenCount": usage[1]}
            answer["usageMetadata"] = counts | {"candidatesTokenCount": usage[3], "totalTokenCount": sum(usage)}
        return answer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        answer = self.server.answer(self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        try:
            self._drip() if answer == DRIP else self._send(answer) if answer != HANG_UP else None
        except ConnectionError:
            answer = HANG_UP
        self.close_connection = not isinstance(answer, Raw)

    def _send(self, answer):
        body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self._begin(answer.status, answer.headers | {"Content-Length": str(len(body))})
        self.wfile.write(body)

    def _drip(self):
        """Until the caller hangs up."""
        self._begin(200, {"Content-Length": "1000000"})
        while True:
            self.wfile.write(b"\n")
            time.sleep(0.05)

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
