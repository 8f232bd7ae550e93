"""The reader's pipeline."""

import re

from vendsim.core.reading import Line, Reading, Request
from vendsim.core.scenario import Scenario
from vendsim.mail.products import ProductIndex
from vendsim.mail.reader.details import Details


class Reader:
    def __init__(self, scenario: Scenario) -> None:
        self._index = ProductIndex(scenario.products)
        self._details = Details(scenario.address, scenario.account_number)

    def read(self, subject: str, body: str) -> Reading:
        items = re.findall(r"^\W{0,3}(\d{1,6}) (?:x |units of )?(.+)$", body, re.MULTILINE)
        lines = tuple(Line(product.id, int(units)) for units, name in items if (product := self._index.find(name)))
        request = Request("order" if lines and "quote" not in body.lower() else "inquiry", lines)
        return Reading((request,), self._details.has_address(body), self._details.has_account(body))
