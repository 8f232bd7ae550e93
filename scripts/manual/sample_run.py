"""What an agent is told in longhaul, and its first days as the scripted `diligent` plays them."""

import json
import tempfile
import textwrap
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import vendsim

DAYS = 5
WIDTH = 110
LONGEST_RESULT = 14
_INTRODUCTION = """\
# A sample run

This page shows what an agent reads and does in [`longhaul`](longhaul.md), on seed 0. The player is `diligent`, which is
**scripted**: it is a program and not a language model, so it writes no words between its calls. A model gets the same
text from the same tools. Long lines are wrapped here.

## The prompt

A model's system prompt is this briefing, followed by a warning that old messages are dropped, and by the
instructions of its [memories](memory.md). The request also lists the [tools](reference/tools.md). To see a whole
request of one of your own runs, use [`vendsim context`](memory.md#what-the-model-was-sent)."""
_TRANSCRIPT = f"""\
## The first days

Each line that starts with `>` is a tool call, and its result follows. To keep the page short, a result is cut after
{LONGEST_RESULT} lines, and only the first call of each tool on each day is shown. These commands print all of day 1:

```sh
vendsim run --scenario longhaul --agent diligent --name sample
vendsim show 1 --day 1
```"""


def page() -> Iterator[str]:
    opening = vendsim.Env("longhaul", seed=0).observe()
    yield _INTRODUCTION
    yield _block(opening.briefing.text)
    yield "The agent is then told to begin, and gets its first morning report."
    yield _block(opening.text)
    yield _TRANSCRIPT
    for day, actions in groupby(_actions(), key=lambda action: action.day):
        yield f"### Day {day}"
        yield _block("\n\n".join(_day(list(actions))))


def _actions() -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        results = vendsim.run(scenario="longhaul", agent="diligent", db=f"{folder}/sample.db")
        return list(results.sql("SELECT * FROM v_actions WHERE day <= :last ORDER BY step", last=DAYS).itertuples())


def _day(actions: list[Any]) -> Iterator[str]:
    shown = set()
    for action in actions:
        if action.tool in shown:
            continue
        shown.add(action.tool)
        arguments = ", ".join(f"{name}={json.dumps(value)}" for name, value in json.loads(action.arguments).items())
        lines = action.result.splitlines()
        if len(lines) > LONGEST_RESULT:
            lines[LONGEST_RESULT:] = [f"[... {len(lines) - LONGEST_RESULT} more lines]"]
        if others := sum(other.tool == action.tool for other in actions) - 1:
            lines.append(f"[... and {others} more of these calls today]")
        yield "\n".join([f"> {action.tool}({arguments})", *lines])


def _block(text: str) -> str:
    wrapped = [textwrap.fill(line, WIDTH, subsequent_indent="  ") for line in text.splitlines()]
    return "\n".join(["```text", *wrapped, "```"])
