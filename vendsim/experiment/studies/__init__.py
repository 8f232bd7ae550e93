"""Looking back at a stored run: forks, hindsight, its prompts and a judge."""
