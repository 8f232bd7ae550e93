// The map of breakdowns: a row for each run, and along it the days.

const [ROWS_UNFOLDED, MOST_LANES] = [12, 3];
const isLost = (run) => run.status === "finished" && present(run.never_recovered_day);

// The style of what covers these days, on a track that runs from `from` to `to`.
function stretch(firstDay, lastDay, [from, to]) {
  const share = (day) => (100 * (Math.min(to, Math.max(from, day)) - from)) / (to - from);
  return { left: `${share(firstDay - 0.5)}%`, width: `${share(lastDay + 0.5) - share(firstDay - 0.5)}%` };
}

function breakdownMark(run, finding, scale, style = {}) {
  const { kind, first_day, last_day, first_step, evidence } = finding;
  const title = `${spaced(kind)}, ${dayRange(first_day, last_day)}: ${evidence}`;
  const place = { ...stretch(first_day, last_day, scale), "--c": kindColour(kind), ...style };
  return el("a.mark", { href: link(run, { step: first_step }), title, tabindex: -1, style: place });
}

// Findings that would hide each other share the height of the row.
function inLanes(findings, horizon) {
  const end = (finding) => Math.max(finding.last_day, finding.first_day + horizon / 200);
  const clusters = [];
  for (const finding of findings) {
    if (!(finding.first_day <= clusters.at(-1)?.end)) clusters.push({ end: 0, lanes: [], members: [] });
    const cluster = clusters.at(-1);
    const free = cluster.lanes.findIndex((last) => last < finding.first_day);
    const lane =
      free >= 0 ? free : cluster.lanes.length < MOST_LANES ? cluster.lanes.length : cluster.members.length % MOST_LANES;
    cluster.lanes[lane] = Math.max(cluster.lanes[lane] ?? 0, end(finding));
    cluster.end = Math.max(cluster.end, end(finding));
    cluster.members.push([finding, lane]);
  }
  return clusters.flatMap(({ lanes, members }) =>
    members.map(([finding, lane]) => [
      finding,
      { top: `${(100 * lane) / lanes.length}%`, height: `${100 / lanes.length}%` },
    ]),
  );
}

function mapRow(run, horizon, kind, isMatch) {
  const scale = [0.5, horizon + 0.5];
  const findings = run.breakdowns.filter((finding) => !kind || finding.kind === kind);
  // What lasts is drawn pale, and what is brief over it, since the brief one is most often the cause.
  const isBrief = (finding) => finding.last_day - finding.first_day < horizon / 40;
  const marks = (some, opacity) =>
    inLanes(some, horizon).map(([finding, lane]) => breakdownMark(run, finding, scale, { ...lane, opacity }));
  const track = el(
    "div.track",
    {
      onclick: (event) =>
        event.target.closest(".mark") || (location.hash = link(run, { day: dayUnder(event, track, horizon) })),
    },
    run.days > 0 && el("i.elapsed", { style: stretch(1, run.days, scale) }),
    run.fork_day > 1 &&
      el("i.inherited", { style: stretch(1, run.fork_day - 1, scale), title: `From run ${run.parent_run_id}` }),
    marks(
      findings.filter((finding) => !isBrief(finding)),
      0.55,
    ),
    marks(findings.filter(isBrief), 1),
    isLost(run) &&
      el("i.lost", {
        style: { left: stretch(run.never_recovered_day, horizon, scale).left },
        title: `Never recovered from day ${run.never_recovered_day}`,
      }),
    !run.scanned && run.days > 0 && el("span.unread", "not yet read for breakdowns"),
  );
  const name = el(
    "a",
    { href: link(run), "data-key": link(run) },
    `Run ${run.run_id}`,
    el("small", ` ${drawOf(run, isMatch)}`),
  );
  return el(
    "div.row",
    name,
    track,
    el("span.result", oddityTag([run]), statusTag(run), present(run.score_cents) && cents(run.score_cents)),
  );
}

function dayUnder(event, track, horizon) {
  const { left, width } = track.getBoundingClientRect();
  return Math.max(1, Math.ceil((horizon * (event.clientX - left)) / width));
}

function mapGroup(group, horizon, kind, isMatch) {
  const runs = group.runs.filter((run) => !kind || run.breakdowns.some((finding) => finding.kind === kind));
  const isLong = runs.length > ROWS_UNFOLDED;
  const rows = (some) => some.map((run) => mapRow(run, horizon, kind, isMatch));
  return (
    runs.length > 0 &&
    el(
      "div.group",
      el("h3", armName(group), isLong && el("small", "worst first")),
      firstFew(`more-${group.key}`, isLong ? runs.toSorted(worstFirst) : runs, ROWS_UNFOLDED, "run", rows),
    )
  );
}

// Those that failed, then the finished from the least score up, then the rest by how they stand.
function worstFirst(one, other) {
  const rank = (run) => ["failed", "finished", "paused", "running", "planned"].indexOf(run.status);
  const standing = (run) => run.score_cents ?? run.net_worth_cents ?? 0;
  return rank(one) - rank(other) || standing(one) - standing(other);
}

function breakdownsCard(groups, horizon, isMatch, chosen, choose) {
  const runs = runsOf(groups);
  const kind = runs.some((run) => run.breakdowns.some((found) => found.kind === chosen)) ? chosen : null;
  return card(
    "Breakdowns",
    hint("Click a mark for the step where it began, or any other day to read it."),
    kindFilters(runs, kind, choose),
    el(
      "div.map",
      dayRuler(horizon, "Score"),
      groups.map((group) => mapGroup(group, horizon, kind, isMatch)),
    ),
  );
}

function dayRuler(horizon, result) {
  const stride = [1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 5000].find((days) => horizon / days <= 8) ?? horizon;
  const days = Array.from({ length: Math.floor(horizon / stride) }, (_, index) => (index + 1) * stride);
  const ticks = days.map((day) => el("span", { style: { left: `${(100 * (day - 0.5)) / horizon}%` } }, day));
  return el("div.row.ruler", el("span", "Day"), el("div", ticks), el("span.result", result));
}

function kindFilters(runs, chosen, choose) {
  const kinds = runs.flatMap((run) => [...new Set(run.breakdowns.map((finding) => finding.kind))]);
  const buttons = [...Map.groupBy(kinds, (kind) => kind)]
    .sort(([, some], [, others]) => others.length - some.length)
    .map(([kind, found]) => {
      const settings = { title: kindOf(kind)[1], "data-key": `kind-${kind}`, "aria-pressed": `${kind === chosen}` };
      return el(
        "button.chip",
        { ...settings, onclick: () => choose(kind) },
        dot(kindColour(kind)),
        spaced(kind),
        el("small", count(found.length, "run")),
      );
    });
  const key = runs.some(isLost) && el("span.key", el("i.lost"), "never recovered");
  return el("div.chips", buttons, key);
}
