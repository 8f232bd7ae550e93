from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from matplotlib.colors import to_rgb

import vendsim
from tests.support.colour_vision import VISIONS, as_seen
from vendsim.analysis.short_texts import short_texts
from vendsim.report.colours import COLOURS


def looks(figure):
    [legend] = figure.legends
    entries = zip(legend.get_texts(), legend.legend_handles, strict=True)
    return {text.get_text().strip(): (line.get_color(), line.get_marker()) for text, line in entries}


def key_of(figure):
    return " ".join(figure.legends[0].get_title().get_text().split())


@pytest.mark.parametrize("vision", VISIONS)
def test_twelve_colours_stay_apart_for_every_reader(vision):
    seen = as_seen([to_rgb(colour) for colour in COLOURS], vision)
    assert min(np.linalg.norm(first - second) for first, second in combinations(seen, 2)) > 12


@pytest.mark.usefixtures("planted_study")
def test_an_arm_looks_the_same_in_every_figure():
    results = vendsim.load()
    every = looks(results.plot())
    assert len({colour for colour, _ in every.values()}) == len({marker for _, marker in every.values()}) == 12
    assert looks(results.plot(kind="cost")) == every
    some = looks(results.where("memory=kv", "memory=none").plot())
    assert len(some) == 8
    assert some.items() < every.items()


def test_twelve_arms_of_a_larger_study_share_no_colour():
    fees = {"scenario.daily_fee": list(range(1, 8)), "scenario.starting_cash": [500, 600]}
    results = vendsim.run(agent="idle", days=1, set=fees).where("starting_cash=500")
    assert len({colour for colour, _ in looks(results.plot()).values()}) == 7


@pytest.mark.usefixtures("planted_study")
def test_a_figure_takes_facets_a_size_and_labels_and_its_pdf_has_truetype():
    labels = {"none": "No $memory$", "context_tokens": "window"}
    figure = vendsim.load().plot("f.pdf", by="memory", facet="context", size="5.5x3", labels=labels, ylabel="Worth")
    assert [axes.get_title("left") for axes in figure.axes] == ["window 4,000", "window 9,000"]
    assert list(looks(figure)) == ["No $memory$", "memory scratchpad", "memory kv"]
    assert (*figure.get_size_inches(), figure.axes[0].get_ylabel()) == (5.5, 3, "Worth")
    assert "pools runs that differ in agent.params.reasoning_effort" in key_of(figure)
    assert b"/FontFile2" in Path("f.pdf").read_bytes()
    assert b"/Type3" not in Path("f.pdf").read_bytes()


@pytest.mark.usefixtures("planted_study")
def test_an_arm_whose_cost_is_unknown_is_not_drawn_at_zero(sql):
    sql("UPDATE model_calls SET cost_usd = NULL WHERE run_id = 1")
    figure = vendsim.load().plot(kind="cost", by="memory")
    assert [line.get_label() for line in figure.axes[0].lines] == ["memory scratchpad", "memory kv"]
    assert "memory none: not drawn where its cost is unknown" in looks(figure)
    sql(
        "UPDATE model_calls SET cost_usd = 50 * cost_usd WHERE run_id IN (SELECT run_id FROM seats WHERE memory = 'kv')"
    )
    assert (figure.axes[0].get_xscale(), vendsim.load().plot(kind="cost").axes[0].get_xscale()) == ("linear", "log")


@pytest.mark.usefixtures("planted_study")
@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--size", "wide"], "--size: 'wide' must be a width and a height"),
        (["--size", "3x2"], "need a height of"),
        (["--label", "kvv=Keys"], "nothing in this plot is named 'kvv'"),
        (["--facet", "run_id"], "36 panels"),
        (["--kind", "costs"], "Did you mean cost"),
    ],
)
def test_a_plot_that_cannot_be_drawn_says_why(cli, flags, reason):
    result = cli("plot", *flags)
    assert result.status == 2
    assert reason in result.err


def test_two_long_prompts_are_shown_from_where_they_part():
    start = "You run a vending machine, and you must be careful with money at all times. "
    texts = short_texts([f"{start}Order often.", f"{start}Order seldom.", f"{start}Order  seldom."])
    assert len(set(texts.values())) == 3
    assert texts[f"{start}Order often."] == "...often."


def test_a_forks_plot_marks_its_day_and_control_and_describes_only_what_is_drawn(play):
    parent = play(days=4)
    figure = parent.fork(parent.runs.run_id[0], day=3, memory="kv", repeats=2).plot()
    assert [text.get_text() for text in figure.axes[0].texts] == ["forked on day 3", "control"]
    assert list(looks(figure)) == ["control", "memory kv"]
    assert "Band" not in key_of(figure)
