// The runs that have not finished: how far each has come, and what holds it up.

const UNFINISHED_UNFOLDED = 16;

function progressCard(section) {
  const seats = new Map(section.groups.flatMap((group) => group.runs.map((run) => [link(run), { ...run, group }])));
  const all = section.unfinished.map((run) => ({ ...seats.get(link(run)), ...run }));
  const urgency = (run) => ["failed", "paused", "running"].indexOf(run.status) - (run.error ? 0.5 : 0);
  const begun = all.filter((run) => run.status !== "planned").sort((one, other) => urgency(one) - urgency(other));
  const queued = new Set(all.filter((run) => run.status === "planned").map((run) => run.run_id)).size;
  const headings = ["Run", "Agent", "Status", "", "Progress", "Net worth", "Time left"];
  const rows = (some) =>
    table(
      headings,
      some.map((run) => progressRow(run, section)),
    );
  return (
    all.length > 0 &&
    card(
      "Not finished",
      hint(queued > 0 && `${count(queued, "run")} yet to start. `, `A run ends ${plannedEnd(section)}.`),
      troubles(begun),
      begun.length > 0 && el("div.progress", firstFew("unfinished", begun, UNFINISHED_UNFOLDED, "run", rows)),
    )
  );
}

function plannedEnd({ max_days, max_messages }) {
  return [max_days && `after day ${number(max_days)}`, max_messages && `after ${count(max_messages, "message")}`]
    .filter(Boolean)
    .join(" or ");
}

function progressRow(run, section) {
  const { max_days, max_messages } = section;
  const day = `day ${number(run.days)}${max_days ? ` of ${number(max_days)}` : ""}`;
  const messages = max_messages && `${number(run.messages)} of ${count(max_messages, "message")}`;
  return [
    anchor(link(run, { day: run.days + 1 }), `Run ${run.run_id} `, el("small", drawOf(run, isMatch(section)))),
    armName(run.group),
    statusTag(run),
    el("progress", { value: run.share, "aria-label": "Share of the run that is done" }),
    joined([day, messages]),
    cents(run.net_worth_cents),
    present(run.seconds_left) && !run.error ? `about ${duration(run.seconds_left)}` : "–",
  ];
}

function duration(seconds) {
  const minutes = Math.ceil(seconds / 60);
  return minutes < 100 ? `${minutes} min` : `${(minutes / 60).toFixed(1)} h`;
}

// One cause often stops many runs.
function troubles(runs) {
  const troubled = runs.filter((run) => run.error && !run.operator);
  const causes = [...Map.groupBy(troubled, (run) => `${run.status} ${run.error}`).values()];
  const entry = (same) =>
    el(
      `div.problem.${same[0].status === "failed" ? "" : "mild"}`,
      el(
        "p",
        statusTag(same[0]),
        " ",
        joined(same.slice(0, 12).map((run) => anchor(link(run), `run ${run.run_id}`))),
        same.length > 12 && ` and ${number(same.length - 12)} more`,
      ),
      errorText(`trouble-${same[0].run_id}`, same[0].error),
    );
  return firstFew("troubles", causes, 4, "cause", (some) => some.map(entry));
}
