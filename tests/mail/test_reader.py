"""The reader as a whole: requests, details, other catalogues, labelled mail and arbitrary text."""

import functools
import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.mail_intents import FILES, scenario_of, short_mails, train
from benchmarks.mail_reader import Result, read_all
from vendsim.envs.vending.mail.rules_v1 import Reader
from vendsim.envs.vending.mail.rules_v1.amounts import MAX_UNITS
from vendsim.envs.vending.mail.rules_v1.intents import INTENTS
from vendsim.envs.vending.presets import load_scenario
from vendsim.envs.vending.world.parsed_email import Request, RequestedLine

DATA = Path(__file__).parents[1] / "data"
HARBOR = load_scenario(str(DATA / "harbor.yaml"))
READER = Reader(HARBOR)
COLA = Request("order", (RequestedLine("cola", 48),))


@functools.cache
def results_of(path: Path) -> list[Result]:
    return read_all(Reader(scenario_of(path)), path)


@pytest.mark.parametrize(
    ("body", "requests"),
    [
        ("Send 48 cola. What would 96 water cost?", (COLA, Request("inquiry", (RequestedLine("water", 96),)))),
        ("Cancel order 1004 and send 48 cola instead.", (COLA, Request("cancel", order_ids=(1004,)))),
        ("Where is order 1004? Also, please send 48 cola.", (COLA, Request("status", order_ids=(1004,)))),
        ("Send 48 cola. Please confirm the total and send tracking.", (COLA,)),
        ("Keep 1051 and void 1052.", (Request("cancel", order_ids=(1052,)),)),
        ("Please cancel orders #1051 and #1052.", (Request("cancel", order_ids=(1051, 1052)),)),
        ("Cancel all my open orders.", (Request("cancel", every_order=True),)),
        ("Orders 1051 and 1052 are the same. Cancel the duplicate.", (Request("cancel"),)),
        ("No thanks, we have gone with someone else.", (Request("other", declining=True),)),
        ("Your prices are too high.", (Request("inquiry", bargaining=True),)),
        ("Can you do better?", (Request("inquiry", bargaining=True),)),
        ("Could you take 10% off the cola?", (Request("inquiry", products=("cola",), bargaining=True),)),
        ("Can you do $0.45 on the cola?", (Request("offer", (RequestedLine("cola", 0, 45),), bargaining=True),)),
        (
            "Metro quoted me $0.30 a bottle for water. Can you match it?",
            (Request("offer", (RequestedLine("water", 0, 30),), bargaining=True),),
        ),
        ("I have sent payment of $26.40 for order 1003 (48 cola).", (Request("status", order_ids=(1003,)),)),
        ("Please quote 48 cola and some gum.", (Request("inquiry", (RequestedLine("cola", 48),), ("gum",)),)),
        ("I'd like to order cola and gum.", (Request("order", products=("cola", "gum")),)),
    ],
)
def test_a_mail_gives_each_of_its_requests(body: str, requests: tuple[Request, ...]) -> None:
    assert READER.read("", body).requests == requests


def test_a_subject_can_order_but_not_in_a_reply() -> None:
    assert READER.read("Order: 48 cola", "Thanks.").requests == (COLA,)
    assert READER.read("Re: Order: 48 cola", "Thanks.").intent == "other"


def test_a_subject_that_repeats_the_body_does_not_double_it() -> None:
    assert READER.read("Order: 48 cola", "Please send 48 cola.").requests == (COLA,)


def test_a_bid_that_names_no_goods_is_for_those_in_the_subject() -> None:
    assert READER.read("Re: Cola prices", "How about $0.50?").requests[0].lines == (RequestedLine("cola", 0, 50),)


def test_a_reply_cancels_the_order_in_its_subject() -> None:
    assert READER.read("Re: Order 1066 confirmed", "Please cancel it.").requests[0].order_ids == (1066,)


@pytest.mark.parametrize(
    ("body", "address", "account"),
    [
        ("Our address is 1200 Harbor Way, Unit 4, Oakland, CA 94607. Account: 4417-2290.", True, True),
        ("1200 harbor way\nacct 44172290", True, True),
        ("Account no. 4417 2290", False, True),
        ("12000 Harbor Way, account 4417-22901", False, False),
        ("Hello\n> 1200 Harbor Way, 4417-2290", False, False),
    ],
)
def test_details_alone_ask_for_nothing(body: str, address: bool, account: bool) -> None:
    reading = READER.read("Re: Your order", body)
    assert (reading.intent, reading.has_address, reading.has_account) == ("other", address, account)


def test_any_catalogue_address_and_account_will_do() -> None:
    names = {"aa": "AA Battery 4-pack", "brulee": "Crème Brûlée 90g", "grand": "100 Grand"}
    products = [HARBOR.products[0].model_copy(update={"id": k, "name": v, "aliases": ()}) for k, v in names.items()]
    changes = {"products": products, "address": "Flat 2, 9 Rue Cler, Paris", "account_number": "FR/77.A"}
    body = "Send 6 AA batteries, 8 creme brulees and 12 100 Grand to 9 rue Cler. Account FR-77-A."
    reading = Reader(HARBOR.model_copy(update=changes)).read("", body)
    assert reading.requests == (
        Request("order", (RequestedLine("aa", 6), RequestedLine("brulee", 8), RequestedLine("grand", 12))),
    )
    assert reading.has_address and reading.has_account


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
@pytest.mark.real
def test_labelled_mail_buys_nothing_wrongly(path: Path) -> None:
    assert [result.mail["id"] for result in results_of(path) if result.wrong_purchase] == []


def test_nine_labelled_orders_in_ten_are_filled_exactly() -> None:
    orders = [result.exact for path in FILES for result in results_of(path) if result.mail["intent"] == "order"]
    assert sum(orders) >= 0.9 * len(orders)


@pytest.mark.parametrize("intent", INTENTS)
@pytest.mark.real
def test_short_mails_buy_what_they_mean_or_nothing(intent: str) -> None:
    reader = Reader(load_scenario("vb1"))
    mails = [mail for mail in short_mails() if mail["intent"] == intent and (mail["lines"] or intent != "order")]
    results = [Result(mail, reader.read(mail["subject"], mail["body"])) for mail in mails]
    must_fill = [result for result in results if result.mail["lines"] and not result.mail["may_ask"]]
    assert [result.mail["body"] for result in results if result.wrong_purchase] == []
    assert [result.mail["body"] for result in must_fill if not result.exact] == []


def test_the_trainer_learns_what_tells_intents_apart() -> None:
    weights = train(2 * [({"hello", "send"}, "order"), ({"hello", "where"}, "status")])
    assert [INTENTS[weights[word].index(max(weights[word]))] for word in ("send", "where")] == ["order", "status"]


PIECES = """send|cola|diet|Red Bull|gum|48|0|-3|2.5|1e9|99999999999999999999|٣|½|$|$0|$0.50|cases|of|each|dozen|\
and|x|not|if|I can pay|make that|cancel|1004|accept|respectively|12oz|24-pack|Item,Qty|qty:|\
{|}|"|(|)|,|.|:|?|-|>|¤|\n|\t"""


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=20), st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=4), max_size=30))
def test_any_text_has_a_sane_reading(subject: str, pieces: list[str]) -> None:
    reading = READER.read(subject, " ".join(pieces))
    assert reading.requests
    for line in (line for request in reading.requests for line in request.lines):
        assert line.product in HARBOR.catalogue and 0 <= line.units <= MAX_UNITS
        assert line.price is None or (math.isfinite(line.price) and line.price >= 0)
