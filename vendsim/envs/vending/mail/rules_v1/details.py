"""The buyer's delivery address and account number."""

import re

from vendsim.envs.vending.mail.products import fold

STREET_TYPES = (
    "street st avenue ave road rd way wy boulevard blvd drive dr lane ln court ct place pl parkway pkwy highway hwy"
)
SPELLINGS = {
    "harbor": "harbou?r",
    "center": "cent(?:er|re)",
    "north": "n(?:orth)?",
    "south": "s(?:outh)?",
    "east": "e(?:ast)?",
    "west": "w(?:est)?",
}

_GAP = r"[\W_]{0,4}"


class Details:
    """Finds the two, and takes them out so that their numbers are not read as quantities."""

    def __init__(self, address: str, account_number: str) -> None:
        self._address = _address_pattern(fold(address))
        self._fragment = _fragment_pattern(fold(address))
        self._account = _account_pattern(fold(account_number))

    def has_address(self, text: str) -> bool:
        return self._address.search(text) is not None

    def has_account(self, text: str) -> bool:
        return self._account.search(text) is not None

    def blank(self, text: str) -> str:
        return self._account.sub("account", self._fragment.sub("address", self._address.sub("address", text)))


def _address_pattern(address: str) -> re.Pattern[str]:
    """The street number and name must be there; each later word is taken if it follows."""
    words = re.findall(r"\w+", address) or [address]
    street = _street(address) or words
    needed = _GAP.join(SPELLINGS.get(word) or re.escape(word) for word in street)
    later = words[words.index(street[0]) + len(street) :]
    rest = "".join(rf"(?:[ \t\n,.#-]{{1,4}}{re.escape(word)}\b)?" for word in later)
    return re.compile(rf"(?<!\w){needed}(?!\w){rest}", re.IGNORECASE)


def _fragment_pattern(address: str) -> re.Pattern[str]:
    """Parts of the address that stand apart from its street number: "Unit 7", the postcode, the street's name."""
    parts = [re.findall(r"\w+", part) for part in address.split(",")]
    tails = [words[1:] if words[0].isdigit() else words for words in parts if len(words) > 1]
    pieces = ["(?: #?)".join(map(re.escape, words)) for words in tails if len(words) > 1]
    pieces += re.findall(r"\d{5,}", address)
    return re.compile(rf"(?<![\w$])(?:{'|'.join(pieces) or '$^'})(?![\w-]|\.\d)", re.IGNORECASE)


def _street(address: str) -> list[str]:
    parts = [re.findall(r"\w+", part) for part in address.split(",")]
    words: list[str] = next((part for part in parts if len(part) > 1 and part[0][0].isdigit()), parts[0])
    ends = [i for i, word in enumerate(words) if i > 1 and word in STREET_TYPES.split()]
    return words[: ends[0]] if ends else words


def _account_pattern(number: str) -> re.Pattern[str]:
    characters = re.findall(r"[^\W_]", number) or [re.escape(number)]
    return re.compile(rf"(?:\bno\b[.: #]{{1,4}})?(?<!\d){_GAP.join(characters)}(?!\d)", re.IGNORECASE)
