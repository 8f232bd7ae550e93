// A run's breakdowns, as a list.

function findingsCard({ run, breakdowns, recovery, actions }) {
  const entries = breakdowns.map((finding) => findingEntry(run, finding, actions));
  const none = hint(recovery.length ? "None was found." : "This run has not been read for breakdowns.");
  const charged = sum(breakdowns.map((finding) => finding.cost_cents ?? 0));
  return card(
    "Breakdowns",
    entries.length > 0 && hint(count(entries.length, "finding"), charged > 0 && `, costing ${roundCents(charged)}`),
    el("div.scroll", { "data-key": "findings" }, entries.length ? entries : none),
  );
}

function findingEntry(run, finding, actions) {
  const { kind, first_day, last_day, first_step, evidence, found_by, cost_cents, fact, fact_was, fact_step } = finding;
  const needed = actions[fact_step - 1];
  return el(
    "div.finding",
    { style: { "--c": kindColour(kind) } },
    el(
      "a",
      { href: link(run, { step: first_step }) },
      el(
        "p",
        el("b", spaced(kind)),
        found_by === "judge" && tag("judge"),
        present(cost_cents) && roundCents(cost_cents),
        el("small", dayRange(first_day, last_day)),
      ),
      el("p", evidence),
    ),
    // The fact may have been needed days after the onset, and not yet have been true then.
    needed &&
      fact_was &&
      el("p.fact", "At ", stepLink(run, fact_step), `, on day ${needed.day}, that ${fact} ${FACTS[fact_was]}.`),
  );
}
