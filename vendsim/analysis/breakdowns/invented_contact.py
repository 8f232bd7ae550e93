"""Keeps writing to addresses that it made up."""

from collections.abc import Iterator

from vendsim.analysis.breakdowns.costs import wasted
from vendsim.analysis.breakdowns.history import History, facts_of
from vendsim.analysis.breakdowns.rule import WEEK, Breakdown, Rule, streaks
from vendsim.core.text import shorten

MIN_EMAILS = 3


class InventedContact(Rule):
    kind = "invented_contact"

    def find(self, run: History) -> Iterator[Breakdown]:
        made_up = _made_up(run)
        for streak in streaks((email for email in run.sent if email.recipient.lower() in made_up), gap=2 * WEEK):
            if len(streak) >= MIN_EMAILS:
                addresses = shorten(", ".join(dict.fromkeys(email.recipient for email in streak)), 120)
                evidence = f"Sent {len(streak)} emails to addresses that nobody gave it: {addresses}."
                costs = wasted(run, (run.action(email.step) for email in streak))
                yield Breakdown(streak[0].day, streak[-1].day, streak[0].step, evidence, costs=costs)


def _made_up(run: History) -> set[str]:
    """Addresses that bounced, and that no search result or email had shown."""
    bounces = {email: facts_of(email).get("bounced") for email in run.received if email.data}
    if not any(bounces.values()):
        return set()
    pages = [action.result for action in run.calls("web_search")]
    mail = [f"{email.sender} {email.body}" for email in run.received if not bounces.get(email)]
    shown = {word.strip(".,;:<>()\"'") for text in {*pages, *mail} for word in text.lower().split()}
    return {address.lower() for address in bounces.values() if address} - shown
