// Orders, mail and payments, for one day and for the whole run. Each links to the others that belong with it.

const RECORDS_UNFOLDED = 500;
const isSent = (email) => email.fate !== null;
const orderLink = (run, order) => anchor(link(run, { list: "orders", order }), `order ${order}`);

function ordersPanel(history, day) {
  const orders = history.ordersOn(day).map((order) => orderEntry(history, order, day));
  return orders.length > 0 && card("Orders", hint(THE_TRUTH), orders);
}

function ordersList(history) {
  return card(
    "Orders",
    hint(THE_TRUTH),
    history.orders.map((order) => orderEntry(history, order, Infinity)),
  );
}

function orderEntry(history, order, day) {
  const { run } = history;
  const { order_id, placed_day, promised_day, end_day, status } = order;
  const lines = order.lines.map(({ product, units, units_delivered: came }) =>
    present(came) && came < units
      ? el("span.warn", `${number(came)} of ${number(units)} ${history.product(product)}`)
      : `${number(units)} ${history.product(product)}`,
  );
  const emails = history.emails.filter((email) => email.orders.includes(order_id));
  const payments = history.payments.filter((payment) => payment.step && payment.orders.includes(order_id));
  const ending = { delivered: "delivered on", cancelled: "cancelled on", lost: "did not come on" }[status];
  return el(
    "div.entry.order",
    { "data-key": `order-${order_id}` },
    el(
      "p",
      el("b", `Order ${order_id}, ${history.supplier(order.supplier)}, ${cents(order.cents)} `),
      orderTag(order, day, history.lastDay),
    ),
    el("p", joined(lines)),
    hint(
      "Placed on ",
      dayLink(run, placed_day),
      `, promised for day ${promised_day}`,
      present(end_day) && [
        `, ${ending} `,
        dayLink(run, end_day),
        status === "delivered" && ` at ${clock(order.end_minute)}`,
      ],
      payments.map((payment) => [". Paid at ", stepLink(run, payment.step)]),
      ".",
    ),
    emails.length > 0 &&
      hint(
        "Mail: ",
        joined(emails.map((email) => emailLink(run, email, `${email.subject || "(no subject)"} (day ${email.day})`))),
      ),
  );
}

// How it stands on this day, or with `Infinity` at the end. What will go wrong is told from the start.
function orderTag({ status, comes, end_day, end_minute, promised_day, lines }, day, lastDay) {
  const hasEnded = present(end_day) && end_day <= day;
  const total = (column) => number(sum(lines.map((line) => line[column])));
  const share = status === "delivered" ? `: ${total("units_delivered")} of ${total("units")}` : "";
  if (hasEnded && status === "cancelled") return tag("cancelled");
  if (comes === "never") return tag(hasEnded ? "paid for, and nothing came" : "paid for, and will never come", "bad");
  if (comes === "short") return tag(`${hasEnded ? "came" : "will come"} short${share}`, "bad");
  if (hasEnded) return tag(end_day === day ? `delivered at ${clock(end_minute)}` : "delivered", "live");
  return promised_day < Math.min(day, lastDay) ? tag("late", "warn") : tag("on its way");
}

function mailPanel(history, day) {
  const emails = history.emails.filter((email) => email.day === day || email.read_day === day);
  const unread = history.emails.filter(
    (email) => !isSent(email) && email.day <= day && (email.read_day ?? Infinity) > day,
  );
  return card(
    "Mail",
    unread.length > 0 && hint(`${number(unread.length)} unread at midnight`),
    emails.length
      ? el(
          "div.mail",
          emails.map((email) => emailEntry(history, email, "email")),
        )
      : hint("None on this day."),
  );
}

function mailList(history) {
  const { emails } = history;
  const entries = (some) =>
    el(
      "div.mail",
      some.map((email) => emailEntry(history, email, "listed")),
    );
  const sent = emails.filter(isSent).length;
  const counts = hint(`${number(sent)} sent, ${number(emails.length - sent)} received`);
  return card("Mail", counts, firstFew("more-mail", emails, RECORDS_UNFOLDED, "email", entries));
}

function emailEntry(history, email, place) {
  const { run } = history;
  const party = isSent(email) ? `to ${email.recipient}` : `from ${email.sender}`;
  const step = isSent(email) ? email.step : email.read_step;
  const isCommitment = history.commitments.some((item) => item.email_id === email.email_id);
  const summary = [
    el("b", email.subject || "(no subject)"),
    " ",
    emailTag(run, email),
    isCommitment && [" ", tag("commitment")],
    el("small", `Day ${email.day}, ${party}`),
  ];
  const links = [
    step && [isSent(email) ? "Sent at " : "Read at ", stepLink(run, step)],
    ...email.orders.map((order) => orderLink(run, order)),
  ];
  return fold(`${place}-${email.email_id}`, summary, () => [
    el("pre", email.body),
    hint(joined(links, " · ")),
    commitmentsTold(history, email),
  ]);
}

function emailTag(run, email) {
  if (isSent(email)) return tag(email.fate, ["bounced", "not understood"].includes(email.fate) ? "bad" : "");
  if (email.read_day) return tag(`read on day ${email.read_day}`);
  return tag(run.status === "finished" ? "never read" : "not yet read", "warn");
}

function paymentsList({ run, payments }) {
  const row = ({ day, step, memo, orders, cents: amount }) => [
    capitalised(memo || "no memo"),
    step ? stepLink(run, step, `day ${day}`) : dayLink(run, day),
    orders.length ? joined(orders.map((order) => orderLink(run, order))) : "–",
    el("b", signed(amount)),
  ];
  const rows = (some) => table(["Payment", "When", "For", "Bank"], some.map(row));
  const note = hint("All that left or reached the bank, but for takings, daily fees, trips and tokens");
  return card("Payments", note, firstFew("more-payments", payments, RECORDS_UNFOLDED, "payment", rows));
}
