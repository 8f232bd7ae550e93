"""The environments. Each is a package whose `task` module tells the runner how to make and store it."""
