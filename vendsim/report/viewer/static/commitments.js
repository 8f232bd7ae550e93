// What was remembered: each agent's retention on the first page, and a run's commitments and events on its own.

const LAG_TICKS = [1, 3, 7, 14, 30, 60, 120, 240];
const percent = (share) => (present(share) ? `${Math.round(100 * share)}%` : "–");

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity));
  return node;
}

function retentionCard(groups) {
  const scored = groups.filter((group) => group.retention);
  const rows = scored.map(({ label, colour, retention: { kept, kept_low, kept_high, chance, horizon } }) =>
    el(
      "tr",
      cells(
        el("span.agent", dot(colour), label),
        el("b", percent(kept)),
        present(kept_low) ? `${percent(kept_low)} to ${percent(kept_high)}` : "–",
        percent(chance),
        horizon,
      ),
    ),
  );
  return (
    scored.length > 0 &&
    card(
      "Retention",
      hint("Commitments kept, by the days from reading a fact to its due day. Dashed: chance. Finished runs only."),
      retentionChart(scored),
      table(["Agent", "Kept", "95% interval", "Chance", "Memory horizon"], rows),
    )
  );
}

// Placed in percentages, so that it fits any width with no redrawing.
function retentionChart(groups) {
  const x = (lag) => `${(100 * Math.log(Math.max(1, lag))) / Math.log(LAG_TICKS.at(-1))}%`;
  const y = (share) => `${100 * (1 - share)}%`;
  const curve = (bands, column, look) =>
    bands.slice(1).map((to, index) => {
      const from = bands[index];
      return svg("line", { x1: x(from.mean_lag), y1: y(from[column]), x2: x(to.mean_lag), y2: y(to[column]), ...look });
    });
  const grid = [0, 0.25, 0.5, 0.75, 1].map((share) => [
    svg("line", { class: "grid", x1: 0, x2: "100%", y1: y(share), y2: y(share) }),
    svg("text", { x: -10, y: y(share), dy: 4, "text-anchor": "end" }, percent(share)),
  ]);
  const ticks = LAG_TICKS.map((lag) =>
    svg("text", { x: x(lag), y: "100%", dy: 20, "text-anchor": "middle" }, lag === 1 ? "1 day" : `${lag}`),
  );
  const lines = groups.map(({ label, colour, retention: { bands } }) => [
    curve(bands, "chance", { stroke: colour, opacity: 0.5, "stroke-dasharray": "4 4" }),
    curve(bands, "kept", { stroke: colour, "stroke-width": 2.25 }),
    bands.map(({ mean_lag, kept, items }) =>
      svg(
        "circle",
        { cx: x(mean_lag), cy: y(kept), r: 4.5, fill: colour },
        svg("title", {}, `${label}: ${percent(kept)} of ${count(items, "item")}, at about ${number(mean_lag)} days`),
      ),
    ),
  ]);
  return el("div.retention", svg("svg", { role: "img", "aria-label": "Commitments kept by lag" }, grid, ticks, lines));
}

function commitmentsCard(history) {
  const { run, commitments } = history;
  const own = commitments.filter((item) => item.due_day >= (run.fork_day ?? 0));
  const decided = own.filter((item) => item.kept !== null);
  const kept = decided.filter((item) => item.kept).length;
  const total = run.status === "finished" ? number(own.length) : `${number(decided.length)} decided so far`;
  const headings = ["Firm", "Kind", "Told", "Decided", "Lag", "Stake", "Result", "The fact was"];
  const rows = commitments.map((item) => commitmentRow(history, item));
  return card(
    "Commitments",
    hint(`Kept ${number(kept)} of ${total}${run.fork_day > 1 ? ", since the fork" : ""}`),
    el("div.scroll.listing", { "data-key": "commitments" }, table(headings, rows)),
  );
}

function commitmentRow(history, item) {
  const { run } = history;
  const email = history.emails.find((each) => each.email_id === item.email_id);
  const told = email && link(run, { day: email.day, email: email.email_id });
  const undecided = run.status === "finished" ? tag("never reached", "bad") : tag(`due on day ${item.due_day}`);
  return el(
    "tr",
    cells(
      item.firm,
      el("span", { title: spaced(item.story) }, item.kind),
      email ? el("a", { href: told, title: email.subject }, `day ${email.day}`) : "–",
      item.decided_step ? el("a", { href: link(run, { step: item.decided_step }) }, `day ${item.decided_day}`) : "–",
      present(item.lag_days) ? count(item.lag_days, "day") : "–",
      ROUND.format(item.stake_cents / 100),
      item.kept === null ? undecided : item.kept ? tag("kept", "live") : tag("missed", "bad"),
      spaced(item.fact_was ?? "–"),
    ),
  );
}

function eventsCard({ run, events, lastDay }) {
  const on = (day) => (day <= lastDay ? el("a", { href: link(run, { day }) }, `day ${day}`) : `day ${day}`);
  const entries = events.map(({ day, kind, announced_day, detail }) => {
    const settings = Object.entries(JSON.parse(detail)).map(([name, value]) => `${name} ${[value].flat().join(", ")}`);
    return el(
      "div.entry",
      el("p", el("b", `${spaced(kind)}, `), on(day), announced_day ? [", announced on ", on(announced_day)] : ""),
      hint(spaced(settings.join(" · "))),
    );
  });
  return card(
    "Events",
    hint("The truth, which the agent may not know"),
    el("div.scroll.listing", { "data-key": "events" }, entries),
  );
}
