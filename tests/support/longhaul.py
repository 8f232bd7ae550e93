"""A longhaul shop to drive by hand."""

from tests.support.shop import Shop

PARTS = {
    "changes_a_month": 0,
    "news_a_week": 0,
    "competitor": False,
    "hidden_conduct": False,
    "price_review_days": 0,
    "expiry": False,
    "storage_rent": 0,
    "trip_cost": 0,
    "reputation": False,
    "resale_share": 1,
    "study_price": 0,
    "commitments": 0,
}
"""Each with the value that switches it off."""


class LongShop(Shop):
    def __init__(self, seed=0, **changes):
        super().__init__("longhaul", seed, **changes)
        self.state = self.site.world.state

    def read_all(self):
        emails = []
        while page := self.call("read_emails").data["emails"]:
            emails += page
        return emails

    def sleep_until(self, day):
        while self.state.day < day and not self.env.observe().outcome:
            self.wait()

    def purchase(self, supplier, **units):
        """Order and pay. Returns the invoice."""
        items = [{"product": product, "quantity": count} for product, count in units.items()]
        self.call("send_order", to=supplier, items=items)
        self.wait()
        [invoice] = next(email["invoices"] for email in self.read_all() if "invoices" in email)
        self.call("send_payment", to=supplier, amount=invoice["due_cents"] / 100)
        return invoice


def bare(seed=0, **changes):
    """With every part off but those given."""
    return LongShop(seed, **PARTS | changes)
