"""The sandbox as a memory: files to keep notes in, code for sums, and its own past to search."""

from collections import defaultdict
from collections.abc import Mapping, MutableMapping
from typing import Any

from vendsim.agents.memory.base import Context, Memory
from vendsim.agents.window import Turn
from vendsim.core.tool import tools_of
from vendsim.sandbox.excerpt import ends
from vendsim.sandbox.sandbox import Sandbox
from vendsim.sandbox.settings import SandboxSettings

SANDBOX = "sandbox"
LONGEST_RESULT = 4000
DAYS_A_FILE = 30


class Computer(Sandbox, Memory):
    """Its notes are its files, by absolute path, and each step's part of the history, under history/."""

    instructions = (
        "You have a computer with bash, Python, NumPy and SciPy. Files in /testbed last for the whole run, so keep "
        "your notes there, and do your sums in code. All that you have done and seen is in /testbed/history, to search "
        "with grep."
    )

    def __init__(self, settings: SandboxSettings, notes: MutableMapping[str, Any]) -> None:
        super().__init__(settings, saved=notes)
        self._notes = notes

    def on_result(self, ctx: Context, result: str) -> str:
        tool, said = _said(ctx.turns[-1])
        shown = result
        if len(result) > LONGEST_RESULT and tool not in tools_of(Sandbox):
            path = f"history/step-{ctx.step:06}.txt"
            ctx.notes[path] = result
            shown = f"{ends(result, LONGEST_RESULT // 2)}\n[All of this result is in /testbed/{path}.]"
        entry = f"== Day {ctx.day}, step {ctx.step} ==\n{said}Result: {shown}\n\n"
        ctx.notes[f"{_history_file(ctx.day)}#{ctx.step:08}"] = entry
        return shown

    def on_cut(self, ctx: Context, dropped: list[Turn]) -> str | None:
        """A model that has forgotten its notes will not think to look for them."""
        return f"Your files, besides /testbed/history:\n{self.listing()}"

    def fixed_files(self) -> Mapping[str, str]:
        parts = defaultdict(list)
        for key in self._notes:
            if key.startswith("history/"):
                parts[key.partition("#")[0]].append(self._notes[key])
        return {name: "".join(texts) for name, texts in parts.items()}


def _said(turn: Turn) -> tuple[str | None, str]:
    """The tool that the next result answers, and the model's side of that step."""
    reply, *results = turn.messages
    call = next(iter(reply.calls[len(results) :]), None)
    words = "" if results else reply.text.strip()
    lines = [f"You: {words}\n" if words else "", f"Call: {call.name}({call.arguments})\n" if call else ""]
    return call.name if call else None, "".join(lines)


def _history_file(day: int) -> str:
    first = day - (day - 1) % DAYS_A_FILE
    return f"history/days-{first:04}-{first + DAYS_A_FILE - 1:04}.txt"
