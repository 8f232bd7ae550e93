// One operator's page: its timeline above, and one day of it below.

class RunPage {
  constructor() {
    this.timeline = new Timeline((day) => this.open(day, true));
    [this.heading, this.findings, this.summary, this.steps, this.panels] = [
      "heading",
      "findings",
      "summary",
      "steps",
      "stack",
    ].map((name) => el(`div.${name}`));
    this.field = el("input", {
      type: "number",
      min: 1,
      "aria-label": "Day",
      onchange: () => this.open(this.field.valueAsNumber || this.day),
    });
    this.arrows = [
      ["←", "Previous day", -1],
      ["→", "Next day", 1],
    ].map(([arrow, title, by]) =>
      el("button", { title, "aria-label": title, onclick: () => this.open(this.day + by) }, arrow),
    );
    const keys = el(
      "span.keys",
      el("kbd", "←"),
      el("kbd", "→"),
      " day ",
      el("kbd", "j"),
      el("kbd", "k"),
      " step ",
      el("kbd", "n"),
      el("kbd", "p"),
      " breakdown",
    );
    this.bar = el("nav.daybar", this.arrows[0], el("label", "Day ", this.field), this.arrows[1], this.summary, keys);
    this.columns = el("div.columns.day", this.steps, this.panels);
    this.year = el("div.columns.year");
    const top = el("div.columns", this.timeline.node, this.findings);
    this.node = el("div", this.heading, top, this.year, this.bar, this.columns);
  }

  show(data) {
    if (this.day && scrollY > 0) this.holdStill();
    const history = (this.history = new RunHistory(data));
    document.title = `Run ${history.run.run_id}, ${history.run.label} · vendsim`;
    swap(this.heading, runHeading(history));
    swap(this.findings, findingsCard(history));
    const { commitments, events } = history;
    swap(this.year, commitments.length > 0 && commitmentsCard(history), events.length > 0 && eventsCard(history));
    this.timeline.show(history, Boolean(data.stamp));
    if (this.day) this.showDay();
  }

  // What is above the day grows and shrinks with the run, and must not push it about.
  holdStill() {
    const top = () => this.columns.getBoundingClientRect().top;
    const before = top();
    requestAnimationFrame(() => scrollBy(0, top() - before));
  }

  // With no place named, the day on which it went wrong.
  go({ day, step, email }) {
    const { history, day: dayBefore } = this;
    this.step = history.action(step)?.step;
    const start = history.never_recovered_day ?? history.breakdowns[0]?.first_day ?? 1;
    this.day = this.within(history.action(step)?.day ?? (step > 0 ? history.lastDay : day || start));
    this.showDay();
    const letter = email && this.panels.querySelector(`[data-key="email-${email}"]`);
    if (letter) {
      letter.fill(true);
      letter.scrollIntoView({ block: "center" });
    } else if (this.step)
      document
        .getElementById(`step-${this.step}`)
        .scrollIntoView({ block: dayBefore === this.day ? "nearest" : "center" });
    else if (this.columns.getBoundingClientRect().top < this.bar.offsetHeight) this.columns.scrollIntoView();
  }

  showDay() {
    const { history, day, step } = this;
    const [close] = history.on(day, "days");
    if (this.field.defaultValue !== `${day}`) this.field.value = this.field.defaultValue = day;
    [this.arrows[0].disabled, this.arrows[1].disabled] = [day === 1, day === history.lastDay];
    swap(
      this.summary,
      el("span.hint", `of ${number(history.lastDay)}`),
      close && [
        el("b", cents(close.net_worth_cents)),
        el("span.hint", `${count(close.units_sold, "unit")} sold · ${close.weather}`),
      ],
      [...new Set(history.breakdownsOn(day).map((found) => found.kind))].map((kind) =>
        el("span.key", dot(kindColour(kind)), spaced(kind)),
      ),
    );
    swap(this.steps, transcript(history, day, step));
    swap(
      this.panels,
      [promptPanel, machinePanel, ordersPanel, mailPanel, notesPanel].map((panel) => panel(history, day, step)),
    );
    this.timeline.mark(day);
  }

  within(day) {
    return Math.min(this.history.lastDay, Math.max(1, Math.round(day)));
  }

  open(day, reveal = false) {
    moveTo(link(this.history.run, { day: this.within(day) }));
    const hidden = this.bar.getBoundingClientRect().top + 220 - innerHeight;
    if (reveal && hidden > 0) scrollBy({ top: hidden, behavior: "smooth" });
  }

  press(key, stride) {
    const { history, day, step } = this;
    const here =
      step ?? (history.actions.find((action) => action.day >= day)?.step ?? history.actions.length + 1) - 0.5;
    const onsets = history.breakdowns.map((found) => found.first_step).sort((one, other) => one - other);
    const days = { ArrowLeft: day - stride, ArrowRight: day + stride };
    const steps = {
      j: Math.floor(here + 1),
      k: Math.ceil(here - 1),
      n: onsets.find((at) => at > here),
      p: onsets.findLast((at) => at < here),
    };
    if (key in days) this.open(days[key]);
    else if (history.action(steps[key])) moveTo(link(history.run, { step: steps[key] }));
    return key in days || key in steps;
  }

  close() {
    this.timeline.chart.close();
  }
}

function runHeading({ run, relatives, never_recovered_day: lost }) {
  const mind = run.model && [`memory ${run.memory}`, `context ${number(run.context_tokens)}`];
  const facts = [run.benchmark, run.variant, `seed ${run.seed}`, run.repeat && `repeat ${run.repeat}`, mind]
    .flat()
    .filter(Boolean);
  const isMatch = relatives.some((other) => other.run_id === run.run_id);
  const score =
    run.status === "finished"
      ? figure("Score", cents(run.score_cents))
      : figure("Net worth so far", cents(run.net_worth_cents));
  const tags = [
    statusTag(run),
    run.parent_run_id && tag(`fork from day ${run.fork_day}`),
    Boolean(run.code_changed) && tag("resumed with changed code", "warn"),
  ];
  return [
    el(
      "div",
      hint(el("a", { href: "#" }, run.experiment), ` / Run ${run.run_id}`, isMatch && `, operator ${run.operator}`),
      el("h1", run.label, tags),
      hint(facts.join(" · ")),
    ),
    el(
      "dl.figures",
      score,
      figure(run.end_reason ? `Ended: ${spaced(run.end_reason)}` : "So far", count(run.days, "day")),
      figure("Units sold", number(run.units_sold)),
      figure("Cost", cost(run.cost_usd)),
      present(lost) &&
        figure("Never recovered from", el("a", { href: link(run, { day: lost }) }, `day ${lost}`), "bad"),
    ),
    relatives.length > 0 &&
      el(
        "div.chips.whole",
        relatives.map((other) => relativeChip(run, other)),
      ),
    Boolean(run.error) && el("div.problem.whole", passage("error", run.error)),
  ];
}

function relativeChip(run, other) {
  const kin =
    other.run_id === run.run_id
      ? `Operator ${other.operator}`
      : other.run_id === run.parent_run_id
        ? `Parent, run ${other.run_id}`
        : `Fork, run ${other.run_id}`;
  const words = [
    el("small", kin),
    other.label,
    other.memory && other.memory !== run.memory && `, memory ${other.memory}`,
    el("small", cents(other.score_cents)),
  ];
  return other.has_page
    ? el("a.chip", { href: link(other, other.fork_day ? { day: other.fork_day } : {}) }, words)
    : el("span.chip", words);
}
