"""Noticing a server that drops part of the prompt and answers as if it had read it all."""

import json
import math

from vendsim.core.model import Prompt

# No tokenizer is twice as compact as ours.
MIN_SHARE = 0.5
SMALLEST_WINDOW = 500


class TruncationWatch:
    """A low count is evidence only from a server that really counts: some report a constant, or only what is new."""

    def __init__(self) -> None:
        self._last: tuple[int, int] | None = None
        self._counts = False

    def truncated(self, prompt: Prompt, reported: int | None) -> bool:
        if not prompt.tokens or not reported:
            return False
        grown = prompt.tokens - self._last[0] if self._last else 0
        only_the_new = MIN_SHARE * grown <= reported <= 1.3 * grown + 50 and not _is_a_window_size(reported)
        if self._last and grown > 0 and not only_the_new:
            self._counts |= 0.7 <= (reported - self._last[1]) / grown <= 2
        self._last = prompt.tokens, reported
        if only_the_new or not SMALLEST_WINDOW <= reported < MIN_SHARE * prompt.tokens:
            return False
        return (self._counts or _is_a_window_size(reported)) and reported < MIN_SHARE * _surely_read(prompt)


def _is_a_window_size(tokens: int) -> bool:
    """Near 2,048, 4,096 and so on, and not a round figure that someone made up."""
    return tokens > 2000 and tokens % 100 != 0 and abs(tokens / 2 ** round(math.log2(tokens)) - 1) < 0.01


def _surely_read(prompt: Prompt) -> int:
    """A server may rightly drop earlier reasoning, and write the tools out far more briefly than we count them."""
    reasoning = sum(
        len(str(message.opaque.get("reasoning_content", "")).encode(errors="replace")) for message in prompt.messages
    )
    sealed = sum(message.opaque.get("sealed", {}).get("tokens", 0) for message in prompt.messages)
    tools = 0 if prompt.json_calls else len(json.dumps([vars(tool) for tool in prompt.tools]))
    return (prompt.tokens or 0) - reasoning // 2 - sealed - tools // 4
