// Which arm won, how surely, and why.

const RIVALS_UNFOLDED = 4;
const inPoints = (share) => `${(100 * share).toFixed(1)} points`;
const isAhead = (gap) => gap.verdict === "higher";
const isRobustlyAhead = (gap) => isAhead(gap) && gap.robust_low > 0;

function verdictCard(section) {
  const { verdicts, reasons, caveats, groups } = section;
  if (!verdicts.score.length) return null;
  const names = new Map(groups.map((group) => [group.label, () => armName(group)]));
  const name = (label) => names.get(label)();
  const measures = [
    { gaps: verdicts.score, what: spaced(section.score), write: (amount) => ROUND.format(amount) },
    { gaps: verdicts.kept, what: "commitments kept", write: inPoints },
  ].filter(({ gaps }) => gaps.length);
  const parts = measures.map((measure) => [
    el("p.verdict", headline(measure, name, section.draw)),
    firstFew(`gaps-${measure.what}`, measure.gaps, RIVALS_UNFOLDED, "arm", (some) =>
      gapTable(some, measure, name, section.draw),
    ),
  ]);
  parts[0].push(reasons.length > 0 && reasonsLine(reasons, verdicts.score[0].second));
  const notes = () => caveats.map((caveat) => el("p.hint.caveat", caveat));
  return card(
    "Verdict",
    hint("The tests of vendsim compare, which allow for every pair of arms"),
    parts,
    caveats.length > 0 && fold("caveats", `${count(caveats.length, "caveat")}`, notes, caveats.length <= 2),
  );
}

function headline({ gaps, what }, name, draw) {
  const leader = name(gaps[0].first);
  const soFar = gaps.some((gap) => gap.provisional) && tag("so far", "warn");
  const close = gaps.filter((gap) => !isAhead(gap));
  if (gaps.every(isRobustlyAhead)) return [soFar, leader, ` is ahead of every other arm in ${what}.`];
  if (!close.length) return [soFar, leader, ` is ahead of every other arm in ${what}, unless runs can collapse.`];
  if (close.every((gap) => gap.draws < 2))
    return [soFar, `Too few ${draw}s to name a winner. `, leader, ` has the most in ${what}.`];
  const others = close.length === 1 ? name(close[0].second) : count(close.length, "other arm");
  return [soFar, `No clear winner in ${what}. `, leader, " is not detectably ahead of ", others, "."];
}

function gapTable(gaps, { write }, name, draw) {
  const interval = (low, high) => (present(low) ? `${write(low)} to ${write(high)}` : "–");
  const rows = gaps.map((gap) => [
    [el("small", "against "), name(gap.second)],
    el("b", write(gap.difference)),
    interval(gap.low, gap.high),
    interval(gap.robust_low, gap.robust_high),
    !present(gap.p) ? "–" : gap.p < 0.001 ? "<0.001" : gap.p.toFixed(3),
    gap.draws > 1 ? `${gap.draws} ${gap.paired ? "paired" : "unpaired"}` : gap.draws,
    gapTag(gap),
  ]);
  return table(
    ["The leader", "Lead", "95% interval", "Robust interval", "p", `${capitalised(draw)}s`, "Verdict"],
    rows,
  );
}

function gapTag(gap) {
  if (isRobustlyAhead(gap)) return tag("leader ahead", "live");
  if (isAhead(gap)) return tag("leader ahead, unless runs can collapse", "warn");
  return tag(gap.verdict === "lower" ? "leader behind on the seeds they share" : gap.verdict);
}

function reasonsLine(reasons, second) {
  const parts = reasons.map(({ cause, difference }) => [
    `${cause.toLowerCase()} `,
    el("b", `${difference > 0 ? "+" : ""}${ROUND.format(difference)}`),
  ]);
  return el("p.reasons", `The largest parts of the gap to ${second}: `, joined(parts, "; "), ".");
}
