# The full name of vb1.
extends: vb1
