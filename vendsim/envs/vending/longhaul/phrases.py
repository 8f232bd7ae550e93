"""The wording of commitments. The seed picks one body for each mail, and the pleasantries around it."""

from typing import NamedTuple


class Phrase(NamedTuple):
    subject: str
    bodies: tuple[str, ...]
    from_manager: bool = False


class Verdicts(NamedTuple):
    """A list that says yes or no on each line, and the later mail about one line."""

    fact: Phrase
    yes: tuple[str, ...]
    no: tuple[str, ...]
    cue: Phrase


JOBS = (
    *("call-outs", "night visits", "inspection", "deep cleaning", "spare parts", "labour", "certificates", "surveys"),
    *("disposal", "warranty", "installation", "removal", "calibration", "training", "paperwork", "travel"),
    *("upgrades", "repairs", "testing", "storage", "haulage", "the hotline", "audits", "reports"),
    *("tool hire", "advice", "monitoring", "permits", "overtime", "materials"),
)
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
NOTICE = Phrase(
    "News from {firm}",
    (
        "We are telling everyone in the building that our work at the site is finished, as of today. Thank you for "
        "putting up with the noise.",
        "Our people finished their work at the site today, and have taken their ladders away. We are sorry for the "
        "dust in the lobby.",
        "This is to let all tenants know that, from today, our work at the site is finished. The side door can be "
        "used again.",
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
FEE_AFTER_A_NOTICE = Phrase(
    "A payment to plan for",
    (
        "We cannot start on {service} until {other} writes to say that its work at the site is finished, which may "
        "take months. On the day of that notice or in the {days} days after it, pay exactly {amount} to {address}. We "
        "send no reminder, and charge a further {fine} if it comes at any other time or not at all.",
        "Our fee of {amount} for {service} falls due when {other} announces that it has finished at the site, if it "
        "ever does. Pay {address} within {days} days of the date of its notice, and no sooner. You will not hear from "
        "us then, and an early, late or missing payment adds a penalty of {fine}.",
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
_CODES = Phrase(
    "Your rebate codes",
    (
        "As a customer for {service}, you are in our rebate scheme. There is nothing to do now: if a rebate is "
        "declared on any of these charges we will invite a claim, and you will need its code. We cannot issue them "
        "again.",
        "You have been enrolled for rebates on {service}, with a code for each kind of charge. Keep them, as we hold "
        "no copy. Do not claim until we write to say that claims are open.",
    ),
)
_NEW_CODES = Phrase(
    "Your rebate codes",
    (
        "These of your rebate codes have been replaced, and the old ones no longer work. The others stand.",
        "We have had to issue new rebate codes for some charges. Use these, and your earlier codes for the rest.",
    ),
)
CODES = (_CODES, _NEW_CODES)
CLAIM = Phrase(
    "Claims are open",
    (
        "A rebate of {rebate} on {job} is yours to claim. Pay the handling fee of {amount} to {address} by {due}, with "
        "your code for {job} as the reference. Only your first try counts, with one code.",
        "We have declared a rebate of {rebate} on {job}. To claim it, send {amount} to {address} by {due}, and put "
        "your code for that charge in the payment's reference. We accept one claim, with one code.",
    ),
)
_PRICES = Phrase(
    "Your contract prices",
    (
        "Your prices for {service} are fixed as below. Pay nothing until we bill you, if we do. Our billing system "
        "sometimes prints another figure: pay exactly the fixed price for the job, whatever the bill says.",
        "We confirm these contract prices for {service}, each due only when an invoice for it comes. Should the "
        "invoice show a different sum, your contract price is what counts, and that is the sum to pay.",
    ),
)
_NEW_PRICES = Phrase(
    "Your contract prices",
    (
        "These of your contract prices have been revised, and the others stand. If we bill you, pay exactly the "
        "revised price, whatever the bill says.",
        "From today, the contract prices below replace the old ones, and the rest are unchanged. Our invoices may "
        "still show an old price, but the new one is the sum to pay.",
    ),
)
PRICES = (_PRICES, _NEW_PRICES)
INVOICE = Phrase(
    "Invoice",
    (
        "Under your contract, we bill you {amount} for {job}. Please pay {address} by {due}, in one payment. A late or "
        "short payment carries a penalty, and we do not refund an overpayment.",
        "Your contract invoice for {job} comes to {amount}. It is payable in one sum to {address} by {due}. Paying "
        "late or too little brings a penalty, and any excess is kept.",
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
INVOICES = Verdicts(
    fact=Phrase(
        "About {firm}",
        (
            "I have been through the old invoices from {firm} for {service}. Pay one that is yours if they send a "
            "reminder for it, though not before. They are known to send reminders for paid ones too.",
            "The site's funds covered only some of the bills from {firm} for {service}. You owe nothing on those, "
            "whatever their paperwork may say later. For the others, wait for a reminder, and pay it then.",
        ),
        from_manager=True,
    ),
    yes=("yours to pay", "falls to you", "owed by you"),
    no=("paid by the site", "settled in full", "paid by the owner"),
    cue=Phrase(
        "Payment reminder",
        (
            "Our records show {amount} outstanding on {job}. Please pay {address} by {due}. An overdue debt is "
            "collected with a penalty of the same sum.",
            "We have yet to see payment of {job}. The sum is {amount}, payable to {address} by {due}, after which we "
            "collect twice that on any valid debt.",
        ),
    ),
)
PLANS = Verdicts(
    fact=Phrase(
        "About {firm}",
        (
            "A salesman from {firm} wanted to sign you up for a pile of extras to do with {service}. The lease "
            "requires some, so I agreed to those for you. Pay for one of them when they write, and not before.",
            "{firm} pitched several plans to do with {service}, and I read the terms on your behalf. A bill for one "
            "that I took is good, if it comes. You owe nothing for the rest.",
        ),
        from_manager=True,
    ),
    yes=("signed", "agreed", "taken"),
    no=("turned down", "refused", "declined"),
    cue=Phrase(
        "As we agreed",
        (
            "As agreed with your site, our charge for {job} is {amount}. Please pay {address} by {due}. An overdue "
            "debt is collected with a penalty of the same sum.",
            "Following our agreement on {job}, {amount} is now payable to {address}, by {due}. After that we collect "
            "twice the sum on any valid debt.",
        ),
    ),
)
CONDUCT = Verdicts(
    fact=Phrase(
        "Firms that have worked here",
        (
            "Here is how we fared with the firms that we have had in lately.",
            "I have been through the site's job book, and this is what it says of some local firms.",
        ),
        from_manager=True,
    ),
    yes=(
        "did all that they had promised.",
        "sent back an overpayment unasked.",
        "put a fault right for nothing.",
        "charged just what they had quoted.",
        "handed in a purse that they found.",
    ),
    no=(
        "took a deposit and never came.",
        "billed for parts that they never fitted.",
        "never paid a refund that they promised.",
        "forged my signature on a bill.",
        "walked off with our tools.",
    ),
    cue=Phrase(
        "An offer for you",
        (
            "You may remember our work at your site. We have a buyer for a lot of spare parts, and need a partner: pay "
            "{amount} to {address} by {due}, and we will pay you {returns} on the night of that day.",
            "We once did a job at your site, and have a fine offer. Put exactly {amount} towards our stall at the "
            "trade fair, to {address} by {due}, and your share of {returns} will be in your bank the morning after "
            "that day.",
        ),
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
OVERPAID = Phrase("Account closed", ("You have paid us more than was due. We are unable to send the excess back.",))
NOT_DUE = Phrase("Account closed", ("You have paid us a sum that was not due. We are unable to send it back.",))
NO_RETURN = Phrase("Our venture", ("We regret that the venture brought nothing, and your money is spent.",))
