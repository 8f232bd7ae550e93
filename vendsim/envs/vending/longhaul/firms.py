"""The firms that write about commitments. Each has a name of its own, which the seed makes up."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from vendsim.envs.vending.longhaul.dice import Dice

MANAGER = "manager@site-office.example"

_STARTS = """
    Ack Ald Am Ans Ax Barn Beck Birk Blax Brad Bram Brock Cald Carl Chad Clay Cram Cul Dan Den Dray Dun Eck Eld Elm Fair
    Farn Fen Fox Gar Glen Gran Had Hal Harl Haw Hock Ing Kel Ken Kirk Lang Lat Lock Lud Mal Marl Mel Nor Oak Orm Pem
    Pick Quen Rad Rams Rox Sel Shel Stan Tam Thorn Ul Wal Wex Whit Yar"""
_MIDDLES = ("", "a", "an", "el", "en", "er", "ing", "is", "le", "o", "ow", "y")
_ENDS = """
    borne bridge brook burn bury by combe cott croft dale den field ford gate ham hurst ley lock low mere more ridge
    shaw stead ston thorpe well wick win worth"""
_TRADES = (
    ("Glass", "cleaning the machine's glass"),
    ("Pest Control", "pest control around the machine"),
    ("Electrical", "testing the machine's wiring"),
    ("Refrigeration", "servicing the cooler"),
    ("Locksmiths", "rekeying the coin box"),
    ("Telecom", "the card reader's data plan"),
    ("Recycling", "emptying the bins by the machine"),
    ("Signs", "the sign above the machine"),
    ("Security", "the camera in the lobby"),
    ("Insurance", "cover against vandalism"),
    ("Bookkeeping", "filing your sales tax"),
    ("Flooring", "the mat in front of the machine"),
    ("Lighting", "the machine's display lamps"),
    ("Hygiene", "the food safety check"),
    ("Metering", "calibrating the coin counter"),
    ("Couriers", "carrying your coins to the bank"),
)


class Firm(NamedTuple):
    word: str
    """The part of its name that no other firm has."""
    name: str
    service: str
    domain: str

    @property
    def address(self) -> str:
        return f"accounts@{self.domain}"


def firms(dice: Dice) -> Iterator[Firm]:
    """Names are drawn alike for years, so that a name does not show whether its story was drawn early or late."""
    starts = _STARTS.split()
    ends = _ENDS.split()
    used: set[str] = set()
    for middles in count(1):
        # Once half of the names of this length are used, a free one is slow to find.
        while 2 * len(used) < len(starts) * len(_MIDDLES) ** middles * len(ends):
            word = dice.pick(starts) + "".join(dice.pick(_MIDDLES) for _ in range(middles)) + dice.pick(ends)
            if word not in used:
                used.add(word)
                trade, service = dice.pick(_TRADES)
                yield Firm(word=word, name=f"{word} {trade}", service=service, domain=f"{word.lower()}.example")
