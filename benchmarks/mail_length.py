"""How the mail reader's CPU time grows with the length of a mail: python benchmarks/mail_length.py"""

import math
import time

from vendsim.envs.vending.mail.rules_v1 import Reader
from vendsim.envs.vending.presets import load_scenario

SHORT = 2_500
LONGEST = 20_000
PIECES = [
    "Please send 48 cola. ",
    "48 cola, ",
    "- 2 cases of chips at $0.50 each\n",
    "cola ",
    "cancel 1001 and ",
    "if not ",
    "cola,24\n",
    "| cola | 24 |\n",
    "> quoted\n",
    "1 ",
    "Send 48 cola. Sorry, 24 water. ",
    "24 of the diet and ",
    "Drinks:\n- 48 cola\n",
    "We sold 5 gum. Send 48 cola, ditto. ",
    "twenty ",
    *'a9 \n$("-.,',
]


def seconds(reader: Reader, piece: str, length: int) -> float:
    body = (piece * length)[:length]
    times = []
    for _ in range(2):
        start = time.process_time()
        reader.read("Order", body)
        times.append(time.process_time() - start)
    return min(times)


if __name__ == "__main__":
    reader = Reader(load_scenario("vb2"))
    print(f"ms at {SHORT:,} and {LONGEST:,} characters, and the exponent: 1 is linear, 2 is quadratic")
    for piece in PIECES:
        short = seconds(reader, piece, SHORT)
        long = seconds(reader, piece, LONGEST)
        print(f"{1000 * short:7.1f} {1000 * long:7.1f} {math.log(long / short, LONGEST / SHORT):5.2f}  {piece!r}")
