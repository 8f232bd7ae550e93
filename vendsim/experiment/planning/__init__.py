"""From files and flags to checked plans."""
