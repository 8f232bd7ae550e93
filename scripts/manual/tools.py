"""Every tool, in the words that a model is told."""

from collections.abc import Iterator

import vendsim
from scripts.manual.markdown import table
from vendsim.agents.memory import BUILT_IN as MEMORIES
from vendsim.core.tool import ToolSpec, tools_of
from vendsim.envs.questions.env import SubmittingSandbox
from vendsim.envs.vending.tools import RivalTools

_INTRODUCTION = """\
# Tools

These are the tools that an agent may be given, with the descriptions that a model reads. An argument in square brackets
is optional. [A sample run](../sample-run.md) shows some of them in use."""
_SCENARIOS = ("vb1", "vb1-v2", "vb2", "vb2-v2", "longhaul")
_TOLD = "What the model is told"


def page() -> Iterator[str]:
    yield _INTRODUCTION
    yield "## The shop"
    yield "`vb1-year` has the tools of `vb1`, and `arena` those of `vb2`, in each version."
    yield table(["Tool", _TOLD, "Scenarios"], _shop_rows())
    yield "## Arena"
    yield "A match adds these tools."
    solo = {tool.name for tool in vendsim.Env("vb2").observe().briefing.tools}
    yield table(["Tool", _TOLD], [_row(tool) for tool in _specs(RivalTools) if tool.name not in solo])
    yield "## Memories"
    rows = [[*_row(tool), f"`{name}`"] for name, kind in MEMORIES.items() for tool in _specs(kind)]
    yield table(["Tool", _TOLD, "Memory"], rows)
    yield "## The sandbox"
    yield "`submit` is offered only for [questions](../tasks.md)."
    yield table(["Tool", _TOLD], map(_row, _specs(SubmittingSandbox)))


def _shop_rows() -> Iterator[list[str]]:
    offered: dict[tuple[str, str], list[str]] = {}
    for scenario in _SCENARIOS:
        for tool in vendsim.Env(scenario).observe().briefing.tools:
            offered.setdefault(_row(tool), []).append(f"`{scenario}`")
    for row, scenarios in sorted(offered.items()):
        yield [*row, "all" if len(scenarios) == len(_SCENARIOS) else ", ".join(scenarios)]


def _specs(owner: type) -> list[ToolSpec]:
    return [tool.spec for tool in tools_of(owner).values()]


def _row(tool: ToolSpec) -> tuple[str, str]:
    names = [name if name in tool.parameters["required"] else f"[{name}]" for name in tool.parameters["properties"]]
    return f"`{tool.name}({', '.join(names)})`", tool.description
