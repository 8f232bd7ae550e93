"""Stores as released versions wrote them. `python -m tests.released.stores` adds the current format's, once."""

import json
import lzma
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path

from tests.support.provider import Provider, call, says
from vendsim.core.settings import fingerprint
from vendsim.store.database import Store
from vendsim.store.schema import FORMAT
from vendsim.store.training import EpisodeResult, TrainingLog
from vendsim.store.views import ALL_VIEWS

HERE = Path(__file__).parent
MODEL = "--model openai/fake --memory scratchpad+summary --context 2400 --set agent.probe_every=3 --days 12"
UNFINISHED = f"run {MODEL} --seed 1 --name unfinished"
EVENTS = "extends: vb1\nmax_days: 9\nevents: [{kind: price_rise, day: 4, announced_day: 2, factor: 1.2}]\n"
PROGRAM = """
import json, os, urllib.request
open(os.environ["VENDSIM_FOLDER"] + "/diary", "w").write("I waited.")
call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "wait_for_next_day"}}
headers = {"Authorization": "Bearer " + os.environ["VENDSIM_MCP_TOKEN"], "Content-Type": "application/json"}
headers["Accept"] = "application/json"
request = urllib.request.Request(os.environ["VENDSIM_MCP_URL"], json.dumps(call).encode(), headers)
print(urllib.request.urlopen(request).status)
"""
NIGHT = [
    "run --agent steady --agent idle --days 30 --name scripted",
    "hindsight 1",
    "run --scenario vb2 --agent steady --agent random --seed 1 --days 40 --name scripted",
    "arena --player steady --player random --days 6 --name arena",
    f"run {MODEL} --name model --api-base URL",
    "fork 6 --day 8 --memory pinned",
    f"{UNFINISHED} --token-budget 9000 --api-base URL",
    "questions --size page --count 1",
    "tasks questions.jsonl --model openai/fake --steps 2 --name questions --api-base URL",
    "breakdowns --all",
    "conduct --all",
    "run --agent steady --scenario events.yaml --name events",
    "run --agent diligent --scenario longhaul --days 70 --name longhaul",
    "fork 6 --day 4 --memory fold(keep_turns=1,fold_turns=2) --repeats 1",
    "run --agent program.json --days 1 --name program",
]


def note_taker(request):
    if not request.get("tools"):
        return says(text="Answer: 500")
    return says(call("write_scratchpad", text="Wait."), call("wait_for_next_day", id="b"))


def digest(store, view, columns):
    rows = store.table(f"SELECT {', '.join(columns)} FROM {view}")[1]
    return {"columns": columns, "rows": len(rows), "digest": fingerprint(sorted(map(json.dumps, rows)))}


def main():
    kept = HERE / f"store-{FORMAT}.db.xz"
    if kept.exists():
        sys.exit(f"{kept.name} is released, and must never be written again.")
    provider = Provider(note_taker)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("events.yaml").write_text(EVENTS)
        Path("program.json").write_text(json.dumps({"command": ["python", "-c", PROGRAM], "command_folder": "/"}))
        for command in NIGHT:
            words = command.replace("URL", provider.url).split()
            done = subprocess.run(
                [sys.executable, "-m", "vendsim", *words], env=os.environ | {"OPENAI_API_KEY": "none"}
            )
            assert done.returncode == command.startswith(UNFINISHED)
        with closing(Store("results/vendsim.db")) as store:
            TrainingLog(store, "sample", "out").write(
                "training", 1, [EpisodeResult("q", 0.5, "submitted", 3, 70, "[user]")]
            )
            views = {view: digest(store, view, store.table(f"SELECT * FROM {view}")[0]) for view in ALL_VIEWS}
        with closing(sqlite3.connect("results/vendsim.db")) as connection:
            connection.execute("VACUUM")
        kept.write_bytes(lzma.compress(Path("results/vendsim.db").read_bytes()))
    lines = (f" {json.dumps(view)}: {json.dumps(found)}" for view, found in views.items())
    (HERE / f"store-{FORMAT}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
