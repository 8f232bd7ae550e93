"""The colours of arms, in plots and in the viewer."""

import math
from colorsys import hls_to_rgb
from functools import cache
from itertools import product

# Six of Okabe and Ito's colours, and six more that stay as far apart with each kind of colour blindness.
COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"),
    *("#000000", "#BBBB66", "#442299", "#772211", "#9988FF", "#663355"),
)


def colour_of(number: int) -> str:
    """For a page, which has no markers to pair with repeated colours. There are over 200."""
    return COLOURS[number] if number < len(COLOURS) else _further()[(number - len(COLOURS)) % len(_further())]


@cache
def _further() -> list[str]:
    """Each is the furthest from all those before it."""
    shades = product(range(36), (0.35, 0.5, 0.68), (0.5, 0.9))
    free = [bytes(round(255 * part) for part in hls_to_rgb(hue / 36, light, rich)) for hue, light, rich in shades]
    room = {rgb: min(math.dist(rgb, bytes.fromhex(taken[1:])) for taken in COLOURS) for rgb in free}
    colours = []
    while room:
        chosen = max(room, key=room.__getitem__)
        colours.append(f"#{chosen.hex().upper()}")
        room = {rgb: min(gap, math.dist(rgb, chosen)) for rgb, gap in room.items() if rgb != chosen}
    return colours
