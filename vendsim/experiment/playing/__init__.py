"""One run, from wherever the store left it to its end."""
