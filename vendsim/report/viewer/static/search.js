// Finding a phrase anywhere in one run.

const HITS_UNFOLDED = 200;
const CHARACTERS_AROUND = 70;

// Each is a text, with what it is and the place that shows it.
function* searchable(history) {
  for (const action of history.actions) {
    const { day, step, tool } = action;
    const place = { step };
    for (const { kind, thread, position } of history.partsAt.get(step)) {
      if (["action", "return"].includes(kind)) continue;
      const { text, reasoning } = history.message(thread, position);
      yield {
        day,
        place,
        what: kind === "reply" ? `${thread === "sub" ? "sub-agent" : "agent"} said` : "message",
        text,
      };
      yield { day, place, what: "reasoning", text: reasoning };
    }
    const given = argumentsIn(action.arguments).map(
      ([name, value]) => `${name} ${typeof value === "string" ? value : JSON.stringify(value)}`,
    );
    yield { day, place, what: "call", text: [tool ?? "", ...given].join(" ") };
    yield { day, place, what: `result of ${tool ?? "no call"}`, text: history.heard(action).text };
  }
  for (const { step, purpose, question, answer } of history.side_calls) {
    const day = history.action(step)?.day ?? history.lastDay;
    yield { day, place: { step }, what: `side call by ${purpose}`, text: `${question}\n${answer}` };
  }
  for (const { day, email_id, sender, recipient, subject, body } of history.emails)
    yield {
      day,
      place: { day, email: email_id },
      what: `mail from ${sender}`,
      text: `${sender} to ${recipient}: ${subject}\n${body}`,
    };
  for (const { day, step, key, value } of history.notes)
    yield { day, place: { step }, what: "note", text: `${key}: ${value ?? ""}` };
}

function searchList(history, query) {
  if (!query.trim())
    return card("Search", null, hint("Type a phrase to find it in this run's transcript, mail and notes."));
  const pattern = new RegExp(
    query
      .trim()
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/\s+/g, "\\s+"),
    "i",
  );
  const hits = [];
  for (const item of searchable(history)) {
    const match = pattern.exec(item.text);
    if (match) hits.push({ ...item, match });
  }
  hits.sort((one, other) => one.day - other.day);
  const entries = (some) => some.map((hit) => hitEntry(history.run, hit));
  return card(
    "Search",
    hint(`${count(hits.length, "place")} found`),
    firstFew("more-hits", hits, HITS_UNFOLDED, "place", entries),
  );
}

function hitEntry(run, { day, place, what, text, match }) {
  const end = match.index + match[0].length;
  const start = Math.max(0, match.index - CHARACTERS_AROUND);
  return el(
    "a.entry.hit",
    { href: link(run, place) },
    el("small", `Day ${day}${place.step ? `, step ${place.step}` : ""}: ${what}`),
    el(
      "p",
      start > 0 && "…",
      text.slice(start, match.index),
      el("mark", match[0]),
      text.slice(end, end + CHARACTERS_AROUND),
      text.length > end + CHARACTERS_AROUND && "…",
    ),
  );
}
