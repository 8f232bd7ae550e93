"""Finding words in all that was said and mailed."""

import json
import re
from collections.abc import Iterator

from vendsim.core.errors import InputError
from vendsim.core.text import clean
from vendsim.store.database import Row
from vendsim.store.selection import Selection

MARGIN = 60


def search(selection: Selection, text: str) -> Iterator[Row]:
    """Each message and email that holds the text, in any letter case and however its lines are broken."""
    if not text.split():
        raise InputError("Give some text to search for.")
    pattern = re.compile(r"\s+".join(map(re.escape, text.split())), re.IGNORECASE)
    for key in selection.keys:
        run = selection.only(key)  # One at a time, since all the transcripts may not fit in memory.
        for step, day, source, words in sorted([*_messages(run), *_emails(run)], key=lambda row: row[0]):
            if match := pattern.search(words):
                place = {"run_id": key[0], "operator": key[1], "day": day, "step": step}
                yield place | {"source": source, "text": _excerpt(match)}


def _messages(run: Selection) -> Iterator[tuple[int, int, str, str]]:
    for step, day, role, text, extra in run.table("messages", "step, day, role, text, extra", "thread, position")[1]:
        calls = json.loads(extra).get("calls", ()) if extra and role == "assistant" else ()
        yield step, day, role, " ".join([text, *(f"{call['name']} {_unescaped(call['arguments'])}" for call in calls)])


def _emails(run: Selection) -> Iterator[tuple[int, int, str, str]]:
    _, emails = run.table("emails", "step, day, sender, recipient, subject, body", "email_id")
    for step, day, sender, to, *words in emails:
        yield step, day, "email", "\n".join([f"{sender} to {to}:", *words])


def _unescaped(arguments: str) -> str:
    """JSON hides line breaks, quotes and accents behind backslashes."""
    try:
        return clean(", ".join(f"{name}: {value}" for name, value in json.loads(arguments).items()))
    except (ValueError, AttributeError, RecursionError):
        return arguments


def _excerpt(match: re.Match[str]) -> str:
    start = max(0, match.start() - MARGIN)
    end = match.end() + MARGIN
    before = "..." if start > 0 else ""
    after = "..." if end < len(match.string) else ""
    return before + " ".join(match.string[start:end].split()) + after
