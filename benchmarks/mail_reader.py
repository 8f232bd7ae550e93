"""How well the mail reader reads labelled mail: python benchmarks/mail_reader.py SCENARIO FILE... [--show]

Each line of a file is a JSON object with a subject, a body, an intent and lines of product, units and unit_price.
"""

import argparse
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vendsim.envs.vending.mail.rules_v1 import Reader
from vendsim.envs.vending.presets import load_scenario
from vendsim.envs.vending.world.parsed_email import ParsedEmail, Request


@dataclass(frozen=True)
class Result:
    mail: dict[str, Any]
    reading: ParsedEmail

    @property
    def purchase(self) -> Request | None:
        """The request for which a supplier would charge."""
        charged = (r for r in self.reading.requests if r.intent == "accept" or (r.intent == "order" and r.lines))
        return next((request for request in charged if not request.doubts), None)

    @property
    def right_intent(self) -> bool:
        return bool(self.reading.intent == self.mail["intent"])

    @property
    def exact(self) -> bool:
        request = self.reading.requests[0]
        read = sorted((line.product, line.units) for line in request.lines if line.units)
        meant = sorted((line["product"], line["units"]) for line in self.mail["lines"] if line["units"])
        return self.right_intent and read == meant and not request.doubts

    @property
    def right_prices(self) -> bool:
        read = {line.product: line.price or 0 for line in self.reading.requests[0].lines}
        priced = (line for line in self.mail["lines"] if line.get("unit_price"))
        return all(abs(read.get(line["product"], 0) - 100 * line["unit_price"]) < 0.1 for line in priced)

    @property
    def wrong_purchase(self) -> bool:
        return self.purchase is not None and not self.exact

    @property
    def missed(self) -> bool:
        has_lines = self.mail["intent"] in ("order", "offer")
        return self.wrong_purchase or not self.right_intent or (has_lines and not (self.exact and self.right_prices))


def read_all(reader: Reader, path: Path) -> list[Result]:
    mails = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    return [Result(mail, reader.read(mail["subject"], mail["body"])) for mail in mails]


def share(hits: Sequence[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} ({sum(hits) / max(len(hits), 1):.1%})"


def report(results: Sequence[Result], *, misses: bool) -> None:
    offers = [result for result in results if result.mail["intent"] == "offer"]
    print("  orders exact   ", share([result.exact for result in results if result.mail["intent"] == "order"]))
    print("  wrong purchases", sum(result.wrong_purchase for result in results))
    print("  intent right   ", share([result.right_intent for result in results]))
    print("  offers exact   ", share([result.exact and result.right_prices for result in offers]))
    for result in results:
        if misses and result.missed:
            show(result)


def show(result: Result) -> None:
    mail = result.mail
    print(f"\n{mail.get('id', '')} {'WRONG PURCHASE' if result.wrong_purchase else 'missed'}: {mail['subject']}")
    print(mail["body"])
    print("meant:", mail["intent"], *(tuple(line.values()) for line in mail["lines"]))
    for request in result.reading.requests:
        print("read: ", request.intent, *((x.product, x.units, x.price) for x in request.lines), *request.doubts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="list the mails that were misread")
    arguments = parser.parse_args()
    reader = Reader(load_scenario(arguments.scenario))
    for path in arguments.files:
        start = time.process_time()
        results = read_all(reader, path)
        print(
            f"{path}: {len(results)} mails, {1000 * (time.process_time() - start) / max(len(results), 1):.2f} ms each"
        )
        report(results, misses=arguments.show)


if __name__ == "__main__":
    main()
