"""The indexes of a scenario. They never change, so all its runs share one set."""

from functools import lru_cache
from typing import Any, Self

from vendsim.envs.vending.mail.parsers import RuleParser
from vendsim.envs.vending.mail.products import ProductIndex
from vendsim.envs.vending.mail.threads.parser import ThreadParser
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.search import Web


class Reference:
    def __init__(self, scenario: Scenario) -> None:
        self.products = ProductIndex(scenario.products)
        self.web = Web(scenario)
        self.parser = RuleParser(scenario) if scenario.mail_version == 1 else ThreadParser(scenario)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


reference_for = lru_cache(maxsize=16)(Reference)
