# Vending-Bench 1 over a fixed year, so that agents are compared on the same days.
extends: vb1
version: vb1-year-v1
max_days: 365
max_messages: null
