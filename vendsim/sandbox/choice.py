"""Finding an engine that works here. Without one, a model's code is not run at all."""

import os
import threading
from functools import cache

from vendsim.core.errors import InputError
from vendsim.sandbox.bubblewrap import Bubblewrap
from vendsim.sandbox.command import run
from vendsim.sandbox.docker import Docker
from vendsim.sandbox.engine import Engine, Unavailable
from vendsim.sandbox.settings import SandboxSettings
from vendsim.sandbox.workspace import MB

_ENGINES: dict[str, type[Engine]] = {"bubblewrap": Bubblewrap, "docker": Docker}
_ADVICE = (
    "On Linux, install bubblewrap 0.8 or later (apt install bubblewrap) and allow it user namespaces. "
    "On macOS or Windows, install Docker and start it."
)
_choosing = threading.Lock()


def working_engine() -> type[Engine]:
    """The first that passes a trial, or the one that VENDSIM_SANDBOX names."""
    wanted = os.environ.get("VENDSIM_SANDBOX", "")
    if wanted and wanted not in _ENGINES:
        raise InputError(f"VENDSIM_SANDBOX must be {' or '.join(_ENGINES)}, not {wanted!r}.")
    with _choosing:
        return _first_working((wanted,) if wanted else tuple(_ENGINES), os.environ.get("PATH"))


@cache
def _first_working(names: tuple[str, ...], search_path: str | None) -> type[Engine]:
    problems = []
    for name in names:
        try:
            return _tried(_ENGINES[name])
        except Unavailable as problem:
            problems.append(f"{name}: {problem}")
    raise InputError(f"There is no sandbox to run a model's code in ({'; '.join(problems)}). {_ADVICE}")


def _tried(engine: type[Engine]) -> type[Engine]:
    engine.prepare()
    result = run(engine(SandboxSettings(), MB), "python -c 'import numpy, scipy'", {})
    if result.status:
        raise Unavailable(f"Python, NumPy and SciPy do not start in it: {result.output.strip()[-300:]}")
    return engine
