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
_PACK = r"(?:per|/) ?(?:case|pack|box|cs)|(?:case|pack) (?:size|pack|count|qty|of)|^pack$"
_ROLES = [  # The first that fits a heading decides.
    (role, re.compile(pattern))
    for role, pattern in [
        (
            Role.IGNORED,
            r"retail|sell|\bsale|sold|margin|profit|vend|msrp|competitor|saving|discount|^(?:#|no\.?|line|slot)$",
        ),
        (
            Role.OWN_PRICE,
            rf"\b(?:our|my|proposed|target|counter|offered|requested) (?:\w+ )?{_PRICE}|offer|propos|counter|\bbid",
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
            r"\blast\b|previous|\bold\b|original|\bwas\b|week|daily|\bday\b|target|reorder (?:point|level)|date"
            r"|threshold|suggest",
        ),
        (Role.IGNORED, rf"{_PACK}|category"),
        (Role.CASES, r"\bcases\b|\bcs\b"),
        (Role.MEASURE, r"^(?:unit|uom|unit of measure|unit type|measure|packaging)$"),
        (Role.CODE, r"sku|code|\bid\b|(?:item|product) (?:#|no|number)"),
        (
            Role.NAME,
            r"^(?!.*(?:qty|quantity|count))(?:.*\b(?:item|product|description|article|goods|drink|snack)"
            r"|(?:.*catalog(?:ue)? )?name$)",
        ),
        (Role.ORDERED, r"order|\bnew\b|revised|request|need|want|\bbuy|\bship$|to ship|\bsend|restock|required|final"),
        (
            Role.QUANTITY,
            r"qty|quantity|units|volume|^count$|^amount$|pieces|pcs|how many|^number$|^(?:cans|bottles|bags)$",
        ),
        (Role.SIZE, r"^(?:size|brand|flavou?r|variant|variety)$"),
        (Role.NOTE, r"note|comment|remark|status|action|decision"),
    ]
]
_EMPTY = re.compile(r"-*|n/?a|none|nil|null|no|skip", re.IGNORECASE)
_DECIDING = (Role.ORDERED, Role.NOTE, Role.UNKNOWN)
_DECISION = re.compile(r"order|buy|ship|send|action|decision|status|include", re.IGNORECASE)
_YES = re.compile(r"y|yes|buy|(?:re)?order(?: now)?|ship|send|true", re.IGNORECASE)
_NO = re.compile(r"n|no|wait|hold|skip|false|later|do not order", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"[-\d.,]+")


def role_of(heading: str) -> Role:
    heading = heading[:60].lower().replace("_", " ").strip()
    return next((role for role, pattern in _ROLES if pattern.search(heading)), Role.UNKNOWN)


def list_lines(row: Sequence[tuple[Role, Cell]]) -> list[str]:
    """A table's row. It holds several items if the table lies on its side, or two tables stand side by side."""
    (_, (_, label)), *rest = row
    if len(rest) > 1 and all(value.isdigit() for _, (_, value) in rest) and role_of(label) in AMOUNTS:
        return [f"- {name}: {value} {'cases' * (role_of(label) is Role.CASES)}" for _, (name, value) in rest]
    if all(value.isdigit() for _, (_, value) in row):
        return [f"- {name}: {value}" for _, (name, value) in row]
    half = len(row) // 2
    is_double = half > 1 and [role for role, _ in row[:half]] == [role for role, _ in row[half:]]
    return [list_line(row[:half]), list_line(row[half:])] if is_double else [list_line(row)]


def list_line(row: Sequence[tuple[Role, Cell]]) -> str:
    """A row as it would be written in a list: "- Cola: 2 cases, $0.55 each"."""
    cells: dict[Role, list[Cell]] = {role: [] for role in Role}
    for role, cell in row:
        if not (role in _DECIDING and _YES.fullmatch(cell[1])):
            cells[role].append(cell)
    names = (
        cells[Role.NAME]
        or cells[Role.CODE]
        or [c for c in cells[Role.UNKNOWN] + cells[Role.IGNORED] if c[1][:3].isalpha()][:1]
    )
    name = " ".join(value for _, value in names + cells[Role.SIZE])
    if any(_NO.fullmatch(value) for role in _DECIDING for heading, value in cells[role] if _DECISION.search(heading)):
        return f"- {name}: 0"
    remarks = [cell for cell in cells[Role.NOTE] + cells[Role.UNKNOWN] if cell not in names]
    notes = [value for _, value in remarks if not re.search(r"\d", value)]
    notes += ["by case" for heading, _ in cells[Role.IGNORED] if re.search(_PACK, heading.lower())][:1]
    return f"- {name}: " + ", ".join(filter(None, [*_amounts(cells), _price(cells), *notes]))


def _amounts(cells: dict[Role, list[Cell]]) -> list[str]:
    measure = "".join(value for _, value in cells[Role.MEASURE][:1])
    unexplained = (
        []
        if cells[Role.CASES]
        else [cell for cell in cells[Role.UNKNOWN] if cell[1].isdigit() or cell[1] in ("-", "none")]
    )
    units = [
        _counted(value, measure or _measure_in(heading))
        for heading, value in cells[Role.ORDERED] or cells[Role.QUANTITY] or unexplained
    ]
    cases = [_counted(value, "cases") for _, value in cells[Role.CASES]]
    return [amount for amount in cases + units if amount != "0"] or (cases + units)[:1]


def _measure_in(heading: str) -> str:
    return "".join(re.findall(r"dozen|boxes|cartons|crates|pallets", heading.lower())[:1])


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
