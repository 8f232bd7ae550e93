import base64
import gzip
import json
import re
import signal
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

import vendsim
from tests.support.provider import WAIT, call, in_turn, says
from vendsim.models import retry
from vendsim.report.colours import colour_of

pytestmark = pytest.mark.real


def unpacked(script):
    [packed] = re.fullmatch(rb'receive\("([\w+/=]+)"\);\n', script).groups()
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def written(name):
    return unpacked(Path(f"results/report/data/{name}.js").read_bytes())


def get(port, path, **headers):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers={name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        response.body = response.read()
        return response


def served(viewer, name, have=""):
    return unpacked(get(viewer.server_port, f"/data/{name}.js?have={have}").body)


def test_the_leaderboard_and_the_verdict_are_those_of_compare_and_hold_no_fork(cli):
    results = vendsim.run(agent=["idle", "steady", "random"], days=9, seeds=2)
    assert cli("fork", 2, "--day", 5, "--repeats", 2).status == cli("report").status == 0
    ranked, forks = written("overview")["sections"]
    compared = json.loads(cli("compare", "--json").out)
    board = [
        (group["label"], group["mean"], sum(run["broke_down"] for run in group["runs"]) / 2)
        for group in ranked["groups"]
    ]
    assert board == [
        (f"{row.agent} (scripted)", row.mean, row.breakdown_rate) for row in results.compare().itertuples()
    ]
    figures = ("difference", "low", "robust_low", "p", "verdict")
    shown = [[gap[name] for name in figures] for gap in ranked["verdicts"]["score"]]
    assert sorted(shown) == sorted([gap[name] for name in figures] for gap in compared[0]["differences"])
    [control] = forks["groups"]
    assert (forks["parent_run_id"], forks["fork_day"], control["is_control"], control["scored"]) == (2, 5, True, 2)


def test_sections_are_titled_by_their_rules_and_an_agent_has_one_colour_in_all(cli):
    vendsim.run(agent="idle", days=2, set={"scenario.daily_fee": 2})
    vendsim.run(agent=["steady", "idle"], days=2, set={"scenario.daily_fee": 5})
    for fee in (3, 4):
        Path("mine.yaml").write_text(f"extends: vb1\nmax_days: 2\ndaily_fee: {fee}")
        vendsim.run(agent="idle", scenario="mine.yaml")
    cli("report", "--all")
    sections = written("overview")["sections"]
    titles = [
        "vb1, daily_fee 2, max_days 2",
        "vb1, daily_fee 5, max_days 2",
        "mine.yaml, daily_fee 3",
        "mine.yaml, daily_fee 4",
    ]
    assert [section["title"] for section in sections] == titles
    colours = {(group["label"], group["colour"]) for section in sections for group in section["groups"]}
    assert len(colours) == len({colour for _, colour in colours}) == 2


def test_no_two_arms_share_a_colour():
    assert len({colour_of(number) for number in range(200)}) == 200


def test_view_and_report_give_the_same_data(cli, serve, db):
    vendsim.run(agent="idle", days=12, db=db)
    cli("report", "--db", db)
    viewer = serve(db)
    live = {"stamp": "", "choices": []}
    for name in ("overview", "run-1-0"):
        assert served(viewer, name) | live == written(name) | live
    assert written("run-1-0")["tables"]["breakdowns"]["kind"] == ["idle"]


def test_notes_are_shown_but_not_the_bookkeeping_beside_them(cli, play):
    play(in_turn(says(call("write_scratchpad", text="Buy cola.")), says(text="")), days=1)
    cli("report")
    assert written("run-1-0")["tables"]["notes"]["value"] == ["Day 1: Buy cola."]


def test_a_new_report_leaves_no_run_of_the_last_behind(cli):
    vendsim.run(agent="idle", days=2, seeds=2)
    cli("report")
    cli("report", "--where", "seed=1")
    assert sorted(path.name for path in Path("results/report/data").iterdir()) == ["overview.js", "run-2-0.js"]


def test_a_report_is_never_written_over_other_files(cli):
    vendsim.run(agent="idle", days=2)
    Path("site").mkdir()
    Path("site/index.html").write_text("mine")
    for out, cause in (("site", "not a vendsim report"), ("site/index.html", "cannot be written")):
        refusal = cli("report", "--out", out)
        assert (refusal.status, cause in refusal.err) == (2, True)
    assert Path("site/index.html").read_text() == "mine"
    assert cli("report", "--where", "seed=9").status == 2


def test_data_are_sent_again_only_once_they_change(serve):
    vendsim.run(agent="idle", days=2)
    viewer = serve()
    stamp = served(viewer, "overview")["stamp"]
    assert served(viewer, "overview", stamp) is None
    vendsim.run(agent="idle", days=2, seeds=2)
    assert served(viewer, "overview", stamp)["sections"][0]["groups"][0]["scored"] == 2
    assert "not among" in served(viewer, "run-3-0")["problem"]


def test_a_run_whose_process_died_is_shown_as_paused(serve, sql):
    vendsim.run(agent="idle", days=2)
    viewer = serve()
    sql("UPDATE runs SET status = 'running', owner = 1")
    assert served(viewer, "run-1-0")["run"]["status"] == "paused"


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/", {"Host": "localhost:9000"}, 200),
        ("/", {"Host": "localhost.example"}, 403),
        ("/data/overview.js", {"Host": "shop.example"}, 403),
        ("/data/overview.js", {"Sec_Fetch_Site": "cross-site"}, 403),
        ("/hindsight/run-1-0.js", {"Sec_Fetch_Site": "same-site"}, 403),
        ("/../server.py", {}, 404),
    ],
)
def test_the_viewer_answers_only_its_own_pages_on_this_machine(serve, path, headers, status):
    vendsim.run(agent="idle", days=1)
    viewer = serve()
    response = get(viewer.server_port, path, **headers)
    assert (viewer.server_address[0], response.status) == ("127.0.0.1", status)
    assert response.headers["Cross-Origin-Resource-Policy"] == "same-origin"


def test_a_port_that_is_taken_is_bad_input(cli, serve):
    vendsim.run(agent="idle", days=1)
    refusal = cli("view", "--port", serve().server_port)
    assert (refusal.status, "--port: cannot listen" in refusal.err) == (2, True)


def test_view_prints_its_address_and_stops_quietly(held_night):
    vendsim.run(agent="idle", days=1)
    process = held_night.start("view", "--port", 0)
    port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1])
    assert get(port, "/").status == 200
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 0


def test_a_run_that_waits_for_its_provider_says_so_until_it_is_answered(play, serve, monkeypatch):
    monkeypatch.setattr(retry, "SECONDS_BEFORE_WARNING", 0)
    monkeypatch.setattr(retry, "FIRST_WAIT", 0.01)
    replies = in_turn(WAIT, (503, "Down for repairs"))
    seen = []

    def policy(request):
        [progress] = served(serve(), "overview")["sections"][0]["unfinished"]
        seen.append("Down for repairs" in (progress["error"] or ""))
        return replies(request)

    play(policy, days=3)
    assert seen == [False, False, True, False]
