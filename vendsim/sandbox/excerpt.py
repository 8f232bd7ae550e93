"""How much of a long text a model is shown."""

import re

from vendsim.core.text import clean

MAX_LINES = 80
MAX_CHARACTERS = 10_000
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\r")


def printed(output: str) -> str:
    text = clean(_TERMINAL_CODES.sub("", output)).rstrip("\n")
    left_out = text.count("\n") + 1 - MAX_LINES
    if left_out > 0:
        half = MAX_LINES // 2
        head = text.split("\n", half)[:half]
        tail = text.rsplit("\n", half)[1:]
        text = "\n".join([*head, f"[{left_out:,} lines left out]", *tail])
    return ends(text)


def ends(text: str, max_characters: int = MAX_CHARACTERS) -> str:
    if len(text) <= max_characters:
        return text
    head = text[: max_characters // 2]
    tail = text[-max_characters // 2 :]
    return f"{head}\n[{len(text) - max_characters:,} characters left out]\n{tail}"
