"""Other people's agents and tools. Each adapter is thin over the environment, and lives in an extra."""
