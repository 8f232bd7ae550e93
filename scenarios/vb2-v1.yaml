# The full name of vb2.
extends: vb2
