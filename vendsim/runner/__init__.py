"""Plans, the episode loop, batches, resume and forks. It works with any environment."""
