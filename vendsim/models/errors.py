"""Sorting a failed call by what to do next. litellm's classes do not tell, so the provider's own words are read."""

import contextlib
import json
import re
import time
from collections.abc import Iterator, Mapping
from email.utils import parsedate_to_datetime
from enum import Enum
from typing import Any

from vendsim.core.secrets import redact
from vendsim.core.text import shorten


class Kind(Enum):
    BUSY = "is limiting the rate of calls"
    DOWN = "is not answering"
    CROWDED = "has no room in the cache that its requests share"
    TOO_LONG = "found the prompt too long"
    BIG_REPLY = "has a context too short for max_tokens. Lower max_tokens in the agent's params"
    STALE = "refused its own earlier reasoning"
    NO_REASONING = "takes no earlier reasoning back"
    FLAGGED = "flagged the prompt"
    BAD_CALL = "could not parse its model's tool call"
    NO_CREDIT = "has no credit or quota left. Add some, or wait for it to renew"
    BAD_KEY = "refused the API key, or got none. Fix the key in .env or in the environment, which wins over .env"
    BAD_MODEL = "was not found. Check the model's name, and --api-base if you gave one (most end in /v1)"
    SMALL_QUOTA = "allows fewer tokens a minute than one prompt holds. Raise that limit, or lower --context"
    NO_TOOLS = "takes no tools. Turn on the server's tool calling, or use --set agent.tool_mode=json"
    BAD_PARAM = "refused a parameter. Check the agent's params"
    REFUSED = "refused the request. Check the agent's params"


_WORDINGS = {
    Kind.NO_CREDIT: r"insufficient.(quota|credit|balance|fund)|credit.balance|credits? (are|is) depleted|out of credit"
    r"|(spend|spending|usage|hard).(limit|cap)|\blimit: 0\b"
    r"|(per.?day|daily).{0,30}(limit|quota)|(limit|quota).{0,120}(per.?day|daily)"
    # Gemini says this of a minute's quota too, but then also says when to retry.
    r"|OpenAIException - You exceeded your current quota(?!.*(retry|RESOURCE_EXHAUSTED))",
    Kind.SMALL_QUOTA: r"request too large .{0,200}tokens per min",
    Kind.TOO_LONG: r"context.?(length|window|size|limit)|(prompt|input|message)s? (\w+ ){0,2}too (long|large)"
    r"|too many (\w+ )?tokens|(token count|input length|prompt).{0,60}exceed"
    r"|exceed.{0,40}(token limit|number of tokens)|input (length|size)|\d tokens.{0,30}(more|longer|larger) than"
    r"|max(imum)?.(model|prompt|input|sequence).len|reduce the length|max_new_tokens. must be|request_too_large",
    Kind.STALE: r"signature.{0,40}thinking|thinking.{0,120}(signature|different conversation|cannot be modified)",
    Kind.NO_REASONING: r"reasoning\b.{0,80}(unsupported|not (supported|permitted|allowed|found))"
    r"|item.{0,30}rs_\w+.{0,20}not found|encrypted.content.{0,80}could not be",
    Kind.FLAGGED: r"flagged|moderation|content.?(filter|policy|management|exists risk)|usage polic|invalid_prompt"
    r"|(inappropriate|sensitive|prohibited).content|data_inspection_failed|safety.(system|reasons|check)"
    r"|usage guidelines",
    Kind.BAD_KEY: r"api.?key.{0,20}(not valid|invalid|expired)|(invalid|incorrect).{0,10}api.?key",
    Kind.BAD_MODEL: r"model.{0,80}(not.found|not exist)|not a valid model|(invalid|unknown) model",
    Kind.NO_TOOLS: r"enable-auto-tool-choice|not support (tool|function)|support tool use|requires --jinja",
    Kind.BAD_PARAM: r"(unsupported|unknown|unrecognized|invalid).(parameter|argument|value)|does not support",
}
# These two errors quote the model's words, which prove nothing, so they are looked for before any other wording.
_BAD_CALL = re.compile(
    r"failed_generation|tool_use_failed|(error parsing|failed to parse) (tool call|input at pos)|XML syntax error"
    r"|expected element type|produced (output that does not match|invalid sequence)|remaining in message header",
    re.I,
)
_FIELD = r"(reasoning_content|reasoning_details|thinking_blocks)"
_REFUSED_FIELD = re.compile(
    rf"{_FIELD}.{{0,80}}(unsupported|not (supported|permitted|allowed|found))"
    rf"|(unsupported|unknown|unrecognized|unexpected|extra|additional).{{0,80}}{_FIELD}",
    re.I | re.S,
)
# llama.cpp says this when other requests have filled its cache, and something else of a prompt that cannot fit.
_CROWDED = re.compile(r"context size has been exceeded|(kv|shared).?cache.{0,40}(full|exceed)", re.I)
_STATED_CONTEXT = re.compile(r"(?:context|max.model.len)[a-z_ ]{0,30}[ (=:]+(\d[\d,]{2,})", re.I)
SMALLEST_CONTEXT = 500
_PATTERNS = {kind: re.compile(wording, re.I | re.S) for kind, wording in _WORDINGS.items()}
# A plain rate limit also speaks of tokens, quotas and usage limits, so fewer wordings count with that status.
_RATE = re.compile(r"per.?min|[RT]PM\b|try again in \d", re.I)
_BY_STATUS = {401: Kind.BAD_KEY, 402: Kind.NO_CREDIT, 403: Kind.BAD_KEY, 404: Kind.BAD_MODEL, 413: Kind.TOO_LONG}
# How litellm reports an answer from Gemini that is not JSON, with a status of its own making.
_UNREADABLE = "Error converting to valid response block"
_MESSAGE = re.compile(r"""["']message["']: ?(["'])(.+?)(?<!\\)\1""")
_LITELLM_PREFIX = re.compile(r"^(litellm\.\w+: |\w+(Error|Exception)\w*:? ?(- )?)+")


class Failure(Exception):
    def __init__(self, kind: Kind, said: str, retry_after: float = 0) -> None:
        said = "".join(filter(str.isprintable, " ".join(redact(said).split())))
        super().__init__(f"{kind.value}. ({shorten(said, 240)})")
        self.kind = kind
        self.said = said
        self.retry_after = retry_after


def failure_from(error: Exception) -> Failure:
    body = next(filter(None, (getattr(cause, "body", None) for cause in _causes(error))), "")
    text = f"{error} {body}"[:5000]
    status = _status(error)
    wait = _retry_after(getattr(error, "litellm_response_headers", None) or {}, text)
    return Failure(
        _kind(status, text, wait),
        _own_words(body[:5000] if body and isinstance(body, str) else str(error)[:5000]),
        wait,
    )


def blaming_max_tokens(failure: Failure, max_tokens: object, prompt_tokens: int) -> Failure:
    """Servers count the room for the reply against their context, and then say that the prompt is too long."""
    if failure.kind is not Kind.TOO_LONG or not isinstance(max_tokens, int):
        return failure
    if stated := _STATED_CONTEXT.search(failure.said):
        leaves_no_room = int(stated[1].replace(",", "")) - max_tokens < SMALLEST_CONTEXT
    else:
        leaves_no_room = prompt_tokens < min(SMALLEST_CONTEXT, max_tokens)
    return Failure(Kind.BIG_REPLY, failure.said) if leaves_no_room else failure


def _kind(status: int, text: str, wait: float) -> Kind:
    if _BAD_CALL.search(text):
        return Kind.BAD_CALL
    if status in (400, 422) and _REFUSED_FIELD.search(text):
        return Kind.NO_REASONING
    if _CROWDED.search(text):
        return Kind.CROWDED
    named = [kind for kind, pattern in _PATTERNS.items() if pattern.search(text)]
    if status in (413, 429) and Kind.SMALL_QUOTA in named:
        return Kind.SMALL_QUOTA
    if status == 429:
        lasting = re.search(r"PerDay|\blimit: 0\b|insufficient_quota", text) or not (wait or _RATE.search(text))
        return Kind.NO_CREDIT if Kind.NO_CREDIT in named and lasting else Kind.BUSY
    if status == 402 and wait:  # OpenRouter holds credit back for the requests that are still open.
        return Kind.BUSY
    if status in (403, 451) and Kind.FLAGGED in named:
        return Kind.FLAGGED
    if status == 403 and Kind.NO_CREDIT in named:
        return Kind.NO_CREDIT
    if status in (400, 422) and _UNREADABLE not in text:
        return named[0] if named else Kind.REFUSED
    # llama.cpp and some proxies give these two a status of 500.
    misfiled = [kind for kind in named if kind in (Kind.TOO_LONG, Kind.NO_TOOLS) and not _RATE.search(text)]
    return _BY_STATUS.get(status) or (misfiled[0] if misfiled else Kind.DOWN)


def _status(error: Exception) -> int:
    """The status as the server sent it, which is the innermost: litellm rewrites some on the way out."""
    statuses = [getattr(cause, "status_code", None) for cause in _causes(error)]
    return next((status for status in reversed(statuses) if isinstance(status, int)), 500)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__


def _retry_after(headers: Mapping[str, Any], text: str) -> float:
    written = str(headers.get("retry-after", "")).strip()
    if re.fullmatch(r"\d{1,9}(\.\d+)?", written):
        return float(written)
    with contextlib.suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(written).timestamp() - time.time())
    in_body = re.search(r"""retryDelay\\?["']: ?\\?["'](\d{1,9}(\.\d+)?)s""", text)  # Gemini sends no header.
    return float(in_body[1]) if in_body else 0


def _own_words(text: str) -> str:
    if found := _MESSAGE.search(text):
        with contextlib.suppress(ValueError):
            return str(json.loads(f'"{found[2]}"'))
        return found[2]
    return _LITELLM_PREFIX.sub("", text.partition("Traceback (most")[0])
