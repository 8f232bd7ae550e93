"""The colours of arms, in plots and in the viewer."""

import colorsys

# Six of Okabe and Ito's colours, and six more that stay as far apart with each kind of colour blindness.
COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"),
    *("#000000", "#BBBB66", "#442299", "#772211", "#9988FF", "#663355"),
)
_GOLDEN_TURN = 0.381966


def colour_of(number: int) -> str:
    """For a page, which has no markers to pair with repeated colours. Each further hue falls in the widest gap."""
    if number < len(COLOURS):
        return COLOURS[number]
    lightness = (0.36, 0.5, 0.64)[number % 3]
    parts = colorsys.hls_to_rgb(number * _GOLDEN_TURN % 1, lightness, 0.7)
    return "#" + "".join(f"{round(255 * part):02X}" for part in parts)
