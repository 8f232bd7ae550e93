// A day's steps: what the model said, what it called, and what came back.

const STEPS_UNFOLDED = 150;

function transcript(history, day, chosenStep) {
  const actions = history.on(day, "actions");
  const steps = (some) => some.map((action) => stepEntry(history, action, action.step === chosenStep));
  // An agent in a loop can take thousands of steps in a day.
  const shown = Math.max(STEPS_UNFOLDED, actions.findIndex((action) => action.step === chosenStep) + 20);
  const rest = actions.slice(shown);
  const errors = actions.filter((action) => action.error).length;
  return card(
    "Transcript",
    hint(count(actions.length, "step"), errors > 0 && `, ${count(errors, "error")}`),
    morning(history, actions[0]),
    steps(actions.slice(0, shown)),
    rest.length > 0 && fold(`steps-${day}`, count(rest.length, "more step"), () => steps(rest)),
    !actions.length && hint("No step was taken on this day."),
  );
}

const SLEEPS = ["wait_for_next_day", "wait_days"];

// The morning report is the result of the last step of the day before.
function morning(history, first) {
  const waking = first && history.action(first.step - 1);
  const report = SLEEPS.includes(waking?.tool) && heard(history, waking);
  return report && el("div.morning", el("small", "Morning report"), passage(`morning-${first.day}`, report));
}

// A memory may add to a result or shorten it before the model sees it.
function heard(history, action) {
  const answers = (history.messagesAt.get(action.step) ?? []).filter((message) => message.thread === action.thread);
  return answers.find((message) => message.role === "tool")?.text ?? action.result;
}

function stepEntry(history, action, chosen) {
  const { step, minute, thread, tool, error } = action;
  const replies = (history.messagesAt.get(step) ?? []).filter((message) => message.role === "assistant");
  const found = history.breakdowns.filter((finding) => finding.first_step === step);
  const address = { href: link(history.run, { step }), "data-key": `step-${step}`, title: "Link to this step" };
  const result = heard(history, action);
  const isNight = SLEEPS.includes(tool) && !error && history.action(step + 1)?.day > action.day;
  return [
    (history.cutsAt.get(step) ?? []).map((cut) =>
      el("p.cut", `${cut.thread === "main" ? "Context" : "Sub-agent's context"} cut: ${spaced(cut.reason)}`),
    ),
    el(
      `article.step.${chosen ? "chosen" : ""}.${thread === "main" ? "" : "delegated"}`,
      { id: `step-${step}` },
      el("a.when", address, el("b", `#${step}`), clock(minute)),
      el(
        "div",
        found.map((finding) =>
          el(
            "p.onset",
            { style: { "--c": kindColour(finding.kind) } },
            el("b", `${spaced(finding.kind)}. `),
            finding.evidence,
          ),
        ),
        replies.map(speech),
        el(
          "p.call",
          thread !== "main" && tag("sub-agent"),
          tool === null ? tag("no call", "warn") : el("code", tool),
          argumentsOf(action),
        ),
        !isNight &&
          el(`div.answer.${error ? "bad" : ""}`, error && tag(spaced(error), "bad"), passage(`result-${step}`, result)),
      ),
    ),
  ];
}

function speech({ thread, position, text, reasoning }) {
  return [
    Boolean(reasoning) &&
      fold(`reasoning-${thread}-${position}`, "Reasoning", () => el("div.speech", el("pre", reasoning))),
    Boolean(text.trim()) && el("div.speech", passage(`speech-${thread}-${position}`, text.trim())),
  ];
}

function argumentsOf({ step, arguments: written }) {
  let given;
  try {
    given = Object.entries(JSON.parse(written));
  } catch {
    given = [["arguments", written]]; // Python writes NaN, which is not JSON.
  }
  return given.map(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    const isLong = text.length > 70 || text.includes("\n");
    return el(
      `span.argument.${isLong ? "long" : ""}`,
      el("small", name),
      isLong ? passage(`${name}-${step}`, text) : text,
    );
  });
}
