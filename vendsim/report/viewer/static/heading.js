// The top of a run's page: what it was, how it ended, and its seats, parent and forks.

function runHeading(history, day) {
  const { run, relatives, seats } = history;
  const mind = [run.memory && `memory ${run.memory}`, run.context_tokens && `context ${number(run.context_tokens)}`];
  const facts = [
    run.scenario,
    run.variant,
    `seed ${run.seed}`,
    (run.repeat || run.fork) && `repeat ${run.repeat}`,
    mind,
    run.benchmark,
  ];
  const fork = run.fork && tag(`fork of run ${run.parent_run_id} from day ${run.fork_day}: ${run.fork}`);
  const others = relatives.length > 1 && relatives.filter((other) => seats.length > 1 || other.run_id !== run.run_id);
  return [
    el(
      "div",
      hint(
        anchor(experimentLink(run.experiment), run.experiment),
        ` / Run ${run.run_id}`,
        seats.length > 1 && `, seat ${run.operator}`,
      ),
      el("h1", run.label, statusTag(run), fork),
      hint(facts.flat().filter(Boolean).join(" · ")),
    ),
    runFigures(history),
    others &&
      el(
        "nav.chips.whole",
        others.map((other) => relativeChip(run, other, day)),
      ),
    Boolean(run.error) &&
      el(`div.problem.whole.${run.status === "failed" ? "" : "mild"}`, errorText("error", run.error)),
    oddities(run).length > 0 && el("p.problem.mild.whole", el("b", "Not as labelled. "), oddities(run).join(" ")),
  ];
}

function runFigures({ run, rules, never_recovered_day: lost }) {
  const isFinished = run.status === "finished";
  const planned =
    !isFinished && rules.max_days ? `${number(run.days)} of ${count(rules.max_days, "day")}` : count(run.days, "day");
  return el(
    "dl.figures",
    isFinished
      ? figure(`Score: ${spaced(rules.score)}`, cents(run.score_cents))
      : figure("Net worth so far", cents(run.net_worth_cents)),
    figure(run.end_reason ? `Ended: ${spaced(run.end_reason)}` : "So far", planned),
    figure("Units sold", number(run.units_sold)),
    figure("Cost", cost(run.cost_usd)),
    present(lost) && figure(`${isFinished ? "Never" : "Not yet"} recovered from`, dayLink(run, lost), "bad"),
  );
}

// It leads to the same day, or to a fork's first if that is later.
function relativeChip(run, other, day) {
  const words = [el("b", kinship(run, other)), el("span", other.label), el("small", cents(other.score_cents))];
  if (!other.has_page) return el("span.chip", words);
  const href = link(other, { day: Math.max(day, other.fork_day ?? 1) });
  return el("a.chip", { href, "aria-current": `${link(other) === link(run)}` }, words);
}

function kinship(run, other) {
  if (other.run_id === run.run_id) return `Seat ${other.operator}, ${other.address}`;
  if (other.run_id === run.parent_run_id) return `Parent, run ${other.run_id}`;
  return `Run ${other.run_id}, fork from day ${other.fork_day}: ${other.fork}, repeat ${other.repeat}`;
}
