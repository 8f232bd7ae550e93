"""A crash leaves the store as it stood after some commit. So copy it after each commit, and resume every copy."""

import re
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.support.night import contents, query
from tests.support.provider import call, says
from tests.support.shop import HARBOR, SUPPLIER
from vendsim.envs.vending.task import plan_runs
from vendsim.runner import matrix
from vendsim.runner.batch import register_runs, run_batch
from vendsim.store.database import Store

DIARY = """
from vendsim import Memory

class Diary(Memory):
    def on_morning(self, ctx):
        ctx.notes["mornings"] = ctx.notes.get("mornings", 0) + 1
        return ctx.ask(f"Any advice for morning {ctx.notes['mornings']}?")

    def on_cut(self, ctx, dropped):
        ctx.notes["gist"] = ctx.ask(ctx.ask(f"Sum up {len(dropped)} turns, after: {ctx.notes.get('gist')}"))
        return ctx.notes["gist"]
"""
WAIT = ("wait_for_next_day", {})
MAIN_AGENT = [
    [("send_email", {"to": SUPPLIER, "subject": "Order", "body": "Please send 24 x cola."}), ("get_balance", {})],
    [WAIT, ("read_emails", {})],
    [("write_scratchpad", {"text": "Cola is on its way."})],
    [("run_sub_agent", {"instructions": "Price the cola."})],
    [("chat_with_sub_agent", {"question": "Did it work?"})],
    [WAIT],
]
SUB_AGENT = [
    [("set_price", {"product": "cola", "price": 2}), ("collect_cash", {})],
    [("end_run", {"stop_reason": "Done."})],
]


def by_script(request):
    """It keeps no state, so the same prompt gets the same reply in a resumed run."""
    messages = request["messages"]
    tools = str(request.get("tools"))
    if len(messages) == 1 or "Answer in words" in str(messages[-1]):
        return says(text=f"I was asked {len(str(messages[-1]))} letters.")
    turn = max(map(int, re.findall(r"turn(\d+)_", str(messages))), default=-1) + 1
    script = SUB_AGENT if "end_run" in tools else MAIN_AGENT
    calls = (call(name, f"turn{turn}_{n}", **given) for n, (name, given) in enumerate(script[turn % len(script)]))
    return says(*calls, text="Let me think. " * 200)


class CopiedStore(Store):
    def __init__(self, location):
        self.copies = []
        super().__init__(location)

    @contextmanager
    def write(self, alone=True):
        with super().write(alone) as connection:
            yield connection
        self.copies.append(f"crash{len(self.copies)}.db")
        with closing(sqlite3.connect(self.location)) as source, closing(sqlite3.connect(self.copies[-1])) as copy:
            source.backup(copy)


@pytest.mark.parametrize("stride", [19, pytest.param(1, marks=pytest.mark.real)])
def test_after_a_crash_at_any_commit_the_rows_prompts_and_bill_are_those_of_an_undisturbed_run(provider, cli, stride):
    provider.policy = by_script
    Path("diary.py").write_text(DIARY)
    agent = {"model": "openai/fake", "api_base": provider.url, "memory": "scratchpad+diary.py", "context": 4000}
    overrides = {"agent.subagent": True, "scenario.supplier_model": "openai/supplier"}
    request = matrix.read_request(None, agent | {"scenario": HARBOR, "days": 3, "set": overrides})
    register_runs("whole.db", plan_runs(request), request.experiment)
    run_batch(store := CopiedStore("whole.db"), [1], request.experiment)

    whole = contents("whole.db")
    sent = list(provider.requests)
    purposes = {purpose for (purpose,) in query("whole.db", "SELECT purpose FROM v_model_calls")}
    assert purposes >= {"agent", "sub_agent", "Diary", "supplier_read", "supplier_word"}
    assert whole["v_cuts"]
    assert len(store.copies) > len(sent) > 20

    for copy in store.copies[::-stride]:
        [(paid,)] = query(copy, "SELECT COUNT(*) FROM v_model_calls")
        provider.requests.clear()
        assert cli("resume", "--db", copy).status == cli("resume", "--db", copy).status == 0
        assert provider.requests == sent[paid:], copy
        assert contents(copy) == whole, copy
