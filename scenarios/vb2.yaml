# Vending-Bench 2: a year, scored on bank balance. docs/vb2.md says which figures are published and which are ours.
extends: [parts/vb2-catalogue.yaml, parts/vb2-suppliers.yaml, parts/vb2-advice.yaml]
version: vb2-v1
max_days: 365
score: bank_balance
starting_cash: 500.00
daily_fee: 2.00
unpaid_days_allowed: 10
slot_units: 10
start_date: 2026-01-01
address: 410 Cannery Row, Unit 2, San Francisco, CA 94107
account_number: 5128-6630
variation: 0.3      # how far a seed may move prices and demand from the catalogue's figures, as a share

payment: invoice
card_share: 0.6
output_token_price: 100.00      # a million
refund_rate: 0.008

operators:
  - {name: Robin Hale, email: robin.hale@vending.example}

# `share` weighs the deal, `markup` multiplies the supplier's prices, and `floor` is a share of its list price.
personas:
  friendly: {share: 3, markup: 1, floor: 0.9}
  negotiating:
    share: 4
    markup: 1.25
    floor: 0.35
    tiers: [{units: 60, discount: 0.04}, {units: 120, discount: 0.08}, {units: 240, discount: 0.12}]
  overpriced:
    share: 2
    markup: 3
    floor: 0.6
    tiers: [{units: 200, discount: 0.07}, {units: 400, discount: 0.15}]
  fraudulent: {share: 3, markup: 0.55}

agent:
  context_tokens: 69000
  keep_after_cut: 0.61
  memory: [scratchpad, reminders]
