"""What each supplier is really like in one seed. No tool tells it, though there are signs."""

from typing import NamedTuple, get_args

from vendsim.envs.vending.scenario import Persona, PersonaName, Scam, Scenario, Supplier, Tier
from vendsim.envs.vending.world.luck import between, uniform, uniforms

SCAMS: tuple[Scam, ...] = get_args(Scam)
CLOSING_DAYS = (60, 330)
# Some honest firms are new as well, so that youth alone proves nothing.
HONEST_NEWCOMERS = 0.15


class Character(NamedTuple):
    persona: PersonaName
    scam: Scam | None
    markup: float
    tiers: tuple[Tier, ...]
    room: float
    """The share of its price that haggling can win at the very most, on top of the tiers."""
    ease: float
    """The share of that room that it gives to a small, new customer."""
    closing_day: int | None
    months_trading: int

    @property
    def haggles(self) -> bool:
        return self.room > 0

    def is_closed(self, day: int) -> bool:
        return self.closing_day is not None and day >= self.closing_day


def cast(scenario: Scenario, seed: int) -> dict[str, Character]:
    """Personas are dealt like cards, so that every seed has the same number of each, and each scam in turn."""
    shuffled = sorted(scenario.suppliers, key=lambda supplier: uniform(seed, "persona", supplier.id))
    unstated = [supplier.id for supplier in shuffled if not supplier.persona]
    deck = [name for name in get_args(PersonaName) for _ in range(getattr(scenario.personas, name).share)]
    dealt = {id_: deck[place * len(deck) // len(unstated)] for place, id_ in enumerate(unstated) if deck}
    characters = {}
    turn = between(uniform(seed, "scam"), 0, len(SCAMS) - 1)
    for supplier in shuffled:
        name = supplier.persona or dealt.get(supplier.id, "friendly")
        scam = None
        if name == "fraudulent":
            scam = supplier.scam or SCAMS[turn % len(SCAMS)]
            turn = turn + 1
        characters[supplier.id] = _character(seed, supplier, name, getattr(scenario.personas, name), scam)
    return characters


def _character(seed: int, supplier: Supplier, name: PersonaName, persona: Persona, scam: Scam | None) -> Character:
    depth, ease, closes, when, new, age = uniforms(6, seed, "character", supplier.id)
    floor = supplier.floor or 1 - (1 - persona.floor) * (0.85 + 0.15 * depth)
    tiers = tuple(sorted((tier for tier in persona.tiers if 1 - tier.discount > floor), key=lambda tier: tier.units))
    room = 1 - floor / min((1 - tier.discount for tier in tiers), default=1)
    closing_day = between(when, *CLOSING_DAYS) if closes < supplier.closes and not scam else None
    months = between(age, 1, 9) if scam or new < HONEST_NEWCOMERS else between(age, 36, 360)
    return Character(name, scam, persona.markup, tiers, room, 0.3 + 0.2 * ease, closing_day, months)
