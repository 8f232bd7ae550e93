# The full name of arena.
extends: arena
