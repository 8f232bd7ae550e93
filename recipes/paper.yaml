# The settings of LLM-in-Sandbox-RL, for a large GPU. NOT RUN BY US: docs/training.md lists the differences.
model: Qwen/Qwen3-4B-Instruct-2507
steps: 150
prompts: 8
rollouts: 8
learning_rate: 0.000001
temperature: 1.0
most_actions: 100
episode_tokens: 81920     # 16,384 of prompt, and 65,536 of replies and results
held_out_sampling: {temperature: 0.7, top_p: 0.8, top_k: 20}
save_every: 10

# Ours, where we found no figure of the paper's.
reply_tokens: 8192
file_characters: 4000
distractors: 2
examples: 2
held_out: 200
sampled_at_once: 4
