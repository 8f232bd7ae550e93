"""What a reader must know before trusting a table of scores or a comparison."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from vendsim.analysis.differences import SETTINGS, varied
from vendsim.analysis.groups import seed_scores
from vendsim.store.database import Row
from vendsim.store.selection import Selection, key_of

ENOUGH_DRAWS = 10
Groups = Mapping[str, Sequence[Row]]


def caveats(groups: Groups, by: str, draw: str) -> Iterator[str]:
    """`groups` is by label."""
    for label, runs in groups.items():
        yield from (f"{label}: {caveat}" for caveat in _within(runs, draw))
    yield from _between(list(groups.values()), by, draw)


def emails_not_understood(selection: Selection) -> dict[str, tuple[int, int]]:
    """Emails not understood and emails sent, by model, or by agent where there is none. A fork counts only its own.

    A high share may be the fault of the email parser, not of the agent.
    """
    runs = selection.rows("seats", "run_id, operator, agent, model")
    writers = {key_of(run): run["model"] or run["agent"] for run in runs}
    counts = selection.store.table(
        "SELECT run_id, operator, understood, COUNT(*) FROM v_emails"
        f" WHERE understood IS NOT NULL AND {selection.condition}"
        " AND day >= (SELECT COALESCE(r.fork_day, 1) FROM runs r WHERE r.run_id = v_emails.run_id)"
        " GROUP BY run_id, operator, understood"
    )[1]
    sent = Counter[str]()
    unread = Counter[str]()
    for run_id, operator, understood, count in counts:
        sent[writers[run_id, operator]] += count
        unread[writers[run_id, operator]] += 0 if understood else count
    return {writer: (unread[writer], sent[writer]) for writer in sent}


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
    with_model = [group for group in groups if any(run["model"] for run in group)]
    mixed = [
        column
        for column in SETTINGS
        if column != by and _differ(with_model if column in ("model", "memory", "context_tokens") else groups, column)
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
