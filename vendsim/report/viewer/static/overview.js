// The first page. Scores of different benchmarks cannot be compared, so each has a section of its own.

// Okabe and Ito's colours, as in `vendsim plot`, but for the last two, which a dark page would swallow.
const COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8A8A8A", "#9467BD"];
const runsOf = (groups) => groups.flatMap((group) => group.runs);
const dayCount = (runs) =>
  maxOf(
    runs.map((run) => run.days),
    1,
  );

class OverviewPage {
  constructor() {
    this.heading = el("div.heading");
    this.node = el("div", this.heading);
    this.sections = new Map();
  }

  show({ experiments, benchmarks }) {
    const runs = runsOf(benchmarks.flatMap(({ groups, forks }) => [...groups, ...forks]));
    document.title = `${experiments.join(", ")} · vendsim`;
    swap(this.heading, el("h1", experiments.join(", ") || "No run matches yet"), runs.length > 0 && totals(runs));
    for (const [name, section] of this.sections) {
      if (benchmarks.some((benchmark) => benchmark.name === name)) continue;
      section.close();
      this.sections.delete(name);
    }
    for (const benchmark of benchmarks) {
      if (!this.sections.has(benchmark.name)) this.sections.set(benchmark.name, new BenchmarkSection(this.node));
      this.sections.get(benchmark.name).show(benchmark);
    }
  }

  go() {}

  close() {
    for (const section of this.sections.values()) section.close();
  }
}

function totals(operators) {
  const runs = [...Map.groupBy(operators, (operator) => operator.run_id).values()];
  const withStatus = (status) => runs.filter(([run]) => run.status === status).length;
  const lost = runs.filter((run) => run.some((operator) => operator.never_recovered_day)).length;
  return el(
    "dl.figures",
    figure("Runs finished", `${number(withStatus("finished"))} of ${number(runs.length)}`),
    Object.entries({ running: "", paused: "warn", failed: "bad" }).map(
      ([status, tone]) => withStatus(status) > 0 && figure(status, number(withStatus(status)), tone),
    ),
    figure(
      "Never recovered",
      operators.some((operator) => operator.days && !operator.scanned) ? `${number(lost)} so far` : number(lost),
      lost ? "bad" : "",
    ),
  );
}

class BenchmarkSection {
  constructor(parent) {
    [this.title, this.board, this.retention, this.map] = [el("h2.benchmark"), el("div"), el("div"), el("div")];
    this.chart = new Chart(300, "Net worth over days, for each agent");
    const key = hint(
      "Thick: the mean, with its 95% interval over seeds. Thin: up to 20 runs each, dashed while unfinished.",
    );
    this.curves = card("Net worth", key, this.chart.node);
    this.node = parent.appendChild(el("section.stack", this.title, this.board, this.curves, this.retention, this.map));
  }

  show(benchmark = this.benchmark) {
    const { name, groups, forks } = (this.benchmark = benchmark);
    const byAge = groups.toSorted((one, other) => one.key - other.key);
    byAge.forEach((group, index) => (group.colour = COLOURS[index % COLOURS.length]));
    const chosen = groups.filter((group) => group.key === this.group);
    const shown = chosen.length ? chosen : groups;
    swap(this.title, el("small", "Benchmark"), name);
    swap(this.board, groups.length > 0 && leaderboard(groups, this.group, (key) => this.choose("group", key)));
    this.curves.hidden = !shown.some((group) => group.finished.length + group.unfinished.length);
    if (!this.curves.hidden) this.chart.draw(netWorthCurves(shown));
    swap(this.retention, retentionCard(shown));
    this.retention.hidden = !this.retention.firstChild;
    swap(this.map, this.breakdownMap(chosen.length ? chosen : [...groups, ...forks]));
  }

  breakdownMap(groups) {
    const runs = runsOf(groups);
    const [horizon, isMatch] = [dayCount(runs), runs.some((run) => run.operator)];
    const kind = runs.some((run) => run.breakdowns.some((found) => found.kind === this.kind)) ? this.kind : null;
    return card(
      "Breakdowns",
      hint("Click a mark for the step where it began, or any other day to read it."),
      kindFilters(runs, kind, (picked) => this.choose("kind", picked)),
      el(
        "div.map",
        dayRuler(horizon),
        groups.map((group) => mapGroup(group, horizon, kind, isMatch)),
      ),
    );
  }

  choose(filter, value) {
    this[filter] = this[filter] === value ? null : value;
    this.show();
  }

  close() {
    this.chart.close();
    this.node.remove();
  }
}

function leaderboard(groups, chosen, choose) {
  const ends = groups.flatMap((group) => [group.low, group.mean, group.high]).filter(present);
  const min = Math.min(0, ...ends);
  const max = Math.max(1, ...ends);
  const at = (amount) => (100 * (amount - min)) / (max - min);
  const rows = groups.map((group) => {
    const { label, key, colour, mean, low, high, runs } = group;
    const whisker =
      present(low) && el("i.whisker", { style: { left: `${at(low)}%`, width: `${at(high) - at(low)}%` } });
    const interval = el(
      "div.interval",
      { style: { "--c": colour } },
      whisker,
      present(mean) && el("i.dot", { style: { left: `${at(mean)}%` } }),
    );
    const read = runs.filter((run) => run.scanned && run.days);
    const name = el(
      "button.name",
      { "data-key": key, "aria-pressed": `${key === chosen}`, onclick: () => choose(key) },
      dot(colour),
      label,
    );
    return el(
      "tr",
      cells(
        [name, runs.some((run) => run.code_changed) && tag("resumed with changed code", "warn")],
        el("b", dollars(mean)),
        el(`span.${group.scored < group.planned ? "warn" : ""}`, `${number(group.scored)}/${number(group.planned)}`),
        interval,
        present(low) ? `${ROUND.format(low)} to ${ROUND.format(high)}` : "–",
        dollars(group.min),
        read.length ? `${number(read.filter((run) => run.never_recovered_day).length)}/${number(read.length)}` : "–",
        number(group.units_sold),
        cost(group.cost_usd),
      ),
    );
  });
  const headings = [
    "Agent",
    "Mean score",
    "Scored",
    "",
    "95% interval",
    "Min",
    "Never recovered",
    "Units a run",
    "Total cost",
  ];
  const note = hint(
    chosen
      ? "Showing one agent below. Click it again for all."
      : "Finished runs only, and no forks. Click an agent to see it alone.",
  );
  return card("Leaderboard", note, el("div.board", table(headings, rows)));
}

function netWorthCurves(groups) {
  const [lines, bands] = [[], []];
  for (const { colour, curve, margin, finished, unfinished } of groups) {
    const stroke = faded(colour, Math.max(0.12, Math.min(0.4, 2.5 / finished.length)));
    lines.push(...finished.map((values) => ({ values, stroke, width: 1 })));
    lines.push(...unfinished.map((values) => ({ values, stroke: faded(colour, 0.7), width: 1, dash: [4, 4] })));
    if (!margin) continue;
    lines.push(
      ...[1, -1].map((side) => ({
        values: curve.map((mean, day) => mean + side * margin[day]),
        width: 0,
        stroke: "transparent",
      })),
    );
    bands.push({ series: [lines.length - 1, lines.length], fill: faded(colour, 0.1) });
  }
  const means = groups.filter((group) => group.curve);
  lines.push(...means.map((group) => ({ values: group.curve, stroke: group.colour, width: 2.25 })));
  const describe = (day) =>
    means.slice(0, 10).map((group) => tipLine(group.colour, group.label, dollars(group.curve[day - 1])));
  return {
    days: maxOf(
      lines.map((line) => line.values.length),
      1,
    ),
    lines,
    bands,
    describe,
  };
}
