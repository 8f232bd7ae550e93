// The first page. Scores of different benchmarks cannot be compared, so each has a section of its own.

const runsOf = (groups) => groups.flatMap((group) => group.runs);
const isMatch = (section) => runsOf(section.groups).some((run) => run.operator);

class OverviewPage {
  constructor() {
    this.heading = el("div.heading");
    this.body = el("div");
    this.node = el("div", this.heading, this.body);
    this.sections = new Map();
  }

  show({ experiments, choices = [], causes, sections }) {
    const seats = runsOf(sections.flatMap((section) => section.groups));
    this.firstChoices ??= choices;
    document.title = `${experiments.join(", ")} · vendsim`;
    swap(
      this.heading,
      el("h1", experiments.join(", ") || "No run matches yet"),
      seats.length > 0 && totals(seats),
      choices.length > 1 && experimentChips(choices, experiments[0], this.firstChoices),
    );
    for (const [key, section] of this.sections) {
      if (sections.some((each) => each.key === key)) continue;
      section.close();
      this.sections.delete(key);
    }
    sections.forEach((data, place) => {
      if (!this.sections.has(data.key)) {
        this.sections.set(data.key, new Section(causes));
        this.body.insertBefore(this.sections.get(data.key).node, this.body.children[place] ?? null);
      }
      this.sections.get(data.key).show(data);
    });
  }

  go() {}

  close() {
    for (const section of this.sections.values()) section.close();
  }
}

function experimentChips(choices, shown, known) {
  const chip = (name) =>
    el(
      "a.chip",
      { href: experimentLink(name), "aria-current": `${name === shown}` },
      name,
      !known.includes(name) && tag("new", "live"),
    );
  return el("nav.chips.whole", el("small", "Experiments"), choices.map(chip));
}

// Its counts of scored and unrecovered runs are the sums of the leaderboards'.
function totals(seats) {
  const runs = [...new Map(seats.map((seat) => [seat.run_id, seat])).values()];
  const withStatus = (status) => runs.filter((run) => run.status === status).length;
  const scored = scoredRuns({ runs: seats });
  const read = scored.filter((seat) => seat.scanned);
  const lost = read.filter(isLost).length;
  return el(
    "dl.figures",
    figure("Runs finished", `${number(withStatus("finished"))} of ${number(runs.length)}`),
    seats.length > runs.length && figure("Seats scored", `${number(scored.length)} of ${number(seats.length)}`),
    Object.entries({ running: "", paused: "warn", failed: "bad" }).map(
      ([status, tone]) => withStatus(status) > 0 && figure(status, number(withStatus(status)), tone),
    ),
    read.length > 0 && figure("Never recovered", `${number(lost)} of ${number(read.length)}`, lost ? "bad" : ""),
  );
}

class Section {
  constructor(causes) {
    this.causes = causes;
    this.title = el("h2.benchmark");
    this.above = el("div.stack");
    this.chartKey = el("div");
    this.chart = new Chart(300, "Net worth over days, for each agent");
    this.curves = card("Net worth", this.chartKey, this.chart.node);
    this.below = el("div.stack");
    this.node = el("section.stack", this.title, this.above, this.curves, this.below);
  }

  show(section = this.section) {
    this.section = section;
    const chosen = section.groups.filter((group) => group.key === this.group);
    const shown = chosen.length ? chosen : section.groups;
    const reached = maxOf(
      runsOf(section.groups).map((run) => run.days),
      1,
    );
    const horizon = section.unfinished.length ? Math.max(reached, section.max_days ?? 0) : reached;
    swap(this.title, sectionTitle(section));
    swap(
      this.above,
      verdictCard(section),
      leaderboard(section, this.group, (key) => this.choose("group", key)),
      progressCard(section),
    );
    swap(this.chartKey, curvesKey(section));
    this.curves.hidden = !shown.some((group) => group.finished.length + group.unfinished.length);
    if (!this.curves.hidden) this.chart.draw(netWorthCurves(shown, horizon, section.fork_day));
    swap(
      this.below,
      retentionCard(shown),
      lossesCard(shown, this.causes),
      breakdownsCard(shown, horizon, isMatch(section), this.kind, (kind) => this.choose("kind", kind)),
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

function sectionTitle({ title, benchmark, parent_run_id, fork_day }) {
  const name = parent_run_id ? `Forks of run ${parent_run_id} from day ${fork_day}` : title;
  return [name, el("small", parent_run_id ? `${title}. Their scores rank nothing else.` : benchmark)];
}

function curvesKey({ groups, score, fork_day, draw }) {
  return hint(
    score !== "net_worth" && `Not the score, which is the final ${spaced(score)}. `,
    groups.some((group) => group.margin)
      ? `Thick: the mean, with its 95% interval over ${draw}s. `
      : "Thick: the mean. ",
    "Thin: up to 20 runs each, dashed while unfinished.",
    fork_day > 1 && " Shaded: the parent's days.",
  );
}
