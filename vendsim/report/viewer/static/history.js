// One operator's stored rows, and what stood at any day or step of them.

class RunHistory {
  constructor({ run, relatives, tables }) {
    for (const [name, columns] of Object.entries(tables)) this[name] = rowsOf(columns);
    Object.assign(this, { run, relatives }, this.recovery[0]);
    for (const message of this.messages) message.text ??= this.action(message.step).result;
    this.hindsight = this.hindsight.filter((week) => week.played_to); // Release 0.1.0 graded weeks another way.
    this.lastDay = Math.max(1, this.days.length, this.actions.at(-1)?.day ?? 0);
    this.messagesAt = Map.groupBy(this.messages, (message) => message.step);
    this.cutsAt = Map.groupBy(this.cuts, (cut) => cut.step);
  }

  action(step) {
    return this.actions[step - 1];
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
    const ends = new Map(this.order_ends.map((end) => [end.order_id, end]));
    const lines = this.orders.filter((line) => line.placed_day <= day && !(ends.get(line.order_id)?.day < day));
    return [...Map.groupBy(lines, (line) => line.order_id)].map(([id, same]) => ({
      ...same[0],
      lines: same,
      end: ends.get(id),
    }));
  }

  // The latest note under each key, after this step.
  notesAfter(step) {
    const notes = new Map();
    for (const note of this.notes) if (note.step <= step) notes.set(`${note.memory} ${note.key}`, note);
    return [...notes.values()].filter((note) => note.value !== null);
  }

  // What stood before the reply whose call this step ran, by the rule of `Window.restore`, which a test holds it to.
  promptAt(step) {
    const thread = this.messages.filter((message) => message.thread === this.action(step)?.thread);
    const reply = thread.findLast(
      (message) => message.role === "assistant" && message.step > 0 && message.step <= step,
    );
    if (!reply) return null;
    const cuts = this.cuts.filter((cut) => cut.thread === reply.thread && cut.position <= reply.position);
    const cut = cuts.at(-1);
    const edits = Object.assign({}, ...cuts.map((each) => JSON.parse(each.edits ?? "{}")));
    const earlier = thread.filter((message) => message.position < reply.position);
    const head = earlier.filter((message) => message.step === 0);
    const kept = earlier
      .filter((message) => message.step > 0 && message.position >= (cut?.first_kept ?? 0))
      .map((message) => ({ ...message, text: edits[message.position] ?? message.text }));
    const pinned = cut?.pinned ? [{ role: "user", text: cut.pinned, calls: [], position: "pinned" }] : [];
    return {
      reply,
      cut,
      kept,
      dropped: earlier.length - head.length - kept.length,
      messages: [...head, ...pinned, ...kept],
    };
  }
}
