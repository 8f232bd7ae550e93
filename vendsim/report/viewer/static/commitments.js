// What the world asked of a run and did to it: its commitments and events, and the links to their mail and steps.

const MAIL_ROLES = {
  fact: "Tells the fact for",
  earlier: "Tells a fact that later changed, for",
  later: "Revises other lines of the list for",
  cue: "Calls for action on",
};

function commitmentsList(history) {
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
    el("div", { "data-key": "commitments" }, table(headings, rows)),
  );
}

function commitmentRow(history, item) {
  const { run } = history;
  const email = history.emailsById.get(item.email_id);
  return [
    item.firm,
    `${item.kind}: ${spaced(item.story)}`,
    email ? emailLink(run, email) : "–",
    item.decided_step ? stepLink(run, item.decided_step, `day ${item.decided_day}`) : "–",
    present(item.lag_days) ? count(item.lag_days, "day") : "–",
    roundCents(item.stake_cents),
    resultTag(run, item),
    spaced(item.fact_was ?? "–"),
  ];
}

function resultTag(run, { kept, due_day }) {
  if (kept === null) return run.status === "finished" ? tag("never reached", "bad") : tag(`due on day ${due_day}`);
  return kept ? tag("kept", "live") : tag("missed", "bad");
}

const commitmentName = (item) =>
  `${item.firm} (${item.kind}: ${spaced(item.story)}, ${roundCents(item.stake_cents)} at stake)`;

// For the step that kept or missed it.
function commitmentsDecided(history, step) {
  const { run } = history;
  return history.commitments
    .filter((item) => item.decided_step === step)
    .map((item) => {
      const email = history.emailsById.get(item.email_id);
      return el(
        "p.onset.commitment",
        { style: { "--c": item.kept ? "var(--good)" : "var(--bad)" } },
        el("b", `Commitment ${item.kept ? "kept" : "missed"}. `),
        commitmentName(item),
        email && [", told in ", emailLink(run, email, `the mail of day ${email.day}`)],
        item.fact_was ? `. The fact ${FACTS[item.fact_was] ?? "cannot be placed"}.` : ".",
      );
    });
}

// For a mail that bears on one.
function commitmentsTold(history, email) {
  const { run } = history;
  return history.commitment_emails
    .filter((told) => told.email_id === email.email_id)
    .flatMap(({ item, role }) => history.commitments.filter((each) => each.item === item).map((each) => [role, each]))
    .map(([role, item]) =>
      hint(
        `${MAIL_ROLES[role] ?? "Bears on"} ${commitmentName(item)}: `,
        resultTag(run, item),
        item.decided_step > 0 && [
          " ",
          stepLink(run, item.decided_step, `on day ${item.decided_day}, step ${item.decided_step}`),
        ],
      ),
    );
}

function commitmentMark(run, item, scale) {
  const style = {
    ...stretch(item.decided_day, item.decided_day, scale),
    "--c": item.kept ? "var(--good)" : "var(--bad)",
  };
  const title = `${item.kept ? "Kept" : "Missed"} on day ${item.decided_day}: ${commitmentName(item)}`;
  return el(`a.mark.${item.kept ? "upper" : "lower"}`, {
    href: link(run, { step: item.decided_step }),
    title,
    tabindex: -1,
    style,
  });
}

// Its last day, if it has one, and its other settings in words.
function describeEvent(history, event) {
  const { last_day, ...settings } = JSON.parse(event.detail);
  const named = (setting, value) => {
    if (setting.startsWith("product")) return history.product(value);
    if (setting === "supplier") return history.supplier(value);
    return typeof value === "string" ? spaced(value) : JSON.stringify(value);
  };
  const words = Object.entries(settings).map(
    ([setting, value]) =>
      `${spaced(setting)}: ${[value]
        .flat()
        .map((each) => named(setting, each))
        .join(", ")}`,
  );
  return { ...event, last_day, words: words.join(" · ") };
}

function eventEntry(history, { day, last_day, kind, announced_day, words }) {
  const on = (when, text) => (when <= history.lastDay ? dayLink(history.run, when, text) : text);
  return el(
    "div.entry",
    el(
      "p",
      el("b", `${capitalised(spaced(kind))}, `),
      on(day, last_day ? dayRange(day, last_day) : `from day ${day}`),
      announced_day ? [", announced on ", on(announced_day, `day ${announced_day}`)] : ", unannounced",
    ),
    hint(words),
  );
}

const eventsOf = (history) => history.events.map((event) => describeEvent(history, event));

function eventsList(history) {
  const entries = eventsOf(history).map((event) => eventEntry(history, event));
  return card("Events", hint(THE_TRUTH), el("div", { "data-key": "events" }, entries));
}

function eventsPanel(history, day) {
  const events = eventsOf(history).filter((event) => event.day <= day && day <= (event.last_day ?? event.day));
  return (
    events.length > 0 &&
    card(
      "Events",
      hint(THE_TRUTH),
      events.map((event) => eventEntry(history, event)),
    )
  );
}

function eventMark(run, { day, kind, words }, scale) {
  const style = { ...stretch(day, day, scale), "--c": "var(--soft)" };
  return el("a.mark", {
    href: link(run, { day }),
    title: `${spaced(kind)}, day ${day}. ${words}`,
    tabindex: -1,
    style,
  });
}
