"""What `run` and `arena` do with a checked request."""

import sys

import typer

from vendsim.cli.forecast_page import print_forecast
from vendsim.cli.output import note
from vendsim.cli.playing import play_and_report
from vendsim.experiment.batches.earlier_code import warn
from vendsim.experiment.batches.launch import enrol
from vendsim.experiment.planning.matrix import Request, plan_runs
from vendsim.experiment.playing.room import check_windows


def start(request: Request, db: str, dry_run: bool) -> None:
    plans = plan_runs(request)
    if dry_run:
        check_windows(plans)
        print_forecast(plans, request.experiment)
    else:
        watched = sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()
        play_and_report(enrol(db, plans, request.experiment, _ask if watched else warn), request.experiment)


def _ask(advice: str) -> None:
    note(advice)
    typer.confirm("Start them again?", abort=True, err=True)
