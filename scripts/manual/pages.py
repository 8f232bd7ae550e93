"""Which pages are generated, and by what."""

from pathlib import Path

from scripts.manual import commands, python, sample_run, settings, tools, views

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {
    "reference/commands.md": commands.page,
    "reference/settings.md": settings.page,
    "reference/tools.md": tools.page,
    "reference/views.md": views.page,
    "reference/python.md": python.page,
    "sample-run.md": sample_run.page,
}
_NOTICE = "<!-- Do not edit. `python -m scripts.manual` makes this page from the code. -->"


def text_of(name: str) -> str:
    return "\n\n".join([_NOTICE, *PAGES[name]()]) + "\n"
