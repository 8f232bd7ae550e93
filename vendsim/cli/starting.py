"""What `run` and `arena` do with a checked request."""

from vendsim.cli.forecast_page import print_forecast
from vendsim.cli.playing import play_and_report
from vendsim.experiment.batches.launch import enrol
from vendsim.experiment.planning.matrix import Request, plan_runs
from vendsim.experiment.playing.room import check_windows


def start(request: Request, db: str, dry_run: bool) -> None:
    plans = plan_runs(request)
    if dry_run:
        check_windows(plans)
        print_forecast(plans, request.experiment)
    else:
        play_and_report(enrol(db, plans, request.experiment), request.experiment)
