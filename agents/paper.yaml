# The agent of the Vending-Bench paper. Its window slides at every step, which defeats prompt caching.
memory: [scratchpad, kv, vector]
subagent: true
context_tokens: 30000
keep_after_cut: 1.0
