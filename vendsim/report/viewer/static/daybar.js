// The bar that stays above a day, and leads to the others.

const KEYS = { day: ["←", "→"], step: ["j", "k"], breakdown: ["n", "p"], search: ["/"] };

class DayBar {
  constructor(open) {
    this.open = open;
    this.field = el("input", {
      type: "number",
      min: 1,
      "aria-label": "Day",
      onchange: () => this.enter(),
      onkeydown: (event) => this.press(event.key),
    });
    const arrow = (text, title, onclick) => el("button", { title, "aria-label": title, onclick }, text);
    this.back = arrow("←", "Previous day", () => open(this.day - 1));
    this.forward = arrow("→", "Next day", () => open(this.day + 1));
    this.summary = el("div.summary");
    const keys = Object.entries(KEYS).map(([name, own]) =>
      el(
        "span",
        own.map((key) => el("kbd", key)),
        name,
      ),
    );
    const top = arrow("↑", "Back to the top", () => scrollTo(0, 0));
    this.node = el(
      "nav.daybar",
      this.back,
      el("label", "Day ", this.field),
      this.forward,
      this.summary,
      el("span.keys", keys),
      top,
    );
  }

  show(history, day) {
    const [close] = history.on(day, "days");
    const kinds = new Set(history.breakdownsOn(day).map((found) => found.kind));
    // What is being typed outlasts a live page's updates.
    if (day !== this.day) this.field.value = day;
    this.day = day;
    this.field.max = history.lastDay;
    this.back.disabled = day === 1;
    this.forward.disabled = day === history.lastDay;
    swap(
      this.summary,
      el("span.hint", `of ${number(history.lastDay)}`),
      close && [
        el("b", cents(close.net_worth_cents)),
        el("span.hint", `${count(close.units_sold, "unit")} sold · ${close.weather}`),
      ],
      [...kinds].map((kind) => el("span.key", dot(kindColour(kind)), spaced(kind))),
    );
  }

  // The field shows the day that was opened, whatever was typed.
  enter() {
    this.open(Number.isNaN(this.field.valueAsNumber) ? this.day : this.field.valueAsNumber);
    this.field.value = this.day;
  }

  // Either key hands the others back to the page.
  press(key) {
    if (key === "Escape") this.field.value = this.day;
    if (key === "Enter" || key === "Escape") this.field.blur();
  }
}
