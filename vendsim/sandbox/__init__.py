"""A model's computer. Its files are plain data, and each command gets a new, isolated machine that holds them."""
