from typing import Any

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


@options.with_flags("scenario", "agent", "model", *options.MATRIX, *options.ENGINE, *options.LIMITS)
def command(
    file: options.ExperimentFile = None,
    *,
    dry_run: options.DryRun = False,
    gap: options.Gap = None,
    db: options.Db = DEFAULT_STORE,
    **flags: Any,
) -> None:
    """Run an experiment. The same command again resumes what is unfinished, and repeats nothing."""
    from vendsim.cli.running import start

    start(options.request_from(file, **flags), db, dry_run, gap or ())
