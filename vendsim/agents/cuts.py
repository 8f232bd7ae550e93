"""Keeping a conversation within its window: when it is cut, how deeply, and what a memory may save from the cut."""

from collections.abc import Sequence
from typing import Protocol

from vendsim.agents.sizes import CUT_SHORT, SMALLEST_SHARE, equal_share
from vendsim.agents.spec import AgentSpec
from vendsim.agents.window import Turn, Window
from vendsim.core.errors import InputError
from vendsim.core.model import ContextOverflow, Message
from vendsim.core.records import CutRecord
from vendsim.core.text import clean

SHRINK_ON_OVERFLOW = 0.75
SMALLEST_SHARE_OF_LABEL = 0.25
SMALLEST_ROOM = 1000
TOO_LONG = "Your last reply and its results were too long for your context. This is how they began:\n"
_CHARACTERS_A_TOKEN = 5
_CHARACTERS_COUNTED_WHOLE = 32_000


class CutHooks(Protocol):
    def shorten(self, turn: Turn, result: str) -> str: ...

    def on_cut(self, dropped: list[Turn]) -> str | None: ...


class Cutter:
    def __init__(self, window: Window, spec: AgentSpec, tool_tokens: int, hooks: CutHooks | None) -> None:
        self.hooks = hooks
        self.limit = spec.context_tokens
        self._window = window
        self._spec = spec
        self._tool_tokens = tool_tokens

    @property
    def tokens(self) -> int:
        return self._window.tokens + self._tool_tokens

    @property
    def fixed_tokens(self) -> int:
        """Of all that comes before the turns."""
        return self._window.head_tokens + self._window.pinned_tokens + self._tool_tokens

    def restore(self, cuts: Sequence[CutRecord]) -> None:
        self.limit = min([self.limit, *(cut.window_tokens for cut in cuts if cut.reason == "overflow")])

    def make_room(self) -> None:
        window = self._window
        if self.tokens > self.limit:
            self.cut("full")
        if window.measure.rules == 1:
            return
        while self.tokens > self.limit and len(window.turns) > 1:  # The pinned text has grown.
            self.cut("full")
        if self.tokens > self.limit and window.turns:
            self._cap_last_turn()

    def make_room_for_built(self, shown_tokens: int) -> None:
        """A memory shows more or less than the window holds, so the window is cut in proportion to what it shows."""
        turns = self._window.turns
        room = self.limit - self.fixed_tokens
        if turns and sum(turns[-1].sizes) > room:
            self.make_room()
            return
        held = self.tokens - self.fixed_tokens
        # The memory's own text may be too long whatever is cut, and must not cost it every turn.
        limit = self.fixed_tokens + max(room * held // max(1, shown_tokens), room // 2)
        if self.tokens > limit:
            self.cut("full", limit=limit)

    def cut(self, reason: str, keep_turns: int = 1, limit: int | None = None) -> None:
        """Drop the oldest turns, until they leave the usual share of the limit free."""
        window = self._window
        before = window.tokens
        target = int((self.limit if limit is None else limit) * self._spec.keep_after_cut) - self._tool_tokens
        edits = window.shorten(self.hooks.shorten) if self.hooks and reason != "memory" else {}
        dropped = window.drop_to(target, keep_turns)
        if dropped and self.hooks:
            window.pin(self.fitted(self.hooks.on_cut(dropped) or "", share=0.25))
        if dropped or edits or reason == "overflow":
            window.note_cut(reason, edits, before, self.limit)

    def shrink(self, overflow: ContextOverflow, refused_tokens: int) -> int:
        """Answer a prompt that the server found too long. Returns the most that the next try may hold."""
        window = self._window
        if not window.turns:
            size = f"It held only the instructions and tools, about {refused_tokens:,} tokens"
            raise InputError(f"{overflow} {size}: give the server a longer context, or ask for fewer max_tokens.")
        # A prompt past our own limit is one outsize turn, and says nothing of what the server can hold.
        next_try = int(refused_tokens * SHRINK_ON_OVERFLOW) if refused_tokens <= self.limit else self.limit
        self.limit = min(self.limit, max(next_try, self._floor()))
        self.cut("overflow", keep_turns=1 if len(window.turns) > 1 else 0, limit=next_try)
        return next_try

    def fitted(self, text: str, share: float) -> str:
        """No one text may take more than its share of the room, or it would push out everything else."""
        measure = self._window.measure
        max_tokens = max(400, int(share * (self.limit - self._window.head_tokens - self._tool_tokens)))
        if len(text) <= max_tokens:
            return clean(text)
        # Only as much is counted as it takes to pass the share: a memory's page may be years long.
        length = len(text) if measure.rules == 1 else max(_CHARACTERS_COUNTED_WHOLE, max_tokens * _CHARACTERS_A_TOKEN)
        while (tokens := measure.count_tokens(start := clean(text[:length]))) <= max_tokens:
            if length >= len(text):
                return start
            length *= 2
        return start[: len(start) * max_tokens // tokens] + CUT_SHORT

    def _floor(self) -> int:
        """Below this, a refusal shortens one prompt and no later one: it may have been the server's mistake."""
        if self._window.measure.rules == 1:
            return 0
        return max(int(self._spec.context_tokens * SMALLEST_SHARE_OF_LABEL), self.fixed_tokens + SMALLEST_ROOM)

    def _cap_last_turn(self) -> None:
        """Its results share the room. If the reply itself leaves them none, the turn is retold as plain text."""
        window = self._window
        before = window.tokens
        turn = window.turns[-1]
        rows = enumerate(zip(turn.messages, turn.sizes, strict=True), turn.position)
        results = {at: (message.text, size) for at, (message, size) in rows if message.role != "assistant"}
        sizes = [size for _, size in results.values()]
        share = equal_share(sizes, self.limit - self.tokens + sum(sizes))
        if share >= SMALLEST_SHARE:
            edits = {at: window.measure.shortened(text, share) for at, (text, size) in results.items() if size > share}
            window.edit(edits)
            window.note_cut("long_turn", edits, before, self.limit)
            return
        self.cut("long_turn", keep_turns=0, limit=0)
        if (room := self.limit - self.tokens) >= SMALLEST_SHARE:
            each = max(SMALLEST_SHARE, room // 2 // len(turn.messages))
            retold = "\n".join(window.measure.shortened(clean(message.as_text()), each) for message in turn.messages)
            window.add(Message("user", window.measure.shortened(TOO_LONG + retold, room)))
