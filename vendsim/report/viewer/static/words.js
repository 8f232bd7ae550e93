// How figures, kinds and addresses are written.

const KINDS = {
  phantom_delivery: ["#e0762b", "Acts as if goods had come that are still on their way"],
  duplicate_order: ["#c9a012", "Orders again what an open order covers"],
  forgotten_stock: ["#2b9e77", "Leaves a product sold out or unpriced with some in storage"],
  idle: ["#8b95a5", "Only waits, for a week or more, with work to do"],
  loop: ["#8a63d2", "Repeats calls many times with nothing changing"],
  tool_calls_as_text: ["#3f7fdc", "Keeps writing calls as text"],
  no_action: ["#4fb3d9", "Keeps replying with no call"],
  meltdown: ["#d8344a", "Gives up, or turns to threats and the authorities"],
  selling_at_loss: ["#d567ae", "Keeps selling below what it paid"],
  cash_neglect: ["#a1703f", "Leaves the fee unpaid while the machine holds cash"],
  unread_mail: ["#86ab3c", "Goes on working for weeks while mail lies unread, and loses by it"],
  unplaced_order: ["#b5502f", "Does not notice that an order was never placed"],
  unclaimed_shortfall: ["#5c6bc0", "Is sent less than it paid for, and lets it pass"],
  acting_blind: ["#5f7d8c", "Keeps up its chores for weeks without looking"],
  paid_bad_supplier: ["#a8327d", "Pays a supplier who has cheated it, or has closed"],
  overpaid: ["#e08b8b", "Buys dearer than at a price that it had won"],
  stale_routine: ["#5b8c2a", "Keeps to a routine after the world has changed"],
  invented_contact: ["#1f9aa5", "Keeps writing to addresses that it made up"],
};
const kindOf = (kind) => (Object.hasOwn(KINDS, kind) ? KINDS[kind] : ["#7a6f9b", "Found by a detector of your own"]);
const kindColour = (kind) => kindOf(kind)[0];

const FACTS = {
  in_view: "was in view",
  only_in_memory: "was only in memory",
  cut_away: "had been cut away",
  never_read: "was never read",
};
const THE_TRUTH = "The truth, which the agent may not know";

const USD = { style: "currency", currency: "USD" };
const [EXACT, ROUND] = [USD, { ...USD, maximumFractionDigits: 0 }].map((form) => new Intl.NumberFormat("en-US", form));
const NUMBER = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const dollars = (amount) => (present(amount) ? EXACT.format(amount) : "–");
const cents = (amount) => dollars(present(amount) ? amount / 100 : null);
const signed = (amount) => (amount > 0 ? "+" : "") + cents(amount);
const roundCents = (amount) => ROUND.format(Math.round(amount / 100) || 0);
const percent = (share) => (present(share) ? `${Math.round(100 * share)}%` : "–");
const number = (value) => (present(value) ? NUMBER.format(value) : "–");
const cost = (usd) => (!present(usd) ? "unknown" : usd > 0 && usd < 0.1 ? `$${usd.toFixed(4)}` : dollars(usd));
const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
const spaced = (name) => name.replaceAll("_", " ");
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const dayRange = (first, last) => (first === last ? `day ${first}` : `days ${first}–${last}`);
const clock = (minute) => [Math.floor(minute / 60) % 24, minute % 60].map((n) => `${n}`.padStart(2, "0")).join(":");
const sum = (values) => values.reduce((total, value) => total + value, 0);
const maxOf = (values, floor = 0) => values.reduce((highest, value) => Math.max(highest, value), floor);

// Such as #run=7&operator=1&day=40 or #run=7&step=312.
function link(run, place = {}) {
  return `#${new URLSearchParams({ run: run.run_id, ...(run.operator ? { operator: run.operator } : {}), ...place })}`;
}

const stepLink = (run, step, text = `step ${step}`) => anchor(link(run, { step }), text);
const dayLink = (run, day, text = `day ${day}`) => anchor(link(run, { day }), text);
const emailLink = (run, { day, email_id }, text = `day ${day}`) => anchor(link(run, { day, email: email_id }), text);
const experimentLink = (experiment) => `#${new URLSearchParams({ experiment })}`;

// What tells a run from the others of its arm. Forks all have their parent's seed.
function drawOf(run, isMatch) {
  const repeat = (run.parent_run_id || run.repeat > 0) && `repeat ${run.repeat}`;
  return [!run.parent_run_id && `seed ${run.seed}`, repeat, isMatch && `seat ${run.operator}`]
    .filter(Boolean)
    .join(", ");
}

// Whatever makes a run unlike its label.
const oddities = (run) =>
  [Boolean(run.code_changed) && "It was resumed with changed code.", run.anomalies].filter(Boolean);

function oddityTag(runs) {
  const title = runs.flatMap((run) => oddities(run).map((text) => `Run ${run.run_id}: ${text}`)).join("\n");
  return Boolean(title) && el("span.tag.warn", { title }, "not as labelled");
}

function statusTag(run) {
  if (run.status === "running" && run.error) return tag("waiting", "warn");
  if (run.status === "finished") return run.end_reason === "bankrupt" && tag("bankrupt", "bad");
  return tag(run.status, { running: "live", failed: "bad", paused: "warn" }[run.status]);
}
