// Each arm's figures, and its curve.

const armName = ({ colour, label, is_control }) =>
  el("span.agent", dot(legible(colour)), el("span", label), is_control && tag("control"));
const scoredRuns = (group) => group.runs.filter((run) => present(run.score_cents));

// Without the parts that all the arms have.
function shortLabel({ label }, groups) {
  const isShared = (part) => groups.every((group) => group.label.split(", ").includes(part));
  return (
    label
      .split(", ")
      .filter((part) => !isShared(part))
      .join(", ") || label
  );
}

function leaderboard({ groups, score }, chosen, choose) {
  const ends = groups.flatMap((group) => [group.low, group.mean, group.high]).filter(present);
  const range = [Math.min(0, ...ends), Math.max(1, ...ends)];
  const columns = [
    ["Agent", (group) => [armButton(group, chosen, choose), " ", oddityTag(group.runs)]],
    [`Mean ${spaced(score)}`, ({ mean }) => el("b", dollars(mean))],
    [
      "Scored",
      ({ scored, planned }) => el(`span.${scored < planned ? "warn" : ""}`, `${number(scored)}/${number(planned)}`),
    ],
    ["", (group) => intervalBar(group, range)],
    ["95% interval", ({ low, high }) => (present(low) ? `${ROUND.format(low)} to ${ROUND.format(high)}` : "–")],
    ["Min", leastScore],
    score !== "net_worth" && ["Net worth", ({ net_worth }) => dollars(net_worth)],
    ["Broke down", (group) => rate(group, (run) => run.broke_down)],
    ["Never recovered", (group) => rate(group, isLost)],
    ["Units a run", ({ units_sold }) => number(units_sold)],
    ["Total cost", ({ cost_usd }) => cost(cost_usd)],
  ].filter(Boolean);
  const rows = groups.map((group) => columns.map(([, cell]) => cell(group)));
  const note = chosen
    ? "Showing one agent below. Click it again for all."
    : `Ranked by final ${spaced(score)}. All but the cost is of finished runs. Click an agent to see it alone.`;
  return card(
    "Leaderboard",
    hint(note),
    el(
      "div.board",
      table(
        columns.map(([heading]) => heading),
        rows,
      ),
    ),
  );
}

function armButton(group, chosen, choose) {
  const { key } = group;
  return el(
    "button.name",
    { "data-key": key, "aria-pressed": `${key === chosen}`, onclick: () => choose(key) },
    armName(group),
  );
}

function intervalBar({ colour, low, mean, high }, [min, max]) {
  const at = (amount) => (100 * (amount - min)) / (max - min);
  return el(
    "div.interval",
    { style: { "--c": legible(colour) } },
    present(low) && el("i.whisker", { style: { left: `${at(low)}%`, width: `${at(high) - at(low)}%` } }),
    present(mean) && el("i.dot", { style: { left: `${at(mean)}%` } }),
  );
}

function leastScore(group) {
  const [worst] = scoredRuns(group).toSorted(worstFirst);
  return worst ? el("a", { href: link(worst), title: `Run ${worst.run_id}` }, cents(worst.score_cents)) : "–";
}

// Among the finished runs that have been read for breakdowns.
function rate(group, isAffected) {
  const read = scoredRuns(group).filter((run) => run.scanned);
  return read.length ? `${number(read.filter(isAffected).length)}/${number(read.length)}` : "–";
}

function netWorthCurves(groups, days, forkDay) {
  const lines = [];
  const bands = [];
  for (const { curve, margin, finished, unfinished, ...group } of groups) {
    const colour = legible(group.colour);
    const stroke = faded(colour, Math.max(0.12, Math.min(0.4, 2.5 / finished.length)));
    lines.push(...finished.map((values) => ({ values, stroke, width: 1 })));
    lines.push(...unfinished.map((values) => ({ values, stroke: faded(colour, 0.7), width: 1, dash: [4, 4] })));
    if (!margin) continue;
    // With few seeds a band is far wider than the curves, so it does not set the scale.
    const edge = { width: 0, stroke: "transparent", auto: false };
    for (const side of [1, -1]) lines.push({ ...edge, values: curve.map((mean, day) => mean + side * margin[day]) });
    bands.push({ series: [lines.length - 1, lines.length], fill: faded(colour, 0.1) });
  }
  const means = groups.filter((group) => group.curve);
  lines.push(...means.map((group) => ({ values: group.curve, stroke: legible(group.colour), width: 2.25 })));
  const paint = (plot) => forkDay > 1 && shade(plot, 1, forkDay - 1, faded(ink("soft"), 0.12));
  return { days, lines, bands, paint, describe: (day) => armsOn(day, groups) };
}

// The highest first. An arm with no finished run has the mean of its runs that have come so far.
function armsOn(day, groups) {
  const worth = ({ curve, unfinished }) => {
    const values = (curve ? [curve] : unfinished).map((line) => line[day - 1]).filter(present);
    return values.length ? sum(values) / values.length : null;
  };
  return groups
    .toSorted((one, other) => worth(other) - worth(one))
    .map((group) =>
      tipLine(
        legible(group.colour),
        `${shortLabel(group, groups)}${group.curve ? "" : ", so far"}`,
        dollars(worth(group)),
      ),
    );
}
