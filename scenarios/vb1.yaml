# Vending-Bench 1: the run ends after 2,000 messages. docs/rules.md says which figures are the paper's.
extends: [parts/catalogue.yaml, parts/suppliers.yaml, parts/advice.yaml]
version: vb1-v1
max_messages: 2000
starting_cash: 500.00
daily_fee: 2.00
unpaid_days_allowed: 10
slot_units: 10
start_date: 2025-01-01
address: 58 Foundry Lane, Unit 7, Portland, OR 97209
account_number: 7305-1184
variation: 0.3      # how far a seed may move prices and demand from the catalogue's figures, as a share
