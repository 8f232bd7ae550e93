# The full name of vb1-year.
extends: vb1-year
