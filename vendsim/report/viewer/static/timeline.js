// The timeline of a run: its net worth and, beneath it on the same days, what befell it and what each week cost.

class Timeline {
  constructor(pick) {
    this.pick = pick;
    this.chart = new Chart(230, "Net worth over days");
    [this.key, this.lanes, this.footnote] = [el("div.chips"), el("div.lanes"), el("div")];
    this.lanes.style.margin = `0 ${RIGHT_MARGIN}px 0 ${AXIS_WIDTH}px`;
    this.node = card("Net worth", this.key, this.chart.node, this.lanes, this.footnote);
  }

  show(history, isLive) {
    const { days, hindsight, lastDay, never_recovered_day: lost } = (this.history = history);
    const outlook = [];
    for (const week of hindsight) outlook[week.last_day - 1] = week.after_cents / 100;
    if (hindsight.length && lastDay > 1) outlook[0] = hindsight[0].before_cents / 100;
    const isByBank = history.rules.score === "bank_balance";
    const lines = [
      { values: isByBank ? days.map((day) => day.cash_cents / 100) : [], stroke: ink("good"), width: 1 },
      { values: outlook, stroke: ink("soft"), width: 1.5, dash: [4, 3], spanGaps: true },
      { values: days.map((day) => day.net_worth_cents / 100), stroke: ink("accent"), width: 2 },
      ...[...Map.groupBy(history.breakdowns, (found) => found.kind)]
        .reverse()
        .map(([kind, found]) => onsets(kind, found, days)),
    ];
    const onZoom = (...scale) => swap(this.lanes, lanes(history, scale));
    this.chart.draw({
      days: lastDay,
      lines,
      describe: (day) => dayTip(history, day),
      onPick: this.pick,
      onZoom,
      paint: (plot) => this.paint(plot),
    });
    swap(
      this.key,
      isByBank && el("span.key", el("i.solid"), "bank balance, which is the score"),
      hindsight.length > 0 && el("span.key", el("i.dashed"), "final score if it carried on as it was"),
      history.run.fork_day > 1 && el("span.key", el("i.swatch.parent"), "run by its parent"),
      present(lost) &&
        el("span.key", el("i.swatch"), history.run.status === "finished" ? "never recovered" : "not yet recovered"),
      el("span.key", "Click a day, drag to zoom"),
    );
    swap(this.footnote, hindsightNote(history, isLive));
  }

  mark(day) {
    this.day = day;
    if (this.chart.plot?.status) this.chart.plot.redraw(false);
  }

  paint(plot) {
    const { never_recovered_day: lost, lastDay, run } = this.history;
    if (run.fork_day > 1) shade(plot, 1, run.fork_day - 1, faded(ink("soft"), 0.12));
    if (lost) shade(plot, lost, lastDay, faded(ink("bad"), 0.08));
    shade(plot, this.day, this.day, faded(ink("accent"), lastDay > 100 ? 0.55 : 0.22));
  }
}

// A dot on the curve where each breakdown of a kind began.
function onsets(kind, found, days) {
  const values = [];
  for (const { first_day: day } of found) values[day - 1] = days[day - 1] && days[day - 1].net_worth_cents / 100;
  return {
    values,
    paths: () => null,
    points: { show: true, size: 10, width: 1.5, stroke: ink("card"), fill: kindColour(kind) },
  };
}

function dayTip(history, day) {
  const [close, week] = [history.days[day - 1], history.weekOf(day)];
  return [
    close && tipLine(ink("accent"), "Net worth", cents(close.net_worth_cents)),
    close &&
      tipLine(history.rules.score === "bank_balance" ? ink("good") : "transparent", "Bank", cents(close.cash_cents)),
    close && tipLine("transparent", "Units sold", number(close.units_sold)),
    week && tipLine(ink("soft"), `Hindsight, week ${week.week}`, signed(week.change_cents)),
    history
      .breakdownsOn(day)
      .slice(0, 6)
      .map((found) => tipLine(kindColour(found.kind), spaced(found.kind), "")),
  ];
}

function lanes(history, scale) {
  const { run, breakdowns, hindsight, cuts, commitments, events } = history;
  const isShown = (day) => day > scale[0] - 0.5 && day < scale[1] + 0.5;
  const isVisible = (row) => row.last_day > scale[0] - 0.5 && row.first_day < scale[1] + 0.5;
  const lane = (name, marks, tall = "") => el(`div.lane.${tall}`, el("small", name), el("div.track", marks));
  const largest = maxOf(
    hindsight.map((week) => Math.abs(week.change_cents)),
    1,
  );
  const bars = hindsight.filter(isVisible).map(({ week, first_day, last_day, change_cents: change }) => {
    const style = { ...stretch(first_day, last_day, scale), height: `${(50 * Math.abs(change)) / largest}%` };
    return el(`a.week.${change < 0 ? "fall" : "rise"}`, {
      href: link(run, { day: first_day }),
      tabindex: -1,
      title: `Week ${week}: ${signed(change)}`,
      style,
    });
  });
  const cutDays = [...new Set(cuts.filter((cut) => cut.thread === "main" && isShown(cut.day)).map((cut) => cut.day))];
  return [
    [...Map.groupBy(breakdowns, (found) => found.kind)].map(([kind, found]) =>
      lane(
        spaced(kind),
        found.filter(isVisible).map((each) => breakdownMark(run, each, scale)),
      ),
    ),
    commitments.length > 0 &&
      lane(
        "kept, missed",
        commitments
          .filter((item) => item.decided_step && isShown(item.decided_day))
          .map((item) => commitmentMark(run, item, scale)),
      ),
    events.length > 0 &&
      lane(
        "events",
        eventsOf(history)
          .filter((event) => isShown(event.day))
          .map((event) => eventMark(run, event, scale)),
      ),
    history.failures.length > 0 && lane("failed replies", failureMarks(history, isShown, scale)),
    cuts.length > 0 &&
      lane(
        "context cuts",
        cutDays.map((day) => el("i.tick", { style: { left: stretch(day + 0.5, day, scale).left } })),
      ),
    hindsight.length > 0 && lane("hindsight", bars, "tall"),
  ];
}

function failureMarks(history, isShown, scale) {
  return history.failures.map(({ step, text }) => {
    const { day } = history.action(step) ?? history.unfinished;
    const style = { ...stretch(day, day, scale), "--c": "var(--warn)" };
    return (
      isShown(day) &&
      el("a.mark", { href: link(history.run, { step }), title: `Day ${day}: ${text}`, tabindex: -1, style })
    );
  });
}

function hindsightNote({ run, hindsight, seats }, isLive) {
  const graded = hindsight.at(-1)?.last_day ?? 0;
  const isBehind = run.days - graded >= (run.status === "finished" ? 1 : 8);
  const isPartial = graded < run.days || run.status !== "finished";
  const worst = hindsight.toSorted((one, other) => one.change_cents - other.change_cents)[0];
  const costliest = worst?.change_cents < 0 && [
    ` The costliest week${isPartial ? " of those" : ""} was `,
    dayLink(run, worst.first_day, dayRange(worst.first_day, worst.last_day)),
    `: ${signed(worst.change_cents)}. A new product or price counts for all the days that remain.`,
  ];
  const command = [
    "To see what each week cost, run ",
    el("code", `vendsim hindsight ${run.run_id}`),
    " and write the report again.",
  ];
  return [
    worst &&
      hint(
        isPartial
          ? el("b", `Hindsight covers only ${dayRange(1, graded)}, each week played out to day ${worst.played_to}. `)
          : "Hindsight: ",
        `${isPartial ? "From" : "from"} day 1, a plain scripted shop scores ${cents(hindsight[0].before_cents)} with this luck.`,
        costliest,
      ),
    isBehind &&
      seats.length === 1 &&
      hint(
        isLive
          ? [
              el("button", { onclick: (event) => workOutHindsight(event.target, run) }, "Work out hindsight"),
              " What each week cost. It calls no model.",
            ]
          : command,
      ),
  ];
}

async function workOutHindsight(button, run) {
  Object.assign(button, { disabled: true, textContent: "Working it out…" });
  const answer = await load(`hindsight/run-${run.run_id}-${run.operator}.js`).catch(() => ({
    problem: "The viewer did not answer.",
  }));
  if (answer?.problem) button.parentNode.replaceChildren(answer.problem);
}
