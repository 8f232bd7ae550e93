from pathlib import Path

import pytest

from vendsim.agents.memory import BUILT_IN

HANDOVER = Path(__file__).parents[2] / "agents" / "handover.py"


def test_the_built_in_memories_and_the_example_pass_together(cli):
    checked = cli("check-memory", "+".join([*BUILT_IN, str(HANDOVER)]))
    assert (checked.status, checked.out.count("ok ")) == (0, 6)


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        (
            "n = 0\n    def on_morning(self, ctx):\n        self.n += 1\n        return str(self.n)",
            "state in ctx.notes",
        ),
        ("def on_morning(self, ctx): return str(random.random())", "unseeded random numbers"),
        ("def on_cut(self, ctx, dropped): return ctx.ask('Sum up.').split()[0]", "own.py:4: IndexError"),
        ("def on_cut(self, ctx, dropped): return dropped", "Own.on_cut must return text or None, not list"),
        ("def on_morning(self, ctx): ctx.notes['seen'] = {1}", "must be JSON data"),
        ("def on_cuts(self, ctx, dropped): pass", "on_cuts is never called"),
        ("@tool\n    def jot(self, ctx, text: str): pass", "jot has no docstring"),
        ("@tool\n    def jot(self, ctx, facts: dict): 'Jot.'", "facts must be text"),
    ],
)
def test_each_mistake_is_named(cli, body, problem):
    Path("own.py").write_text(f"import random\nfrom vendsim import Memory, tool\nclass Own(Memory):\n    {body}\n")
    checked = cli("check-memory", "own.py:Own")
    assert (checked.status, problem in checked.out) == (1, True)
