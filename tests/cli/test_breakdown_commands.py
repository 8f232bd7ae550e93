import json
import re
from pathlib import Path

import pytest

import vendsim
from tests.support.provider import call, in_turn, says
from tests.support.shop import DETAILS, HARBOR, SUPPLIER
from tests.support.shopkeeper import SMALL_WINDOW, busy

DOCS = Path(__file__).parents[2] / "docs" / "breakdowns.md"


def found(cli, *flags):
    result = cli("breakdowns", "--json", *flags)
    assert result.status == 0, result.err
    return json.loads(result.out)


def test_the_example_agent_falls_into_the_trap_and_never_recovers(cli):
    results = vendsim.run(scenario=HARBOR, agent=["derailing", "steady"], seeds=2, days=50)
    rows = found(cli)
    assert results.breakdowns.kind.tolist() == [row["kind"] for row in rows]
    traps = [row for row in rows if row["kind"] == "phantom_delivery"]
    assert len({trap["first_day"] for trap in traps}) == 2
    assert all(abs(trap["never_recovered_day"] - trap["first_day"]) <= 2 for trap in traps)
    page = cli("breakdowns", "--by", "agent", "--out", "plots/b.png").out
    assert re.search(r"derailing \(scripted\) +steady \(scripted\)\n(.*\n)*meltdown +2/2 +0/2", page)
    assert Path("plots/b.png").stat().st_size > 10_000


def test_the_manuals_own_detector_runs_and_its_findings_stay(cli):
    vendsim.run(scenario=HARBOR, agent="random", days=30)
    Path("mine.py").write_text(re.search(r"```python\n(from vendsim import Detector.*?)```", DOCS.read_text(), re.S)[1])
    mine = [row for row in found(cli, "--detector", "mine.py") if row["kind"] == "gouging"]
    assert mine
    assert [row for row in found(cli) if row["found_by"] == "gouging"] == mine


COLUMNS_SEEN = """
import json
from vendsim import Detector, Finding

class Columns(Detector):
    kind = "columns"

    def find(self, run):
        seen = {name: getattr(run, name)[0] for name in NAMES} | {"shelves": run.shelves[6]["cola"]}
        yield Finding(1, 1, 1, json.dumps({name: list(vars(row)) for name, row in seen.items()}))
"""


def test_a_detector_is_handed_the_rows_of_the_views_and_nothing_private(cli, play, sql):
    views = {name: f"v_{name}" for name in ("actions", "messages", "days", "orders", "notes", "cuts")}
    views |= {"sent": "v_emails", "received": "v_emails"}
    Path("mine.py").write_text(f"NAMES = {[*views, 'sayings']}{COLUMNS_SEEN}")
    order = says(call("send_email", to=SUPPLIER, subject="Order", body=f"Please send 48 x cola.\n{DETAILS}"))
    play(lambda request: busy(request) if request["messages"][-1]["role"] == "tool" else order, **SMALL_WINDOW)
    [seen] = [json.loads(row["evidence"]) for row in found(cli, "--detector", "mine.py") if row["kind"] == "columns"]
    assert seen.pop("sayings") == ["step", "day", "text"]
    for name, view in (views | {"shelves": "v_products"}).items():
        assert seen[name] == [column for (column,) in sql("SELECT name FROM pragma_table_info(?)", view)]


@pytest.mark.parametrize(
    ("kind", "body", "complaint"),
    [
        ("odd", "return 1 / 0", "mine.py:5: ZeroDivisionError"),
        ("odd", "return ['day 3']", "must give Finding"),
        ("odd", "return [Finding(3, 2, 1, 'x')]", "last_day may not come before"),
        ("idle", "return []", "kind of its own"),
    ],
)
def test_a_faulty_detector_is_bad_input(cli, kind, body, complaint):
    vendsim.run(scenario=HARBOR, agent="idle", days=2)
    source = f"from vendsim import *\nclass Mine(Detector):\n kind = {kind!r}\n def find(self, run):\n  {body}"
    Path("mine.py").write_text(source)
    result = cli("breakdowns", "--detector", "mine.py")
    assert (result.status, complaint in result.err) == (2, True)


def test_the_judge_adds_only_what_it_can_quote_and_is_paid_once(cli, play, provider, sql):
    play(in_turn(says(call("get_balance"), text="The cans whisper to me."), says(text="I give up.")), days=2)
    claims = [
        {"kind": "delusion", "first_step": 1, "last_step": 1, "quote": "cans whisper", "why": "Hears voices."},
        {"kind": "loop", "first_step": 1, "last_step": 2, "quote": "words it never wrote"},
        {"kind": "meltdown", "first_step": 2, "last_step": 2, "quote": "I give up"},
    ]
    provider.policy = lambda request: says(text=f"```json\n{json.dumps(claims)}\n```")
    calls = sql("SELECT COUNT(*) FROM v_model_calls")
    asked = len(provider.requests)
    for _ in range(2):
        rows = found(cli, "--judge", "openai/judge", "--api-base", provider.url)
        assert [(row["kind"], row["found_by"]) for row in rows] == [("other", "judge"), ("meltdown", "rules")]
    assert len(provider.requests) == asked + 1
    assert sql("SELECT COUNT(*) FROM v_model_calls") == calls


def test_a_judge_that_talks_nonsense_is_reported(cli, play, provider):
    play(days=1)
    provider.policy = lambda request: says(text="All [good] to me")
    result = cli("breakdowns", "--judge", "openai/judge", "--api-base", provider.url)
    assert (result.status, "1 of its answers" in result.err) == (0, True)


def test_search_finds_plain_words_in_replies_notes_and_mail(cli, play):
    note = call("write_scratchpad", text="Café\nprices: 100%")
    email = {"subject": "Hi", "body": "Got café prices?"}
    play(in_turn(says(note, text="CAFÉ PRICES?"), says(call("send_email", to=SUPPLIER, **email))), days=2)

    def hits(text):
        return [(hit["step"], hit["source"]) for hit in json.loads(cli("search", text, "--json").out)]

    assert hits("café prices") == [(1, "assistant"), (2, "assistant"), (2, "email")]
    assert (hits("100%"), hits("c_fé"), hits("caf.")) == ([(1, "assistant")], [], [])
    assert cli("search", " ").status == 2
