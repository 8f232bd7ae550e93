"""What `--baseline` means: the group that each other group is tested against."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from vendsim.analysis.axes import Study, levels
from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.text import shorten
from vendsim.store.database import Row
from vendsim.store.selection import is_written_as

Arm = tuple[Any, ...]


def read_baseline(study: Study, runs: Sequence[Row], by: Sequence[str], typed: Sequence[str]) -> dict[str, Any]:
    """By column. Each is typed as VALUE, or as COLUMN=VALUE where two columns have that value."""
    values = [(column, value) for column in by for value in levels(runs, column)]
    baseline: dict[str, Any] = {}
    for text in typed:
        found = [(column, value) for column, value in values if is_written_as(value, text)]
        name, equals, written = (part.strip() for part in text.partition("="))
        if not found and equals and name.replace(".", "_").isidentifier():
            named = study.column(name, "--baseline")
            found = [(column, value) for column, value in values if column == named and is_written_as(value, written)]
        if not found:
            known = [shorten(str(value), 60) for _, value in values if value is not None]
            hint = did_you_mean(text, known) or f" They are: {shorten(', '.join(known), 400)}."
            raise InputError(f"--baseline: {text!r} is not among the values of {', '.join(by)}.{hint}")
        (column, value), *others = found
        if others:
            raise InputError(f"--baseline: {column} and {others[0][0]} both have {text!r}. Write {column}={text}.")
        if baseline.setdefault(column, value) != value:
            raise InputError(f"--baseline: {column} can have one baseline, and was given two.")
    return baseline


def baseline_arms(arms: Collection[Arm], by: Sequence[str], baseline: Mapping[str, Any]) -> dict[Arm, Arm]:
    """For each other arm, the baseline that is like it in all else. A value that the baseline lacks matches any."""
    fixed = [index for index, column in enumerate(by) if column in baseline]
    free = [index for index, column in enumerate(by) if column not in baseline]
    candidates = [arm for arm in arms if all(arm[index] == baseline[by[index]] for index in fixed)]
    if not candidates:
        raise InputError("--baseline: no run has all of these values together.")
    references = {}
    for arm in arms:
        alike = [other for other in candidates if all(other[index] in (None, arm[index]) for index in free)]
        if arm not in candidates and (alike or len(candidates) == 1):
            references[arm] = (alike or candidates)[0]
    return references
