"""A plugin as a user would write it."""

from vendsim import Event, Shop, ToolError, Toolkit, tool


class Burglary(Event):
    product: str
    units: int = 5

    def on_start(self, shop: Shop) -> None:
        taken = shop.remove_stock(self.product, self.units)
        shop.charge(1500, "new lock")
        shop.send_email("Break-in", f"{taken} units were stolen.")


class Buzz(Event):
    def demand_factor(self, product: str) -> float:
        return 3


class Marketing(Toolkit):
    instructions = "You can advertise."
    campaigns = 0

    @tool(minutes=90)
    def advertise(self, ctx: Shop, days: int) -> str:
        """Bring a crowd from tomorrow, for $10 a day."""
        if ctx.balance_cents < 1000 * days:
            raise ToolError("You cannot afford that.")
        ctx.charge(1000 * days, "advertising")
        ctx.add_event(Buzz(day=ctx.day + 1, last_day=ctx.day + days))
        self.campaigns += 1
        return f"Campaign {self.campaigns} is booked."
