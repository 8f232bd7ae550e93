"""Keeping API keys out of everything that is stored or shown."""

import os
import re

SECRET_NAME = re.compile(
    r"api.?key|access.?key|^key$|[-_]key$|[-_]auth$|cookie|secret|password|credential|authorization|token$", re.I
)


def redact(text: str) -> str:
    """Providers echo a bad key in their errors, and a traceback can quote one."""
    for name, value in os.environ.items():
        if len(value.strip()) >= 8 and SECRET_NAME.search(name):
            text = text.replace(value.strip(), f"[{name}]")
    return text
