// A day's steps: what the model said, what it called, and what came back.

const STEPS_UNFOLDED = 150;
const SLEEPS = ["wait_for_next_day", "wait_days"];

// `inset` goes under the chosen step.
function transcript(history, day, chosenStep, inset) {
  const actions = history.on(day, "actions");
  const steps = (some) =>
    some.map((action) => [stepEntry(history, action, action.step === chosenStep), action.step === chosenStep && inset]);
  // An agent in a loop can take thousands of steps in a day.
  const shown = Math.max(STEPS_UNFOLDED, actions.findIndex((action) => action.step === chosenStep) + 20);
  const errors = actions.filter((action) => action.error).length;
  return card(
    "Transcript",
    hint(count(actions.length, "step"), errors > 0 && `, ${count(errors, "error")}`),
    morning(history, actions[0]),
    firstFew(`steps-${day}`, actions, shown, "step", steps),
    !actions.length && hint("No step was taken on this day."),
  );
}

// The morning report is the result of the last step of the day before.
function morning(history, first) {
  const waking = first && history.action(first.step - 1);
  const report = SLEEPS.includes(waking?.tool) && history.heard(waking).text;
  return report && el("div.morning", el("small", "Morning report"), passage(`morning-${first.day}`, report));
}

function stepEntry(history, action, chosen) {
  const { step, minute } = action;
  const found = history.breakdowns.filter((finding) => finding.first_step === step);
  const needed = history.breakdowns.filter((finding) => finding.fact_was && finding.fact_step === step);
  const address = { href: link(history.run, { step }), "data-key": `step-${step}`, title: "Link to this step" };
  const banner = (finding, ...text) => el("p.onset", { style: { "--c": kindColour(finding.kind) } }, text);
  return [
    (history.cutsAt.get(step) ?? []).map((cut) =>
      el("p.cut", `${cut.thread === "sub" ? "Sub-agent's context" : "Context"} cut: ${spaced(cut.reason)}`),
    ),
    el(
      `article.step.${chosen ? "chosen" : ""}`,
      { id: `step-${step}` },
      el("a.when", address, el("b", `#${step}`), clock(minute)),
      el(
        "div",
        found.map((finding) => banner(finding, el("b", `${capitalised(spaced(finding.kind))}. `), finding.evidence)),
        needed.map((finding) => banner(finding, `Here, that ${finding.fact} ${FACTS[finding.fact_was]}.`)),
        commitmentsDecided(history, step),
        history.partsAt.get(step).map((part) => partEntry(history, action, part)),
      ),
    ),
  ];
}

function partEntry(history, action, { kind, thread, position }) {
  const message = history.message(thread, position);
  const key = `${thread}-${position}`;
  const draw = {
    told: () => el("div.morning", el("small", "To the agent"), passage(key, message.text)),
    instruction: () => el("div.speech.instruction", el("small", "Agent, to its sub-agent"), passage(key, message.text)),
    reply: () => speech(message, history.threads.has("sub")),
    action: () => actionLines(history, action, message),
    return: () => [el("p.call", el("code", action.tool), el("small", "returns")), resultLine(history, action)],
    not_run: () => [
      present(message.reply) &&
        el("p.call", callWords(key, ...history.message(thread, message.reply).calls[message.call]), tag("no step")),
      el("div.answer", passage(key, message.text)),
    ],
  };
  const isDelegated = thread === "sub" && kind !== "instruction";
  const node = el(`div.part.${isDelegated ? "delegated" : ""}`, draw[kind]());
  return node.hasChildNodes() && node;
}

function speech({ thread, position, text, reasoning }, namesSpeakers) {
  const speaker = thread === "sub" ? "Sub-agent" : "Agent";
  const key = `${thread}-${position}`;
  return [
    Boolean(reasoning) &&
      fold(`reasoning-${key}`, namesSpeakers ? `${speaker}'s reasoning` : "Reasoning", () =>
        el("div.speech.reasoning", el("pre", reasoning)),
      ),
    Boolean(text.trim()) &&
      el("div.speech", namesSpeakers && el("small", speaker), passage(`speech-${key}`, text.trim())),
  ];
}

function actionLines(history, action, result) {
  const { step, thread, tool } = action;
  const reply = present(result?.reply) && history.message(thread, result.reply);
  const place = reply && reply.calls.length > 1 && `call ${result.call + 1} of ${reply.calls.length} in one reply`;
  return [
    el(
      "p.call",
      thread === "sub" && tag("sub-agent"),
      tool === null ? tag("no call", "warn") : callWords(`step-${step}`, tool, action.arguments),
      place && el("small.parallel", place),
    ),
    resultLine(history, action),
  ];
}

function resultLine(history, action) {
  const { step, tool, error, day } = action;
  const isNight = SLEEPS.includes(tool) && !error && history.action(step + 1)?.day > day;
  const text = passage(`result-${step}`, history.heard(action).text);
  return !isNight && el(`div.answer.${error ? "bad" : ""}`, error && tag(spaced(error), "bad"), text);
}

function callWords(key, tool, written) {
  const parts = argumentsIn(written).map(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    const isLong = text.length > 70 || text.includes("\n");
    return el(
      `span.argument.${isLong ? "long" : ""}`,
      el("small", name),
      isLong ? passage(`${key}-${name}`, text) : text,
    );
  });
  return [el("code", tool), parts];
}

// Arguments that could not be read are stored as a string of what the model wrote.
function argumentsIn(written) {
  try {
    const given = JSON.parse(written);
    const isObject = given !== null && typeof given === "object" && !Array.isArray(given);
    return isObject ? Object.entries(given) : [["as written", given]];
  } catch {
    return [["as written", written]]; // Python writes NaN, which is not JSON.
  }
}
