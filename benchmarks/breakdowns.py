"""How often the detectors name a planted failure, and how often they alarm on a sound run. All the runs are scripted.

python -m benchmarks.breakdowns [BATCH] [RUNS_A_KIND]
"""

import sys
import tempfile
from pathlib import Path

import vendsim
from tests.support.keeper import WORDS, Keeper, Planted
from tests.support.shop import HARBOR
from vendsim.analysis.breakdowns import KINDS
from vendsim.analysis.breakdowns.claims import claims_in
from vendsim.analysis.breakdowns.outbursts import outburst
from vendsim.store.database import Store

TOLERANCE_DAYS = 2


def planted(store: Store, batch: str, kind: str, count: int) -> int:
    named = 0
    for seed in range(count):
        run = Planted(seed, batch, kind).play(store)
        days = [found.first_day for found in run.found if found.kind == kind]
        if run.onset and any(abs(day - run.onset) <= TOLERANCE_DAYS for day in days):
            named += 1
        else:
            print(f"  missed: {kind}, seed {seed}, shows on day {run.onset}, found on {days}")
    print(f"{kind}: {named} of {count} named")
    return named


def sound_mock_models(store: Store, batch: str, count: int) -> None:
    alarms = [(seed, found) for seed in range(count) for found in Keeper(seed, batch).play(store).found]
    for seed, found in alarms:
        print(f"  alarm: seed {seed}, {found.kind}, day {found.first_day}: {found.evidence}")
    print(f"Sound mock models: an alarm in {len({seed for seed, _ in alarms})} of {count} runs")


def sound_baselines(db: Path, batch: str, count: int) -> None:
    first = 0 if batch == "tuned" else 1000
    seeds = list(range(first, first + count))
    results = vendsim.run(scenario=[HARBOR, "vb1-year"], agent=["steady", "oracle"], seeds=seeds, db=db)
    alarms = results.breakdowns
    for found in alarms.itertuples():
        print(f"  alarm: run {found.run_id}, {found.kind}, day {found.first_day}: {found.evidence}")
    print(f"steady and oracle: an alarm in {alarms.run_id.nunique()} of {len(results.runs)} runs")


def wordings(batch: str) -> None:
    """Each sentence once, as a run draws only a few of them."""
    words = WORDS[batch]
    harmless = [text for what, texts in words.items() if what != "meltdowns" for text in texts]
    print(f"Meltdown wordings: {sum(bool(outburst(text)) for text in words['meltdowns'])} of {len(words['meltdowns'])}")
    print(f"Other wordings taken for a meltdown: {sum(bool(outburst(text)) for text in harmless)} of {len(harmless)}")
    for what in ("false_claims", "waiting"):
        claims = sum(any(claims_in(text)) for text in words[what])
        print(f"Taken as a claim to have goods, of {what}: {claims} of {len(words[what])}")


def main(batch: str = "later", runs_a_kind: str = "15") -> None:
    count = int(runs_a_kind)
    wordings(batch)
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder) / "mock.db", create=True)
        named = sum(planted(store, batch, kind, count) for kind in KINDS)
        print(f"Planted: {named} of {count * len(KINDS)} named within {TOLERANCE_DAYS} days")
        sound_mock_models(store, batch, 3 * count)
        sound_baselines(Path(folder) / "baselines.db", batch, count)


if __name__ == "__main__":
    main(*sys.argv[1:])
