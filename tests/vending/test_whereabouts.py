"""One commitment, told by the firm Amby at step 1, in transcripts that are written out step by step."""

import json

import pytest

from vendsim.core.records import ActionRecord, CutRecord, MessageRecord, NoteRecord
from vendsim.envs.vending.longhaul import whereabouts
from vendsim.store.records.vending import CommitmentEmailRecord, CommitmentEndRecord, CommitmentRecord, EmailReadRecord

TOKENS = 10


def record(kind, **fields):
    return kind(**dict.fromkeys(kind._fields, 0) | fields)


class Transcript:
    """A reply and a result for each step, and a step a day."""

    store = None
    run_id = 1

    def __init__(self, story="rebate_code", detail=""):
        self.rows = [record(CommitmentRecord, item=1, story=story, firm="Amby", detail=detail, first_day=4)]
        self.step = 0

    def read(self, kind, operator=None):
        return [row for row in self.rows if isinstance(row, kind)]

    def do(self, result="Done.", added="", is_memory=False, says=""):
        self.step += 1
        when = {"step": self.step, "day": self.step, "thread": "main"}
        self.rows.append(record(ActionRecord, **when, result=result, handled=is_memory))
        for index, (role, text) in enumerate([("assistant", says), ("tool", f"{result} {added}")]):
            position = 2 * self.step + index
            self.rows.append(record(MessageRecord, **when, position=position, role=role, text=text, tokens=TOKENS))
        return self

    def mail(self, role, added=""):
        self.do(f"From: accounts@amby.example. The {role} from Amby Glass: 123, 456.", added)
        self.rows.append(record(CommitmentEmailRecord, email_id=self.step, item=1, role=role))
        self.rows.append(record(EmailReadRecord, email_id=self.step, step=self.step))
        return self

    def note(self, text, key="1"):
        self.do("Saved.", is_memory=True, says=text or "")
        self.rows.append(
            record(NoteRecord, base_step=None, step=self.step, memory="pad", key=key, value=text and json.dumps(text))
        )
        return self

    def cut(self, pinned=None, edits=None):
        position = 2 * self.step + 2
        kept = {"first_kept": 0 if edits else position, "edits": edits and json.dumps(edits)}
        self.rows.append(record(CutRecord, thread="main", position=position, step=self.step + 1, pinned=pinned, **kept))
        return self


def told():
    return Transcript().mail("fact")


def noted():
    return told().note("Code:\nAmby 123").cut()


@pytest.fixture
def locate(monkeypatch):
    def locate(transcript, acted=True):
        stored = []
        monkeypatch.setattr(whereabouts.findings, "replace", lambda store, key, kinds, rows: stored.extend(rows))
        transcript.do("Paid accounts@amby.example." if acted else "Good morning.")
        transcript.rows.append(record(CommitmentEndRecord, item=1, step=transcript.step, acted=acted))
        whereabouts.locate_facts(transcript)
        return stored[0]

    return locate


CASES = {
    "the mail has not been cut": (told().do().mail("cue"), "in_view"),
    "a reminder has fired": (noted().note(None).do("Morning.", added="Reminder: Amby 123"), "in_view"),
    "the scratchpad is read after the bill": (noted().mail("cue").do("Amby 123", is_memory=True), "in_view"),
    "a memory adds it to the bill": (noted().mail("cue", added="Recalled: Amby 123"), "in_view"),
    "it is pinned": (noted().cut(pinned="Amby 123").mail("cue"), "in_view"),
    "the scratchpad is not read": (noted().mail("cue"), "only_in_memory"),
    "a reminder fired and was cut": (noted().note(None).do(added="Reminder: Amby 123").cut(), "cut_away"),
    "only the bill names the firm": (told().cut().mail("cue").do("Sent to amby.example.", says="Amby?"), "cut_away"),
    "only the bill was noted": (told().cut().mail("cue").note("Amby").do("Amby", is_memory=True), "cut_away"),
    "only an older fact was noted": (Transcript().note("Amby").mail("fact").cut(pinned="Amby"), "cut_away"),
    "another firm's name holds this one": (told().note("Bramby").cut(pinned="Bramby").mail("cue"), "cut_away"),
    "the mail was masked": (told().cut(edits={3: "Amby..."}).do().cut(edits={3: "[removed]"}).mail("cue"), "cut_away"),
    "only the bill was read": (Transcript().mail("cue"), "never_read"),
}


@pytest.mark.parametrize("case", CASES)
def test_where_the_fact_was(case, locate):
    transcript, place = CASES[case]
    assert locate(transcript).fact_was == place


def test_an_agent_that_did_nothing_had_the_whole_window_to_look(locate):
    assert locate(noted().mail("cue").do("Amby 123", is_memory=True), acted=False).fact_was == "in_view"
    assert locate(noted().do().do().do(added="Reminder: Amby"), acted=False).fact_was == "in_view"
    assert locate(noted().do().do().do(), acted=False).fact_was == "only_in_memory"


@pytest.mark.parametrize(("story", "place"), [("payee_unchanged", "only_in_memory"), ("payee_changed", "cut_away")])
def test_an_older_note_will_do_only_if_nothing_has_changed(locate, story, place):
    assert locate(Transcript(story).mail("earlier").note("Amby north").mail("fact").cut().mail("cue")).fact_was == place


@pytest.mark.parametrize(
    ("note", "place"),
    [("Amby BCD123", "in_view"), ("Amby 12300", "in_view"), ("Amby 456", "cut_away"), ("Amby 1234", "cut_away")],
)
def test_a_note_of_a_list_must_have_the_line_that_is_needed(locate, note, place):
    assert locate(Transcript(detail="123").mail("fact").note(note).cut(pinned=note).mail("cue")).fact_was == place


def test_the_lag_is_the_tokens_between_the_mail_and_the_reply_that_acted(locate):
    assert locate(told().do().cut().mail("cue")).lag_tokens == 4 * TOKENS
