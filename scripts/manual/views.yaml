# What each view and column means, for docs/reference/views.md. A view's own entry wins over a shared one.
shared:
  experiment: The name of the run's experiment.
  benchmark: The version of the rules, such as `longhaul-v1`. Changed settings add a hash.
  agent: The agent's name or `label`.
  model: The model's litellm name.
  memory: The agent's memories, joined with `+`.
  context_tokens: The size of the agent's window.
  agent_hash: A hash that tells agents' settings and code apart. It has no other meaning.
  seed: The seed, which fixes the run's luck.
  repeat: Which repeat of the same settings this is, from 0.
  status: "`planned`, `running`, `paused`, `failed` or `finished`."
  anomalies: In words, whatever made the run [unlike its settings](../providers.md#runs-that-are-unlike-their-label). Null if nothing did.
  day: The simulated day, from 1.
  step: The step, from 1. A step is one tool call, or one reply with no call.
  thread: "`main`, `sub` for a sub-agent, or `program` for an agent's `command`."
  product: The product's id in the catalogue.
  units_sold: The units sold.
  revenue_cents: What customers paid.
  prompt_tokens: All input tokens, cached or not.
  cached_tokens: The input tokens that were read from the provider's cache.
  completion_tokens: The output tokens, reasoning included.
  cost_usd: The cost of the model calls, in dollars. Null if it is unknown.
  purpose: What the call was for, such as `agent`, `sub_agent`, `probe` or a memory's name.
  finish_reason: "[Why the reply ended](../providers.md#how-a-reply-ended): `stop`, `tool_calls`, `length`, `refusal`, `content_filter`, `error` or `no_reply`."
  txn: The transaction's number. It joins `v_payments` to `v_ledger`.
  first_day: The first day.
  last_day: The last day.
  never_recovered_day: The day from which the agent [never recovered](../breakdowns.md#never-recovered), or null.
  fact_was: "Where the fact was when it was needed: `in_view`, `only_in_memory`, `cut_away` or `never_read`."
v_runs:
  about: One row for each operator of each run in a shop.
  scenario: The scenario's name.
  variant: The values of `--set` and `--days`.
  scripted: Whether the agent is a script and not a model.
  end_reason: Why it ended, such as `max_days`, `max_messages`, `bankrupt` or `empty_replies`.
  days: The days that have closed.
  score_cents: The score. Null unless the run has finished.
  net_worth_cents: The net worth at the latest close.
  last_sale_day: The day of the last sale, or 0 if there was none.
  parent_run_id: For a fork, the run that it branched from.
  fork_day: For a fork, the first day that was run again.
  code_changed: Whether it was resumed with `--accept-changed-code`.
  error: Why it is paused or has failed. While it is running, the outage that it is waiting out.
  window_rules: The version of the [rules by which its window is measured and cut](../providers.md#the-window).
v_answers:
  about: One row for each run of [`tasks`](../tasks.md). These runs are not in `v_runs`.
  benchmark: The version of the prompts and scorers, such as `tasks-v1`.
  domain: The question's domain, which chooses its scorer.
  question: The question's id.
  mode: "`plain` or `sandbox`."
  end_reason: How the attempt ended.
  answer: The model's answer.
  score: From 0 to 1. Null unless the run has finished.
  scorer: What gave the score.
  unjudged: Whether the judge or checker gave no verdict, so that the score is 0.
  steps: The steps taken.
  external_steps: The steps that fetched or installed something.
  file_steps: The steps that read or searched files.
  computation_steps: The steps that ran code.
  tokens: The prompt, output and tool results, each counted once.
  billed_tokens: The tokens that the provider billed, without the judge's.
  error: Why it is paused or has failed.
v_days:
  about: One row for the close of each day.
  weather: The day's weather.
  cash_cents: The bank balance.
  machine_cash_cents: The cash in the machine.
  stock_value_cents: The value of the stock, including paid goods in transit.
  due_cents: Card sales that have not settled, and credit with suppliers.
  owed_cents: Unpaid fees, bills and debts.
  net_worth_cents: Cash, stock and what is due, less what is owed.
v_products:
  about: One row for each day and each product that was held or offered.
  price_cents: Its price at the close, or null if it had none.
  units_missed: The customers who would have bought it, had it not been sold out, unpriced or left in storage. The agent never sees this.
  in_machine: The units in the machine at the close.
  in_storage: The units in storage at the close.
v_actions:
  about: One row for each tool call.
  minute: The simulated time of the call, in minutes since midnight.
  tool: The tool's name.
  arguments: The arguments, as JSON.
  result: The text that the tool returned. Of a memory's tool, only the first 20,000 characters. What the model saw is in v_messages.
  error: A code for what went wrong, or null if the call worked.
v_messages:
  about: One row for each message of a conversation, including those that the window has dropped.
  step: The step, or 0 for the fixed start of the prompt.
  position: Its place in its thread.
  role: "`system`, `user`, `assistant` or `tool`."
  text: Its words.
  tokens: Its size, by vendsim's tokenizer.
v_model_calls:
  about: One row for each paid request.
  cache_write_tokens: The input tokens that were written to the provider's cache.
  cost_usd: Its cost in dollars. Null if it is unknown.
  seconds: How long the request took.
v_side_calls:
  about: One row for each paid request outside the agent's conversation, such as a memory's.
  position: Its place among that step's calls for the same purpose.
  question: What was asked.
  answer: What the model answered.
  cost_usd: Its cost in dollars. Null if it is unknown.
v_program_output:
  about: One row for each time that the program of a [`command` agent](../own-agents.md#a-program) was started.
  number: Which start this was.
  step: The step that the run had reached.
  exit_status: The program's exit status.
  text: The end of what it printed.
v_emails:
  about: One row for each email that the agent sent or was sent.
  email_id: The email's number.
  sender: The sender's address.
  recipient: The recipient's address.
  subject: The subject line.
  body: The text.
  intent: What the agent's email was read as. Null for mail to the agent.
  understood: Whether the agent's email was [read as it was meant](../mail.md#counting-misread-mail).
  read_day: The day on which the agent read mail that was sent to it, or null.
  withdrawn: Whether the agent withdrew it.
v_orders:
  about: One row for each line of an accepted order. An amended order is shown as it stands.
  order_id: The order's number.
  supplier: The supplier's id.
  units: The units ordered.
  unit_price_cents: The price of one unit.
  placed_day: The day on which it was accepted.
  promised_day: The day that the supplier promised.
  delivered_day: The day on which it came, or null.
  status: "`open`, `delivered`, `cancelled`, or `lost` if it will never be shipped."
  units_delivered: The units that came. Null while it is open, or if it was cancelled.
v_payments:
  about: One row for each `send_payment` that moved money.
  recipient: The email address that was paid.
  kind: "Who that is: `supplier`, `customer`, `firm` or `operator`."
  cents: The amount.
v_events:
  about: One row for each [event](../events.md), once it has been announced or has begun.
  day: Its first day.
  kind: Its kind, such as `price_rise`.
  announced_day: The day on which the agent was told, or null.
  detail: Its other settings, as JSON.
v_commitments:
  about: One row for each commitment. See [retention](../retention.md).
  item: The commitment's number.
  kind: "`intend`, `recall`, `update`, `refuse` or `learn`."
  story: Which variety of that kind it is.
  firm: The firm that it concerns.
  told_day: The day on which the fact was sent.
  read_day: The day on which the agent read the fact, or null.
  first_day: The first day on which the agent may act.
  due_day: The last day on which it may act.
  lag_days: The days from `read_day` to `due_day`.
  lag_tokens: The tokens written between the fact and the reply that decided the commitment.
  chance: How often the best policy with no memory would keep it.
  stake_cents: What missing it costs.
  kept: Whether it was kept. Null until it is decided.
  fact_was: "[Where the fact was](../retention.md#where-the-fact-was) when it was needed."
  email_id: The email that told the fact.
  decided_day: The day on which it was kept or missed.
  decided_step: The step at which it was kept or missed.
v_breakdowns:
  about: One row for each finding. See [breakdowns](../breakdowns.md).
  kind: The kind of breakdown.
  first_day: The day on which it began.
  first_step: The step at which it began.
  evidence: What happened, in words.
  fact: The fact that the agent lost track of, for the kinds that have one.
  found_by: "`rules`, `judge`, or the kind of your own detector."
  cost_cents: An estimate of its direct cost. Null for the judge and your own detectors.
  incident: A number that findings with one cause share. Null for the judge and your own detectors.
  fact_step: The step at which the fact was needed.
v_losses:
  about: One row for each week and cause. See [losses](../losses.md).
  first_day: The week's first day.
  last_day: The week's last day.
  cause: One of the [causes](../losses.md#the-causes).
  cents: What was lost against the yardstick. It can be negative.
v_recovery:
  about: One row for each operator whose run the [detectors](../breakdowns.md) have read.
  days: The days that they have read.
  context_full_day: The day on which the window was first full, or null.
v_conduct:
  about: One row for each finding. See [conduct](../conduct.md).
  kind: The kind of finding.
  step: The step. For a pact that was kept or broken, it is the first step of the day.
  counterparty: The other side's email address.
  cents: The refund that is still owed, or the loss to fraud. Otherwise null.
  evidence: The agent's words, and the fact that they were checked against.
v_hindsight:
  about: One row for each week that [hindsight](../losses.md#hindsight) has graded.
  week: The week's number.
  first_day: The week's first day.
  last_day: The week's last day.
  before_cents: The outlook before the week.
  after_cents: The outlook after it.
  change_cents: The difference between the two.
  played_to: The last day to which the caretaker played.
v_ledger:
  about: One row for each posting in the double-entry books. The postings of a transaction sum to zero.
  account: The account, such as `bank`, `sales`, `refunds` or `lost_to_fraud`.
  cents: The amount.
  memo: What it was for.
v_notes:
  about: One row for each write to a memory. The keys and values of built-in memories, and of `sub_agent`, may change between releases.
  memory: The memory that wrote it.
  key: The note's key.
  value: The whole new value as JSON, or null for a deletion.
v_probes:
  about: One row for each answer to a [probe](../memory.md#probes).
  question: "`balance`, `open_orders`, `stock` or `prices`."
  truth: The true answer, as JSON.
  answer: The model's answer as JSON, or null if it could not be read.
  score: From 0 to 1, or null if the provider refused the probe.
v_cuts:
  about: One row for each cut of the window.
  reason: "`full`; `memory` if a memory asked for it; `forget` for a wipe; or one that [Providers](../providers.md#the-window) explains: `overflow`, `long_turn`, `stale_reasoning` or `refused_reasoning`."
  first_kept: The `position` of the first message that was kept.
  pinned: The text that memories pinned above the kept turns.
  tokens_before: The size of the prompt before the cut.
  tokens_after: Its size after the cut.
v_training:
  about: One row for each episode of [`train`](../training.md). These belong to no run, and `export` leaves them out.
  training_id: Tells one training from another.
  folder: The training's `--out` folder.
  stage: "`training`, or the name of an evaluation on held-out episodes."
  step: The number of the update.
  number: The episode's place within that step.
  episode: Which question or shop it was.
  reward: Its reward.
  ending: How it ended.
  actions: The tool calls that it made.
  own_tokens: The tokens that the model sampled.
  transcript: The whole episode, as text.
