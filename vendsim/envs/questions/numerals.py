"""Numbers as a spreadsheet or a person in another country writes them, such as 1 250 or 2,5."""

import logging
import re
from decimal import Decimal

_SPACES = " \u00a0\u202f\u2009'’"
_GROUPED = re.compile(rf"[-+]?[1-9]\d{{0,2}}([{_SPACES}]\d{{3}})+(\.\d+)?")
_UNIT = r"\s?[$€£%]?\s?"
_DECIMAL_COMMA = re.compile(rf"[-+−]?{_UNIT}(\d+|[1-9]\d{{0,2}}([.{_SPACES}]\d{{3}})+),\d+([eE][-+]?\d+)?{_UNIT}")
_THOUSANDS_OR_DECIMALS = re.compile(rf"[-+−]?{_UNIT}[1-9]\d{{0,2}}([.,])\d{{3}}{_UNIT}")
_SCIENTIFIC = re.compile(r"[-+]?\d+(\.\d+)?[eE][-+]?\d{1,3}")
_SPREADSHEET_ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!|ERROR!|##+)")


def ungrouped(text: str) -> str:
    """1250 for 1 250. Text that is not just such a number stays as it is."""
    number = text.strip().replace("−", "-")
    return re.sub(f"[{_SPACES}]", "", number) if _GROUPED.fullmatch(number) else text


def in_full(text: str) -> str:
    """As `ungrouped`, and 1250 for 1.25E+03. Only for what must be a number, since in mathematics e is a constant."""
    return f"{Decimal(text):f}" if _SCIENTIFIC.fullmatch(text.strip()) else ungrouped(text)


class TableNumbers:
    """Reads the true answers of one table. A spreadsheet that writes decimal commas parts its cells by semicolons."""

    def __init__(self, has_semicolons: bool) -> None:
        self._has_semicolons = has_semicolons
        self._warned: set[str] = set()

    def read(self, cell: str, place: str) -> str:
        """Raises ValueError for a number that could be either of two, and for a formula that failed."""
        text = cell.strip()
        if _SPREADSHEET_ERROR.fullmatch(text):
            raise ValueError(f"is {text}, a spreadsheet's error. Fix the cell, or use JSON Lines if that is the answer")
        if unclear := _THOUSANDS_OR_DECIMALS.fullmatch(text):
            whole = text.replace(unclear[1], "")
            if self._has_semicolons and unclear[1] == ",":
                raise ValueError(f"{text} could be {text.replace(',', '.')} or {whole}. Write the one that is meant")
            if self._has_semicolons:
                self._warn(place, text, "A point is read as a decimal point. If it marks thousands, leave it out.")
        elif _DECIMAL_COMMA.fullmatch(text) and self._has_semicolons:
            self._warn(place, text, "A comma is read as a decimal comma. For a list, put a space after each comma.")
            return re.sub(rf"(?<=\d)[.{_SPACES}](?=\d)", "", text).replace(",", ".").replace("−", "-")
        elif _DECIMAL_COMMA.fullmatch(text):
            self._warn(place, text, "It is not read as one number. If it is one, write it with a decimal point.")
        return cell

    def _warn(self, place: str, text: str, advice: str) -> None:
        if advice not in self._warned:
            self._warned.add(advice)
            logging.getLogger("vendsim").warning("%s has the answer %s. %s", place, text, advice)
