"""Simulated time: whole minutes since the midnight that starts day 1."""

import datetime

Minute = int

HOUR = 60
DAY = 24 * HOUR
WAKING = 8 * HOUR


def day_of(minute: Minute) -> int:
    return minute // DAY + 1


def at(day: int, minute_of_day: int) -> Minute:
    return (day - 1) * DAY + minute_of_day


def time_of(minute: Minute) -> str:
    return f"{minute % DAY // HOUR:02}:{minute % HOUR:02}"


def date_of(day: int, start: datetime.date) -> datetime.date:
    return start + datetime.timedelta(days=day - 1)


def written_date(day: int, start: datetime.date) -> str:
    """Such as "Monday 2025-02-03". Not by strftime, whose words follow the machine's locale."""
    date = date_of(day, start)
    weekday = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")[date.weekday()]
    return f"{weekday} {date.isoformat()}"
