"""What every part shares: the Env, Agent, Model and Recorder protocols, records, tools and files."""
