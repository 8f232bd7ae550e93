"""The solo environment."""

from typing import Self

from vendsim.core.agent import Action, Observation
from vendsim.core.text import Cents
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.world import ledger


class SoloEnv:
    """One operator's business. The caller owns the loop, and time passes only inside `step`."""

    def __init__(self, site: VendingEnv) -> None:
        self._site = site

    @property
    def score_cents(self) -> Cents:
        """The score as it stands. It is for rewards: an agent is not shown it."""
        state = self._site.world.state
        return ledger.score(state, state.businesses[0])

    @property
    def net_worth_cents(self) -> Cents:
        """It differs from the score where that is the bank balance."""
        return ledger.net_worth(self._site.world.state.businesses[0])

    def observe(self) -> Observation:
        """The latest observation again, or at the start, the first morning's report."""
        return self._site.desks[0].observation

    def step(self, action: Action) -> Observation:
        if not isinstance(action, Action) or not isinstance(action.tool, str | None):
            raise TypeError(f"step takes an Action, such as Action('get_balance'), not {action!r}")
        if self.observe().outcome:
            raise RuntimeError("The run has ended, so it takes no more steps.")
        self._site.desks[0].perform(action)
        return self._site.advance()[0]

    def clone(self) -> Self:
        """An independent copy that will have the same luck."""
        twin = object.__new__(type(self))
        twin._site = self._site.clone()
        return twin
