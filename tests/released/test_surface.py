import ast

import pytest

from tests.released.surface import PINNED, surface


def test_the_public_surface_is_as_released():
    pinned = set(PINNED.read_text(encoding="utf-8").splitlines())
    found = set(surface())
    lost = {old for old in pinned - found if not any(takes_the_same_calls(old, new) for new in found)}
    assert lost == set(), "Users' programs rely on these."
    assert found - pinned == set(), "Make these private, or pin them for good: python -m tests.released.surface"


@pytest.mark.parametrize(
    ("new", "kept"),
    [
        ("f(a, b=1, c=2)", True),
        ("f(a=None, b=1, *, c=2)", True),
        ("f(a, b=2)", False),
        ("f(b=1, a=2)", False),
        ("f(a, b=1, *, c)", False),
        ("g(a, b=1)", False),
    ],
)
def test_a_signature_may_only_gain_optional_parameters(new, kept):
    assert takes_the_same_calls("python f(a, b=1)", f"python {new}") == kept


def takes_the_same_calls(old, new):
    if "(" not in old or old.partition("(")[:2] != new.partition("(")[:2]:
        return False
    (old_order, old_defaults) = parameters(old)
    (new_order, new_defaults) = parameters(new)
    return (
        new_order[: len(old_order)] == old_order
        and all(
            name in new_defaults and default in (None, new_defaults[name]) for name, default in old_defaults.items()
        )
        and all(default for name, default in new_defaults.items() if name not in old_defaults)
    )


def parameters(line):
    """The names of the positional ones, and each one's default as text."""
    given = ast.parse(f"def f{line[line.index('(') :].replace('<factory>', 'factory')}: ...").body[0].args
    defaults = [None] * (len(given.args) - len(given.defaults)) + given.defaults + given.kw_defaults
    names = [argument.arg for argument in given.args + given.kwonlyargs]
    return names[: len(given.args)], {
        name: value and ast.unparse(value) for name, value in zip(names, defaults, strict=True)
    }
