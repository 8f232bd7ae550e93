"""Whether two expressions are equal, by math-verify."""

import json
import os
import re
import subprocess
import sys
import threading

from vendsim.core.secrets import SECRET_NAME
from vendsim.envs.questions.extraction import last_boxed

TIMEOUT_SECONDS = 60
MAX_LENGTH = 2000
_WORD = re.compile(r"(?<![\\\w{])[A-Za-z]{2,}[:,*]*\s")

# A process of its own: math-verify's deadlines are signals, which threads cannot use, and 9^9^9^9 never ends.
_PROGRAM = """
import json, sys
from math_verify import parse, verify
truth, answer = (parse(text, parsing_timeout=None) for text in json.load(sys.stdin))
print(verify(truth, answer, timeout_seconds=None))
"""
_cores = threading.Semaphore(os.cpu_count() or 1)


def equal(reply: str, truth: str) -> bool | None:
    """None if the check ran out of time."""
    answer = last_boxed(reply) or reply[-MAX_LENGTH:]
    truth = last_boxed(truth) or truth
    if answer.strip() == truth.strip():
        return True
    # math-verify finds LaTeX only between delimiters, and an answer file may hold it bare.
    is_prose = answer == reply[-MAX_LENGTH:] and _WORD.search(answer)
    return _verified(_boxed(truth), answer if is_prose else _boxed(answer))


def _boxed(expression: str) -> str:
    return f"\\boxed{{{expression[:MAX_LENGTH].strip().strip('$')}}}"


def _verified(truth: str, answer: str) -> bool | None:
    environment = {name: value for name, value in os.environ.items() if not SECRET_NAME.search(name)}
    command = [sys.executable, "-P", "-c", _PROGRAM]
    given = json.dumps([truth, answer])
    try:
        with _cores:
            done = subprocess.run(
                command, input=given, capture_output=True, text=True, env=environment, timeout=TIMEOUT_SECONDS
            )
    except subprocess.TimeoutExpired:
        return None
    if done.returncode:
        raise RuntimeError(f"math-verify failed: {done.stderr[-300:]}")
    return done.stdout.split()[-1] == "True"
