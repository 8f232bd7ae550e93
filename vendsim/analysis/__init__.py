"""What the stored rows mean. Nothing here plays a run."""
