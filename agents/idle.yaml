# Scripted. Only waits.
code: idle
