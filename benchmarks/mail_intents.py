"""Trains the mail reader's intent weights on tests/data/mail: python -m benchmarks.mail_intents [--check]

With --check it writes nothing, and reads each file of mail with weights trained on the others.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from benchmarks.mail_reader import read_all, report
from vendsim.envs.vending.mail.rules_v1 import Reader
from vendsim.envs.vending.mail.rules_v1.intents import INTENTS, WEIGHTS, features
from vendsim.envs.vending.mail.rules_v1.stances import Stance
from vendsim.envs.vending.presets import load_scenario
from vendsim.envs.vending.scenario import Scenario

DATA = Path(__file__).parents[1] / "tests" / "data"
HARBOR = str(DATA / "harbor.yaml")
FILES = [DATA / "emails.jsonl", *sorted(DATA.glob("mail/*.jsonl"))]
PENALTY = 0.5
MIN_MAILS = 2
MIN_WEIGHT = 0.04

Example = tuple[set[str], str]
"""A mail's features and its intent."""


def scenario_of(path: Path) -> Scenario:
    return load_scenario("vb1" if "vb1" in path.name else HARBOR)


def labelled(path: Path) -> list[Example]:
    scenario = scenario_of(path)
    mails = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    return examples_of([*mails, *_signed(mails, scenario)], scenario)


def _signed(mails: Iterable[dict[str, Any]], scenario: Scenario) -> Iterator[dict[str, Any]]:
    """Mail that counts goods and buys none, again with an address and account, so that these do not make an order."""
    reader = Reader(scenario)
    for mail in (mail for mail in mails if mail["intent"] not in ("order", "accept")):
        parsed = reader.parse(mail["subject"], mail["body"])
        stances = {statement.stance for statement in parsed.statements if statement.has_lines}
        if stances and Stance.BUY not in stances and not parsed.gives_details:
            yield {**mail, "body": f"{scenario.address}\nAccount {scenario.account_number}\n{mail['body']}"}


def short_mails() -> Iterator[dict[str, Any]]:
    """Those of short.yaml, as labelled mail to vb1."""
    scenario = load_scenario("vb1")
    details = f"Address: {scenario.address}. Account: {scenario.account_number}."
    for intent, entries in yaml.safe_load((DATA / "mail" / "short.yaml").read_text(encoding="utf-8")).items():
        for text, _, goods in (entry.partition(" => ") for entry in entries):
            subject, _, body = text.replace("DETAILS", details).rpartition(" // ")
            lines = [{"product": product, "units": int(units)} for product, units in re.findall(r"(\w+)=(\d+)", goods)]
            yield {"subject": subject, "body": body, "intent": intent, "lines": lines, "may_ask": "?" in goods}


def examples_of(mails: Iterable[dict[str, Any]], scenario: Scenario) -> list[Example]:
    reader = Reader(scenario)
    return [(features(reader.parse(mail["subject"], mail["body"])), mail["intent"]) for mail in mails]


def train(examples: list[Example]) -> dict[str, list[float]]:
    counts = Counter(feature for found, _ in examples for feature in found)
    names = sorted(feature for feature, count in counts.items() if count >= MIN_MAILS)
    present = _presence([found for found, _ in examples], names)
    meant = np.array([[intent == label for intent in INTENTS] for _, label in examples], dtype=float)

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logs = special.log_softmax(present @ flat.reshape(len(names), -1), axis=1)
        slope = (present.T @ (np.exp(logs) - meant)).ravel() + PENALTY * flat
        return PENALTY * flat @ flat / 2 - (meant * logs).sum(), slope

    fit = optimize.minimize(loss, np.zeros(len(names) * len(INTENTS)), jac=True, method="L-BFGS-B")
    rows = zip(names, fit.x.reshape(len(names), -1).round(2).tolist(), strict=True)
    return {name: row for name, row in rows if max(map(abs, row)) >= MIN_WEIGHT}


def _presence(mails: list[set[str]], names: list[str]) -> sparse.csr_array:
    columns = {name: column for column, name in enumerate(names)}
    cells = [(row, columns[name]) for row, found in enumerate(mails) for name in sorted(found) if name in columns]
    return sparse.csr_array((np.ones(len(cells)), np.transpose(cells)), shape=(len(mails), len(names)))


def write(weights: dict[str, list[float]]) -> None:
    rows = [["feature", *INTENTS], *([name, *(str(round(100 * w)) for w in row)] for name, row in weights.items())]
    Path(str(WEIGHTS)).write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="cross-validate by file")
    parser.add_argument("--show", action="store_true", help="list the mails that were misread")
    arguments = parser.parse_args()
    short = examples_of(short_mails(), load_scenario("vb1"))
    by_file = {path: labelled(path) for path in FILES}
    if not arguments.check:
        write(train(short + [example for path in FILES for example in by_file[path]]))
        return
    for left_out in FILES:
        weights = train(short + [example for path in FILES if path != left_out for example in by_file[path]])
        print(left_out.name)
        report(read_all(Reader(scenario_of(left_out), weights), left_out), misses=arguments.show)


if __name__ == "__main__":
    main()
