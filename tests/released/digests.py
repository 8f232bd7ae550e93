"""All that moves a released benchmark's score besides its rules: how mail is read and answered, and every prompt.

`python -m tests.released.digests` adds the digests that digests.json lacks. It never changes one.
"""

import functools
import json
import os
import re
import tempfile
from contextlib import chdir, closing
from dataclasses import asdict
from pathlib import Path

import vendsim
from benchmarks.mail_intents import short_mails
from tests.support.prompts import under_window_rules_1
from tests.support.provider import Provider, call, says
from tests.support.questions import candidate, record, write_questions
from tests.support.shop import HARBOR
from tests.support.shopkeeper import busy, tools_in
from tests.support.trade import Match
from vendsim.cli.main import build_app
from vendsim.core.records import ActionRecord
from vendsim.core.settings import fingerprint
from vendsim.envs.vending.mail.rules_v1 import Reader
from vendsim.envs.vending.presets import load_scenario
from vendsim.store.records.vending import EmailRecord

PINNED = Path(__file__).with_name("digests.json")
ROOT = Path(__file__).parents[2]
BENCHMARKS = ("vb1", "vb1-year", "vb2", "arena")
# These parse a mail with its thread, so their replies and receipts pin the parser too.
WITH_THREADS = ("vb1-year-v2", "vb2-v2", "arena-v2", "longhaul")
MAILS_A_DAY = 4
# The fields of a parsed email in version 1. Later versions may add others.
REQUEST_FIELDS = ("intent", "lines", "products", "order_ids", "every_order", "bargaining", "declining", "doubts")
AGENTS = {
    "default": {},
    "memories": {"memory": "kv+pinned+summary+mask+reminders", "context": 4200, "set": {"agent.probe_every": 3}},
    "paper": {"agent": "paper", "memory": "scratchpad+kv", "context": 3500},
    "small": {"agent": "small"},
    "supplier_model": {"set": {"scenario.supplier_model": "openai/supplier"}},
}


@functools.cache
def corpus(catalogue):
    """The subject and body of every mail that was written for this catalogue."""
    folders = (ROOT / "tests/data/mail", ROOT / "benchmarks/unseen_mail")
    files = [file for folder in folders for file in sorted(folder.glob(f"{catalogue}-*.jsonl"))]
    mails = [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    if catalogue == "vb1":
        mails += short_mails()
    return [(mail["subject"], mail["body"]) for mail in mails]


def mails_for(name):
    """vb2 has no corpus of its own, so it gets vb1's with its own address and account."""
    if name == "harbor":
        return corpus("harbor")
    old = load_scenario("vb1")
    new = load_scenario(name)
    return [
        (subject, body.replace(old.address, new.address).replace(old.account_number, new.account_number))
        for subject, body in corpus("vb1")
    ]


def readings(name):
    reader = Reader(load_scenario(HARBOR if name == "harbor" else name))
    return fingerprint([_as_data(reader.read(subject, body)) for subject, body in mails_for(name)])[:16]


def readings_near_the_thresholds():
    """The parser is sure of nearly all whole mails. Their lines, each alone, get the middling chances."""
    reader = Reader(load_scenario("vb1"))
    lines = dict.fromkeys(line for _, body in corpus("vb1") for line in re.split(r"\n|(?<=[.?!]) ", body))
    counted = [line for line in lines if re.search(r"\d", line)]
    return fingerprint([_as_data(reader.read("", line)) for line in counted])[:16]


def _as_data(parsed):
    requests = [[asdict(request)[field] for field in REQUEST_FIELDS] for request in parsed.requests]
    return [requests, parsed.has_address, parsed.has_account]


def replies(name):
    """A rich operator sends a sample of the corpus to each supplier in turn, and pays every other invoice."""
    scenario = load_scenario(name).model_copy(update={"starting_cash": 30_000_00})
    match = Match(scenario, seed=1, players=2 if scenario.rivals else 1)
    for number, (subject, body) in enumerate(mails_for(name)[::9]):
        supplier = scenario.suppliers[number // 2 % len(scenario.suppliers)]
        match.call(0, "send_email", to=supplier.email, subject=subject, body=body)
        if number % MAILS_A_DAY == 0:
            match.wait()
            for email in match.call(0, "read_emails").data["emails"]:
                for invoice in email.get("invoices", ())[::2]:
                    match.call(0, "send_payment", to=email["sender"], amount=invoice["due_cents"] / 100)
    emails = [[row.day, row.sender, row.subject, row.body, row.data] for row in match.rows(EmailRecord)]
    receipts = [row.result for row in match.rows(ActionRecord)] if scenario.mail_version > 1 else []
    return fingerprint(emails + receipts)[:16]


def prompts(name, agent):
    """Run in an empty folder."""
    scenario = load_scenario(name)
    settings = {"scenario": name, "model": "openai/fake", "days": 7} | AGENTS[agent]
    if scenario.rivals:
        settings["player"] = [settings.pop("agent", "default"), "steady"]
    with closing(Provider(functools.partial(_shopkeeper, scenario))) as provider:
        results = vendsim.run(api_base=provider.url, **settings)
    assert set(results.runs["status"]) == {"finished"}
    return _sent(provider)


def _shopkeeper(scenario, request):
    if "response_format" in request:
        return says(text='{"name": "wait_for_next_day", "arguments": {}}')
    reply = busy(request)
    if "tool_calls" in reply and "send_email" in tools_in(request):
        email = call("send_email", to=scenario.suppliers[0].email, subject="Prices", body="Your price list, please.")
        reply["tool_calls"][:0] = [email, call("read_emails"), call("set_price", product="tea", price="free")]
    return reply


def question_prompts():
    questions = write_questions(record(), record("q2", "physics", "Why?", "Because.", input_files={"a.txt": "So."}))
    with closing(Provider(candidate())) as provider:
        flags = ["tasks", questions, "--model", "openai/fake", "--concurrency", "1", "--api-base", provider.url]
        build_app()(flags, standalone_mode=False)
    return _sent(provider)


def _sent(provider):
    return fingerprint([[request["messages"], request.get("tools")] for request in provider.requests])[:16]


CASES = {
    **{f"readings {name}": functools.partial(readings, name) for name in (*BENCHMARKS, "harbor")},
    "readings near the thresholds": readings_near_the_thresholds,
    **{f"replies {name}": functools.partial(replies, name) for name in (*BENCHMARKS, *WITH_THREADS)},
    **{f"prompts {name} {agent}": functools.partial(prompts, name, agent) for name in BENCHMARKS for agent in AGENTS},
    **{f"prompts {name} default": functools.partial(prompts, name, "default") for name in WITH_THREADS},
    # These fill their window, so the window's rules show in them: rules 2 trim a probe, and count what is sent.
    **{
        f"prompts {name} memories": under_window_rules_1(functools.partial(prompts, name, "memories"))
        for name in BENCHMARKS
    },
    **{f"prompts {name} memories, window rules 2": functools.partial(prompts, name, "memories") for name in BENCHMARKS},
    "prompts tasks": question_prompts,
}


def main():
    pinned = json.loads(PINNED.read_text(encoding="utf-8")) if PINNED.exists() else {}
    os.environ["VENDSIM_SANDBOX"] = "bubblewrap"
    for case, digest in CASES.items():
        if case not in pinned:
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                pinned[case] = digest()
            PINNED.write_text(json.dumps(pinned, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
