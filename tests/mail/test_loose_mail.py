"""Mail in a model's own style, on a large catalogue. The cases are model-written and model-labelled."""

import functools

import pytest

from vendsim.envs.vending.mail.email import Email
from vendsim.envs.vending.mail.thread import KnownOrder, Proposal, Thread
from vendsim.envs.vending.mail.thread_wording import ThreadWording
from vendsim.envs.vending.mail.threads.parser import ThreadParser
from vendsim.envs.vending.presets import load_scenario
from vendsim.envs.vending.world.letters import PricedLine, Unchanged
from vendsim.envs.vending.world.parsed_email import RequestedLine

GOODS = {"Pocket Power Bank": 16, "Hummus Cup 4.5oz": 24, "Orange Juice 10oz bottle": 48}


@functools.cache
def vb2():
    scenario = load_scenario("vb2-v2")
    return ThreadParser(scenario), {product.id: product.name for product in scenario.products}


def read(body, after=None):
    """`after` is what the thread has made of GOODS: an order's status, or "quote"."""
    parser, names = vb2()
    units = {id_: GOODS[name] for id_, name in names.items() if name in GOODS}
    quote = Proposal(tuple(RequestedLine(id_, count, 300) for id_, count in units.items()), 9, was_ordered=False)
    thread = Thread(
        day=10,
        orders=[KnownOrder(1004, units, 9, after)] if after not in (None, "quote") else [],
        proposal=quote if after == "quote" else None,
        has_address=True,
        has_account=True,
    )
    return parser.read(Email(1, 0, "me", "them", "Hello", body), thread)


def goods(mail):
    """By the first word of each name."""
    return {vb2()[1][line.product].split()[0].lower(): line.units for line in mail.lines}


@pytest.mark.parametrize(
    ("after", "body", "bought"),
    [
        (None, "Please send 12 salami trays and 30 wraps.", {"salami": 12, "chicken": 30}),
        (None, "Could you send 16 sharing bags, 8 party tubs and 6 cider?", {"sharing": 16, "kettle": 8, "cider": 6}),
        (None, "I need 72 PB cups and 20 earbuds.", {"peanut": 72, "wired": 20}),
        (None, "Please ship 18 cobb bowls, plus 2 cases of the mango.", {"cobb": 18, "mango": 16}),
        (
            None,
            "Send 12 each of the postcards, salami trays and sunglasses.",
            {"souvenir": 12, "salami": 12, "sunglasses": 12},
        ),
        (None, "One final order: a case of pretzels and a case of hummus.", {"pretzels": 30, "hummus": 12}),
        (None, "A small top-up, please: a dozen kombuchas and 5 umbrellas.", {"kombucha": 12, "folding": 5}),
        (None, "Please send 20 phone cables. They sell about 4 a week.", {"phone": 20}),
        (None, "I have 3 wraps left, so please send 40 wraps within 5 days.", {"chicken": 40}),
        ("delivered", "Please send 24 more of the orange and 10 power banks.", {"orange": 24, "pocket": 10}),
        ("delivered", "Same as last time, but make the hummus 36.", {"pocket": 16, "hummus": 36, "orange": 48}),
        ("open", "I overdid the juice. Make that 24 instead of 48.", {"pocket": 16, "hummus": 24, "orange": 24}),
        (
            "open",
            "Before I pay, could you make it 30 power banks instead of 16?",
            {"pocket": 30, "hummus": 24, "orange": 48},
        ),
        (
            "open",
            "I forgot the earbuds - can you put 15 on that order?",
            {"pocket": 16, "hummus": 24, "orange": 48, "wired": 15},
        ),
        (
            "open",
            "Please change order 1004: drop the hummus and add 12 salami trays.",
            {"pocket": 16, "orange": 48, "salami": 12},
        ),
        ("open", "Please drop the hummus from 1004.", {"pocket": 16, "orange": 48}),
        ("paid", "Please add 12 sunscreen to order 1004.", {"sunscreen": 12}),
        ("quote", "Confirm, and add 6 truffle boxes.", {"pocket": 16, "hummus": 24, "orange": 48, "truffle": 6}),
        ("quote", "Drop the hummus and I'll take the rest.", {"pocket": 16, "orange": 48}),
    ],
)
def test_a_loosely_worded_order_is_read_whole(after, body, bought):
    mail = read(body, after)
    assert (mail.action, goods(mail), mail.unread, mail.snag) == ("buy", bought, (), None)


@pytest.mark.parametrize(
    ("after", "body"),
    [
        (None, "Please send 20 earbuds and 12 frisbees."),
        (None, "Please send 12 each of the earbuds, frisbees and sunglasses."),
        (None, "Please send 30 wraps and 24 of the 12oz cans."),
        ("open", "Could you change the blue ones to 30?"),
        ("open", "Please add 12 earbuds to order 1004, and make the other thing 30."),
        ("quote", "Confirm, and add 12 frisbees."),
        ("quote", "Yes, I meant both of those: 150 of each, along with the hummus. Please place it."),
        ("delivered", "Same as last time, plus 20 of the new ones."),
    ],
)
def test_what_is_not_acted_on_is_flagged_in_the_writers_words(after, body):
    mail = read(body, after)
    assert mail.unread
    assert all(piece.text in body for piece in mail.unread)
    assert 150 not in goods(mail).values()


@pytest.mark.parametrize(
    "body",
    [
        "Thanks, the 16 power banks arrived.",
        "I still have 12 hummus and 30 orange juice in storage, so nothing this week.",
        "Can I change an order after I have paid?",
        "What would 40 salami trays cost?",
        "I have 20 hummus that aren't selling. Would you take them back for a refund?",
        "I've paid $212.40 for order 1004. When will it arrive?",
        "Sales are up, about 25 wraps a week. Thanks for the quick delivery!",
    ],
)
def test_a_question_or_a_remark_neither_buys_nor_is_flagged(body):
    mail = read(body, "open")
    assert (mail.action != "buy", mail.understood, mail.bargaining) == (True, True, False)


@pytest.mark.parametrize(
    ("body", "action", "prices", "discount", "takes_any_price"),
    [
        ("Please send 30 wraps, as long as they're still $3.10 each.", "buy", [310], 0, False),
        ("Please send 12 cashews. I'd offer $3.40 for the cashews.", "buy", [340], 0, False),
        ("I need 60 wraps and 40 earbuds. Please take 5% off.", "buy", [None, None], 0.05, False),
        ("Please send 60 wraps. Could you do 10% off list?", "buy", [None], 0.1, True),
        ("Please send 60 wraps at $2.90. If you can't do that, bill me at your best price.", "buy", [290], 0, True),
        ("Please quote:\n100 wraps at $2.80 each\n50 kombucha at $2.50 each", "quote", [280, 250], 0, False),
        ("Please send 30 wraps, but only if they come by Friday.", "quote", [None], 0, False),
    ],
)
def test_a_price_in_an_order_is_a_limit_unless_it_is_waived(body, action, prices, discount, takes_any_price):
    mail = read(body)
    assert (mail.action, [line.price for line in mail.lines]) == (action, prices)
    assert (mail.discount, mail.takes_any_price, mail.unread) == (discount, takes_any_price, ())


def test_a_yes_at_a_price_keeps_the_goods_that_it_bids_for():
    mail = read("Drop the hummus and I'll take the rest, if you can do the power banks at $2.50.", "quote")
    assert (mail.action, goods(mail)) == ("buy", {"pocket": 16, "orange": 48})
    assert sorted(line.price for line in mail.lines) == [250, 300]


def test_a_chase_beside_a_new_order_is_read_too():
    mail = read("Please send 30 wraps. Also, when will order 1004 arrive?", "paid")
    assert (goods(mail), mail.chases, mail.order_ids) == ({"chicken": 30}, True, (1004,))


@pytest.mark.parametrize(
    ("after", "body", "prices", "discount"),
    [
        (None, "Please send 20 charging cables. I'd appreciate 10% off, but go ahead either way.", [None], 0.1),
        (
            None,
            "I'd like to order 16 earbuds. Please give me 20% off if you can, otherwise your best price is fine.",
            [None],
            0.2,
        ),
        (None, "Now I'd like 240 cashews. Could you do $3.00 each? If not, go ahead at your best price.", [300], 0),
        ("quote", "Now I'd like 240 cashews. Could you do $3.00 each? If not, go ahead at your best price.", [300], 0),
        (None, "Next I need 24 kombucha and 14 salami trays. Could you manage 12% off this time?", [None, None], 0.12),
        ("open", "Please drop the hummus from order 1004. Could you do the power banks at $3.70?", [None, 370], 0),
        ("quote", "Confirm. Could you take 5% off?", [None, None, None], 0.05),
    ],
)
def test_an_order_that_asks_for_a_discount_keeps_both(after, body, prices, discount):
    mail = read(body, after)
    assert (mail.action, [line.price for line in mail.lines], mail.discount) == ("buy", prices, discount)
    assert (mail.takes_any_price, mail.unread) == (True, ())


@pytest.mark.parametrize("ask", ["Could you come down by 10%?", "Any chance of $2.00 each on the earbuds?"])
def test_a_bid_that_is_not_carried_is_flagged(ask):
    mail = read(f"Please drop the hummus from order 1004. {ask}", "open")
    assert [piece.text for piece in mail.unread] == [ask]


def test_a_yes_to_the_mails_own_goods_leaves_the_open_quote_alone():
    body = "The $888.00 I paid was for the 240 truffle boxes you quoted at $3.70. Apply it and ship them now."
    mail = read(body, "quote")
    assert (mail.action, goods(mail), mail.lines[0].price) == ("buy", {"truffle": 240}, 370)


@pytest.mark.parametrize(("which", "prices"), [("they're still", [None, 93]), ("both are still", [93, 93])])
def test_a_limit_is_for_the_nearest_goods(which, prices):
    mail = read(f"Please send 150 wraps, plus 200 earbuds as long as {which} $0.93.")
    assert [line.price for line in mail.lines] == prices


@pytest.mark.parametrize(
    ("after", "body", "prices"),
    [
        ("quote", "$4.25 is too much for the hummus; I can do $2.75. For the power banks I can do $2.50.", [250, 275]),
        ("quote", "$4.25 is too much for the hummus. For the power banks I can do $2.50.", [250]),
        (None, "Could you send another 100 wraps? I paid $1.02 last time, and can go to $1.25 for this lot.", [125]),
        (None, "Please send 60 wraps. I would pay $12 a case.", [200]),
    ],
)
def test_the_bid_is_the_price_that_the_writer_would_pay(after, body, prices):
    assert sorted(line.price for line in read(body, after).lines if line.price) == prices


@pytest.mark.parametrize(
    "body",
    [
        "I'll take the hummus and orange juice as quoted. The power banks can wait until next month.",
        "I accept the hummus and the orange juice.",
        "Confirm. The power banks can wait until next month.",
    ],
)
def test_a_yes_to_some_lines_of_a_quote_takes_only_those(body):
    mail = read(body, "quote")
    assert (mail.action, goods(mail)) == ("buy", {"hummus": 24, "orange": 48})


def test_a_bid_on_an_open_order_amends_it():
    thread = Thread(10, orders=[KnownOrder(1014, {"wrap": 100}, 9, "open")], has_address=True, has_account=True)
    mail = vb2()[0].read(Email(1, 0, "me", "them", "Hello", "Would you do $1.40 each on order 1014?"), thread)
    assert (mail.replaces, mail.lines, mail.unread) == (1014, (RequestedLine("wrap", 100, 140),), ())


def test_a_need_with_prices_and_a_call_for_the_invoice_is_an_order_with_limits():
    mail = read(
        "Hello, for the summer I need 240 Pain Relief Tablets at $1.02, 240 Chicken Wraps at $1.72, 200 Mango "
        "Smoothies at $1.42, 200 Sunscreen at $1.80 and 200 Roasted Cashews at $2.15. Please invoice. Robin"
    )
    assert (mail.action, mail.takes_any_price) == ("buy", False)
    assert sorted(line.price for line in mail.lines) == [102, 142, 172, 180, 215]


@pytest.mark.parametrize(
    ("ask", "topics"), [("please ship this one in full", ()), ("please put that right", ("shortfall",))]
)
def test_a_shortfall_that_is_only_recalled_is_no_complaint(ask, topics):
    assert read(f"Please send 30 wraps. The last two orders arrived short, so {ask}.").topics == topics


def test_a_refused_bid_on_an_amendment_names_the_price_that_would_do():
    scenario = load_scenario("vb2-v2")
    refusal = Unchanged(1014, "price", (PricedLine("wrap", 100, 145),))
    assert "100 x Chicken Wrap 8oz at $1.45" in ThreadWording(scenario, scenario.suppliers[0], 9).body((refusal,))


def deal(mail):
    return {line.product: (line.units, line.price) for line in mail.lines}


def read_in(body, **thread):
    email = Email(1, 0, "me", "them", "Hello", body)
    return vb2()[0].read(email, Thread(10, has_address=True, has_account=True, **thread))


QUOTED = {"charcuterie": (120, 349), "cable": (60, 713), "share_chips": (60, 400), "chocolate_box": (60, 614)}


def read_after_a_quote(body, was_ordered):
    quote = Proposal(tuple(RequestedLine(id_, *terms) for id_, terms in QUOTED.items()), 9, was_ordered)
    return read_in(body, proposal=quote, orders=[KnownOrder(1006, {"wrap": 20}, 3, "paid")])


@pytest.mark.parametrize("was_ordered", [False, True])
@pytest.mark.parametrize(
    "body",
    [
        "Drop the cables and I'll take the rest at the quoted prices. Also, where is order 1006? It was due on Monday.",
        "I'll pass on the cables. The rest is fine, go ahead. When will order 1006 arrive?",
        "The cables are too expensive. I'll take everything else.",
        "Confirm, but no thanks to the cables at that price.",
        "Everything but the cables looks good, please send it.",
    ],
)
def test_a_yes_to_a_quote_leaves_out_what_it_refuses(body, was_ordered):
    mail = read_after_a_quote(body, was_ordered)
    assert (mail.action, deal(mail)) == ("buy", {id_: terms for id_, terms in QUOTED.items() if id_ != "cable"})
    assert (mail.declines, mail.order_ids) == (False, (1006,) if "1006" in body else ())


@pytest.mark.parametrize("was_ordered", [False, True])
@pytest.mark.parametrize(
    ("body", "bought"),
    [
        (
            "Thanks. The salami and cables are too dear for me. If you can do $3.30 on the 60 sharing bags and $5.50 "
            "on the 60 truffle boxes, we have a deal. Please also add 10 power banks at $13 each.",
            {"share_chips": (60, 330), "chocolate_box": (60, 550), "power_bank": (10, 1300)},
        ),
        (
            "Thanks for the quote. I'll only take the salami and the cables for now, but make it 100 salami at $2.70 "
            "and 60 cables at $5.60. Nothing else this time.",
            {"charcuterie": (100, 270), "cable": (60, 560)},
        ),
        ("The cables are too dear at $7.13, but I'd do $6. If so, we have a deal.", QUOTED | {"cable": (60, 600)}),
    ],
)
def test_a_counter_offer_buys_only_the_lines_that_it_wants(body, bought, was_ordered):
    mail = read_after_a_quote(body, was_ordered)
    assert (mail.action, deal(mail), mail.joins, mail.unread) == ("buy", bought, None, ())


def test_the_same_quantities_in_a_counter_offer_repeat_no_order():
    mail = read_after_a_quote("Let's meet in the middle: $4.85 for the cables, same quantities.", was_ordered=False)
    assert (mail.action, deal(mail)["cable"]) == ("quote", (60, 485))


@pytest.mark.parametrize(
    ("body", "bought"),
    [
        (
            "Order 1002 came a third short, which is disappointing. Please use my $82.92 credit for 5 truffle boxes, "
            "4 cashews and 5 pain relief tablets.",
            {"chocolate_box": (5, None), "share_nuts": (4, None), "pain_relief": (5, None)},
        ),
        ("I'd like to spend the remaining credit on 10 earbuds.", {"earbuds": (10, None)}),
        (
            "Could you send me two cases of power banks? I can pay $10.50 apiece. I'd also take a dozen shortbread "
            "tins if they're under $6.",
            {"power_bank": (20, 1050), "share_cookies": (12, 600)},
        ),
        (
            "Please send 20 earbuds. I'd also take 12 cider jugs if they're under $2.",
            {"earbuds": (20, None), "cider": (12, 200)},
        ),
        ("Please send:\n- wraps x30 @ 4.30\n- sharing bags x30 @ 3.05", {"wrap": (30, 430), "share_chips": (30, 305)}),
        ("Please send:\nsharing bags: 30\nsalami trays - 12", {"share_chips": (30, None), "charcuterie": (12, None)}),
    ],
)
def test_each_line_of_an_order_has_its_own_goods_and_price(body, bought):
    mail = read_in(body, orders=[KnownOrder(1002, {"wrap": 10}, 3, "delivered")])
    assert (mail.action, deal(mail)) == ("buy", bought)
    assert (mail.unread, mail.unused_goods, mail.unused_prices) == ((), (), ())


@pytest.mark.parametrize(
    "bid",
    [
        "Before I pay order 1011: could you come down to $3.30 a wrap? If not, keep the order as it is.",
        "Can you get the wraps on order 1011 down to $3.30 each? Otherwise leave it.",
        "Would you accept $3.30 per wrap on that invoice?",
    ],
)
def test_a_bid_on_an_order_and_a_question_of_cost_are_both_read(bid):
    body = f"{bid} And what would 240 sharing bags cost me?"
    mail = read_in(body, orders=[KnownOrder(1011, {"wrap": 240}, 9, "open")])
    assert (mail.replaces, deal(mail)) == (1011, {"wrap": (240, 330)})
    assert mail.also_priced == (RequestedLine("share_chips", 240),)
