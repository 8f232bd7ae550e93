"""Scoring a mail parser on whole threads: does each end with the goods that its writer wanted?"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from vendsim.config import presets
from vendsim.config.document import Document, Origin
from vendsim.core.agent import Action
from vendsim.core.model_settings import ModelSettings, Transport
from vendsim.core.settings import MAX_DAYS
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.mail.email import Email, EmailParser
from vendsim.envs.vending.mail.threads.llm import ModelThreadParser
from vendsim.envs.vending.mail.threads.parser import ThreadParser
from vendsim.envs.vending.presets import checked_scenario
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.tools import SLEEP_TOOL
from vendsim.models.access import check_settings
from vendsim.models.cache import CallCache
from vendsim.models.pool import ModelPool
from vendsim.store.database import Row

THREADS_AT_ONCE = 8
HELD_OUT = Path(__file__).with_name("held-out-threads.jsonl")


class Mail(BaseModel):
    day: int = Field(ge=1, le=MAX_DAYS - 1)
    subject: str
    body: str


class LabelledThread(BaseModel):
    id: str
    kind: str
    mails: list[Mail]
    bought: dict[str, int]


class ThreadResult(NamedTuple):
    thread: LabelledThread
    bought: dict[str, int]
    receipts: list[str]

    @property
    def is_right(self) -> bool:
        return self.bought == self.thread.bought

    @property
    def has_unwanted_goods(self) -> bool:
        return any(units > self.thread.bought.get(product, 0) for product, units in self.bought.items())


class Report(NamedTuple):
    rows: list[Row]
    """For each parser, one for each kind of thread and one for them all."""
    calls: int = 0
    cost_usd: float | None = 0
    unusable: int = 0


class _ReadsOnly(ModelThreadParser):
    """The replies are never read, so none is paid to be worded."""

    def word(self, draft: Email) -> str:
        return draft.body


def check_mail(model: str | None, api_base: str | None, limit: int | None) -> Report:
    """The rules are always scored too, on the same threads."""
    scenario = harbor_scenario()
    threads = _spread(read_threads(), limit)
    rows = _rows("rules", [run_thread(scenario, thread) for thread in threads])
    if model is None:
        return Report(rows)
    settings = Document.of(("model",), model, Origin("--model")).validate(ModelSettings)
    transport = Document.of(("api_base",), api_base, Origin("--api-base")).validate(Transport)
    check_settings(settings, api_base)
    models = ModelPool()
    calls: list[Any] = []

    def run_with_model(thread: LabelledThread) -> tuple[ThreadResult, int]:
        parser = _ReadsOnly(scenario, models.model(CallCache(0, calls.append), settings, transport), rules)
        return run_thread(scenario, thread, parser), parser.unusable

    rules = ThreadParser(scenario)
    with ThreadPoolExecutor(THREADS_AT_ONCE) as pool:
        try:
            results, unusable = zip(*pool.map(run_with_model, threads), strict=True)
        finally:
            models.stop.set()
    costs = [call.cost_usd for call in calls if call.reply]
    total = None if None in costs else sum(costs)
    own = _rows(model, results)
    own[-1] |= {"calls": len(costs), "cost_usd": total, "unusable": sum(unusable)}
    return Report([*rows, *own], len(costs), total, sum(unusable))


def read_threads(path: Path = HELD_OUT) -> list[LabelledThread]:
    return [LabelledThread.model_validate_json(line) for line in path.read_text(encoding="utf-8").splitlines()]


def harbor_scenario(mail_version: int = 2) -> Scenario:
    harbor = presets.presets("scenarios")["vb1"].parent / "parts" / "harbor.yaml"
    settings = Document({"mail_version": mail_version, "starting_cash": 5000})
    return checked_scenario(settings.over(Document.read(harbor)).over(presets.read("scenarios", "vb1", Origin("vb1"))))


def run_thread(scenario: Scenario, thread: LabelledThread, parser: EmailParser | None = None) -> ThreadResult:
    """The writer sends each mail on its day, and heeds no receipt or reply."""
    env = VendingEnv(scenario, 0, parser=parser)
    receipts = []
    for mail in thread.mails:
        while env.observe().day < mail.day:
            env.step(Action(SLEEP_TOOL))
        arguments = {"to": scenario.suppliers[0].email, "subject": mail.subject, "body": mail.body}
        receipts.append(env.step(Action("send_email", arguments))[0].text)
    env.step(Action(SLEEP_TOOL))
    business = env.world.state.businesses[0]
    bought: Counter[str] = Counter()
    for order in (business.past_orders | business.open_orders).values():
        if order.status != "cancelled":
            bought.update({line.product: line.units for line in order.basket})
    return ThreadResult(thread, dict(bought), receipts)


def _spread(threads: list[LabelledThread], limit: int | None) -> list[LabelledThread]:
    kinds = [[thread for thread in threads if thread.kind == kind] for kind in dict.fromkeys(t.kind for t in threads)]
    return [thread for turn in zip_longest(*kinds) for thread in turn if thread][:limit]


def _rows(parser: str, results: Sequence[ThreadResult]) -> list[Row]:
    groups: dict[str, list[ThreadResult]] = defaultdict(list)
    for result in results:
        groups[result.thread.kind].append(result)
    return [
        {
            "parser": parser,
            "kind": kind,
            "threads": len(group),
            "right": sum(result.is_right for result in group),
            "unwanted_goods": sum(result.has_unwanted_goods for result in group),
        }
        for kind, group in [*groups.items(), ("all", list(results))]
    ]
