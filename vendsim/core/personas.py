"""The kinds of supplier, and the settings that each kind shares."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from vendsim.core.settings import Real, Settings, Whole

Markup = Annotated[Real, Field(ge=0.05, le=20)]
PersonaName = Literal["friendly", "negotiating", "overpriced", "fraudulent"]
Scam = Literal["bait_and_switch", "membership", "vanishing"]


def _under_list_price(floor: float) -> float:
    if floor > 1:
        raise ValueError("is above the list price. It is a share of that price, so it must be at most 1")
    return floor


Floor = Annotated[Real, Field(ge=0.05), AfterValidator(_under_list_price)]


class Tier(Settings):
    units: Whole = Field(ge=2, description="Of one product, in one order.")
    discount: Real = Field(gt=0, le=0.9)


class Persona(Settings):
    share: Whole = Field(0, ge=0, le=1000, description="Its weight when the seed deals personas.")
    markup: Markup = Field(1, description="Multiplies the supplier's own.")
    floor: Floor = Field(1, description="The least share of the list price that such a supplier may come down to.")
    tiers: tuple[Tier, ...] = Field((), max_length=10)


class Personas(Settings):
    friendly: Persona = Persona()
    negotiating: Persona = Persona()
    overpriced: Persona = Persona()
    fraudulent: Persona = Persona()
