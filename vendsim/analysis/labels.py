"""Short names for the values of axes, and for the arms that they make. Two that differ never get the same name."""

from collections.abc import Mapping, Sequence
from typing import Any

from vendsim.analysis.axes import levels
from vendsim.analysis.groups import labelled
from vendsim.analysis.short_texts import short_texts
from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.text import shorten
from vendsim.store.database import Row

_SPEAK_FOR_THEMSELVES = ("scenario", "benchmark", "agent", "model", "variant", "fork")
_PREFIXES = {"context_tokens": "context", "experiment": "in", "parent_run_id": "fork of run", "fork_day": "at day"}


class Labels:
    """`renamed` gives a user's own name for a value, a column or a whole arm."""

    def __init__(self, runs: Sequence[Row], columns: Sequence[str], renamed: Mapping[str, str] | None = None) -> None:
        self.columns = columns
        self._offered: dict[str, None] = {}
        """Each name that has been shown, and so could have been renamed."""
        self._renamed = renamed or {}
        self._values = {column: short_texts(levels(runs, column)) for column in columns}

    def value(self, column: str, value: Any) -> str | None:
        if value is None:
            return None
        return self._own_name(self._values[column][value], str(value))

    def column(self, column: str) -> str:
        """The last part of its name, if no other column ends that way."""
        last = column.rpartition(".")[2]
        is_shared = sum(other.rpartition(".")[2] == last for other in self.columns) > 1
        return self._own_name(_PREFIXES.get(column, column if is_shared else last), column)

    def setting(self, column: str, value: Any) -> str:
        """Such as `context 30,000`."""
        text = self.value(column, value)
        if text is None:
            return f"no {self.column(column)}"
        is_renamed = text != self._values[column][value]
        return text if column in _SPEAK_FOR_THEMSELVES or is_renamed else f"{self.column(column)} {text}"

    def arm(self, runs: Sequence[Row], columns: Sequence[str], bare: bool = False) -> str:
        """Of runs that agree in these columns. It is `bare` of the columns' names where a heading gives them."""
        run = runs[0]
        write = self.value if bare else self.setting
        is_plain_model = run["agent"] == "default" and "model" in columns
        named = [column for column in columns if run[column] is not None and not (column == "agent" and is_plain_model)]
        parts = [str(write(column, run[column])) for column in named]
        name = ", ".join(parts or [self.setting(column, None) for column in columns[:1]] or ["all runs"])
        return labelled(self._own_name(name), all(run["scripted"] for run in runs))

    def heading(self, typed: str, column: str) -> str:
        """A table's column goes by the name that was typed for it."""
        return self._own_name(typed, column)

    def check_renamed(self, work: str) -> None:
        """Call it once every name of the `work`, such as a plot, has been asked for."""
        for old in self._renamed:
            if old not in self._offered:
                hint = did_you_mean(old, self._offered) or f" It has: {shorten('; '.join(self._offered), 400)}."
                raise InputError(f"--label: nothing in this {work} is named {old!r}.{hint}")

    def _own_name(self, shown: str, *also_known_as: str) -> str:
        names = (shown, *also_known_as)
        self._offered |= dict.fromkeys(names)
        return next((self._renamed[name] for name in names if name in self._renamed), shown)
