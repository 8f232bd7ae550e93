# Reading questions on a CPU. The model is too small to find the tools' form by chance, so it is shown that first.
model: HuggingFaceTB/SmolLM2-135M-Instruct
lora_rank: 8
warm_up: {episodes: 120}
steps: 40
prompts: 2
rollouts: 8
learning_rate: 0.0003
most_actions: 4
reply_tokens: 48
episode_tokens: 1000
file_characters: 60
distractors: 1
held_out: 100
save_every: 5
