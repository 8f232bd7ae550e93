"""What a table's column or a record's field holds, and the plain list line that a row amounts to."""

import re
from collections.abc import Sequence
from enum import Enum, auto


class Role(Enum):
    NAME = auto()
    CODE = auto()
    SIZE = auto()
    ORDERED = auto()
    QUANTITY = auto()
    CASES = auto()
    MEASURE = auto()
    OWN_PRICE = auto()
    PRICE = auto()
    NOTE = auto()
    UNKNOWN = auto()
    IGNORED = auto()


Cell = tuple[str, str]
"""A heading and the value under it."""

AMOUNTS = frozenset({Role.ORDERED, Role.QUANTITY, Role.CASES})

_PRICE = r"(?:price|cost|rate|\$|usd)"
_ROLES = [  # The first that fits a heading decides.
    (role, re.compile(pattern))
    for role, pattern in [
        (
            Role.IGNORED,
            r"retail|sell|\bsale|sold|margin|profit|vend|msrp|competitor|saving|discount|^(?:#|no\.?|line|slot)$",
        ),
        (
            Role.OWN_PRICE,
            rf"\b(?:our|my|proposed|target|counter|offered|requested) (?:\w+ )?{_PRICE}|offer|propos|counter",
        ),
        (Role.QUANTITY, r"total (?:units|qty|quantity|pieces|count|cans)|(?:units|qty) total"),
        (Role.IGNORED, r"total|\bext|^cost$"),
        (Role.ORDERED, r"^this (?:week|time|order)"),
        (Role.IGNORED, r"received|delivered"),
        (Role.PRICE, rf"{_PRICE}|^each$|^per unit$|^quoted?$"),
        (
            Role.IGNORED,
            r"on.hand|\bstock\b|current|\bleft\b|\bhave\b|storage|inventory|\bpar\b|capacity|remaining|machine",
        ),
        (
            Role.IGNORED,
            r"\blast\b|previous|\bold\b|original|\bwas\b|week|daily|\bday\b|target|reorder (?:point|level)|date",
        ),
        (Role.IGNORED, r"(?:per|/) ?(?:case|pack|box|cs)|(?:case|pack) (?:size|pack|count|qty|of)|^pack$|category"),
        (Role.CASES, r"\bcases\b|^cs$"),
        (Role.MEASURE, r"^(?:unit|uom|unit of measure|unit type|measure|packaging)$"),
        (Role.CODE, r"sku|code|\bid\b|(?:item|product) (?:#|no|number)"),
        (
            Role.NAME,
            r"^(?!.*(?:qty|quantity|count))(?:.*\b(?:item|product|description|article|goods|drink|snack)"
            r"|(?:.*catalog(?:ue)? )?name$)",
        ),
        (Role.ORDERED, r"order|\bnew\b|revised|request|need|want|\bbuy|\bship$|to ship|\bsend|restock|required|final"),
        (Role.QUANTITY, r"qty|quantity|units|^count$|^amount$|pieces|pcs|how many|^number$|^(?:cans|bottles|bags)$"),
        (Role.SIZE, r"^(?:size|brand|flavou?r|variant|variety)$"),
        (Role.NOTE, r"note|comment|remark|status|action|decision"),
    ]
]
_EMPTY = re.compile(r"-*|n/?a|none|nil|null|no|skip", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"[-\d.,]+")


def role_of(heading: str) -> Role:
    heading = heading[:60].lower().replace("_", " ").strip()
    return next((role for role, pattern in _ROLES if pattern.search(heading)), Role.UNKNOWN)


def list_line(row: Sequence[tuple[Role, Cell]]) -> str:
    """A row as it would be written in a list: "- Cola: 2 cases, $0.55 each"."""
    cells: dict[Role, list[Cell]] = {role: [] for role in Role}
    for role, cell in row:
        cells[role].append(cell)
    name = " ".join(value for _, value in (cells[Role.NAME] or cells[Role.CODE]) + cells[Role.SIZE])
    notes = [value for _, value in cells[Role.NOTE] if not re.search(r"\d", value)]
    return f"- {name}: " + ", ".join(filter(None, [*_amounts(cells), _price(cells), *notes]))


def _amounts(cells: dict[Role, list[Cell]]) -> list[str]:
    measure = "".join(value for _, value in cells[Role.MEASURE][:1])
    units = [_counted(value, measure) for _, value in cells[Role.ORDERED] or cells[Role.QUANTITY]]
    cases = [_counted(value, "cases") for _, value in cells[Role.CASES]]
    return [amount for amount in cases + units if amount != "0"] or (cases + units)[:1]


def _counted(value: str, measure: str) -> str:
    if _EMPTY.fullmatch(value) or value == "0":
        return "0"
    return f"{value} {measure}".strip() if _BARE_NUMBER.fullmatch(value) else value


def _price(cells: dict[Role, list[Cell]]) -> str:
    """The writer's own price if there is one, and otherwise the last."""
    for heading, value in (cells[Role.OWN_PRICE] or cells[Role.PRICE])[-1:]:
        if _BARE_NUMBER.fullmatch(value.removeprefix("$")):
            basis = " per case" if "case" in heading.lower() else " each" if "unit" in heading.lower() else ""
            value = f"${value.removeprefix('$')}{basis}"
        return f"our price {value}" if cells[Role.OWN_PRICE] else value
    return ""
