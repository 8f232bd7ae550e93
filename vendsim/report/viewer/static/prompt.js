// What the model had in view for one reply.

// What stood before the reply whose call this step ran. A test holds it to what the provider was sent.
function promptAt(history, step) {
  const thread = history.threads.get(history.action(step)?.thread) ?? [];
  const reply = thread.findLast((message) => message.role === "assistant" && message.step > 0 && message.step <= step);
  if (!reply) return null;
  const cuts = history.cuts.filter((cut) => cut.thread === reply.thread && cut.position <= reply.position);
  const cut = cuts.at(-1);
  const edits = Object.assign({}, ...cuts.map((each) => JSON.parse(each.edits ?? "{}")));
  const asKept = (message) => ({ ...message, text: edits[message.position] ?? message.text });
  const earlier = thread.slice(0, reply.position);
  const head = earlier.filter((message) => message.step === 0);
  const kept = earlier.filter((message) => message.step > 0 && message.position >= (cut?.first_kept ?? 0));
  const built = reply.thread === "main" && history.prompts.find((prompt) => prompt.position === reply.position);
  const shown = built ? builtMessages(history, built, (position) => asKept(thread[position])) : kept.map(asKept);
  const pinned = cut?.pinned ? [{ role: "user", text: cut.pinned, calls: [], origin: "pinned" }] : [];
  const dropped = earlier.length - head.length - kept.length;
  return { reply, cut, dropped, shown, isBuilt: Boolean(built), messages: [...head, ...pinned, ...shown] };
}

// A layout lists ranges of the window's messages, and texts that a memory wrote in place of one or beside them.
function builtMessages(history, { layout }, messageAt) {
  const numbersIn = ([first, last]) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
  return JSON.parse(layout).flatMap((entry) => {
    if (Array.isArray(entry)) return numbersIn(entry).map(messageAt);
    const bytes = entry.is
      .flatMap(numbersIn)
      .map((number) => history.chunkBytes.get(number))
      .join("");
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(
      Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)),
    );
    if (entry.at === null) return { role: "user", text, calls: [], origin: "written by a memory" };
    return { ...messageAt(entry.at), text, origin: `${messageAt(entry.at).role}, rewritten by a memory` };
  });
}

function promptPanel(history, day, step) {
  const prompt = promptAt(history, step ?? history.on(day, "actions")[0]?.step);
  if (!prompt) return null;
  const { run } = history;
  const { reply, cut, shown, messages } = prompt;
  const scale = [0.5, reply.day + 0.5];
  const stretches = dayStretches(shown);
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

// The first and last day of each unbroken stretch of the past. A memory may leave gaps.
function dayStretches(shown) {
  const past = shown.filter((message) => message.step).sort((one, other) => one.position - other.position);
  const stretches = [];
  past.forEach(({ position, day }, index) => {
    const goesOn = index > 0 && (position === past[index - 1].position + 1 || day === past[index - 1].day);
    if (goesOn) stretches.at(-1)[1] = day;
    else stretches.push([day, day]);
  });
  return stretches;
}

function whatItSaw({ cut, dropped, shown, isBuilt }, stretches) {
  const days = stretches.map(([first, last]) => dayRange(first, last)).join(", ") || "no earlier day";
  const cuts = dropped ? ` ${count(dropped, "earlier message")} had been cut, the last on day ${cut.day}.` : "";
  if (!isBuilt) return dropped ? `It saw ${days}.${cuts}` : "It saw everything so far.";
  const written = shown.filter((message) => message.origin).length;
  return `A memory built this prompt. It showed messages of ${days}, and wrote or rewrote ${count(written, "message")}.${cuts}`;
}

function promptEntry(run, { role, origin, text, calls, step, day }, index) {
  const made = calls.map(([name, written, sent]) => `${name} ${sent ?? written}`);
  const said = [text, ...made].filter(Boolean).join("\n");
  const from = step > 0 && [" ", stepLink(run, step, `day ${day}, #${step}`)];
  return el("div.entry", hint(el("b", origin ?? role), from), passage(`prompt-${index}`, said));
}
