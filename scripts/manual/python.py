"""Every public Python name, from its docstring."""

import ast
import inspect
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import vendsim
from scripts.manual.markdown import contents, described, table
from tests.released.surface import HANDED_OUT, INTERNAL

_INTRODUCTION = """\
# Python names

Import these from `vendsim` itself: anything below it is private and may change. [Python](../python.md),
[Memory](../memory.md), [Your own agent](../own-agents.md) and [Events](../events.md) have examples."""
_MADE_WITH_ARGUMENTS = ("Env", "ToolError")


def page() -> Iterator[str]:
    yield _INTRODUCTION
    yield contents(vendsim.__all__)
    for name in vendsim.__all__:
        yield from _entry(f"## {name}", getattr(vendsim, name))
    yield "## Objects that you are handed"
    yield "You get these from the classes above, and never import or make them."
    for kind in HANDED_OUT:
        yield from _entry(f"### {kind.__name__}", kind)


def _entry(heading: str, thing: Any) -> Iterator[str]:
    yield heading
    if inspect.isfunction(thing) or thing.__name__ in _MADE_WITH_ARGUMENTS:
        yield f"`{_call(thing.__name__, thing)}`"
    yield described(thing.__name__, inspect.getdoc(thing))
    if inspect.isclass(thing) and (members := _members(thing)):
        yield table(["Member", "Meaning"], members)


def _members(kind: type) -> list[tuple[str, str]]:
    rows = {}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("vendsim"):
            rows |= {name: (f"`{usage}`", meaning) for name, usage, meaning in _declared_in(base)}
    public = [name for name in rows if not name.startswith(("_", "model_config"))]
    shown = [name for name in public if name not in INTERNAL.get(kind.__name__, ())]
    return [(rows[name][0], described(f"{kind.__name__}.{name}", rows[name][1])) for name in shown]


def _declared_in(kind: type) -> Iterator[tuple[str, str, str | None]]:
    """Python does not keep the docstring of an attribute, so this reads the source."""
    definition = ast.parse(inspect.getsource(kind)).body[0]
    fields = getattr(kind, "model_fields", {})
    for node, following in pairwise([*definition.body, None]):
        match node:
            case ast.FunctionDef(name=name):
                member = getattr(kind, name, None)
                yield name, _call(name, member) if inspect.isfunction(member) else name, ast.get_docstring(node)
            case ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]):
                yield name, name, fields[name].description if name in fields else _text_of(following)


def _text_of(node: ast.stmt | None) -> str | None:
    match node:
        case ast.Expr(value=ast.Constant(value=str(text))):
            return text
    return None


def _call(name: str, function: Callable[..., Any]) -> str:
    given = inspect.signature(function).parameters.values()
    plain = inspect.Signature([one.replace(annotation=one.empty) for one in given if one.name != "self"])
    return name + str(plain).replace("'", '"')
