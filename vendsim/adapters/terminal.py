"""A person plays: commands in, results out, with help, completion and a drawing of the machine."""

import re
import shlex
import shutil
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from vendsim.core.agent import Action, Observation
from vendsim.core.errors import did_you_mean
from vendsim.core.text import dollars
from vendsim.envs.vending.hosting import SoloEnv
from vendsim.envs.vending.scenario import SLOT_SIZES

CELL_WIDTH = 24
_NUMBER = re.compile(r"-?\$?[\d,.]+")
_USAGE = """\
Type a tool and its arguments, such as: stock_machine C1 "Cola 12oz can" 10
Leave arguments out to be asked for them. The start of a name is enough, and Tab completes.
`help` shows this, `rules` the briefing, and `quit` stops; the same command resumes later."""


class Terminal(Completer):
    def __init__(self, env: SoloEnv, say: Callable[[str], None]) -> None:
        self._env = env
        self._say = say
        self._tools = {tool.name: tool for tool in env.observe().briefing.tools}
        # Only what the player has been shown is completed, so a person knows no more than a model.
        self._seen: set[str] = set(SLOT_SIZES)
        self._commands: PromptSession[str] = PromptSession(completer=self, complete_while_typing=False)

    def play(self) -> None:
        now = self._env.observe()
        self._say(_wrapped(f"{now.briefing.text}\n\n{self._help()}\n\n{now.text}"))
        while not now.outcome:
            try:
                line = self._commands.prompt(f"\nday {now.day}, {now.time}> ").strip()
                if line == "quit":
                    return
                now = self._run_command(line)
            except KeyboardInterrupt:
                self._say("Nothing was done. Type quit to stop.")
            except EOFError:
                return

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        before, _, typed = document.text_before_cursor.rpartition(" ")
        for word in sorted(self._seen) if before else [*self._tools, "help", "rules", "quit"]:
            if word.lower().startswith(typed.lower().lstrip("\"'")):
                yield Completion(shlex.quote(word), -len(typed), word)

    def _run_command(self, line: str) -> Observation:
        """A typing mistake costs no time: only a whole call reaches the shop."""
        name, _, rest = line.partition(" ")
        matches = [tool for tool in self._tools.values() if tool.name.startswith(name.lower())]
        if name in ("", "help", "rules"):
            self._say(_wrapped(self._env.observe().briefing.text if name == "rules" else self._help()))
        elif len(matches) != 1:
            names = " or ".join(tool.name for tool in matches)
            hint = f" It could be {names}." if matches else did_you_mean(name, self._tools)
            self._say(f"{name!r} does not name one tool.{hint}")
        else:
            self._show(self._env.step(Action(matches[0].name, _arguments(matches[0].parameters, rest))))
        return self._env.observe()

    def _show(self, result: Observation) -> None:
        self._seen.update(_names_in(result.data))
        drawn = "slots" in result.data and not result.report and not result.outcome
        self._say(_machine(result.data) if drawn else _wrapped(result.text))

    def _help(self) -> str:
        usages = (" ".join([t.name, *map(str.upper, _on_one_line(t.parameters))]) for t in self._tools.values())
        return "\n".join([_USAGE, *(f"  {usage}" for usage in usages)])


def _wrapped(text: str) -> str:
    """Between words, where the terminal would break one."""
    wrapper = textwrap.TextWrapper(shutil.get_terminal_size().columns, break_long_words=False, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, text.split("\n")))


def _on_one_line(schema: Mapping[str, Any]) -> list[str]:
    return [name for name, field in schema["properties"].items() if field.get("type") != "array"]


def _arguments(schema: Mapping[str, Any], typed: str) -> dict[str, Any]:
    """Words fill the arguments in order. A list, and any required argument that is left, is asked for."""
    fields = schema["properties"]
    names = _on_one_line(schema)
    lists = [name for name in fields if name not in names]
    try:
        words = shlex.split(typed)
    except ValueError:  # An apostrophe, as in Lay's.
        words = typed.split()
    if names:
        _join_unquoted_text(words, names)
    given: dict[str, Any] = dict(zip(names, words, strict=False))
    given |= {name: _ask(name) for name in schema.get("required", ()) if name not in given and name not in lists}
    return given | {name: _ask_for_rows(name, fields[name]["items"]) for name in lists}


def _join_unquoted_text(words: list[str], names: list[str]) -> None:
    """A product's name runs up to the numbers at the end of the line. Other spare words belong to the last argument."""
    if "product" not in names:
        words[len(names) - 1 :] = filter(None, [" ".join(words[len(names) - 1 :])])
        return
    first = names.index("product")
    end = len(words)
    while end > first + 1 and len(words) - end < len(names) - first - 1 and _NUMBER.fullmatch(words[end - 1]):
        end -= 1
    words[first:end] = filter(None, [" ".join(words[first:end])])


def _ask_for_rows(name: str, row: Mapping[str, Any]) -> list[Any]:
    columns = " ".join(map(str.upper, row.get("properties", ())))
    lines = iter(lambda: _ask(f"{name} ({columns or 'one a line'}; an empty line ends them)").strip(), "")
    return [_arguments(row, line) if columns else line for line in lines]


def _ask(name: str) -> str:
    session: PromptSession[str] = PromptSession(multiline=name == "body")
    return session.prompt("body (Esc, then Enter, sends):\n" if name == "body" else f"{name}: ")


def _names_in(data: object) -> Iterator[str]:
    if isinstance(data, Mapping):
        yield from (data[key] for key in ("product", "email", "sender") if isinstance(data.get(key), str))
        data = list(data.values())
    for item in data if isinstance(data, list) else ():
        yield from _names_in(item)


def _machine(data: Mapping[str, Any]) -> str:
    rule = "+" + f"{'-' * (CELL_WIDTH + 2)}+" * 3
    lines = [rule]
    for start in range(0, len(data["slots"]), 3):
        for cells in zip(*map(_cell, data["slots"][start : start + 3]), strict=True):
            lines.append("".join(f"| {cell:<{CELL_WIDTH}} " for cell in cells) + "|")
        lines.append(rule)
    return "\n".join([*lines, f"Cash in the machine: {dollars(data['cash_cents'])}"])


def _cell(slot: Mapping[str, Any]) -> Sequence[str]:
    if not slot["product"]:
        return f"{slot['slot']} ({slot['size']})", "empty"
    price = dollars(slot["price_cents"]) if slot["price_cents"] else "NO PRICE"
    return f"{slot['slot']}: {slot['units']} at {price}", textwrap.shorten(slot["product"], CELL_WIDTH, placeholder="")
