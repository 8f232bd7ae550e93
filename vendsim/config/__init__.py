"""From files and flags to checked settings."""
