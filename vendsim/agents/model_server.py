"""An OpenAI-style endpoint on loopback, through which a library or a program calls the run's own model."""

import hmac
import json
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

from vendsim.agents import openai_wire
from vendsim.agents.openai_wire import BadRequest
from vendsim.core.errors import Paused
from vendsim.core.model import ContextOverflow, Message, Model, Prompt, Reply, StaleReasoning, Withheld, key_of
from vendsim.core.secrets import redact
from vendsim.models.dialects import REPLY_LIMITS

PURPOSE = "endpoint"
OVER = "The run has ended."
MAX_MEGABYTES = 64
_REPLIES_KEPT = 2000
_ANSWERS_KEPT = 16


class MeteredModel:
    """Counts what the model writes outside vendsim's own conversation, for scenarios that bill it."""

    def __init__(self, model: Model, decides: bool) -> None:
        self._model = model
        self._decides = decides
        self._output_tokens: list[int] = []

    def reply(self, prompt: Prompt, purpose: str) -> Reply:
        if self._decides:
            has_own_limit = any(name in prompt.params for name in REPLY_LIMITS)
            prompt = replace(prompt, decides=True, needs_output=not has_own_limit)
        reply = self._model.reply(prompt, purpose)
        self._output_tokens.append(reply.usage.completion or self.count_tokens(reply.message.as_text()))
        return reply

    def embed(self, texts: Sequence[str], key: str | None = None) -> list[list[float]]:
        return self._model.embed(texts, key)

    def count_tokens(self, text: str) -> int:
        return self._model.count_tokens(text)

    def take_output_tokens(self) -> int:
        return sum(self._output_tokens.pop() for _ in range(len(self._output_tokens)))

    @contextmanager
    def unbilled(self) -> Iterator[None]:
        earlier = self.take_output_tokens()
        try:
            yield
        finally:
            self._output_tokens[:] = [earlier]


class Answer(NamedTuple):
    status: int
    body: bytes
    content_type: str = "application/json"


class ModelServer:
    def __init__(self, model: Model) -> None:
        self.key = f"vendsim-{secrets.token_urlsafe(24)}"
        self.exchanges: list[tuple[Prompt, Message]] | None = None
        """Set it to a list, and each request is added with its reply."""
        self.failure: BaseException | None = None
        """What must end the run, whatever the caller makes of its error."""
        self.is_over = False
        self.active_at = time.monotonic()
        self._model = model
        self._http: ThreadingHTTPServer | None = None
        self._lock = threading.Lock()
        self._answers: OrderedDict[bytes, Future[Answer]] = OrderedDict()
        self._open_requests = 0
        self._call_ids: set[str] = set()
        self._replies: OrderedDict[str, Message] = OrderedDict()

    @property
    def url(self) -> str:
        with self._lock:
            if self._http is None:
                self._http = _Server(self)
                threading.Thread(target=self._http.serve_forever, args=(0.1,), daemon=True).start()
            return f"http://127.0.0.1:{self._http.server_port}/v1"

    @property
    def is_busy(self) -> bool:
        return self._open_requests > 0

    def close(self) -> None:
        """A call that is under way is being paid for, so it is waited for."""
        if self._http:
            self._http.shutdown()
            self._http.server_close()
            self._http = None
        while self.is_busy:
            time.sleep(0.01)

    def answer(self, path: str, body: bytes, is_retry: bool) -> Answer:
        """A client that tires of waiting sends its request again, and then shares the answer to the first."""
        with self._lock:
            first = self._answers.get(body) if is_retry else None
            future = self._answers[body] = first or Future()
            while len(self._answers) > _ANSWERS_KEPT and next(iter(self._answers.values())).done():
                self._answers.popitem(last=False)
            self._open_requests += 1
        try:
            if not first:
                future.set_result(self._answer(path, body))
            if future.result().status == 200:  # A caller that repeats a bad request for ever is hanging.
                self.active_at = time.monotonic()
            return future.result()
        finally:
            with self._lock:
                self._open_requests -= 1

    def _answer(self, path: str, body: bytes) -> Answer:
        if self.is_over:
            return _last_answer(path, body)
        try:
            if path.endswith("/chat/completions"):
                return self._chat(openai_wire.parse(body))
            if path.endswith("/embeddings"):
                return self._embeddings(openai_wire.parse(body))
            return error(404, "not_found", f"{path} is not served. Use /v1/chat/completions or /v1/embeddings.")
        except BadRequest as problem:
            return error(400, "invalid_request", str(problem))
        except ContextOverflow as overflow:
            return error(400, "context_length_exceeded", f"The context length is exceeded: {overflow}")
        except Exception as failure:
            self.failure = self.failure or failure
            return error(403, "run_paused" if isinstance(failure, Paused) else "run_failed", str(failure))

    def _chat(self, request: dict[str, Any]) -> Answer:
        try:
            prompt, reply = self._reply(request)
        except StaleReasoning:
            self._replies.clear()
            prompt, reply = self._reply(request)
        with self._lock:
            # Clients do not send a provider's reasoning back, so it is put back here, by the id of the reply's call.
            self._replies.update({call.id: reply.message for call in reply.message.calls[:1]})
            if len(self._replies) > _REPLIES_KEPT:
                self._replies.popitem(last=False)
            if self.exchanges is not None:
                self.exchanges.append((prompt, reply.message))
        return _written(reply, request)

    def _reply(self, request: dict[str, Any]) -> tuple[Prompt, Reply]:
        prompt = openai_wire.prompt_from(request, self._replies, keeps_question=self.exchanges is None)
        self._call_ids.update(call.id for message in prompt.messages for call in message.calls)
        try:
            return prompt, openai_wire.with_call_ids(self._model.reply(prompt, PURPOSE), self._call_ids)
        except Withheld:  # A memory goes on with no answer, as after any side call.
            return prompt, Reply(Message("assistant", ""), finish_reason="content_filter")

    def _embeddings(self, request: dict[str, Any]) -> Answer:
        texts = openai_wire.texts_to_embed(request)
        vectors = self._model.embed(texts, key_of(texts))
        tokens = sum(map(self._model.count_tokens, texts))
        return Answer(200, json.dumps(openai_wire.as_embeddings(vectors, tokens, request)).encode())


def _last_answer(path: str, body: bytes) -> Answer:
    """A free reply with no call in it, which ends most agents' loops."""
    with suppress(BadRequest):
        if path.endswith("/chat/completions"):
            return _written(Reply(Message("assistant", OVER)), openai_wire.parse(body))
    return error(403, "run_ended", OVER)


def _written(reply: Reply, request: dict[str, Any]) -> Answer:
    if request.get("stream"):
        # Only once the whole reply is stored, so that a client that hangs up cannot lose a paid call.
        return Answer(200, openai_wire.as_stream(reply, request), "text/event-stream")
    return Answer(200, json.dumps(openai_wire.as_completion(reply, request)).encode())


def error(status: int, code: str, message: str) -> Answer:
    body = {"error": {"message": redact(message), "type": "invalid_request_error", "code": code}}
    return Answer(status, json.dumps(body).encode())


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, owner: ModelServer) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.owner = owner


class _Handler(BaseHTTPRequestHandler):
    """Each connection takes one request, so none outlives the server."""

    server: _Server

    def do_GET(self) -> None:
        models = {"object": "list", "data": [{"id": "vendsim", "object": "model", "created": 0, "owned_by": "vendsim"}]}
        listing = Answer(200, json.dumps(models).encode())
        self._send(self._refusal() or (listing if self.path.endswith("/models") else error(404, "not_found", "")))

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > MAX_MEGABYTES * 2**20:
            self._send(error(413, "too_large", f"A request must state its length, of at most {MAX_MEGABYTES} MB."))
            return
        body = self.rfile.read(int(length))
        is_retry = self.headers.get("X-Stainless-Retry-Count", "0") != "0"
        self._send(self._refusal() or self.server.owner.answer(self.path.partition("?")[0], body, is_retry))

    def log_message(self, *_: Any, **__: Any) -> None:
        pass

    def _refusal(self) -> Answer | None:
        if hmac.compare_digest(
            self.headers.get("Authorization", "").encode(), f"Bearer {self.server.owner.key}".encode()
        ):
            return None
        return error(401, "invalid_api_key", "Send this run's own key, which is model_key or OPENAI_API_KEY.")

    def _send(self, answer: Answer) -> None:
        with suppress(ConnectionError):
            self.send_response(answer.status)
            self.send_header("Content-Type", answer.content_type)
            self.send_header("Content-Length", str(len(answer.body)))
            self.end_headers()
            self.wfile.write(answer.body)
