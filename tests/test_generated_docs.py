import pytest

from scripts.manual.pages import DOCS, PAGES, text_of
from tests.released.surface import surface


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.real
def test_a_generated_page_is_current(name):
    assert (DOCS / name).read_text(encoding="utf-8") == text_of(name), "Run: python -m scripts.manual"


def test_the_reference_names_every_public_setting():
    listed = (DOCS / "reference" / "settings.md").read_text(encoding="utf-8").replace("[].", ".")
    settings = [line.split()[1].partition(".")[2] for line in surface() if line.startswith("setting ")]
    assert "demand.months" in settings
    assert [name for name in settings if f"| `{name}` |" not in listed] == []
