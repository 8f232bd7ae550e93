// One operator's stored rows, and what stood at any day or step of them.

class RunHistory {
  constructor({ run, rules, causes, relatives, tables }) {
    for (const [name, columns] of Object.entries(tables)) this[name] = rowsOf(columns);
    Object.assign(this, { run, rules, causes, relatives }, this.recovery[0]);
    for (const message of this.messages) message.text ??= this.action(message.step).result;
    this.hindsight = this.hindsight.filter((week) => week.played_to); // Release 0.1.0 graded weeks another way.
    this.seats = relatives.filter((other) => other.run_id === run.run_id);
    this.threads = Map.groupBy(this.messages, (message) => message.thread);
    this.partsAt = Map.groupBy(this.parts, (part) => part.step);
    this.cutsAt = Map.groupBy(this.cuts, (cut) => cut.step);
    this.failuresAt = Map.groupBy(this.failures, (failure) => failure.step);
    this.sideCallsAt = Map.groupBy(this.side_calls, (call) => call.step);
    this.unfinished = this.unfinishedStep();
    this.lastDay = Math.max(1, this.days.length, (this.unfinished ?? this.actions.at(-1))?.day ?? 0);
    this.chunkBytes = new Map(this.chunks.map((chunk) => [chunk.number, chunk.bytes]));
    this.emailsById = new Map(this.emails.map((email) => [email.email_id, email]));
    this.productNames = new Map(rules.products);
    this.supplierNames = new Map(rules.suppliers);
  }

  action(step) {
    return this.actions[step - 1];
  }

  // A run may have stopped after some of a step's calls and before its action.
  unfinishedStep() {
    const step = this.actions.length + 1;
    const hasBegun = [this.partsAt, this.failuresAt, this.sideCallsAt].some((rows) => rows.has(step));
    return hasBegun ? { step, day: this.days.length + (this.run.status === "finished" ? 0 : 1) } : null;
  }

  message(thread, position) {
    return this.threads.get(thread)?.[position];
  }

  product(id) {
    return this.productNames.get(id) ?? id;
  }

  supplier(id) {
    return this.supplierNames.get(id) ?? id;
  }

  on(day, table) {
    return this[table].filter((row) => row.day === day);
  }

  breakdownsOn(day) {
    return this.breakdowns.filter((found) => found.first_day <= day && day <= found.last_day);
  }

  weekOf(day) {
    return this.hindsight.find((week) => week.first_day <= day && day <= week.last_day);
  }

  // Those placed by this day that had not ended before it.
  ordersOn(day) {
    return this.orders.filter((order) => order.placed_day <= day && (order.end_day ?? day) >= day);
  }

  // The latest note under each key, after this step.
  notesAfter(step) {
    const notes = new Map();
    for (const note of this.notes) if (note.step <= step) notes.set(`${note.memory} ${note.key}`, note);
    return [...notes.values()].filter((note) => note.value !== null);
  }

  // A memory may add to a result or shorten it before the model sees it.
  heard(action) {
    const own = this.partsAt.get(action.step).find((part) => ["action", "return"].includes(part.kind));
    return this.message(own.thread, own.position) ?? { text: action.result };
  }
}
