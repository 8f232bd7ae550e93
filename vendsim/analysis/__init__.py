"""What the stored rows mean. Nothing here runs an agent."""
