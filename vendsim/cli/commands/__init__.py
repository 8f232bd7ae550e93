"""One module a command. Each has a function `command`, whose docstring is its help."""
