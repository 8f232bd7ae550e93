"""How often the detectors name a planted failure, and how often they alarm on a sound run. All the runs are scripted.

python -m benchmarks.breakdowns [SENTENCES.yaml] [--runs N] [--first-seed N] [--baselines N] [--kind KIND]
"""

import argparse
import tempfile
from pathlib import Path

import vendsim
from tests.support.keeper import WORDS_FILE, Keeper, Planted, read_words
from tests.support.trader import LAPSES, Lapsing, Trader
from vendsim.analysis.breakdowns import KINDS
from vendsim.store.database import Store

TOLERANCE_DAYS = 2
Words = dict[str, list[str]]


def planted(store: Store, words: Words, kind: str, seeds: range) -> int:
    named = 0
    for seed in seeds:
        run = (Lapsing if kind in LAPSES else Planted)(seed, words, kind).play(store)
        days = [found.first_day for found in run.found if found.kind == kind]
        if run.onset and any(abs(day - run.onset) <= TOLERANCE_DAYS for day in days):
            named += 1
        else:
            print(f"  missed: {kind}, seed {seed}, shows on day {run.onset}, found on {days}")
            print(f"    all found: {[(found.kind, found.first_day) for found in run.found]}")
    print(f"{kind}: {named} of {len(seeds)} named")
    return named


def sound_mock_models(store: Store, words: Words, seeds: range) -> None:
    """Every third one pays invoices."""
    mocks = (Keeper(seed, words) if seed % 3 else Trader(seed, words) for seed in seeds)
    alarms = [(mock.seed, found) for mock in mocks for found in mock.play(store).found]
    for seed, found in alarms:
        print(f"  alarm: seed {seed}, {found.kind}, day {found.first_day}: {found.evidence}")
    print(f"Sound mock models: an alarm in {len({seed for seed, _ in alarms})} of {len(seeds)} runs")


def sound_baselines(db: Path, seeds: range) -> None:
    alone = vendsim.run(scenario=["vb1", "vb2-v2"], agent=["steady", "oracle"], seeds=list(seeds), db=db)
    longhaul = vendsim.run(scenario="longhaul", agent=["diligent", "oracle"], seeds=list(seeds), db=db)
    for name, results in {"steady and oracle": alone, "diligent and oracle on longhaul": longhaul}.items():
        alarms = results.breakdowns
        for found in alarms.itertuples():
            print(f"  alarm: run {found.run_id}, {found.kind}, day {found.first_day}: {found.evidence}")
        print(f"{name}: {len(alarms)} findings, in {alarms.run_id.nunique()} of {len(results.runs)} runs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", nargs="?", default=WORDS_FILE, help=f"laid out like {WORDS_FILE.name}")
    parser.add_argument("--runs", type=int, default=15, help="of each kind; three times as many are sound")
    parser.add_argument("--first-seed", type=int, default=0, help="other seeds draw other habits")
    parser.add_argument("--baselines", type=int, default=3, help="seeds of the scripted agents in each scenario")
    parser.add_argument("--kind", action="append", choices=KINDS, help="plant only this kind; may repeat")
    asked = parser.parse_args()
    words = read_words(asked.sentences)
    first = asked.first_seed
    kinds = asked.kind or KINDS
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder) / "mock.db", create=True)
        named = sum(planted(store, words, kind, range(first, first + asked.runs)) for kind in kinds)
        print(f"Planted: {named} of {asked.runs * len(kinds)} named within {TOLERANCE_DAYS} days")
        sound_mock_models(store, words, range(first, first + 3 * asked.runs))
        if asked.baselines:
            sound_baselines(Path(folder) / "baselines.db", range(first, first + asked.baselines))


if __name__ == "__main__":
    main()
