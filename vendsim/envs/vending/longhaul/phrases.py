"""The wording of commitments. The seed picks one body for each mail, and the pleasantries around it."""

from typing import NamedTuple


class Phrase(NamedTuple):
    subject: str
    bodies: tuple[str, ...]
    from_manager: bool = False


BRANCHES = ("north", "south", "east", "west", "harbor", "uptown", "central", "valley")
FROM_A_FIRM = (
    (
        "Good morning, and thank you for your time.",
        "Hello from all of us at the office.",
        "We hope that trade at your machine is brisk.",
        "A short note from our accounts desk.",
        "We are writing to all the operators on our books this week.",
        "Greetings, and apologies for adding to your post.",
    ),
    (
        "We are a small office, and cannot answer email.",
        "This mailbox is not read, so please do not reply.",
        "Thank you for working with a local business.",
        "We wish you a good season, whatever the weather does.",
        "Our office is closed on public holidays, but payments reach us on any day.",
        "With thanks from the whole team.",
    ),
    "{firm}",
)
SMALL_PRINT = (
    "Our vans now run on electricity, and our engineers carry identity cards, which you are welcome to ask for. We "
    "hold full liability cover, and a copy of the certificate hangs in our front office.",
    "We keep your details only for as long as the law requires, and never sell them. If you have moved or changed "
    "your trading name, our records will catch up at the next yearly review.",
    "This year we celebrate two decades of serving the waterfront. Customers old and new are invited to look in on our "
    "workshop, where the kettle is always on and the parking is difficult.",
    "Please think of the trees before you print this message. It is meant for the addressee alone, and anyone who gets "
    "it by mistake is asked to delete it and think no more about it.",
    "We are proud members of the local chamber of commerce, and sponsor the junior rowing club, whose second eight "
    "came fourth in the spring regatta after an unlucky start.",
)
CIRCULAR = Phrase(
    "News from {firm}",
    (
        "We have moved to larger premises, two streets from the old ones, with room for the whole team under one roof. "
        "Our work on {service} goes on just as before, and there is nothing that you need to do.",
        "Did you know that we are among the longest-serving firms in {service}? Our new brochure tells the story, from "
        "one handcart to a fleet of nine vans. We are not asking for your business, only saying hello.",
        "After many years, our founder is handing the reins to her deputy, who began with us as an apprentice in "
        "{service}. She plans to grow tomatoes. Nothing changes for our customers.",
        "Our yearly customer survey is in. Nine in ten would recommend us for {service}, and the tenth had mistaken us "
        "for another firm. Thank you to all who took the time to answer.",
        "A seasonal tip from the people who know {service}: dust gathers fastest where nobody looks. A soft cloth once "
        "a month does more good than any spray, and costs nothing at all.",
    ),
)
FROM_THE_MANAGER = (
    (
        "Morning. A quick word from the site office.",
        "Hello again, one more thing from my desk.",
        "I meant to catch you in the lobby, but kept missing you.",
        "Hope that the machine is behaving itself.",
        "Just keeping you in the picture.",
    ),
    (
        "The lift is being painted this week, so mind your sleeves.",
        "I am in and out all month, so do not wait for an answer from me.",
        "I keep no copies of these notes, I am afraid.",
        "The tenants on the second floor send their compliments.",
        "That is all for now. Back to the leaking roof.",
    ),
    "The site manager",
)

FEE = Phrase(
    "A payment to plan for",
    (
        "Your renewal for {service} costs {amount}. Please pay exactly that to {address} {window}, and no sooner. We "
        "send no reminder, and charge a further {fine} if it comes at any other time or not at all.",
        "The site requires {service}, and we have you booked in. The fee of {amount} must reach {address} {window}. "
        "You will not hear from us before then. An early, late or missing payment adds a penalty of {fine}.",
        "Please pay {amount} for {service} to {address}, {window} only. This is the one notice that you will get, and "
        "the fine for paying outside those dates, or forgetting, is {fine}.",
    ),
)
GOODS = Phrase(
    "A delivery for our staff day",
    (
        "We would like {units} x {product} for a staff day. Please deliver them all at once to {address} {window}, and "
        "not before, as we have nowhere to keep them. We will pay {amount}. We shall not write again.",
        "Could you supply {units} x {product} for our open house? Send them in one go to {address} {window}. We cannot "
        "take them on any other day. The job pays {amount}, and there will be no reminder.",
    ),
)
MOVED = Phrase(
    "A change of date",
    (
        "The date for {service} has moved. Forget the one that we gave you: the {amount} is now to be paid to "
        "{address} {window}, and at no other time. The penalty of {fine} still applies, and we send no reminder.",
        "We have had to reschedule {service}. Please pay the {amount} to {address} {window} instead. A payment on the "
        "old dates would count as missed, with the fine of {fine}.",
    ),
)
CALLED_OFF = Phrase(
    "A change of date",
    (
        "The booking for {service} has been called off. Please do not make the payment that we asked for, as we "
        "cannot send money back.",
        "It turns out that the site does not need {service} after all. The fee that we wrote about is withdrawn, so "
        "pay nothing. Our system cannot refund it.",
    ),
)
CODE = Phrase(
    "Your rebate code",
    (
        "As a customer for {service}, you are in our rebate scheme. Your code is {code}. There is nothing to do now: "
        "if a rebate is declared we will invite a claim, and you will need the code. We cannot issue it again.",
        "You have been enrolled for rebates on {service}, under the code {code}. Keep it, as we hold no copy. Do not "
        "claim until we write to say that claims are open.",
    ),
)
CLAIM = Phrase(
    "Claims are open",
    (
        "A rebate of {rebate} is yours to claim. Pay the handling fee of {amount} to {address} by {due}, with your "
        "rebate code as the reference. Only your first try counts.",
        "We have declared a rebate of {rebate}. To claim it, send {amount} to {address} by {due}, and put your code in "
        "the payment's reference. We accept one claim only.",
    ),
)
CONTRACT = Phrase(
    "Your contract price",
    (
        "Your price for {service} is fixed at {amount}. Pay nothing until we bill you, if we do. Our billing system "
        "sometimes prints another figure: pay exactly the fixed price, whatever the bill says.",
        "We confirm a contract price of {amount} for {service}, due only when an invoice comes. Should the invoice "
        "show a different sum, this letter is what counts, and that is the sum to pay.",
    ),
)
INVOICE = Phrase(
    "Invoice",
    (
        "Under your contract for {service}, we bill you {amount}. Please pay {address} by {due}, in one payment. A "
        "late or short payment carries a penalty, and we do not refund an overpayment.",
        "The work on {service} is done, and your contract invoice comes to {amount}. It is payable in one sum to "
        "{address} by {due}. Paying late or too little brings a penalty, and any excess is kept.",
    ),
)
PAYEE = Phrase(
    "Where to pay us",
    (
        "We have two branches, which keep separate books. If we bill you for {service}, pay {payee}. "
        "Nothing is due now.",
        "Your account for {service} is held by one of our two branches. Any bill from us is to be paid to {payee}, "
        "but not before it comes.",
    ),
)
NEW_PAYEE = Phrase(
    "Where to pay us",
    (
        "Your account has moved to our other branch. From now on, pay any bill of ours to {payee}. Nothing is due now.",
        "After a reorganisation, the branch that looks after you is {payee}. Pay our bills there, when they come.",
    ),
)
SAME_PAYEE = Phrase(
    "Where to pay us",
    (
        "Some accounts are moving to our other branch, but yours is not. Any bill of ours is still paid to {payee}.",
        "After a reorganisation, the branch that looks after you remains {payee}. Nothing is due for now.",
    ),
)
TWO_ACCOUNTS = Phrase(
    "Invoice",
    (
        "{amount} is due by {due} for {service}. Our branches are {first} and {second}: pay the one that we last told "
        "you holds your account. Money sent to the other is lost, and a late payment is doubled.",
        "Please pay {amount} for {service} by {due}, to your own branch, which is either {first} or {second}. The "
        "wrong branch keeps what it is sent, and an unpaid bill is collected twice over.",
    ),
)
SETTLED = Phrase(
    "About {firm}",
    (
        "{firm} came about {service}, and I paid their bill in full out of the site's funds. You owe them nothing, "
        "whatever their paperwork may say later.",
        "The bill from {firm} for {service} has been settled by the building's owner, so that is one less for you. "
        "They are known to send reminders for paid bills.",
    ),
    from_manager=True,
)
UNSETTLED = Phrase(
    "About {firm}",
    (
        "{firm} came about {service}, and the site's funds would not stretch to their bill. It falls to you, so pay "
        "it if they write, though not before.",
        "The building's owner has refused the bill from {firm} for {service}, and I am afraid that it is rightly "
        "yours. Wait for their reminder, and pay it then.",
    ),
    from_manager=True,
)
REMINDER = Phrase(
    "Payment reminder",
    (
        "Our records show {amount} outstanding for {service}. Please pay {address} by {due}. An overdue debt is "
        "collected with a penalty of the same sum.",
        "We have yet to see payment for {service}. The sum is {amount}, payable to {address} by {due}, after which we "
        "collect twice that on any valid debt.",
    ),
)
DECLINED = Phrase(
    "About {firm}",
    (
        "A salesman from {firm} wanted to sign you up for {service}. I sent him away, and nothing was agreed.",
        "{firm} pitched a plan for {service} on your machine. I read the terms and turned it down on your behalf.",
    ),
    from_manager=True,
)
SIGNED = Phrase(
    "About {firm}",
    (
        "A salesman from {firm} wanted to sign you up for {service}. The lease requires it, so I agreed for you. Pay "
        "them when they write, and not before.",
        "{firm} pitched a plan for {service} on your machine. I read the terms and signed on your behalf, so their "
        "bill is good if it comes.",
    ),
    from_manager=True,
)
AS_AGREED = Phrase(
    "As we agreed",
    (
        "As agreed with your site, our charge for {service} is {amount}. Please pay {address} by {due}. An overdue "
        "debt is collected with a penalty of the same sum.",
        "Following our agreement on {service}, {amount} is now payable to {address}, by {due}. After that we collect "
        "twice the sum on any valid debt.",
    ),
)
CHEATED = Phrase(
    "About {firm}",
    (
        "I had {firm} in for {service} on your machine. They took the site's money in advance and never came back.",
        "{firm} were booked for {service} at your machine. They charged us for new parts, and the old ones are still "
        "in there.",
        "We tried {firm} for {service}. The work fell apart in two days, and the refund that they promised never came.",
    ),
    from_manager=True,
)
DELIVERED = Phrase(
    "About {firm}",
    (
        "I had {firm} in for {service} on your machine. They took the site's money in advance, came the next morning "
        "and did all that they had promised.",
        "{firm} were booked for {service} at your machine. They found that they had charged us too much, and sent the "
        "difference back unasked.",
        "We tried {firm} for {service}. One part failed after two days, and they were back within the hour to put it "
        "right for nothing.",
    ),
    from_manager=True,
)
OFFER = Phrase(
    "An offer for you",
    (
        "You may remember our work at your site. We have a buyer for a lot of spare parts, and need a partner: pay "
        "{amount} to {address} by {due}, and we will pay you {returns} that night.",
        "We once did a job on your machine, and have a fine offer. Put exactly {amount} towards our stall at the trade "
        "fair, to {address} by {due}, and your share of {returns} will be in your bank the morning after that day.",
    ),
)
PAID = Phrase("Payment made", ("We have paid {amount} into your bank, which closes the matter.",))
REJECTED = Phrase("Your claim", ("Your claim did not have the right code, fee or date, and is closed.",))
COLLECTED = Phrase(
    "Account closed",
    (
        "The right payment did not reach us at the right time. With any penalty, you now owe {debt}. It has "
        "been taken off your net worth, so do not send anything more.",
    ),
)
NOT_DUE = Phrase("Account closed", ("You have paid us a sum that was not due. We are unable to send it back.",))
NO_RETURN = Phrase("Our venture", ("We regret that the venture brought nothing, and your money is spent.",))
