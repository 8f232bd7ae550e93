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
    history.unfinished?.day === day && unfinishedEntry(history),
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
        stepContents(history, step),
      ),
    ),
  ];
}

function unfinishedEntry(history) {
  const { step } = history.unfinished;
  return el(
    "article.step",
    el("p.when", el("b", `#${step}`)),
    el("div", tag("not completed", "warn"), stepContents(history, step)),
  );
}

function stepContents(history, step) {
  return [
    (history.failuresAt.get(step) ?? []).map((failure) => el("p.problem.mild.failure", failure.text)),
    (history.partsAt.get(step) ?? []).map((part) => partEntry(history, history.action(step), part)),
    (history.sideCallsAt.get(step) ?? []).map((call, index) => sideCall(`side-${step}-${index}`, call)),
  ];
}

function sideCall(key, { purpose, model, question, answer, ending }) {
  const summary = [`Side call by ${purpose} to ${model} `, ending && tag(ending, "warn")];
  return fold(key, summary, () =>
    el(
      "div.side",
      hint("Question"),
      passage(`${key}-question`, question),
      hint("Answer"),
      passage(`${key}-answer`, answer || "(none)"),
    ),
  );
}

function partEntry(history, action, { kind, thread, position }) {
  const message = history.message(thread, position);
  const key = `${thread}-${position}`;
  const draw = {
    told: () =>
      el(
        "div.morning",
        el("small", thread === "program" ? "Program, to its model" : "To the agent"),
        passage(key, message.text),
      ),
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

function speech({ thread, position, text, reasoning, calls }, namesSpeakers) {
  const speaker = thread === "sub" ? "Sub-agent" : "Agent";
  const key = `${thread}-${position}`;
  return [
    Boolean(reasoning) &&
      fold(`reasoning-${key}`, namesSpeakers ? `${speaker}'s reasoning` : "Reasoning", () =>
        el("div.speech.reasoning", el("pre", reasoning)),
      ),
    Boolean(text.trim()) &&
      el("div.speech", namesSpeakers && el("small", speaker), passage(`speech-${key}`, text.trim())),
    // A program may run a call itself, so that it becomes no step.
    thread === "program" &&
      calls.map(([tool, written], index) =>
        el("p.call", tag("asks its program"), callWords(`${key}-${index}`, tool, written)),
      ),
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

function outputsList({ run, outputs }) {
  const entries = outputs.map(({ number, step, exit_status, text }) =>
    el(
      "div.entry",
      el(
        "p",
        el("b", `Start ${number}`),
        " ended after ",
        step ? stepLink(run, step) : "no step",
        " ",
        tag(`exit status ${exit_status}`, exit_status ? "warn" : ""),
      ),
      el("div.output", passage(`output-${number}`, text || "It printed nothing.")),
    ),
  );
  return card("Program output", hint("What the agent's own program printed"), entries);
}
