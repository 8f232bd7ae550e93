"""The paths that users type, and the text of their files."""

from pathlib import Path

from vendsim.core.errors import InputError
from vendsim.core.text import shorten

DEFAULT_STORE = "results/vendsim.db"


def user_path(typed: str | Path, folder: Path = Path()) -> Path:
    """One that the system can at least look for."""
    try:
        path = folder / Path(typed).expanduser()
        path.resolve().exists()
    except (OSError, RuntimeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise InputError(f"{shorten(str(typed), 80)} cannot be used as a path: {cause}.") from None
    return path
