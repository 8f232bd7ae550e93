// Where the money went: by cause for each arm, and for one run by cause and week.

const CAUSES_UNFOLDED = 6;
const CAUSES_BESIDE_THE_TIMELINE = 4;
const YARDSTICK = "against a perfect machine with the same customers";

// A gain is drawn hollow.
function amountBar(amount, largest, colour) {
  const style = { width: `${(100 * Math.abs(amount)) / largest}%`, "--c": colour };
  return el("div.bar", el(`i.${amount < 0 ? "gain" : ""}`, { style }));
}

const lossLine = (name, amount, largest, colour) =>
  el("div.loss", el("span", { title: name }, name), amountBar(amount, largest, colour), el("b", roundCents(amount)));

function lossesCard(groups, causes) {
  const arms = groups.filter((group) => group.losses);
  const most = (cause) => maxOf(arms.map((arm) => Math.abs(arm.losses[cause])));
  const found = Object.keys(causes)
    .filter((cause) => most(cause) >= 50)
    .sort((one, other) => most(other) - most(one));
  const waiting = groups.filter((group) => group.scored && !group.losses).length;
  const blocks = (some) =>
    el(
      "div.causes",
      some.map((cause) =>
        el(
          "div",
          el("h3", causes[cause]),
          arms.map((arm) => lossLine(shortLabel(arm, arms), arm.losses[cause], most(found[0]), legible(arm.colour))),
        ),
      ),
    );
  return (
    found.length + waiting > 0 &&
    card(
      "Losses by cause",
      hint(`The mean of a finished run, ${YARDSTICK}.`),
      waiting > 0 && hint(`Those of ${count(waiting, "arm")} are still being worked out.`),
      firstFew("causes", found, CAUSES_UNFOLDED, "cause", blocks),
    )
  );
}

// The largest first.
function lossesByCause({ losses, causes }) {
  return [...Map.groupBy(losses, (loss) => loss.cause)]
    .map(([cause, weeks]) => ({ name: causes[cause], weeks, total: sum(weeks.map((week) => week.cents)) }))
    .filter(({ weeks }) => weeks.some((week) => week.cents))
    .sort((one, other) => other.total - one.total);
}

function largestLossesCard(history) {
  const largest = lossesByCause(history).slice(0, CAUSES_BESIDE_THE_TIMELINE);
  const scale = maxOf(
    largest.map(({ total }) => Math.abs(total)),
    1,
  );
  return (
    largest.length > 0 &&
    card(
      "Largest losses",
      hint(anchor(link(history.run, { list: "losses" }), "All, by week")),
      largest.map(({ name, total }) => lossLine(name, total, scale, ink("bad"))),
    )
  );
}

function lossesList(history) {
  const { run, losses } = history;
  const horizon = maxOf(
    losses.map((loss) => loss.last_day),
    1,
  );
  const largest = maxOf(
    losses.map((loss) => Math.abs(loss.cents)),
    1,
  );
  const weekBar = ({ first_day, last_day, cents: lost }) =>
    el(`a.week.${lost < 0 ? "gained" : "lost-in"}`, {
      href: link(run, { day: first_day }),
      tabindex: -1,
      title: `${capitalised(dayRange(first_day, last_day))}: ${cents(lost)}`,
      style: { ...stretch(first_day, last_day, [0.5, horizon + 0.5]), height: `${(100 * Math.abs(lost)) / largest}%` },
    });
  const rows = lossesByCause(history).map(({ name, weeks, total }) =>
    el(
      "div.row",
      el("span", name),
      el("div.track", weeks.filter((week) => week.cents).map(weekBar)),
      el("b.result", cents(total)),
    ),
  );
  const gap = cents(sum(losses.map((loss) => loss.cents)));
  return card(
    "Losses by cause and week",
    hint(
      `${gap} in all${run.status === "finished" ? "" : " so far"}, ${YARDSTICK}. Green is a gain. Click a week to read it.`,
    ),
    el("div.weeks", dayRuler(horizon, "Lost"), rows),
  );
}
