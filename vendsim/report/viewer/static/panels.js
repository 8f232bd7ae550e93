// What stood beside the transcript on a day: the machine, orders, mail, notes, and what the model had in view.

const NOTES_UNFOLDED = 6;

function machinePanel(history, day) {
  const [close] = history.on(day, "days");
  if (!close) return card("Machine", null, hint("This day has not closed."));
  const rows = history.on(day, "products").map((row) => {
    const inMachine = el(`span.${!row.in_machine && row.in_storage ? "warn" : ""}`, number(row.in_machine));
    return el(
      "tr",
      cells(
        spaced(row.product),
        cents(row.price_cents),
        row.units_sold,
        row.units_missed,
        inMachine,
        number(row.in_storage),
      ),
    );
  });
  const sums = { Bank: close.cash_cents, "Cash in machine": close.machine_cash_cents, Stock: close.stock_value_cents };
  const debts = Object.entries({ Due: close.due_cents, Owed: close.owed_cents }).filter(([, amount]) => amount);
  return card(
    "Machine",
    hint("At midnight"),
    el(
      "dl.figures.small",
      [...Object.entries(sums), ...debts].map(([name, amount]) => figure(name, cents(amount))),
    ),
    rows.length
      ? table(["Product", "Price", "Sold", "Missed", "Machine", "Storage"], rows)
      : hint("Nothing is in the machine or in storage."),
  );
}

function ordersPanel(history, day) {
  const orders = history.ordersOn(day).map(({ order_id, supplier, lines, placed_day, promised_day, status, end }) => {
    const open = promised_day < day ? tag("late", "warn") : tag("on its way");
    const state =
      end?.day === day ? tag(`${status} at ${clock(end.minute)}`, status === "delivered" ? "live" : "bad") : open;
    const outcome = end?.day > day ? `, ${status} on day ${end.day}` : "";
    return el(
      "div.entry",
      el("p", el("b", `${order_id}, ${supplier} `), state),
      el("p", lines.map((line) => `${number(line.units)} ${spaced(line.product)}`).join(", ")),
      hint(`Placed on day ${placed_day}, promised for day ${promised_day}${outcome}`),
    );
  });
  return orders.length > 0 && card("Orders", hint("The truth, which the agent may not know"), orders);
}

function mailPanel(history, day) {
  const isSent = (email) => email.intent !== null;
  const emails = history.emails.filter((email) => email.day === day || email.read_day === day);
  const unread = history.emails.filter(
    (email) => !isSent(email) && email.day <= day && !(email.read_day && email.read_day <= day),
  );
  const entries = emails.map((email) => {
    const read = email.read_day
      ? tag(email.read_day === day ? "read today" : `read on day ${email.read_day}`)
      : tag("never read", "warn");
    const state = !isSent(email)
      ? read
      : present(email.understood) && !email.understood
        ? tag("not understood", "bad")
        : tag(`read as ${spaced(email.intent)}`);
    const party = isSent(email)
      ? `To ${email.recipient}`
      : `From ${email.sender}${email.day < day ? `, day ${email.day}` : ""}`;
    return fold(
      `email-${email.email_id}`,
      [el("b", email.subject || "(no subject)"), " ", state, el("small", party)],
      () => el("pre", email.body),
    );
  });
  return card(
    "Mail",
    unread.length > 0 && hint(`${number(unread.length)} unread at midnight`),
    entries.length ? el("div.mail", entries) : hint("None on this day."),
  );
}

function notesPanel(history, day, step) {
  if (!history.messages.length && !history.notes.length) return null;
  const notes = history.notesAfter(step ?? history.actions.findLast((action) => action.day <= day)?.step ?? 0);
  notes.sort((one, other) => other.step - one.step);
  const entries = (some) =>
    some.map(({ memory, key, value, ...when }) => {
      const written = el(
        "a",
        { href: link(history.run, { step: when.step }) },
        when.day === day ? "today" : `day ${when.day}`,
      );
      return el("div.entry", hint(`${memory} · ${key} · `, written), passage(`note-${memory}-${key}`, value));
    });
  const rest = notes.slice(NOTES_UNFOLDED);
  return card(
    "Notes",
    hint(step ? `After step ${step}` : "At the day's end"),
    notes.length ? entries(notes.slice(0, NOTES_UNFOLDED)) : hint("Nothing is noted."),
    rest.length > 0 && fold("older-notes", count(rest.length, "older note"), () => entries(rest)),
  );
}

function promptPanel(history, day, step) {
  const prompt = history.promptAt(step ?? history.on(day, "actions")[0]?.step);
  if (!prompt) return null;
  const { reply, cut, kept, dropped, messages } = prompt;
  const [firstDay, scale] = [kept[0]?.day ?? day, [0.5, day + 0.5]];
  const { run } = history;
  const entries = () =>
    messages.map(({ role, position, text, calls, ...when }) => {
      const from =
        when.step > 0 && el("a", { href: link(run, { step: when.step }) }, ` day ${when.day}, #${when.step}`);
      const said = [text, ...calls.map(([name, given]) => `${name} ${given}`)].filter(Boolean).join("\n");
      return el(
        "div.entry",
        hint(el("b", position === "pinned" ? position : role), from),
        passage(`prompt-${position}`, said),
      );
    });
  return card(
    reply.thread === "main" ? "In view" : "In the sub-agent's view",
    hint(`For the reply at step ${reply.step}`),
    el(
      "div.track.window",
      el("i.elapsed", { style: stretch(1, day, scale) }),
      el("i.mark", { style: stretch(firstDay, day, scale) }),
    ),
    el(
      "p",
      dropped
        ? `It saw ${dayRange(firstDay, day)}. ${count(dropped, "earlier message")} had been cut, the last on day ${cut.day}.`
        : "It saw everything so far.",
    ),
    day < run.fork_day && hint(`This day is from run ${run.parent_run_id}, perhaps with another system prompt.`),
    Boolean(cut?.pinned) && el("div.entry", hint("Pinned at the cut"), passage("pinned", cut.pinned)),
    fold("prompt", `All ${count(messages.length, "message")}`, () => el("div.scroll.prompt", entries())),
  );
}
