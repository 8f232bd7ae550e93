"""Telling whether two stored runs are one, though either may have gone further."""

from functools import cached_property

from sqlalchemy import case, select

from vendsim.core.records import ActionRecord, MessageRecord, ModelCallRecord
from vendsim.store.database import Store
from vendsim.store.tables import TABLE_OF


class History:
    def __init__(self, store: Store, run_id: int) -> None:
        self._store = store
        self._run_id = run_id

    @property
    def length(self) -> int:
        return sum(map(len, self._choices.values()))

    def is_copy_of(self, other: "History") -> bool:
        """Paid calls settle it, even where a bundle has taken a key out of the text."""
        if self._timings and other._timings:
            return self._timings <= other._timings or other._timings <= self._timings
        return self._timings == other._timings and min(self.length, other.length) > 0 and self.agrees_with(other)

    def agrees_with(self, other: "History") -> bool:
        """Whether both agents said and did the same, for as long as the shorter lasts."""
        return self._is_start_of(other) or other._is_start_of(self)

    def _is_start_of(self, other: "History") -> bool:
        return all(rows == other._choices.get(key, [])[: len(rows)] for key, rows in self._choices.items())

    @cached_property
    def _timings(self) -> set[tuple[object, ...]]:
        """How long each call took, which no two runs share by chance."""
        call = TABLE_OF[ModelCallRecord].c
        query = select(call.operator, call.step, call.seconds).where(call.run_id == self._run_id, call.seconds > 0)
        return set(self._store.table(query)[1])

    @cached_property
    def _choices(self) -> dict[tuple[str, int, str], list[tuple[object, ...]]]:
        """The actions and the replies of each operator's threads. All else follows from them."""
        action = TABLE_OF[ActionRecord].c
        message = TABLE_OF[MessageRecord].c
        plain_answer = case((action.tool.is_(None), action.result))
        actions = select(action.operator, action.thread, action.tool, action.arguments, plain_answer)
        replies = select(message.operator, message.thread, message.text).where(message.role == "assistant")
        queries = {
            "actions": actions.where(action.run_id == self._run_id).order_by(action.step),
            "replies": replies.where(message.run_id == self._run_id).order_by(message.position),
        }
        choices: dict[tuple[str, int, str], list[tuple[object, ...]]] = {}
        for kind, query in queries.items():
            for operator, thread, *choice in self._store.table(query)[1]:
                choices.setdefault((kind, operator, thread), []).append(tuple(choice))
        return choices
