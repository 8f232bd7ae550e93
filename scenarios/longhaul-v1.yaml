# The full name of longhaul.
extends: longhaul
