from tests.released.surface import PINNED, surface


def test_the_public_surface_is_as_released():
    pinned, found = set(PINNED.read_text(encoding="utf-8").splitlines()), set(surface())
    assert pinned - found == set(), "Users' programs rely on these."
    assert found - pinned == set(), "Make these private, or pin them for good: python -m tests.released.surface"
