// One operator's page: its timeline above, and below it one day or one list of the whole run.

// Each is named for its table, and has a tab if that has rows.
const LISTS = {
  losses: { title: "Losses", draw: lossesList },
  commitments: { title: "Commitments", draw: commitmentsList },
  events: { title: "Events", draw: eventsList },
  orders: { title: "Orders", draw: ordersList },
  emails: { title: "Mail", draw: mailList },
  payments: { title: "Payments", draw: paymentsList },
  outputs: { title: "Program output", draw: outputsList },
};
const PANELS = [ordersPanel, mailPanel, machinePanel, eventsPanel, notesPanel];
const ONE_COLUMN = matchMedia("(max-width: 1000px)");
const PIXELS_REVEALED = 260;

class RunPage {
  constructor() {
    this.heading = el("div.heading");
    this.timeline = new Timeline((day) => this.pick(day));
    this.findings = el("div.stack");
    this.tabs = el("nav.tabs");
    this.search = el("input", {
      type: "search",
      placeholder: "Search this run",
      "aria-label": "Search this run",
      oninput: () => moveTo(link(this.history.run, { list: "search", q: this.search.value })),
      onkeydown: (event) => {
        if (event.key === "Escape") this.search.blur();
      },
    });
    this.menu = el("div.menu", this.tabs, this.search);
    this.bar = new DayBar((day) => this.open(day));
    this.steps = el("div.steps");
    this.panels = el("div.stack.panels");
    this.columns = el("div.columns.day", this.steps, this.panels);
    this.dayView = el("div", this.bar.node, this.columns);
    this.listView = el("div.list");
    const top = el("div.columns", this.timeline.node, el("div.findings", this.findings));
    this.node = el("div", this.heading, top, this.menu, this.dayView, this.listView);
    ONE_COLUMN.onchange = () => this.draw();
  }

  show(data) {
    if (this.day && scrollY > 0) this.holdStill();
    const history = (this.history = new RunHistory(data));
    document.title = `Run ${history.run.run_id}, ${history.run.label} · vendsim`;
    swap(this.findings, largestLossesCard(history), findingsCard(history));
    this.timeline.show(history, Boolean(data.stamp));
    if (this.day) this.draw();
  }

  // What is above the day grows and shrinks with the run, and must not push it about.
  holdStill() {
    const top = () => this.menu.getBoundingClientRect().top;
    const before = top();
    requestAnimationFrame(() => scrollBy(0, top() - before));
  }

  // With no place named, the day on which it went wrong.
  go(place) {
    const { history, day: dayBefore } = this;
    if (this.list) this.listLeft = { address: this.listAddress, top: scrollY };
    const start = history.never_recovered_day ?? history.breakdowns[0]?.first_day ?? 1;
    const asked = place.step > 0 ? (history.action(place.step)?.day ?? history.lastDay) : place.day;
    this.step = history.action(place.step)?.step;
    this.day = this.within(asked || dayBefore || start);
    this.list = place.list === "search" || Object.hasOwn(LISTS, place.list) ? place.list : null;
    this.listAddress = location.hash;
    if (this.list === "search" && this.search.value !== place.query) this.search.value = place.query;
    this.draw();
    this.panels.scrollTop = 0;
    if (this.list) this.revealInList(place);
    else this.revealInDay(place, dayBefore === this.day && place.isPaging);
  }

  draw() {
    const { history, day, step, list } = this;
    swap(this.heading, runHeading(history, day));
    swap(this.tabs, tabs(history, day, list));
    this.dayView.hidden = Boolean(list);
    this.listView.hidden = !list;
    this.timeline.mark(day);
    if (list)
      return swap(
        this.listView,
        list === "search" ? searchList(history, this.search.value) : LISTS[list].draw(history),
      );
    // What was in view stays beside the chosen step or, with no room for that, under it.
    const inView = promptPanel(history, day, step);
    const isInset = Boolean(step) && ONE_COLUMN.matches;
    this.bar.show(history, day);
    swap(this.steps, transcript(history, day, step, isInset && inView));
    swap(
      this.panels,
      !isInset && inView,
      PANELS.map((panel) => panel(history, day, step)),
    );
  }

  revealInDay({ day, email, isPaging }, isNear) {
    const letter = this.panels.querySelector(`[data-key="email-${email}"]`);
    if (letter) {
      letter.fill(true);
      letter.scrollIntoView({ block: letter.offsetHeight < innerHeight / 2 ? "center" : "start" });
    } else if (this.step) {
      document.getElementById(`step-${this.step}`).scrollIntoView({ block: isNear ? "nearest" : "start" });
    } else if (day && this.dayView.getBoundingClientRect().top < 0) this.dayView.scrollIntoView();
    else if (day && !isPaging) this.reveal();
  }

  revealInList({ order, isPaging }) {
    const entry = this.listView.querySelector(`[data-key="order-${order}"]`);
    entry?.classList.add("chosen");
    if (entry) entry.scrollIntoView({ block: "center" });
    else if (this.listLeft?.address === location.hash && !isPaging) scrollTo(0, this.listLeft.top);
    else if (this.menu.getBoundingClientRect().top < 0) this.menu.scrollIntoView();
    else this.reveal();
  }

  // Just enough of what is under the timeline to show that it has changed.
  reveal() {
    scrollBy(0, Math.max(0, this.menu.getBoundingClientRect().top + PIXELS_REVEALED - innerHeight));
  }

  within(day) {
    return Math.min(this.history.lastDay, Math.max(1, Math.round(day)));
  }

  open(day) {
    moveTo(link(this.history.run, { day: this.within(day) }));
  }

  pick(day) {
    this.open(day);
    this.reveal();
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
    if (key === "/") this.search.focus();
    else if (key in days) this.open(days[key]);
    else if (history.action(steps[key])) moveTo(link(history.run, { step: steps[key] }));
    return key === "/" || key in days || key in steps;
  }

  close() {
    ONE_COLUMN.onchange = null;
    this.timeline.chart.close();
  }
}

function tabs(history, day, shown) {
  const tab = (list, place, ...text) =>
    el("a", { href: link(history.run, place), "aria-current": `${list === shown}`, "data-key": `tab-${list}` }, text);
  const lists = Object.keys(LISTS).filter((list) => history[list].length);
  return [
    tab(null, { day }, "Day by day"),
    lists.map((list) =>
      tab(list, { list }, LISTS[list].title, list !== "losses" && el("small", number(history[list].length))),
    ),
  ];
}
