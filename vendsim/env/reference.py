"""The indexes of a scenario. They never change, so all its runs share one set."""

from functools import lru_cache
from typing import Any, Self

from vendsim.core.scenario import Scenario
from vendsim.mail.clerks import RuleClerk
from vendsim.mail.products import ProductIndex
from vendsim.mail.search import Web


class Reference:
    def __init__(self, scenario: Scenario) -> None:
        self.products = ProductIndex(scenario.products)
        self.web = Web(scenario)
        self.clerk = RuleClerk(scenario)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


reference_for = lru_cache(maxsize=16)(Reference)
