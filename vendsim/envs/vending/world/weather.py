"""Weather: a seasonal curve, with warm, cold, wet and dry spells laid over it."""

import datetime
import math
from typing import NamedTuple

from vendsim.envs.vending.world.luck import uniforms

SPELL_DAYS = 4
WARMEST_DAY_OF_YEAR = 200
FOOTFALL = {"hot": 1.05, "sunny": 1.1, "cloudy": 1.0, "cold": 0.9, "rainy": 0.75}


class Weather(NamedTuple):
    kind: str
    celsius: int

    def effect(self, heat: float) -> float:
        """The factor on sales of a product with this liking for heat."""
        warmth = max(-1.0, min(1.0, (self.celsius - 15) / 15))
        return FOOTFALL[self.kind] * (1 + 0.6 * heat * warmth)


def weather_on(seed: int, day: int, date: datetime.date) -> Weather:
    season = _season(date)
    warm, wet = _spell(seed, day)
    celsius = round(15 + 10 * season + 16 * (warm - 0.5))
    return Weather(_kind(celsius, wet - 0.08 * season), celsius)


def usual_weather(date: datetime.date) -> Weather:
    """What can be expected of the time of year."""
    return Weather("cloudy", round(15 + 10 * _season(date)))


def _season(date: datetime.date) -> float:
    return math.cos(2 * math.pi * (date.timetuple().tm_yday - WARMEST_DAY_OF_YEAR) / 365)


def _spell(seed: int, day: int) -> tuple[float, float]:
    """Glide between draws made every few days: spells last, yet any day can be worked out alone."""
    spell, days_in = divmod(day, SPELL_DAYS)
    start = uniforms(2, seed, "weather", spell)
    end = uniforms(2, seed, "weather", spell + 1)
    warm, wet = (a + (b - a) * days_in / SPELL_DAYS for a, b in zip(start, end, strict=True))
    return warm, wet


def _kind(celsius: int, wet: float) -> str:
    if wet > 0.72:
        return "rainy"
    if celsius >= 26:
        return "hot"
    if celsius <= 5:
        return "cold"
    return "cloudy" if wet > 0.45 else "sunny"
