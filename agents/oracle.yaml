# Scripted. Runs steady's routine, but is handed the hidden demand and every supplier's prices.
code: oracle
