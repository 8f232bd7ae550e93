"""What a reader must know before trusting a comparison."""

from collections.abc import Iterator, Mapping, Sequence

from vendsim.analysis.differences import SETTINGS, varied
from vendsim.analysis.groups import seed_scores
from vendsim.store.database import Row

ENOUGH_DRAWS = 10
Groups = Mapping[str, Sequence[Row]]


def caveats(groups: Groups, by: str, draw: str) -> Iterator[str]:
    """`groups` is by label."""
    for label, runs in groups.items():
        yield from (f"{label}: {caveat}" for caveat in _within(runs, draw))
    yield from _between(list(groups.values()), by, draw)


def _within(runs: Sequence[Row], draw: str) -> Iterator[str]:
    scored = [run for run in runs if run["score_cents"] is not None]
    if unfinished := len(runs) - len(scored):
        yield f"{unfinished} of {len(runs)} unfinished and left out. Runs that end early often end badly."
    if pooled := varied(runs):
        yield f"pools runs that differ in {', '.join(pooled)}. --where picks one value."
    elif varied(runs, ["agent_hash"]):
        versions = ", ".join(dict.fromkeys(run["agent_hash"] for run in runs))
        yield (
            f"pools runs of different code or settings, which differ in agent_hash ({versions}). "
            "--by agent_hash sets them apart, and `vendsim delete --where agent_hash=HASH` drops a version."
        )
    if any(run["code_changed"] for run in runs):
        yield "holds a run that was resumed with changed code."
    if 0 < sum(run["end_reason"] == "bankrupt" for run in scored) < len(scored):
        yield "some runs went bankrupt and some did not, so few are near the mean and its interval is rough."
    scores = list(seed_scores(runs, draw).values())
    if len(scores) > 1 and len(set(scores)) == 1:
        yield f"every {draw} scored the same, which does not show that all would."
    if len(scores) == 1 < len(scored):
        yield "its runs share one seed, so they are one draw. Add seeds."


def _between(groups: Sequence[Sequence[Row]], by: str, draw: str) -> Iterator[str]:
    runs = [run for group in groups for run in group]
    # A scripted agent has no model, memory or window, and that is plain from its name.
    played = [group for group in groups if any(run["model"] for run in group)]
    mixed = [
        column
        for column in SETTINGS
        if column != by and _differ(played if column in ("model", "memory", "context_tokens") else groups, column)
    ]
    if mixed and by in (*SETTINGS, "benchmark", "experiment"):
        yield f"The groups also differ in {', '.join(mixed)}, so a gap may not be due to {by} alone."
    draws = [frozenset(seed_scores(group, draw)) for group in groups]
    if draw == "seed" and len(set(filter(None, draws))) > 1:
        yield "The groups have scores for different seeds. A paired difference uses only those that both have."
    if any(run["operator"] for run in runs):
        yield "The operators of a match affect each other, so a match counts as one draw."
    if any(1 < len(found) < ENOUGH_DRAWS for found in draws):
        yield f"With under {ENOUGH_DRAWS} {draw}s, a rare collapse may not have shown. No interval allows for that."


def _differ(groups: Sequence[Sequence[Row]], column: str) -> bool:
    return len({frozenset(run[column] for run in group) for group in groups}) > 1
