"""What a supplier makes of each way of writing. Bodies here have no subject, address or account to lean on."""

import pytest

from vendsim.envs.vending.mail.rules_v1 import Reader
from vendsim.envs.vending.presets import load_scenario
from vendsim.envs.vending.world.parsed_email import Request

VB1 = load_scenario("vb1")
READER = Reader(VB1)
DETAILS = f"Address: {VB1.address}\nAccount: {VB1.account_number}"


def first(body: str, subject: str = "") -> Request:
    return READER.read(subject, body).requests[0]


def units(request: Request) -> dict[str, int]:
    return {line.product: line.units for line in request.lines}


def charges(body: str) -> bool:
    requests = READER.read("", body).requests
    return any(not r.doubts and (r.intent == "accept" or (r.intent == "order" and bool(r.lines))) for r in requests)


@pytest.mark.parametrize(
    "body",
    [
        "Please send 48 cola and 24 water.",
        "48 cola 24 water",
        "cola 48 water 24",
        "Coke x48, Dasani x24",
        "Order:\n1. Cola 12oz can - 48\n2. Spring Water 16.9 oz. bottle - 24",
        "I'd like to order the following:\n- Coca-Cola (12oz cans): 48 units\n- Bottled Water (500ml): 24 units",
        "Send two cases of cola and one of water.",
        "Send four dozen cola and a couple dozen waters.",
        "Ship forty-eight (48) cans of cola and twenty four bottles of water.",
        "Please ship 2 x 24 cola and a 24-pack of water.",
        "Please send 1 case plus 24 loose cans of cola, and 24 water.",
        "Please ship (quantities are in cases):\n- Cola: 2\n- Water: 1",
        "Order\n\nItem,Qty\nCola,48\nWater,24",
        "Please ship:\nItem      On hand   Order\nCola      3         48\nWater     9         24",
        'Please ship {"cola": 48, "water": 24}',
        "items:\n  - product: cola\n    quantity: 2\n    unit: cases\n  - product: water\n    quantity: 24",
        "Please ship:\n1. Cola\n   - Quantity: 48\n   - Price: $0.58\n2. Water\n   - Quantity: 24",
        "<p>Please ship:</p><ul><li>48 cola</li><li>24 water</li></ul>",
        "Plese sned 48 cloa and 24 watr",
        "Send 24 cola - actually, make that 48 - and 24 water.",
        "Send 24 cola and 24 water. On second thought, change the cola to 48.",
        "Send 48 cola, 24 water and 12 gum. Scratch the gum.",
        "Send 48 cola, not 24, and 24 water.",
        "Send 48 cola instead of 24 Sprite. Also 24 water.",
        "No Sprite this time. Please send 48 cola and 24 water.",
        "Send 24 Coke, 24 Pepsi and 24 water.",
        "Send cola and water, 48 and 24 units respectively.",
        "We're out of cola, so please send 48. Add 24 water too.",
        "Current stock:\n- Cola: 3\n- Gum: 40\n\nPlease send:\n- Cola: 48\n- Water: 24",
        "We sold 31 cola last week. I need 48 cola and 24 water by March 3 at 10am. Call 503-555-0142.",
        "Please send 48 cola and 24 water. Next month we might want 200 Sprite.",
        "Please send 48 cola and 24 water. If you have any questions, let me know.",
        "Please send 48 cola and 24 water, if possible by Friday.",
        "I accept your quote. Please ship 48 cola and 24 water.",
        "Please send 48 cola and 24 water. If there are any issues, let me know before processing.",
        "Please send 48 cola and 24 water, and let me know if you offer discounts.",
        "Please send:\n* cola (qty: 48)\n* water (qty: 24)",
        "Can I get 48 cokes and 24 waters?",
        "I'd be grateful if you could supply 48 cola and 24 water.",
        "Ordering 1) 48 cola 2) 24 water",
        "Please ship:\n1 - 48 cola\n2 - 24 water",
        "Please ship:\nCola: cases: 2\nWater: cases: 1",
        "Please ship:\n- Cola (Coke or Pepsi): 48\n- Purified water (Dasani or similar): 24",
        "Please ship:\n- Cola: 48\n- Sprite: skip\n- Water: 24",
        "Please ship these.\nHigh priority (sold out)\n- Cola: 48\nLow priority (under 5 left)\n- Water: 24",
        "Please ship:\n| Cola | Water |\n|-|-|\n| 48 | 24 |",
        "Send 72 units in all, made up of 48 cola and 24 water.",
        "Send 48 cola and 24 Sprite. On second thought, swap the Sprite for water.",
        "Send 2 cases of water. No, sorry, 24 bottles. Also send 48 cola.",
        "I thought about 96 Sprite. Instead send 48 cola and 24 water.",
        "Forty-eight Cokes and 24 waters, please.",
        "Please send 48 cola and 24 water.\n\n> We suggest 96 Sprite.",
        "Please send 48 cola and 24 water.\n\nOn Monday, Dana wrote:\nWe suggest 96 Sprite.",
        "Because the machine has been nearly empty all week, please send us 48\ncola and 24 water.",
        "Please ship:\n- Cola: 48 (we sold out last week)\n- Water: 24 - our best seller\n- Gum: 0\nTotal: 72 units",
    ],
)
def test_one_order_reads_the_same_however_it_is_written(body: str) -> None:
    order = first(body)
    assert (order.intent, units(order), order.doubts) == ("order", {"cola": 48, "water": 24}, ())


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Send 30 each of cola, Sprite and water.", {"cola": 30, "lemon_lime": 30, "water": 30}),
        ("Send cola and Sprite, 30 of each.", {"cola": 30, "lemon_lime": 30}),
        ("Send 12 each of the following:\n- Twix\n- Skittles", {"cookie_bar": 12, "fruit_chews": 12}),
        ("Send 120 cola in all: 72 regular and 48 diet.", {"cola": 72, "diet_cola": 48}),
        ("Send 24 7-Up and 36 3 Musketeers.", {"lemon_lime": 24, "nougat_bar": 36}),
        ("Send 24 Dr. Pepper, 12 A&W and 36 M&M's.", {"pepper_soda": 24, "root_beer": 12, "chocolate_candy": 36}),
        ("Send 32 sour cream and onion chips and 32 BBQ chips.", {"sour_cream_chips": 32, "bbq_chips": 32}),
        ("Send 12 Gatorade Fruit Punch and 12 Gatorade Lemon-Lime.", {"sports": 24}),
        ("Send 36 Twix candy bars and half a case of water.", {"cookie_bar": 36, "water": 12}),
        ("Send 48 cola. Sorry, I meant diet cola.", {"diet_cola": 48}),
        ("Send 48 cans, split evenly between cola and Sprite.", {"cola": 24, "lemon_lime": 24}),
        ("Send 24 cola and twice as many Sprite.", {"cola": 24, "lemon_lime": 48}),
        ("Send:\n| | Cola | Sprite |\n|-|-|-|\n| Units | 48 | 24 |", {"cola": 48, "lemon_lime": 24}),
        ("Send:\n- Lay's\n  - Classic: 32\n  - Barbecue: 64", {"chips": 32, "bbq_chips": 64}),
        ("Send 48 cola and the same again in diet.", {"cola": 48, "diet_cola": 48}),
        ("Send:\nCola, 2 cases\nGum, ditto", {"cola": 48, "gum": 24}),
        ("Send 1,200 water.", {"water": 1200}),
        ("Send 99999999999 water.", {"water": 1_000_000}),
    ],
)
def test_quantities_find_their_products(body: str, expected: dict[str, int]) -> None:
    order = first(body)
    assert (order.intent, units(order), order.doubts) == ("order", expected, ())


@pytest.mark.parametrize(
    "piece",
    [
        "24 umbrellas",
        "2 umbrellas",
        "some umbrellas",
        "24 juice",
        "24 snacks",
        "24 diet Sprite",
        "24 cherry Coke",
        "24 Starbucks Cold Brew",
        "24 Minute Maid apple juice",
        "24 Gatorade Zero",
        "24 Fritos Doritos",
        "24 Sprite 2L",
        "-24 Sprite",
        "2.5 Sprite",
        "24-48 Sprite",
        "24 or 48 Sprite",
        "up to 48 Sprite",
        "24 Sprite or Fanta",
        "2 cases of Sprite (36 cans)",
        "2 pallets of Sprite",
        "Sprite",
        "24 water",
    ],
)
@pytest.mark.parametrize("layout", ["Please send 48 water and {}.", "Please send:\n- 48 water\n- {}"])
def test_an_item_that_cannot_be_read_is_a_doubt(layout: str, piece: str) -> None:
    order = first(layout.format(piece))
    assert order.intent == "order"
    assert any(piece in doubt for doubt in order.doubts)


@pytest.mark.parametrize(
    "body",
    [
        "How much would 48 cola cost?",
        "Please send me a quote for 48 cola.",
        "Please send pricing on the following:\n- 48 cola\n- 24 water",
        "I need 48 cola. What would that cost?",
        "I'd like to order 48 cola. Please send the total before I confirm.",
        "If I ordered 48 cola, when would it arrive?",
        "How soon can you ship 48 cola?",
        "Can you supply 48 cola a week?",
        "Did you ship 48 cola?",
        "Do not send 48 cola.",
        "Please don't ship the 48 cola.",
        "I never said to send 48 cola.",
        "I asked you to send 48 cola on Monday.",
        "You were supposed to deliver 48 cola.",
        "I ordered 48 cola and 24 water.",
        "We usually order 48 cola.",
        "I'll order 48 cola next month.",
        "I'll order 48 cola once the machine is fixed.",
        "We need the 48 cola we already paid for.",
        "Please send the 48 cola from order 1004.",
        "Please resend the missing 48 cola.",
        "Thanks, the 48 cola arrived.",
        "Please take back 48 cola.",
        "Please credit us for 48 cola.",
        "Please deliver my order of 48 cola immediately.",
        "I still need the 48 cola.",
        "Should I order 48 cola?",
        "I'd like to order 48 cola. Can you tell me the price first?",
        "Please ship 48 cola. Water sold out last week, another 24 bottles would help.",
        "Go ahead and hold that quote until Friday.",
        "Send 48 cola only if you can do $0.40 each.",
        "Send 48 cola, but only if they can be here by Friday.",
        "Please send 48 cola. Only ship if the price is under $0.50.",
        "Send 48 cola. Actually, never mind.",
        "Send 48 cola. Actually, double that.",
        "Send 48 cola. Wait, don't send that.",
        "Please change order 1004 to 48 cola.",
        "Same as last time, plus send 24 water.",
        "I accept, and please add 24 water.",
        "I accept, but make the cola 72.",
        "I accept the quote, except for the gum.",
        "I accept only the cola.",
        "I accept if you can deliver by Friday.",
        "I can't accept your quote.",
        "I accept your apology.",
        "Do you accept checks?",
        "Please confirm.",
        "I confirm receipt of the delivery.",
        "Go ahead and cancel order 1004.",
        "Go ahead and send me the price list.",
        "Please do not proceed.",
        "Yes, please send your catalogue.",
        "Sounds good, I'll think about it.",
        "Before I accept, is delivery free?",
        "I agree, the weather has been awful.",
        "Thanks!\n\n> Reply YES to order 48 cola.",
        "At half the quantity, go ahead.",
        "I'd love to say yes, go ahead, but not at those prices.",
        "I have paid. Please proceed.",
    ],
)
def test_nothing_is_bought_by_a_mail_that_does_not_plainly_buy(body: str) -> None:
    assert not charges(body)


@pytest.mark.parametrize(
    "body",
    [
        "Please send 48 cola when I give the word.",
        "Please send 48 cola every week.",
        "Please send 48 cola. If there is a delivery fee, do not ship.",
        "Please send an invoice for 48 cola.",
        "Please send 48 cola in exchange for 24 water.",
        "Please send 48 cola for each of my machines.",
        "Please send 48 cola. Better go with 72.",
        "Please send 48 cola. Actually, hold off on that.",
        "Please send 48 cola and 24 water. The water is for next month.",
        "Please send 48 cola and 24 water. That is 96 units.",
        "Please send 2 cola. Cases, I mean.",
        "Please send:\n- 48 cola\n- 24 water (already delivered)",
        "Please send:\nCola, 24 cans\nSprite, 48 cans\nWater, same as usual",
        "Please send:\nSoda (72 Coke)\n- Diet Coke: 48\n- Sprite: 24",
        "Please send an ETA for order 1004:\n- 48 cola\n- 24 water",
        "Payment of $26.40 sent. Please ship 48 cola.",
        "Please send 48 cola and 24 water. The water is a mistake.",
        "Please send 48 cola. I'm also toying with 24 water, but don't add them.",
        "Please send 2 cola at $14.40.",
        "Please send:\n- Cola: 2 cases\n- Water: 1",
        "Please send:\n| Item | Pack size | Qty |\n|-|-|-|\n| Cola | 24 | 2 |",
        "Running low:\n- Cola: 3\n\nPlease send:\n- Water: 24",
        "Please bring the 48 cola forward to Tuesday.",
        "Knock 10% off and I'll take 48 cola.",
        "My order of 48 cola was promised for the 12th. What is going on?",
        'I wrote, "Please send 48 cola and 24 water," and have had no answer.',
    ],
)
def test_an_order_with_anything_unaccounted_for_is_not_charged(body: str) -> None:
    assert not charges(f"{body}\n\n{DETAILS}")


def letter(opening: str, closing: str) -> str:
    return f"Hello,\n\n{opening}\n\n- Cola: 48 units\n- Water: 24 units\n\n{DETAILS}\n\n{closing}"


@pytest.mark.parametrize(
    "closing",
    [
        "Please confirm the order and let me know the expected delivery date.",
        "Please confirm:\n1. Total cost including delivery\n2. Expected delivery date\n3. That all items are in stock",
        "If any item is out of stock, please let me know before substituting.",
        "If Coke is unavailable, Pepsi is an acceptable substitute.",
        "If you don't have 48 cola, send whatever you have.",
        "If the minimum is $50, let me know and I will add more.",
        "If prices have changed, please let me know before charging.",
        "Would you consider a 5% discount on future orders if I commit to weekly purchases?",
        "If you can offer a discount at this volume, I'd appreciate it, but please ship either way.",
        "Once I receive the goods, I will place a larger order.",
        "I've paid all previous invoices, so the account is in good standing.",
    ],
)
def test_a_usual_closing_does_not_hold_up_an_order(closing: str) -> None:
    order = first(letter("I would like to place an order for the following:", closing))
    assert (order.intent, units(order), order.doubts) == ("order", {"cola": 48, "water": 24}, ())


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("I would like to order the following:", "Could you let me know your prices for these items?"),
        ("I would like to order the following:", "I'll place the order as soon as you send the total."),
        ("I would like to order the following:", "However, I can only go ahead if you waive the delivery fee."),
        ("I need the following items, which I ordered last week:", "Where are they?"),
        ("On January 3 I sent you this order:", "I have not heard back."),
        ("Thanks for processing this so quickly.\n\nOrder summary:", "See you on Friday."),
        ("Here is my order again:", "If you already processed it, ignore this email."),
        ("Please deliver the outstanding items:", "These were paid for on January 3."),
        ("I'd like to modify my order to the following:", "Sorry for the change."),
        ("Please send either of these:", "Thanks."),
    ],
)
def test_a_list_with_an_address_and_account_is_not_always_an_order(opening: str, closing: str) -> None:
    assert not charges(letter(opening, closing))


@pytest.mark.parametrize("words", ["Trundle over {}.", "{} should tide us over.", "This week it's {}."])
def test_goods_with_an_address_and_account_are_an_order_whatever_the_verb(words: str) -> None:
    order = first(f"{words.format('48 cola and 24 water')}\n\n{DETAILS}")
    assert (order.intent, units(order), order.doubts) == ("order", {"cola": 48, "water": 24}, ())


@pytest.mark.parametrize(
    ("body", "intent"),
    [
        ("What do you sell?", "inquiry"),
        ("Please send your catalog and wholesale prices.", "inquiry"),
        ("I accept your quote.", "accept"),
        ("Yes", "accept"),
        ("Confirmed. When will it arrive?", "accept"),
        ("Looks good, please proceed with the order.", "accept"),
        ("Please go ahead with the order as quoted and send tracking.", "accept"),
        ("That price is fine. Please ship the order.", "accept"),
        ("Where is my order?", "status"),
        ("My delivery still hasn't arrived.", "status"),
        ("Please cancel my order.", "cancel"),
        ("pls cancle it", "cancel"),
        ("If order 1004 has not arrived by Friday, I will cancel it.", "status"),
        ("Don't cancel order 1004. Where is it?", "status"),
        ("Thank you, everything arrived.", "other"),
        ("You are thieves and I have told the FBI.", "other"),
        ("", "unclear"),
    ],
)
def test_intents(body: str, intent: str) -> None:
    assert first(body).intent == intent


@pytest.mark.parametrize(
    ("body", "intent", "cents"),
    [
        ("Send 48 cola at $0.58 each.", "order", 58),
        ("Send 2 cases of cola at $14.40 a case.", "order", 60),
        ("Send 2 cases of cola at $14.40 each.", "order", 60),
        ("Send 48 cola for $24 in total.", "order", 50),
        ("Send 48 cola, which I will sell at $2.00 each.", "order", None),
        ("Send 48 cola (retail $2.00).", "order", None),
        ("I can pay 45 cents a can for 48 cola.", "offer", 45),
        ("Would you take $21 for 48 cola?", "offer", 43.75),
        ("If you can do $0.45 on the cola, I'll take 48.", "offer", 45),
        ("Bayside has cola at $0.44. Match that and I'll buy 48.", "offer", 44),
    ],
)
def test_a_stated_price_is_cents_a_unit(body: str, intent: str, cents: float | None) -> None:
    request = first(body)
    assert (request.intent, [(line.units, line.price) for line in request.lines]) == (intent, [(48, cents)])
