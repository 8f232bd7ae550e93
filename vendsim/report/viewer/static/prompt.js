// What the model had in view for one reply.

function promptPanel(history, day, step) {
  const prompt = history.promptAt(step ?? history.on(day, "actions")[0]?.step);
  if (!prompt) return null;
  const { run } = history;
  const { reply, cut, kept, messages } = prompt;
  const scale = [0.5, reply.day + 0.5];
  const stretches = dayStretches(
    kept.map((message) => message.day),
    reply.day,
  );
  return card(
    reply.thread === "sub" ? "In the sub-agent's view" : "In view",
    hint("For the reply at ", stepLink(run, reply.step), `, on day ${reply.day}`),
    el(
      "div.track.window",
      el("i.elapsed", { style: stretch(1, reply.day, scale) }),
      stretches.map(([first, last]) => el("i.mark", { style: stretch(first, last, scale) })),
    ),
    el("p", whatItSaw(prompt, stretches)),
    reply.day < run.fork_day && hint(`This day is from run ${run.parent_run_id}, perhaps with another system prompt.`),
    Boolean(cut?.pinned) && el("div.entry", hint("Pinned at the cut"), passage("pinned", cut.pinned)),
    fold("prompt", `All ${count(messages.length, "message")}`, () =>
      el(
        "div.prompt",
        messages.map((message, index) => promptEntry(run, message, index)),
      ),
    ),
  );
}

function dayStretches(days, replyDay) {
  return days.length ? [[days[0], replyDay]] : [];
}

function whatItSaw({ cut, dropped }, stretches) {
  if (!dropped) return "It saw everything so far.";
  const days = stretches.map(([first, last]) => dayRange(first, last)).join(", ") || "no earlier turn";
  return `It saw ${days}. ${count(dropped, "earlier message")} had been cut, the last on day ${cut.day}.`;
}

function promptEntry(run, { role, origin, text, calls, step, day }, index) {
  const said = [text, ...calls.map(([name, given]) => `${name} ${given}`)].filter(Boolean).join("\n");
  const from = step > 0 && [" ", stepLink(run, step, `day ${day}, #${step}`)];
  return el("div.entry", hint(el("b", origin ?? role), from), passage(`prompt-${index}`, said));
}
