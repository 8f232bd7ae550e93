// What stood beside the transcript on a day: the machine, and the memories' notes.

const NOTES_UNFOLDED = 6;

function machinePanel(history, day) {
  const [close] = history.on(day, "days");
  if (!close) return card("Machine", null, hint("This day has not closed."));
  const rows = history
    .on(day, "products")
    .sort((one, other) => history.product(one.product).localeCompare(history.product(other.product)))
    .map((row) => [
      history.product(row.product),
      cents(row.price_cents),
      row.units_sold,
      row.units_missed,
      el(`span.${!row.in_machine && row.in_storage ? "warn" : ""}`, number(row.in_machine)),
      number(row.in_storage),
    ]);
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
      ? table(["Product", "Price", "Sold", "Missed", "Machine", "Storage"], rows, "stock")
      : hint("Nothing is in the machine or in storage."),
  );
}

function notesPanel(history, day, step) {
  if (!history.messages.length && !history.notes.length) return null;
  const notes = history.notesAfter(step ?? history.actions.findLast((action) => action.day <= day)?.step ?? 0);
  notes.sort((one, other) => other.step - one.step);
  const entries = (some) =>
    some.map((note) =>
      el(
        "div.entry",
        hint(
          `${note.memory} · ${note.key} · `,
          stepLink(history.run, note.step, note.day === day ? "today" : `day ${note.day}`),
        ),
        passage(`note-${note.memory}-${note.key}`, note.value),
      ),
    );
  return card(
    "Notes",
    hint(step ? `After step ${step}` : "At the day's end"),
    notes.length ? firstFew("older-notes", notes, NOTES_UNFOLDED, "note", entries) : hint("Nothing is noted."),
  );
}
