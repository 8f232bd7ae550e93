"""Many runs at once: threads, processes or a cluster."""
