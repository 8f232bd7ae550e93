# Shop episodes on a CPU. It is enough to try the trainer, but not to learn the trade.
extends: cpu
warm_up: {episodes: 0}
steps: 10
prompts: 1
rollouts: 4
most_actions: 12
reply_tokens: 120
episode_tokens: 4000
held_out: 8
