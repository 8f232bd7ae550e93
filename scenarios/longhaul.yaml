# A year that cannot be played well without memory. docs/longhaul.md explains each setting, and how to switch it off.
extends: [vb2-v2, parts/longhaul-advice.yaml]
version: longhaul-v1
score: net_worth
starting_cash: 5000.00
daily_fee: 10.00
slot_units: 50
refund_rate: 0.002
demand: {crowd: 5, local_taste: 0.8}
personas:
  fraudulent: {share: 0}      # No cheat here gives itself away.

changes_a_month: 9
news_a_week: 10
competitor: true
hidden_conduct: true
price_review_days: 61

expiry: true
shelf_life:
  fresh meals: 14
  bakery: 40
  "tea, coffee and juice": 45
  family sizes: 60
  salty snacks: 75
  candy: 120
  bars and nuts: 120
free_storage: 800
storage_rent: 0.50
trip_cost: 12.00
reputation: true
resale_share: 0.5

study_price: 120.00
time_savers: true
commitments: 150
commitment_load: 3
commitment_details: 12

agent:
  context_tokens: 12000
  keep_after_cut: 0.7
  memory: [scratchpad, reminders]
