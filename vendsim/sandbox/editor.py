"""Viewing and changing the text of files."""

from collections.abc import Mapping, Sequence

from vendsim.core.errors import ToolError
from vendsim.sandbox.workspace import File

LINES_AROUND_AN_EDIT = 4
MAX_LISTED = 100


def listing(files: Mapping[str, File], folder: str) -> str:
    """Two levels, without hidden files."""
    below = {path: path.removeprefix(folder) for path in sorted(files) if path.startswith(f"{folder}/")}
    shown = [path for path, rest in below.items() if rest.count("/") <= 2 and "/." not in rest]
    lines = [
        f"{path}/" if files[path].kind == "folder" else f"{path} ({len(files[path].data):,} bytes)"
        for path in shown[:MAX_LISTED]
    ]
    more = [f"... and {len(shown) - MAX_LISTED:,} more"] if len(shown) > MAX_LISTED else []
    return "\n".join(lines + more) or f"{folder} is empty."


def view(text: str, view_range: Sequence[int] | None) -> str:
    count = len(_lines(text))
    if not view_range:
        return _numbered(text, 1, count) or "The file is empty."
    if len(view_range) != 2 or not 1 <= view_range[0] <= count or -1 != view_range[1] < view_range[0]:
        raise ToolError(f"view_range must be [first, last], from 1 to {count}. A last of -1 is the end.", "bad_range")
    return _numbered(text, view_range[0], count if view_range[1] == -1 else view_range[1])


def replace(text: str, old: str, new: str) -> tuple[str, str]:
    """The new text, and a view of the change."""
    count = text.count(old)
    if not old or count == 0:
        raise ToolError("old_str is not in the file. It must match exactly. Nothing was changed.", "no_match")
    if count > 1:
        raise ToolError(f"old_str is in the file {count} times. Make it longer. Nothing was changed.", "many_matches")
    before, _, after = text.partition(old)
    return _edited(before, new, after)


def insert(text: str, after_line: int, new: str) -> tuple[str, str]:
    lines = _lines(text)
    if not 0 <= after_line <= len(lines):
        raise ToolError(f"insert_line must be from 0 to {len(lines)}. Nothing was changed.", "bad_range")
    before = "".join(f"{line}\n" for line in lines[:after_line])
    return _edited(before, new.removesuffix("\n") + "\n", text[len(before) :])


def _edited(before: str, new: str, after: str) -> tuple[str, str]:
    text = before + new + after
    first = before.count("\n") + 1
    last = first + new.count("\n")
    return text, _numbered(text, max(1, first - LINES_AROUND_AN_EDIT), last + LINES_AROUND_AN_EDIT)


def _numbered(text: str, first: int, last: int) -> str:
    return "\n".join(f"{number:6}\t{line}" for number, line in enumerate(_lines(text)[first - 1 : last], first))


def _lines(text: str) -> list[str]:
    # Not splitlines, which also breaks at form feeds and so would disagree with grep and sed.
    return text.removesuffix("\n").split("\n") if text else []
