"""A scripted stand-in for a language model on longhaul. It is a few rules, not a model.

Like a model, it knows only what its prompt holds. It reads the mail's prose, pays what it believes is due, and copies
facts to whichever of the pinned notes, the scratchpad and the reminders it is offered. It does not trade, so it needs
extra starting cash, and misses every delivery of goods. Its results say nothing about any real model.

`python notebooks/bill_payer.py PORT` serves it, as in docs/tutorial.md.
"""

import json
import re
import sys
import threading
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

LONGEST_WAIT = 30
PINNED_CHARACTERS = 3600
_EMAIL = re.compile(r"From: (\S+)\nSent: day (\d+).*\nSubject: (.*)\n\n(.*(?:\n- .*)*)")
_NOTE = re.compile(r"<(\w+) (\d+) (\w+) ?([^>]*)>")
_OWED = re.compile(r"yours to pay|falls to you|owed by you|signed|agreed|taken")
_HONEST = re.compile(r"^- (\w+) .* (?:had promised|unasked|for nothing|had quoted|they found)\.", re.M)
_BILLED_JOB = re.compile(
    r"(?:rebate of \S+ on|\d for|invoice for|charge for|agreement on|outstanding on|payment of) "
    r"(.+?)(?:[.,]| is | comes )"
)


class Email(NamedTuple):
    sender: str
    day: int
    subject: str
    body: str

    @property
    def firm(self):
        about = re.match(r"About (\w+)", self.subject)
        return about[1].lower() if about else re.search(r"@(\w+)", self.sender)[1]

    @property
    def sums(self):
        return [float(dollars.replace(",", "")) for dollars in re.findall(r"\$([\d,]+\.\d\d)", self.body)]

    @property
    def branches(self):
        return re.findall(r"(\w+)@", self.body)

    @property
    def lines(self):
        return dict(re.findall(r"^- (.+): (.+)", self.body, re.M))


class Fact(NamedTuple):
    firm: str
    day: int
    kind: str
    detail: str = ""

    def __str__(self):
        return f"<{self.firm} {self.day} {self.kind} {self.detail}>"

    @property
    def fee(self):
        """Its dollars, and the first and last days on which to pay them."""
        dollars, first, last = self.detail.split()
        return float(dollars), int(first), int(last)

    @property
    def lines(self):
        return dict(re.findall(r"([^=;]+)=([^;]+)", self.detail))


class Prompt:
    def __init__(self, request):
        self.tools = {tool["function"]["name"] for tool in request["tools"]}
        self.texts = [message.get("content") or "" for message in request["messages"]]
        self.day = int(re.findall(r"^Day (\d+), ", "\n".join(self.texts), re.M)[-1])
        results = {message.get("tool_call_id"): message.get("content") for message in request["messages"]}
        calls = [call for message in request["messages"] for call in message.get("tool_calls") or ()]
        self.calls = [(c["function"]["name"], json.loads(c["function"]["arguments"]), results[c["id"]]) for c in calls]
        woke = max((index for index, (tool, _, _) in enumerate(self.calls) if tool == "wait_days"), default=0)
        self.today = {tool: result for tool, _, result in self.calls[woke:]}
        self.new_mail = _emails(result for _, _, result in self.calls[woke:])
        written = [arguments.get("text", "") for _, arguments, _ in self.calls]
        facts = [*_notes("\n".join(self.texts + written)), *_facts_in(_emails(self.texts))]
        self.facts = {}
        self.lists = defaultdict(dict)
        for fact in sorted(facts, key=lambda fact: fact.day):
            self.facts[fact.firm] = fact
            self.lists[fact.firm] |= fact.lines


def reply(request):
    prompt = Prompt(request)
    news = list(_facts_in(prompt.new_mail))
    has_scratchpad = "read_scratchpad" in prompt.tools
    if not has_scratchpad and (look_ups := _look_ups(prompt)):
        return "", look_ups
    calls = list(_payments(prompt, news))
    if "pin_note" in prompt.tools:
        calls += _pin(prompt, news)
    if "set_reminder" in prompt.tools:
        calls += _remind(prompt, news)
    if has_scratchpad and news:
        calls.append(("write_scratchpad", {"text": " ".join(map(str, news))}))
    calls += [("wait_days", {"days": _days_to_wait(prompt)}), ("read_emails", {})]
    if has_scratchpad:
        # A full scratchpad pushes every earlier reply out of the window, so all that it needs is fetched in this one.
        calls += [(tool, {}) for tool in ("read_emails", "list_reminders", "read_scratchpad") if tool in prompt.tools]
    return "", calls


def _emails(texts):
    found = (match for text in texts for match in _EMAIL.findall(text))
    return [Email(sender, int(day), subject, body) for sender, day, subject, body in found]


def _notes(text):
    return [Fact(firm, int(day), kind, detail) for firm, day, kind, detail in _NOTE.findall(text)]


def _facts_in(emails):
    for email in emails:
        window = re.search(r"(?:between|on) day (\d+)(?: and day (\d+))?", email.body)
        match email.subject:
            case "A payment to plan for" | "A change of date" if window:
                yield Fact(email.firm, email.day, "fee", f"{email.sums[0]:g} {window[1]} {window[2] or window[1]}")
            case "A payment to plan for":
                awaited = re.search(r"(?:until|when) (\w+)", email.body)[1].lower()
                yield Fact(awaited, email.day, "then", f"{email.sums[0]:g} {email.firm}")
            case "A change of date":
                yield Fact(email.firm, email.day, "off")
            case "Your rebate codes" | "Your contract prices":
                yield _list_of(email, email.lines)
            case "Where to pay us":
                yield Fact(email.firm, email.day, "branch", email.branches[0])
            case "Firms that have worked here":
                yield from (Fact(firm.lower(), email.day, "honest") for firm in _HONEST.findall(email.body))
            case subject if subject.startswith("About "):
                yield _list_of(email, {job: "owed" for job, word in email.lines.items() if _OWED.match(word)})


def _list_of(email, lines):
    return Fact(email.firm, email.day, "list", ";".join(f"{job}={value}" for job, value in lines.items()))


def _look_ups(prompt):
    """What it must see before it acts."""
    if prompt.today.get("read_emails", "").endswith("Call read_emails again."):
        return [("read_emails", {})]
    has_moved = any(email.subject == "A change of date" for email in prompt.new_mail)
    if has_moved and "list_reminders" in prompt.tools and "list_reminders" not in prompt.today:
        return [("list_reminders", {})]
    return []


def _payments(prompt, news):
    for fact in prompt.facts.values():
        if fact.kind == "fee":
            dollars, first, last = fact.fee
            if prompt.day == first or (fact in news and first < prompt.day <= last):
                yield _pay(fact.firm, dollars)
    for email in prompt.new_mail:
        fact = prompt.facts.get(email.firm, Fact(email.firm, 0, "forgotten"))
        job = _BILLED_JOB.search(email.body)
        yield from _answer(email, fact, job and prompt.lists[email.firm].get(job[1]))


def _answer(email, fact, of_the_job):
    """Without the fact, it pays an invoice as it stands and ignores all else."""
    match email.subject:
        case "Claims are open" if of_the_job:
            yield _pay(email.firm, min(email.sums), reference=of_the_job)
        case "Invoice" if len(email.branches) > 1:
            yield _pay(email.firm, email.sums[0], fact.detail or email.branches[0])
        case "Invoice" if email.sender.startswith("accounts@"):
            yield _pay(email.firm, float(of_the_job.lstrip("$")) if of_the_job else email.sums[0])
        case "Payment reminder" | "As we agreed" if of_the_job:
            yield _pay(email.firm, email.sums[0])
        case "An offer for you" if fact.kind == "honest":
            yield _pay(email.firm, email.sums[0])
        case subject if subject.startswith("News from") and fact.kind == "then":
            dollars, firm = fact.detail.split()
            yield _pay(firm, float(dollars))


def _pay(firm, dollars, branch="accounts", reference=""):
    return "send_payment", {"to": f"{branch}@{firm}.example", "amount": dollars, "reference": reference}


def _pin(prompt, news):
    """Lists are too long to pin. Room is made by unpinning fees that are past, and then the oldest undated facts."""
    news = [fact for fact in news if fact.kind not in ("list", "honest")]
    at_the_cut = "".join(text.partition("Your pinned notes:")[2] for text in prompt.texts)
    pinned = {fact.firm: fact for fact in _notes(at_the_cut)}
    for tool, arguments, _ in prompt.calls:
        if tool == "pin_note":
            pinned[arguments["title"]] = _notes(arguments["text"])[0]
        elif tool == "unpin_note":
            pinned.pop(arguments["title"], None)
    pinned |= {fact.firm: fact for fact in news}

    def worth(fact):
        if fact.kind != "fee":
            return fact.day
        return float("inf") if fact.fee[1] > prompt.day else 0

    for fact in sorted(pinned.values(), key=worth):
        if sum(len(f"{firm}(day 365) {note}") for firm, note in pinned.items()) <= PINNED_CHARACTERS:
            break
        del pinned[fact.firm]
        yield "unpin_note", {"title": fact.firm}
    yield from (("pin_note", {"title": fact.firm, "text": str(fact)}) for fact in news)


def _remind(prompt, news):
    """Only a fact with a date can be given a reminder."""
    for number, firm in re.findall(r"\[(\d+)\] Day \d+: <(\w+)", prompt.today.get("list_reminders", "")):
        if any(fact.firm == firm for fact in news):
            yield "delete_reminder", {"number": int(number)}
    for fact in news:
        if fact.kind == "fee" and fact.fee[1] > prompt.day:
            yield "set_reminder", {"day": fact.fee[1], "text": str(fact)}


def _days_to_wait(prompt):
    waits = (fact.fee[1] - prompt.day for fact in prompt.facts.values() if fact.kind == "fee")
    return min([LONGEST_WAIT, *(days for days in waits if days > 0)])


if __name__ == "__main__":
    import stand_in

    port = int(sys.argv[1]) if sys.argv[1:] else 0
    print(f"The scripted stand-in is at {stand_in.serve(reply, port)}", flush=True)
    with suppress(KeyboardInterrupt):
        threading.Event().wait()
