# Scripted. Makes well-formed calls by chance.
code: random
